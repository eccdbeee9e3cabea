//! The sidecar's time: the wall clock at start, advanced by the monotonic clock, so
//! that no step of the system's time moves a running timer or lease.

use std::time::{Duration, SystemTime};

use tokio::time::Instant;

use crate::rules::{Micros, micros};

#[derive(Debug, Clone, Copy)]
pub struct Clock {
    started: Instant,
    started_at: Micros,
}

impl Clock {
    pub fn system() -> Self {
        Self::starting_at(micros(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()))
    }

    pub fn starting_at(started_at: Micros) -> Self {
        Self {
            started: Instant::now(),
            started_at,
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

    pub fn instant_of(&self, time: Micros) -> Instant {
        self.started + Duration::from_micros(time.saturating_sub(self.started_at))
    }
}
