//! Runs commands: loads a conversation, applies all that are queued for it, writes
//! under a compare on what it read, and only then answers.

mod cache;
mod guesses;
mod job;
mod queues;
mod settle;

pub use job::Pending;

use std::sync::Arc;

use parking_lot::Mutex;
use rand::rngs::StdRng;

use self::{cache::Cache, guesses::Guesses, queues::Queues};
use crate::{
    clock::Clock,
    layout::{BadRecord, Keys, Stamp},
    rules::{Command, EventKind, Holding, Micros, Name, Refusal, Settings, Summary},
    store::{Revision, batcher::Batcher},
};

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The command may have taken effect.
    #[error("{0}")]
    Unavailable(String),
    #[error("the conversation's stored record {0}")]
    Unreadable(BadRecord),
}

/// What this sidecar has observed around a conversation.
#[derive(Debug, Clone, Copy)]
pub struct Surroundings {
    /// When it first saw the schedule record with the given stamp.
    pub seen_at: Micros,
    /// When it first saw the lease's latest renewal.
    pub renewal_seen_at: Micros,
    pub keeper_present: bool,
    pub has_workers: bool,
    pub has_peers: bool,
}

/// A conversation as the store held it a moment ago, on this sidecar's clock.
pub struct Observation {
    pub summary: Summary,
    pub revision: Revision,
    pub stamp: Stamp,
}

/// The engine's link to whatever keeps the timers.
pub trait Observer: Send + Sync + 'static {
    fn surroundings(&self, name: &Name, stamp: Stamp, lease: Option<&Holding>) -> Surroundings;

    /// Whether it is known to have a timer or a lease.
    fn is_active(&self, name: &Name) -> bool;

    fn observed(&self, name: &Name, observation: Observation);

    /// Called once the events are durable.
    fn happened(&self, events: &[(EventKind, Micros)]);

    /// The conversation could not be read, or a write to it may or may not land.
    fn lost_track(&self, name: &Name, error: &Error);
}

pub struct Engine {
    pub settings: Settings,
    pub keys: Keys,
    pub clock: Clock,
    pub sidecar: u64,
    pub batcher: Arc<Batcher>,
    observer: Arc<dyn Observer>,
    random: Mutex<StdRng>,
    guesses: Mutex<Guesses>,
    working: Mutex<Working>,
}

/// Under one lock, so that news of a conversation always finds it in one or the other.
#[derive(Default)]
struct Working {
    queues: Queues,
    cache: Cache,
}

impl Engine {
    pub fn new(
        settings: Settings,
        keys: Keys,
        (sidecar, clock, random): (u64, Clock, StdRng),
        batcher: Arc<Batcher>,
        observer: Arc<dyn Observer>,
    ) -> Arc<Self> {
        Arc::new(Self {
            settings,
            keys,
            clock,
            sidecar,
            batcher,
            observer,
            random: Mutex::new(random),
            guesses: Mutex::default(),
            working: Mutex::default(),
        })
    }

    /// Queues a command at once. If the answer is dropped before its turn, it never runs.
    pub fn submit<C: Command>(
        self: &Arc<Self>,
        name: &Name,
        command: C,
    ) -> Result<Pending<C::Answer>, Error> {
        command.validate(&self.settings.limits)?;
        let (job, pending) = job::new(command);
        if self.working.lock().queues.push(name, job)? {
            tokio::spawn(self.clone().drive(name.clone()));
        }
        Ok(pending)
    }

    /// Takes word of a write from a watch. Returns whether it was news.
    pub fn notice(&self, name: &Name, revision: Revision) -> bool {
        let working = &mut *self.working.lock();
        working.queues.notice(name, revision);
        working.cache.notice(name, revision)
    }

    /// For when revisions may have gone backwards, as after a restore.
    pub fn clear_cache(&self) {
        self.working.lock().cache = Cache::default();
    }

    /// Works through one conversation's queue, as many commands to a write as fit.
    async fn drive(self: Arc<Self>, name: Name) {
        for round in 0.. {
            let (mut jobs, cached) = {
                let working = &mut *self.working.lock();
                let Some(jobs) = working.queues.next_round(&name) else {
                    return;
                };
                (jobs, working.cache.take(&name))
            };
            let settled = self.settle(&name, cached, &mut jobs, round).await;
            let failure = settled.as_ref().err().cloned();
            let mut working = self.working.lock();
            let newest_noticed = working.queues.end_round(&name, &jobs);
            match settled {
                Ok(settled) => {
                    self.observer.happened(&settled.events);
                    let stored = settled.stored;
                    if stored.known_at() >= newest_noticed {
                        let idle = settled.summary.is_idle();
                        let observation = Observation {
                            summary: settled.summary,
                            revision: stored.revision,
                            stamp: stored.stamp,
                        };
                        self.observer.observed(&name, observation);
                        working.cache.put(&name, stored, idle);
                    }
                }
                Err(error) => self.observer.lost_track(&name, &error),
            }
            drop(working);
            jobs.into_iter()
                .for_each(|job| job.finish(failure.as_ref()));
        }
    }
}
