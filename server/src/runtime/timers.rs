//! Sleeps until the next deadline, then wakes a worker or lets the rules see the time.

use std::sync::Arc;

use futures::{StreamExt, stream::FuturesUnordered};

use super::Runtime;
use crate::rules::Tick;

/// Many leases lapsing at once must leave room for the calls of running turns.
const TICKS_IN_FLIGHT: usize = 512;

impl Runtime {
    pub(super) async fn run_timers(self: Arc<Self>) {
        let mut ticks = FuturesUnordered::new();
        loop {
            while let Some(name) = self.board.change(|index, moment| {
                (ticks.len() < TICKS_IN_FLIGHT).then(|| index.pop_tick(moment))?
            }) {
                // The index repeats a tick that is refused or fails.
                ticks.extend(self.engine.submit(&name, Tick));
            }
            let alarm = self.board.set_alarm(ticks.len() < TICKS_IN_FLIGHT);
            tokio::select! {
                biased;
                () = self.board.earlier_deadline.notified() => {}
                _ = ticks.next(), if !ticks.is_empty() => {}
                () = self.engine.clock.sleep_until(alarm.unwrap_or_default()), if alarm.is_some() => {}
            }
        }
    }
}
