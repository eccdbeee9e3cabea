//! One round: read, apply, write, and again if another sidecar wrote first.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use backon::{ExponentialBuilder, Retryable};
use futures::future::BoxFuture;
use rand::RngCore;
use tokio::time::{Instant, timeout_at};

use super::{Engine, Error, Surroundings, guesses::Guess, job::Job};
use crate::{
    layout::{self, BadRecord, Fate, Head, Stamp, Stored},
    rules::{Context, Effects, EventKind, Micros, Name, Refusal, Step, Summary, Vantage},
    store::{Lookup, Revision, Snapshot, StoreError, Txn, prefix_range},
};

/// How long a call waits for the store before it is answered UNAVAILABLE.
const PATIENCE: Duration = Duration::from_secs(4);
/// A call that spent its patience in the queue still gets this long a try.
const LAST_CHANCE: Duration = Duration::from_millis(500);
/// From this round on, a conversation counts as hot.
const HOT_ROUND: u64 = 2;
/// Above the chunks of the fullest conversation.
const MAX_CHUNKS: usize = 100_000;

pub struct Settled {
    pub stored: Box<Stored>,
    pub summary: Summary,
    pub events: Vec<(EventKind, Micros)>,
}

struct Round<'a> {
    engine: &'a Engine,
    name: &'a Name,
    /// It serves a running turn.
    urgent: bool,
    starts_afresh: bool,
    /// Other sidecars may be racing for it.
    contested: bool,
    /// A write has failed, perhaps after it landed.
    write_failed: AtomicBool,
}

impl Engine {
    pub(super) async fn settle(
        &self,
        name: &Name,
        cached: Option<Box<Stored>>,
        jobs: &mut [Job],
        round: u64,
    ) -> Result<Settled, Error> {
        // A sidecar that writes back to back from its cache would win every race for a
        // hot conversation, so it has to read first, like its rivals.
        let contested = round >= HOT_ROUND
            && self
                .observer
                .surroundings(name, Stamp::default(), None)
                .has_peers;
        let deadline = (jobs[0].submitted + PATIENCE).max(Instant::now() + LAST_CHANCE);
        let round = Round {
            engine: self,
            name,
            urgent: jobs.iter().any(|job| !job.brings_work),
            starts_afresh: jobs[0].starts_afresh,
            contested,
            write_failed: AtomicBool::new(false),
        };
        let settling = round.run(cached, jobs);
        timeout_at(deadline, settling).await.unwrap_or_else(|_| {
            let problem = self.batcher.health().problem();
            let slow = || format!("the store took longer than {PATIENCE:?}");
            Err(Error::Unavailable(problem.unwrap_or_else(slow)))
        })
    }

    fn retries(&self) -> ExponentialBuilder {
        ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(10))
            .with_max_delay(Duration::from_millis(200))
            .with_jitter()
            .with_jitter_seed(self.random.lock().next_u64())
            .without_max_times()
    }
}

