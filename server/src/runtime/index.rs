//! The active conversations' timers and leases. A hint for when to ask the rules,
//! never the ground of an answer. It grows with the work that the store holds.

use std::collections::BTreeSet;

use foldhash::HashMap;
use tokio::sync::oneshot;

use super::{
    cluster::Cluster,
    offers::{Offers, Place},
};
use crate::{
    engine::Observation,
    layout::{Schedule, Stamp},
    rules::{Holding, Micros, Name, Summary, Vantage},
    store::Revision,
};

/// How long the sidecar that wrote a timer has it to itself, if it has workers.
const FIRST_TRY: Micros = 100_000;
/// A busy store adds the time of this many writes, up to a limit: its lease is on its way.
const FIRST_TRY_WRITES: u64 = 6;
const LONGEST_FIRST_TRY: Micros = 1_000_000;
/// A tick that brings no news is repeated after this long.
const TICK_RETRY: Micros = 5_000_000;

pub struct Entry {
    pub summary: Summary,
    revision: Revision,
    stamp: Stamp,
    /// When this sidecar first saw that stamp.
    seen_at: Micros,
    renewal: Renewal,
    /// The listing that was under way, or last done, when it was last confirmed.
    listing: u32,
    /// A worker is on its way to acquire it.
    claimed: bool,
    /// It is left alone until then, after a failure.
    rests_until: Micros,
    place: Option<Place>,
    tick_at: Option<Micros>,
}

/// A lease's renewal, by its keeper's clock and by this sidecar's.
#[derive(Clone, Copy)]
pub struct Renewal {
    at: Micros,
    pub seen_at: Micros,
}

/// The moment at which the index is consulted.
#[derive(Clone, Copy)]
pub struct Moment {
    pub now: Micros,
    pub store_up_since: Micros,
    pub write_delay: Micros,
}

impl Moment {
    fn first_try(self) -> Micros {
        (FIRST_TRY + FIRST_TRY_WRITES * self.write_delay).min(LONGEST_FIRST_TRY)
    }
}

pub struct Index {
    pub cluster: Cluster,
    pub offers: Offers,
    /// Boxed, so that the table's spare slots cost little.
    entries: HashMap<Name, Box<Entry>>,
    ticks: BTreeSet<(Micros, Name)>,
    /// Long polls on one conversation, each to be woken once by its next change.
    watchers: HashMap<Name, Vec<oneshot::Sender<()>>>,
    listing: u32,
}

impl Index {
    pub fn new(cluster: Cluster) -> Self {
        Self {
            cluster,
            offers: Offers::default(),
            entries: HashMap::default(),
            ticks: BTreeSet::new(),
            watchers: HashMap::default(),
            listing: 0,
        }
    }

    pub fn summary(&self, name: &Name) -> Option<&Summary> {
        self.entries.get(name).map(|entry| &entry.summary)
    }

    pub fn summaries(&self) -> impl Iterator<Item = (&Name, &Summary)> {
        self.entries
            .iter()
            .map(|(name, entry)| (name, &entry.summary))
    }

    pub fn seen_at(&self, name: &Name, stamp: Stamp, now: Micros) -> Micros {
        if stamp.writer == self.cluster.sidecar {
            return stamp.at;
        }
        let same = self.entries.get(name).filter(|entry| entry.stamp == stamp);
        same.map_or(now, |entry| entry.seen_at)
    }

    /// Writes that leave the lease as it was do not make it look younger.
    pub fn renewal(&self, name: &Name, lease: Option<&Holding>, now: Micros) -> Renewal {
        let known = lease.and_then(|lease| {
            let entry = self.entries.get(name)?;
            let same = lease.is_renewal(entry.summary.holding.as_ref()?, entry.renewal.at);
            same.then_some(entry.renewal)
        });
        known.unwrap_or(Renewal {
            at: lease.map_or(0, |lease| lease.renewed_at),
            seen_at: now,
        })
    }

    /// Takes the engine's word, which rests on a linearizable read or write.
    pub fn observe(&mut self, name: &Name, seen: Observation, moment: Moment) {
        if seen.summary.is_idle() {
            return self.remove(name);
        }
        let mut fresh = Entry {
            seen_at: self.seen_at(name, seen.stamp, moment.now),
            renewal: self.renewal(name, seen.summary.holding.as_deref(), moment.now),
            summary: seen.summary,
            revision: seen.revision,
            stamp: seen.stamp,
            listing: self.listing,
            claimed: false,
            rests_until: 0,
            place: None,
            tick_at: None,
        };
        match self.entries.get_mut(name) {
            Some(old) => {
                (fresh.claimed, fresh.place, fresh.tick_at) = (old.claimed, old.place, old.tick_at);
                **old = fresh;
            }
            None => drop(self.entries.insert(name.clone(), Box::new(fresh))),
        }
        self.reschedule(name, moment, |_| {});
        self.wake_watchers(name);
    }

    /// Takes a watch's word, unless something newer is known.
    pub fn hear(
        &mut self,
        name: &Name,
        record: Option<Schedule>,
        revision: Revision,
        moment: Moment,
    ) {
        if self
            .entries
            .get(name)
            .is_none_or(|entry| entry.revision < revision)
        {
            match record {
                Some(record) => self.adopt(name, record, revision, moment),
                None => self.remove(name),
            }
        }
    }

    fn adopt(&mut self, name: &Name, record: Schedule, revision: Revision, moment: Moment) {
        let Schedule { mut summary, stamp } = record;
        summary.set_back(
            stamp
                .at
                .saturating_sub(self.seen_at(name, stamp, moment.now)),
        );
        let observation = Observation {
            summary,
            revision,
            stamp,
        };
        self.observe(name, observation, moment);
    }

