//! How conversations lie in the store: the keys, the records, and the writes that
//! turn an old state into a new one.

mod keys;
mod record;
mod schedule;
mod shelf;

pub use keys::{Keys, LiveKey};
pub use record::{BadRecord, FORMAT, decode, encode};
pub use schedule::{Presence, Schedule, Stamp, Traffic};

use std::mem;

use self::shelf::{Shelf, ShelfRecord};
use crate::{
    rules::{COUNTS_PER_WRITE, Conversation, Core, Micros, Name, Summary},
    store::{Entry, Guard, Op, Revision, Txn, prefix_range},
};

/// How many writes back a write of unknown outcome can still be recognised.
const KEPT_WRITE_IDS: usize = 4;

/// A conversation's main record. Every write replaces it, under a compare.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Head {
    #[prost(message, required, tag = "1")]
    core: Core,
    /// Messages, parts, dead letters, message ids and request ids.
    #[prost(message, repeated, tag = "2")]
    shelves: Vec<ShelfRecord>,
    #[prost(fixed64, repeated, tag = "3")]
    write_ids: Vec<u64>,
    /// That of the schedule record.
    #[prost(message, required, tag = "4")]
    stamp: Stamp,
}

impl Head {
    pub fn has_chunks(&self) -> bool {
        self.shelves.iter().any(ShelfRecord::has_chunks)
    }

    pub fn touched_at(&self) -> Micros {
        self.core.touched_at
    }
}

/// A conversation, with what is needed to write only what changes.
#[derive(Default)]
pub struct Stored {
    pub state: Conversation,
    /// Zero while there is no record.
    pub revision: Revision,
    pub stamp: Stamp,
    /// When it was found to have no record.
    absent_at: Revision,
    write_ids: Vec<u64>,
    shelves: [Shelf; 5],
    /// What the schedule record stands for, if this sidecar wrote it.
    published: Option<Summary>,
    /// It replaces a corrupt record, whose chunks have to go.
    replaces_corrupt: bool,
}

/// Whether a write of unknown outcome landed.
#[derive(Debug, PartialEq)]
pub enum Fate {
    Landed,
    /// It did not, and now never can.
    Missed,
    CannotTell,
}

/// What identifies a write among the later ones.
#[derive(Debug, Clone, Copy)]
pub struct WriteMark {
    id: u64,
    follows: Option<u64>,
}

impl Stored {
    pub fn absent(at: Revision) -> Self {
        Self {
            state: Conversation::starting_above(at * COUNTS_PER_WRITE),
            absent_at: at,
            ..Self::default()
        }
    }

    pub fn replacing_corrupt(revision: Revision) -> Self {
        Self {
            revision,
            replaces_corrupt: true,
            ..Self::absent(revision)
        }
    }

    /// `chunks` are all of the conversation's, read together with the head.
    pub fn assemble(head: Head, revision: Revision, chunks: &[Entry]) -> Result<Self, BadRecord> {
        let [messages, parts, letters, message_ids, request_ids] = &head.shelves[..] else {
            return Err(BadRecord::Corrupt);
        };
        let mut shelves: [Shelf; 5] = Default::default();
        let chunks = &mut chunks.iter();
        let state = Conversation {
            core: head.core,
            messages: shelves[0].load(messages, chunks)?,
            parts: shelves[1].load(parts, chunks)?,
            dead_letters: shelves[2].load(letters, chunks)?,
            message_ids: shelves[3].load(message_ids, chunks)?,
            request_ids: shelves[4].load(request_ids, chunks)?,
        };
        Ok(Self {
            state,
            revision,
            stamp: head.stamp,
            write_ids: head.write_ids,
            shelves,
            ..Self::default()
        })
    }

    /// Whether a record read just now is the one held here.
    pub fn matches(&self, head: &Head, revision: Revision) -> bool {
        self.revision == revision && self.write_ids == head.write_ids
    }

    /// The revision of its last write, or the one at which it had no record.
    pub fn known_at(&self) -> Revision {
        self.revision.max(self.absent_at)
    }

    pub fn needs_replacing(&self) -> bool {
        self.replaces_corrupt
    }

    pub fn fate_of(&self, write: WriteMark) -> Fate {
        let ids = &self.write_ids;
        let reaches_back = match write.follows {
            Some(predecessor) => ids.contains(&predecessor),
            None => (1..KEPT_WRITE_IDS).contains(&ids.len()),
        };
        match (ids.contains(&write.id), reaches_back) {
            (true, _) => Fate::Landed,
            (false, true) => Fate::Missed,
            (false, false) => Fate::CannotTell,
        }
    }

