//! A conversation's timer and lease in a few numbers, without any message.

use super::{Conversation, Holding, Micros, Pause};

/// Stored, like the types in `state`.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Summary {
    #[prost(uint64, tag = "1")]
    pub version: u64,
    #[prost(uint32, tag = "2")]
    pub pending: u32,
    #[prost(fixed64, optional, tag = "3")]
    pub due_at: Option<Micros>,
    #[prost(fixed64, optional, tag = "4")]
    pub cap_at: Option<Micros>,
    /// `due_at` comes from a backoff or a `retry_after`.
    #[prost(bool, tag = "5")]
    pub held_back: bool,
    #[prost(message, optional, boxed, tag = "6")]
    pub holding: Option<Box<Holding>>,
    #[prost(message, optional, tag = "7")]
    pub pause: Option<Pause>,
    #[prost(uint32, tag = "8")]
    pub attempts: u32,
    #[prost(uint32, tag = "9")]
    pub restarts: u32,
    #[prost(uint32, tag = "10")]
    pub dead_letters: u32,
    #[prost(uint32, tag = "11")]
    pub parts: u32,
    #[prost(uint32, tag = "12")]
    pub parts_sent: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Waiting,
    Due,
    Generating,
    Sending,
    Backoff,
    Paused,
    Dead,
    Idle,
}

impl Phase {
    pub const ACTIVE: [Self; 7] = [
        Self::Waiting,
        Self::Due,
        Self::Generating,
        Self::Sending,
        Self::Backoff,
        Self::Paused,
        Self::Dead,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Due => "due",
            Self::Generating => "generating",
            Self::Sending => "sending",
            Self::Backoff => "backoff",
            Self::Paused => "paused",
            Self::Dead => "dead",
            Self::Idle => "idle",
        }
    }
}

impl Summary {
    pub fn phase(&self, now: Micros) -> Phase {
        match (&self.holding, self.due_at) {
            _ if self.pause.is_some() => Phase::Paused,
            (Some(holding), _) if holding.sending => Phase::Sending,
            (Some(_), _) => Phase::Generating,
            (None, Some(due_at)) if due_at <= now => Phase::Due,
            (None, Some(_)) if self.held_back => Phase::Backoff,
            (None, Some(_)) => Phase::Waiting,
            (None, None) if self.dead_letters > 0 => Phase::Dead,
            (None, None) => Phase::Idle,
        }
    }

    /// How long it has been ready for a worker.
    pub fn waited(&self, now: Micros) -> Option<Micros> {
        now.checked_sub(self.offer_at()?)
    }

    pub fn is_idle(&self) -> bool {
        self.phase(0) == Phase::Idle
    }

    /// Whether the turn with this fence is still worth finishing.
    pub fn is_current(&self, fence: u64) -> bool {
        let holding = self.holding.as_deref();
        holding.is_some_and(|holding| holding.fence == fence && !holding.stale)
    }
}

impl Conversation {
    pub fn summary(&self) -> Summary {
        let core = &self.core;
        let due_at = self.due_at();
        let held_back = due_at.is_some() && due_at == core.hold.map(|hold| hold.until);
        let pending = self.pending().len() as u32;
        let outbox = core.outboxes.first();
        let capped = due_at.is_some() && pending > 0;
        Summary {
            version: core.version,
            pending,
            due_at,
            cap_at: core
                .timer
                .filter(|_| capped)
                .map(|timer| timer.cap_at())
                .max(due_at.filter(|_| capped)),
            held_back,
            holding: core.lease.as_ref().map(|l| Box::new(l.holding.clone())),
            pause: core.pause,
            attempts: self.attempts(),
            restarts: core.restarts,
            dead_letters: self.dead_letters.len() as u32,
            parts: outbox.map_or(0, |outbox| outbox.part_count()),
            parts_sent: outbox.map_or(0, |outbox| outbox.sent),
        }
    }
}