    pub fn begin_listing(&mut self) {
        self.listing = self.listing.wrapping_add(1);
    }

    /// Takes a listing's word over all that is older than the listing, whatever its
    /// revision: a restore can take revisions back.
    pub fn list(
        &mut self,
        name: &Name,
        record: Schedule,
        revision: Revision,
        news: bool,
        moment: Moment,
    ) {
        match self.entries.get_mut(name) {
            // It became idle while the page was on its way.
            None if !news => {}
            Some(entry) if entry.stamp == record.stamp => entry.listing = self.listing,
            Some(entry) if entry.listing == self.listing && entry.revision >= revision => {}
            _ => self.adopt(name, record, revision, moment),
        }
    }

    pub fn end_listing(&mut self, moment: Moment) {
        let unlisted = self
            .entries
            .iter()
            .filter(|(_, entry)| entry.listing != self.listing);
        for name in sorted(unlisted.map(|(name, _)| name)) {
            self.remove(&name);
        }
        self.entries.shrink_to_fit();
        self.review_leases(moment);
    }

    /// For when a keeper has come or gone.
    pub fn review_leases(&mut self, moment: Moment) {
        let held = self
            .summaries()
            .filter(|(_, summary)| summary.holding.is_some());
        for name in sorted(held.map(|(name, _)| name)) {
            self.reschedule(&name, moment, |_| {});
        }
    }

    fn remove(&mut self, name: &Name) {
        if let Some(entry) = self.entries.remove(name) {
            if entry.place.is_some() {
                self.offers.relocate(name, entry.place, None);
            }
            entry
                .tick_at
                .map(|at| self.ticks.remove(&(at, name.clone())));
        }
        self.wake_watchers(name);
    }

    /// Changes an entry, and moves it to where it then belongs in the queues.
    fn reschedule(&mut self, name: &Name, moment: Moment, change: impl FnOnce(&mut Entry)) {
        let Some(entry) = self.entries.get_mut(name) else {
            return;
        };
        change(entry);
        let own = entry.stamp.writer == self.cluster.sidecar || !entry.stamp.has_workers;
        let offer_at = entry.summary.offer_at().filter(|_| !entry.claimed);
        let place = offer_at.map(|at| Place {
            at: entry.rests_until.max(if own {
                at
            } else {
                at.max(entry.seen_at) + moment.first_try()
            }),
            own,
        });
        if place != entry.place {
            self.offers.relocate(name, entry.place, place);
            entry.place = place;
        }

        let keeper = entry.summary.holding.as_ref().map(|holding| holding.keeper);
        let vantage = Vantage {
            sidecar: self.cluster.sidecar,
            keeper_present: keeper.is_some_and(|keeper| self.cluster.is_present(keeper)),
            renewal_seen_at: entry.renewal.seen_at,
            store_up_since: moment.store_up_since,
        };
        let tick_at = entry
            .summary
            .changes_at(&vantage)
            .map(|at| at.max(entry.rests_until));
        if tick_at != entry.tick_at {
            entry
                .tick_at
                .map(|at| self.ticks.remove(&(at, name.clone())));
            self.ticks.extend(tick_at.map(|at| (at, name.clone())));
            entry.tick_at = tick_at;
        }
    }

    /// For a conversation that was just taken off its bot's queue.
    fn mark_claimed(&mut self, name: &Name) {
        if let Some(entry) = self.entries.get_mut(name) {
            (entry.claimed, entry.place) = (true, None);
        }
    }

    pub fn claim_due(&mut self, bot: &str, now: Micros) -> Option<Name> {
        let name = self.offers.take_due(bot, now)?;
        self.mark_claimed(&name);
        Some(name)
    }

    pub fn unclaim(&mut self, name: &Name, moment: Moment) {
        self.reschedule(name, moment, |entry| entry.claimed = false);
    }

    pub fn rest(&mut self, name: &Name, duration: Micros, moment: Moment) {
        self.reschedule(name, moment, |entry| {
            entry.rests_until = moment.now + duration
        });
    }

    /// Hands each due conversation to a waiting worker, if there is one.
    pub fn wake_workers(&mut self, moment: Moment) {
        while let Some((name, waiter)) = self.offers.next_match(moment.now) {
            self.mark_claimed(&name);
            if let Err(name) = waiter.send(name) {
                self.unclaim(&name, moment);
            }
        }
    }

    /// A conversation that time has changed by now.
    pub fn pop_tick(&mut self, moment: Moment) -> Option<Name> {
        let (_, name) = self
            .ticks
            .first()
            .filter(|(at, _)| *at <= moment.now)?
            .clone();
        self.rest(&name, TICK_RETRY, moment);
        Some(name)
    }

    pub fn next_tick(&self) -> Option<Micros> {
        self.ticks.first().map(|(at, _)| *at)
    }

    pub fn watch(&mut self, name: &Name) -> oneshot::Receiver<()> {
        let (sender, receiver) = oneshot::channel();
        self.watchers.entry(name.clone()).or_default().push(sender);
        receiver
    }

    /// Drops the watchers whose calls have ended.
    pub fn unwatch(&mut self, name: &Name) {
        if let Some(watchers) = self.watchers.get_mut(name) {
            watchers.retain(|watcher| !watcher.is_closed());
            if watchers.is_empty() {
                self.watchers.remove(name);
            }
        }
    }

    fn wake_watchers(&mut self, name: &Name) {
        if !self.watchers.is_empty() {
            self.watchers.remove(name);
        }
    }
}

/// A hash table's order would make runs with one seed differ.
fn sorted<'a>(names: impl Iterator<Item = &'a Name>) -> BTreeSet<Name> {
    names.cloned().collect()
}