    /// The write that stores the present state. From here on this describes the store
    /// as it will be, so it must be dropped unless the write lands. `watched`: there are
    /// other sidecars.
    pub fn save(
        &mut self,
        keys: &Keys,
        name: &Name,
        summary: &Summary,
        (stamp, watched): (Stamp, bool),
        id: u64,
    ) -> (Txn, WriteMark) {
        let follows = self.write_ids.last().copied();
        if self.write_ids.len() >= KEPT_WRITE_IDS {
            self.write_ids.remove(0);
        }
        self.write_ids.push(id);

        let head_key = keys.head(name);
        let mut txn = self.guarded(keys, head_key.clone());
        let ops = &mut txn.ops;
        if mem::take(&mut self.replaces_corrupt) {
            ops.push(Op::DeleteRange(prefix_range(keys.chunks(name))));
        }
        self.publish(keys, name, summary, (stamp, watched), ops);
        let (state, shelves) = (&mut self.state, &mut self.shelves);
        let key = |shelf| move |number| keys.chunk(name, shelf, number);
        let head = Head {
            shelves: vec![
                shelves[0].save(&state.messages, key(0), ops),
                shelves[1].save(&state.parts, key(1), ops),
                shelves[2].save(&state.dead_letters, key(2), ops),
                shelves[3].save(&state.message_ids, key(3), ops),
                shelves[4].save(&state.request_ids, key(4), ops),
            ],
            core: mem::take(&mut state.core),
            write_ids: mem::take(&mut self.write_ids),
            stamp: self.stamp,
        };
        ops.push(Op::Put(head_key, encode(&head)));
        (state.core, self.write_ids) = (head.core, head.write_ids);
        (txn, WriteMark { id, follows })
    }

    /// The write that deletes every record of an idle conversation.
    pub fn erase(&self, keys: &Keys, name: &Name) -> Txn {
        let mut txn = self.guarded(keys, keys.head(name));
        txn.ops = vec![
            Op::Delete(keys.head(name)),
            Op::DeleteRange(prefix_range(keys.chunks(name))),
        ];
        txn
    }

    fn guarded(&self, keys: &Keys, head_key: Vec<u8>) -> Txn {
        let mut guards = vec![Guard::At(head_key, self.revision)];
        if self.revision == 0 {
            // Absent now and absent then differ if it was made and forgotten in between.
            // Forgetting anything that new takes a later write of the sweep key.
            guards.push(Guard::NotAfter(keys.sweep(), self.absent_at));
        }
        Txn {
            guards,
            ops: Vec::with_capacity(2),
        }
    }

    fn publish(
        &mut self,
        keys: &Keys,
        name: &Name,
        new: &Summary,
        (stamp, watched): (Stamp, bool),
        ops: &mut Vec<Op>,
    ) {
        let same_writer = Stamp {
            at: stamp.at,
            ..self.stamp
        } == stamp;
        let old = self.published.as_ref().filter(|_| same_writer);
        if old.is_some_and(|old| schedule::still_serves(old, new)) {
            return;
        }
        if !watched && old.is_some_and(|old| schedule::serves_a_restart(old, new)) {
            // Noted all the same, so that the lease's end is written.
            self.published = Some(new.clone());
            return;
        }
        let schedule = Schedule {
            summary: new.clone(),
            stamp,
        };
        ops.push(match new.is_idle() {
            true => Op::Delete(keys.schedule(name)),
            false => Op::Put(keys.schedule(name), encode(&schedule)),
        });
        (self.published, self.stamp) = (Some(schedule.summary), stamp);
    }

    /// Roughly the memory that it takes.
    pub fn weight(&self) -> usize {
        let state = &self.state;
        let messages = state.messages.iter().map(|m| m.id.len() + m.content.size());
        let parts = state.parts.iter().map(|part| part.content.size());
        let letters = state.dead_letters.iter().map(|letter| letter.error.len());
        let items = messages
            .chain(parts)
            .chain(letters)
            .map(|bytes| bytes + 192);
        let ids = state.message_ids.capacity() + state.request_ids.capacity();
        2 * size_of::<Self>() + items.sum::<usize>() + 48 * ids + 80 * state.core.events.len()
    }
}
