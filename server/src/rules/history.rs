//! The last events of a conversation, for operators. They never hold a body.

use super::{Micros, Step};

const KEPT_EVENTS: usize = 32;
const NOTE_BYTES: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub enum EventKind {
    Arrived = 0,
    Edited = 1,
    Retracted = 2,
    Acquired = 3,
    Sealed = 4,
    Stale = 5,
    Committed = 6,
    Sent = 7,
    Released = 8,
    Failed = 9,
    Lapsed = 10,
    Dead = 11,
    Paused = 12,
    Resumed = 13,
    Flushed = 14,
    Discarded = 15,
    Revoked = 16,
    Requeued = 17,
    Dropped = 18,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Event {
    #[prost(fixed64, tag = "1")]
    pub at: Micros,
    #[prost(enumeration = "EventKind", tag = "2")]
    pub kind: i32,
    /// Messages concerned; for `Sent`, parts sent so far.
    #[prost(uint32, tag = "3")]
    pub count: u32,
    /// The start of a message id, a holder or an error.
    #[prost(string, tag = "4")]
    pub note: String,
}

impl Step<'_> {
    pub(super) fn record(&mut self, kind: EventKind, count: usize, note: &str) {
        self.record_timed(kind, count, note, 0);
    }

    /// `measure` goes to the metrics: a timer's lateness, or the time to a reply.
    pub(super) fn record_timed(
        &mut self,
        kind: EventKind,
        count: usize,
        note: &str,
        measure: Micros,
    ) {
        let events = &mut self.state.core.events;
        if events.len() >= KEPT_EVENTS {
            events.remove(0);
        }
        events.push(Event {
            at: self.context.now,
            kind: kind.into(),
            count: count as u32,
            note: cut(note, NOTE_BYTES).to_owned(),
        });
        self.effects.events.push((kind, measure));
        self.touch();
    }
}

pub fn cut(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
