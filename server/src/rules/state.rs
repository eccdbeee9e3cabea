//! What is known of one conversation. The field tags are the stored schema, which
//! is apart from the API's: never reuse or renumber one.

use std::ops::Range;

use super::{Event, Micros};

/// Each list is sorted by a rising number and its items never change, which is what
/// lets the layout keep old items in immutable chunks.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Conversation {
    pub core: Core,
    /// Those of outboxes and dead letters, then the pending ones.
    pub messages: Vec<Message>,
    /// Those of outboxes and dead letters.
    pub parts: Vec<Part>,
    pub dead_letters: Vec<DeadLetter>,
    /// Ids of messages that are no longer pending.
    pub message_ids: Vec<Remembered>,
    pub request_ids: Vec<Remembered>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Core {
    #[prost(uint64, tag = "1")]
    pub version: u64,
    #[prost(uint64, tag = "2")]
    pub fence: u64,
    /// The last number given to a part, a dead letter or a remembered id.
    #[prost(uint64, tag = "3")]
    pub serial: u64,
    /// Messages with a higher version are pending.
    #[prost(uint64, tag = "4")]
    pub settled_through: u64,
    #[prost(fixed64, tag = "5")]
    pub touched_at: Micros,
    /// Set while anything is owed.
    #[prost(message, optional, tag = "6")]
    pub timer: Option<Timer>,
    #[prost(message, optional, tag = "7")]
    pub lease: Option<Lease>,
    #[prost(message, optional, tag = "8")]
    pub seal: Option<Seal>,
    /// In the order of sending. More than one only after a requeue.
    #[prost(message, repeated, tag = "9")]
    pub outboxes: Vec<Outbox>,
    #[prost(message, optional, tag = "10")]
    pub hold: Option<Hold>,
    #[prost(message, optional, tag = "11")]
    pub pause: Option<Pause>,
    #[prost(uint32, tag = "12")]
    pub restarts: u32,
    /// For each failed turn, the newest version it held. A message's attempts are
    /// the marks at or above its version.
    #[prost(uint64, repeated, tag = "13")]
    pub failed_through: Vec<u64>,
    #[prost(string, tag = "14")]
    pub last_error: String,
    #[prost(message, repeated, tag = "15")]
    pub receipts: Vec<Receipt>,
    #[prost(message, repeated, tag = "16")]
    pub events: Vec<Event>,
}

#[derive(Clone, PartialEq, prost::Message)]
#[prost(skip_debug)]
pub struct Content {
    #[prost(string, tag = "1")]
    pub text: String,
    #[prost(bytes = "vec", tag = "2")]
    pub data: Vec<u8>,
}

impl Content {
    pub fn size(&self) -> usize {
        self.text.len() + self.data.len()
    }
}

/// Only the size, so that no body can reach a log.
impl std::fmt::Debug for Content {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "({} bytes)", self.size())
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Message {
    /// The conversation's version once this was accepted.
    #[prost(uint64, tag = "1")]
    pub version: u64,
    #[prost(string, tag = "2")]
    pub id: String,
    #[prost(message, required, tag = "3")]
    pub content: Content,
    #[prost(sint64, tag = "4")]
    pub order: i64,
    #[prost(uint64, tag = "5")]
    pub edit: u64,
    #[prost(fixed64, tag = "6")]
    pub arrived_at: Micros,
    /// After an edit or a requeue, the version at which the id first arrived.
    #[prost(uint64, optional, tag = "7")]
    pub first_version: Option<u64>,
}

impl Message {
    /// Where a turn lists it.
    pub fn place(&self) -> (i64, u64) {
        (self.order, self.first_version.unwrap_or(self.version))
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Part {
    #[prost(uint64, tag = "1")]
    pub serial: u64,
    #[prost(message, required, tag = "2")]
    pub content: Content,
}

/// 128 bits of an id's hash, so that long ids cost no more than short ones.
#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Remembered {
    #[prost(uint64, tag = "1")]
    pub serial: u64,
    #[prost(fixed64, tag = "2")]
    pub high: u64,
    #[prost(fixed64, tag = "3")]
    pub low: u64,
    #[prost(fixed64, tag = "4")]
    pub at: Micros,
}

/// The numbers above `after`, up to and including `through`.
#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Run {
    #[prost(uint64, tag = "1")]
    pub after: u64,
    #[prost(uint64, tag = "2")]
    pub through: u64,
}

impl Run {
    pub fn within<T>(self, sorted: &[T], number: impl Fn(&T) -> u64) -> Range<usize> {
        let start = sorted.partition_point(|item| number(item) <= self.after);
        let end = sorted.partition_point(|item| number(item) <= self.through);
        start..end.max(start)
    }
}

#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Timer {
    #[prost(uint64, tag = "1")]
    pub debounce: Micros,
    #[prost(uint64, tag = "2")]
    pub max_wait: Micros,
    #[prost(uint32, tag = "3")]
    pub max_restarts: u32,
    /// The newest message or typing signal.
    #[prost(fixed64, tag = "4")]
    pub heard_at: Micros,
    /// The first message that no turn has been given, if there is one.
    #[prost(fixed64, optional, tag = "5")]
    pub waiting_since: Option<Micros>,
    /// The newest version that a turn has been given.
    #[prost(uint64, tag = "6")]
    pub given_through: u64,
    #[prost(fixed64, tag = "7")]
    pub turn_ended_at: Micros,
    #[prost(fixed64, optional, tag = "8")]
    pub flushed_at: Option<Micros>,
}