impl Round<'_> {
    async fn run(&self, cached: Option<Box<Stored>>, jobs: &mut [Job]) -> Result<Settled, Error> {
        let (engine, name) = (self.engine, self.name);
        let was_cached = cached.is_some();
        let note = |right| self.guess(was_cached, |guess| guess.note(right));
        let may_be_new = || !self.urgent && !engine.observer.is_active(name);
        let guessable = !self.contested && (was_cached || may_be_new());
        let guessed = guessable && self.guess(was_cached, |guess| guess.is_likely());
        let mut stored = match cached {
            Some(cached) if guessed => cached,
            None if guessed => Box::new(Stored::absent(engine.batcher.revision())),
            cached => {
                let expected = cached.as_ref().map_or(0, |cached| cached.revision);
                let stored = self.load(cached).await?;
                if guessable {
                    note(stored.revision == expected);
                }
                stored
            }
        };
        let mut just_read = !guessed;
        loop {
            let (effects, stamp) = self.apply(&mut stored, jobs);
            let summary = stored.state.summary();
            let settled = |stored, summary| Settled {
                stored,
                summary,
                events: effects.events,
            };
            if !effects.changed && !stored.needs_replacing() {
                if just_read {
                    return Ok(settled(stored, summary));
                }
                // The answers are right only if the cached state still is.
                stored = self.load(Some(stored)).await?;
            } else if effects.forgotten {
                if let (Some(revision), _) = self.write(stored.erase(&engine.keys, name)).await? {
                    return Ok(settled(Box::new(Stored::absent(revision)), summary));
                }
                stored = self.load(None).await?;
            } else {
                let id = engine.random.lock().next_u64();
                let (txn, mark) = stored.save(&engine.keys, name, &summary, stamp, id);
                let (written, in_doubt) = self.write(txn).await?;
                if !just_read && !in_doubt {
                    note(written.is_some());
                }
                if let Some(revision) = written {
                    stored.revision = revision;
                    return Ok(settled(stored, summary));
                }
                stored = self.load(None).await?;
                match if in_doubt {
                    stored.fate_of(mark)
                } else {
                    Fate::Missed
                } {
                    Fate::Missed => {}
                    Fate::Landed => {
                        let summary = stored.state.summary();
                        return Ok(settled(stored, summary));
                    }
                    Fate::CannotTell => {
                        let problem = "the store's answer to a write was lost";
                        return Err(Error::Unavailable(problem.into()));
                    }
                }
            }
            just_read = true;
        }
    }

    fn guess<T>(&self, cached: bool, with: impl FnOnce(&mut Guess) -> T) -> T {
        let guesses = &mut *self.engine.guesses.lock();
        with(match cached {
            true => &mut guesses.unchanged[usize::from(self.urgent)],
            false => &mut guesses.new,
        })
    }

    fn surroundings(&self, stored: &Stored) -> Surroundings {
        let holding = stored.state.core.lease.as_ref().map(|lease| &lease.holding);
        let observer = &self.engine.observer;
        observer.surroundings(self.name, stored.stamp, holding)
    }

    fn apply(&self, stored: &mut Stored, jobs: &mut [Job]) -> (Effects, (Stamp, bool)) {
        let engine = self.engine;
        let around = self.surroundings(stored);
        let now = engine.clock.now();
        let up_since = engine.batcher.health().up_since();
        let mut random = engine.random.lock();
        let context = Context {
            now,
            settings: &engine.settings,
            vantage: Vantage {
                sidecar: engine.sidecar,
                keeper_present: around.keeper_present,
                renewal_seen_at: around.renewal_seen_at,
                store_up_since: up_since.map_or(now, |since| engine.clock.time_of(since)),
            },
            revision: stored.revision,
            store_full: engine.batcher.store().is_full(),
            random: &mut *random,
        };
        let mut step = Step::begin(&mut stored.state, context);
        jobs.iter_mut().for_each(|job| job.apply(&mut step));
        let stamp = Stamp {
            writer: engine.sidecar,
            at: now,
            has_workers: around.has_workers,
        };
        (step.finish(), (stamp, around.has_peers))
    }

    /// Boxed, since most rounds read nothing and a task is as large as its deepest call.
    fn load(&self, known: Option<Box<Stored>>) -> BoxFuture<'_, Result<Box<Stored>, Error>> {
        Box::pin(self.read_unless(known))
    }

    /// Returns `known` if the store still holds just that.
    async fn read_unless(&self, known: Option<Box<Stored>>) -> Result<Box<Stored>, Error> {
        let keys = &self.engine.keys;
        let head_lookup = || Lookup::One(keys.head(self.name));
        let mut snapshot = self.read(vec![head_lookup()]).await?;
        let (revision, assembled) = loop {
            let Some(entry) = snapshot.found[0].first() else {
                return Ok(Box::new(Stored::absent(snapshot.revision)));
            };
            let head = match layout::decode::<Head>(&entry.value) {
                Ok(head) => head,
                Err(bad) => break (entry.revision, Err(bad)),
            };
            if known
                .as_ref()
                .is_some_and(|known| known.matches(&head, entry.revision))
            {
                return Ok(known.unwrap_or_default());
            }
            if !head.has_chunks() || snapshot.found.len() > 1 {
                let chunks = snapshot.found.get(1).map_or(&[][..], Vec::as_slice);
                break (
                    entry.revision,
                    Stored::assemble(head, entry.revision, chunks),
                );
            }
            let chunks = Lookup::Page {
                keys: prefix_range(keys.chunks(self.name)),
                limit: MAX_CHUNKS,
            };
            snapshot = self.read(vec![head_lookup(), chunks]).await?;
        };
        let mut stored = match assembled {
            Err(BadRecord::Corrupt) if self.starts_afresh => Stored::replacing_corrupt(revision),
            other => other.map_err(Error::Unreadable)?,
        };
        // The writer's clock is at least this far ahead.
        let skew = stored
            .stamp
            .at
            .saturating_sub(self.surroundings(&stored).seen_at);
        let written_by = stored.state.core.touched_at.saturating_sub(skew);
        stored
            .state
            .written_by(written_by.min(self.engine.clock.now()));
        Ok(Box::new(stored))
    }

    async fn read(&self, lookups: Vec<Lookup>) -> Result<Snapshot, Error> {
        let reading = || self.engine.batcher.read(lookups.clone(), self.urgent);
        reading
            .retry(self.engine.retries())
            .when(|error| !matches!(error, StoreError::Overloaded))
            .await
            .map_err(|error| match error {
                // It may follow a write of unknown outcome, which must not pass for a refusal.
                StoreError::Overloaded if !self.write_failed.load(Relaxed) => overloaded(),
                other => unavailable(other),
            })
    }

    /// Repeats the write under the same compare until the store answers. Also returns
    /// whether an earlier try may have landed.
    async fn write(&self, txn: Txn) -> Result<(Option<Revision>, bool), Error> {
        let (txn, batcher) = (Arc::new(txn), &self.engine.batcher);
        let write = || batcher.write(txn.clone(), self.urgent);
        let is_unknown = |error: &StoreError| matches!(error, StoreError::Unknown(_));
        let mut in_doubt = match write().await {
            Ok(written) => return Ok((written, false)),
            Err(StoreError::Overloaded) => return Err(overloaded()),
            Err(error) => is_unknown(&error),
        };
        self.write_failed.store(true, Relaxed);
        let retrying = write
            .retry(self.engine.retries())
            .notify(|error, _| in_doubt |= is_unknown(error));
        let written = Box::pin(retrying).await;
        Ok((written.map_err(unavailable)?, in_doubt))
    }
}

fn unavailable(error: StoreError) -> Error {
    Error::Unavailable(error.to_string())
}

fn overloaded() -> Error {
    Refusal::Full(StoreError::Overloaded.to_string()).into()
}
