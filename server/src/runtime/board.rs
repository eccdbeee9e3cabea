//! The index as the sidecar's tasks share it, kept up to date by the engine.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::{sync::Notify, time::Instant};

use super::{
    cluster::Cluster,
    index::{Index, Moment},
};
use crate::{
    clock::Clock,
    engine::{Error, Observation, Observer, Surroundings},
    layout::Stamp,
    metrics::Metrics,
    rules::{EventKind, Holding, Micros, Name, micros},
    store::batcher::Batcher,
};

const REST_AFTER_FAILURE: Micros = 250_000;
const REST_WHEN_UNREADABLE: Micros = 60_000_000;

/// When the timer task will next look at the index.
struct Alarm {
    at: Micros,
    /// It has room for more ticks. Waking it for one that it cannot take would spin.
    for_ticks: bool,
}

pub struct Board {
    state: Mutex<(Index, Alarm)>,
    clock: Clock,
    batcher: Arc<Batcher>,
    metrics: Arc<Metrics>,
    pub(super) earlier_deadline: Notify,
    /// The index may have missed a write, and no watch will tell.
    pub(super) in_doubt: Notify,
}

impl Board {
    pub(super) fn new(
        cluster: Cluster,
        clock: Clock,
        batcher: Arc<Batcher>,
        metrics: Arc<Metrics>,
    ) -> Self {
        let alarm = Alarm {
            at: Micros::MAX,
            for_ticks: true,
        };
        Self {
            state: Mutex::new((Index::new(cluster), alarm)),
            clock,
            batcher,
            metrics,
            earlier_deadline: Notify::new(),
            in_doubt: Notify::new(),
        }
    }

    pub fn read<T>(&self, look: impl FnOnce(&Index) -> T) -> T {
        look(&self.state.lock().0)
    }

    /// Changes the index, then wakes whoever the change concerns.
    pub(super) fn change<T>(&self, change: impl FnOnce(&mut Index, Moment) -> T) -> T {
        let instant = Instant::now();
        let now = self.clock.time_of(instant);
        let up_since = self.batcher.health().up_since();
        let moment = Moment {
            now,
            store_up_since: up_since.map_or(now, |since| self.clock.time_of(since)),
            write_delay: micros(self.batcher.write_delay(instant)),
        };
        let (index, alarm) = &mut *self.state.lock();
        let result = change(index, moment);
        index.wake_workers(moment);
        let next = next_deadline(index, alarm.for_ticks);
        if next < alarm.at {
            alarm.at = next;
            self.earlier_deadline.notify_one();
        }
        result
    }

    /// When the timer task has to look again.
    pub(super) fn set_alarm(&self, for_ticks: bool) -> Option<Micros> {
        let (index, alarm) = &mut *self.state.lock();
        let at = next_deadline(index, for_ticks);
        *alarm = Alarm { at, for_ticks };
        Some(at).filter(|&at| at < Micros::MAX)
    }

    pub(super) fn rest(&self, name: &Name) {
        self.change(|index, moment| index.rest(name, REST_AFTER_FAILURE, moment));
    }
}

fn next_deadline(index: &Index, with_ticks: bool) -> Micros {
    let deadlines = [
        index.offers.next_wakeup(),
        index.next_tick().filter(|_| with_ticks),
    ];
    deadlines.into_iter().flatten().min().unwrap_or(Micros::MAX)
}

impl Observer for Board {
    fn surroundings(&self, name: &Name, stamp: Stamp, lease: Option<&Holding>) -> Surroundings {
        let now = self.clock.now();
        self.read(|index| Surroundings {
            seen_at: index.seen_at(name, stamp, now),
            renewal_seen_at: index.renewal(name, lease, now).seen_at,
            keeper_present: lease.is_some_and(|lease| index.cluster.is_present(lease.keeper)),
            has_workers: index.offers.has_workers(name.bot(), now),
            has_peers: !index.cluster.peers.is_empty(),
        })
    }

    fn is_active(&self, name: &Name) -> bool {
        self.read(|index| index.summary(name).is_some())
    }

    fn observed(&self, name: &Name, observation: Observation) {
        self.change(|index, moment| index.observe(name, observation, moment));
    }

    fn happened(&self, events: &[(EventKind, Micros)]) {
        let (index, _) = &mut *self.state.lock();
        for &(kind, measure) in events {
            index.cluster.count(kind, measure);
            self.metrics.event(kind, measure);
        }
    }

    fn lost_track(&self, name: &Name, error: &Error) {
        match error {
            Error::Refused(_) => {}
            Error::Unreadable(_) => {
                tracing::error!(conversation = ?name, "{error}");
                self.metrics.corrupt_records.inc();
                self.change(|index, moment| index.rest(name, REST_WHEN_UNREADABLE, moment));
            }
            Error::Unavailable(_) => {
                self.rest(name);
                if !self.batcher.store().is_shared() {
                    self.in_doubt.notify_one();
                }
            }
        }
    }
}
