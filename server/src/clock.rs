//! The sidecar's time: the wall clock at start, advanced by the monotonic clock, so
//! that no step of the system's time moves a running timer or lease.

use std::{
    thread,
    time::{Duration, SystemTime},
};

use tokio::{
    task::spawn_blocking,
    time::{Instant, sleep_until},
};

use crate::rules::{Micros, micros};

const TIMER_GRAIN: Duration = Duration::from_millis(2);

#[derive(Debug, Clone, Copy)]
pub struct Clock {
    started: Instant,
    started_at: Micros,
    /// It follows real time, which tests replace.
    real: bool,
}

impl Clock {
    pub fn system() -> Self {
        let now = micros(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
        Self {
            real: true,
            ..Self::starting_at(now)
        }
    }

    pub fn starting_at(started_at: Micros) -> Self {
        Self {
            started: Instant::now(),
            started_at,
            real: false,
        }
    }

    pub fn started_at(&self) -> Micros {
        self.started_at
    }

    pub fn now(&self) -> Micros {
        self.time_of(Instant::now())
    }

    pub fn time_of(&self, instant: Instant) -> Micros {
        self.started_at + micros(instant - self.started)
    }

    /// tokio's timers ring up to 2 ms late, so a thread sleeps the last stretch. Deadlines
    /// that crowd are left to tokio, which serves them together.
    pub async fn sleep_until(&self, time: Micros) {
        let deadline = self.started + Duration::from_micros(time.saturating_sub(self.started_at));
        if !self.real || deadline < Instant::now() + TIMER_GRAIN {
            return sleep_until(deadline).await;
        }
        sleep_until(deadline - TIMER_GRAIN).await;
        let _ = spawn_blocking(move || thread::sleep(deadline - Instant::now())).await;
    }
}