/// The part of a lease that operators and other sidecars see.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Holding {
    #[prost(string, tag = "1")]
    pub holder: String,
    #[prost(uint64, tag = "2")]
    pub fence: u64,
    /// The sidecar that last renewed it.
    #[prost(fixed64, tag = "3")]
    pub keeper: u64,
    #[prost(uint64, tag = "4")]
    pub ttl: Micros,
    #[prost(fixed64, tag = "5")]
    pub acquired_at: Micros,
    #[prost(fixed64, tag = "6")]
    pub renewed_at: Micros,
    /// How long the turn may still last, counted from `renewed_at`.
    #[prost(uint64, tag = "7")]
    pub allowance: Micros,
    #[prost(bool, tag = "8")]
    pub stale: bool,
    #[prost(bool, tag = "9")]
    pub sealed: bool,
    /// It holds a committed outbox.
    #[prost(bool, tag = "10")]
    pub sending: bool,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Lease {
    #[prost(message, required, tag = "1")]
    pub holding: Holding,
    #[prost(fixed64, tag = "2")]
    pub secret: u64,
    /// Names the work; shared by every turn of one seal or outbox.
    #[prost(fixed64, tag = "3")]
    pub seed: u64,
    /// The newest version among the turn's messages.
    #[prost(uint64, tag = "4")]
    pub through: u64,
}

/// Pending messages up to `through` stay one turn, whatever else arrives.
#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Seal {
    #[prost(uint64, tag = "1")]
    pub through: u64,
    #[prost(fixed64, tag = "2")]
    pub seed: u64,
}

#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Outbox {
    #[prost(fixed64, tag = "1")]
    pub seed: u64,
    /// Of the turn that committed it.
    #[prost(uint64, tag = "2")]
    pub fence: u64,
    #[prost(message, required, tag = "3")]
    pub messages: Run,
    #[prost(message, required, tag = "4")]
    pub parts: Run,
    #[prost(uint32, tag = "5")]
    pub sent: u32,
    /// Failed attempts at the next part.
    #[prost(uint32, tag = "6")]
    pub attempts: u32,
    #[prost(bool, tag = "7")]
    pub maybe_sent: bool,
}

impl Outbox {
    pub fn part_count(&self) -> u32 {
        self.parts.through.saturating_sub(self.parts.after) as u32
    }
}

#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Hold {
    #[prost(fixed64, tag = "1")]
    pub until: Micros,
    /// A `retry_after`, which the user's next message does not lift.
    #[prost(bool, tag = "2")]
    pub firm: bool,
    #[prost(fixed64, tag = "3")]
    pub since: Micros,
}

#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Pause {
    #[prost(fixed64, optional, tag = "1")]
    pub until: Option<Micros>,
    #[prost(fixed64, tag = "2")]
    pub since: Micros,
}

/// Proof of a commit, for answering its repeats.
#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Receipt {
    #[prost(fixed64, tag = "1")]
    pub seed: u64,
    #[prost(uint64, tag = "2")]
    pub fence: u64,
    /// The fence of the turn that held it when its last part was sent.
    #[prost(uint64, optional, tag = "3")]
    pub finished_by: Option<u64>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct DeadLetter {
    #[prost(uint64, tag = "1")]
    pub serial: u64,
    #[prost(fixed64, tag = "2")]
    pub died_at: Micros,
    #[prost(string, tag = "3")]
    pub error: String,
    #[prost(uint32, tag = "4")]
    pub attempts: u32,
    #[prost(message, required, tag = "5")]
    pub messages: Run,
    /// Set when the messages were answered and the sending failed.
    #[prost(message, optional, tag = "6")]
    pub outbox: Option<Outbox>,
}

impl Conversation {
    /// A conversation whose versions and fences all lie above `floor`.
    pub fn starting_above(floor: u64) -> Self {
        let mut fresh = Self::default();
        fresh.core.version = floor;
        fresh.core.fence = floor;
        fresh.core.settled_through = floor;
        fresh
    }

    pub fn messages_in(&self, run: Run) -> &[Message] {
        &self.messages[run.within(&self.messages, |message| message.version)]
    }

    pub fn pending(&self) -> &[Message] {
        self.messages_in(self.pending_through(u64::MAX))
    }

    pub(super) fn pending_through(&self, through: u64) -> Run {
        let after = self.core.settled_through;
        Run { after, through }
    }

    pub(super) fn owes_nothing(&self) -> bool {
        self.pending().is_empty() && self.core.outboxes.is_empty()
    }

    pub(super) fn remove_messages(&mut self, run: Run) {
        let range = run.within(&self.messages, |message| message.version);
        self.messages.drain(range);
    }

    /// Frees the parts and messages of an outbox that has left its list.
    pub(super) fn free(&mut self, outbox: &Outbox) {
        self.remove_messages(outbox.messages);
        let range = outbox.parts.within(&self.parts, |part| part.serial);
        self.parts.drain(range);
    }

    pub(super) fn next_serial(&mut self) -> u64 {
        self.core.serial += 1;
        self.core.serial
    }

    pub(super) fn attempts_at(&self, message: &Message) -> u32 {
        let marks = self.core.failed_through.iter();
        marks.filter(|&&mark| mark >= message.version).count() as u32
    }

    /// Failed attempts at the work that comes next.
    pub(super) fn attempts(&self) -> u32 {
        match (self.core.outboxes.first(), self.pending().first()) {
            (Some(outbox), _) => outbox.attempts,
            (None, Some(oldest)) => self.attempts_at(oldest),
            (None, None) => 0,
        }
    }
}
