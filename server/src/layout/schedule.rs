//! The small records that sidecars watch. The field tags are the stored schema.

use crate::rules::{Holding, Micros, Summary};

/// How much earlier than the truth a published due time may be. Acting on it early
/// costs another sidecar one read.
const DUE_SLACK: Micros = 200_000;

/// An active conversation's timer and lease. A hint: the head has the last word.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Schedule {
    #[prost(message, required, tag = "1")]
    pub summary: Summary,
    #[prost(message, required, tag = "2")]
    pub stamp: Stamp,
}

/// Who wrote a schedule record, and when by their clock.
#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Stamp {
    #[prost(fixed64, tag = "1")]
    pub writer: u64,
    #[prost(fixed64, tag = "2")]
    pub at: Micros,
    /// The writer has workers for this bot, so the others let it try first.
    #[prost(bool, tag = "3")]
    pub has_workers: bool,
}

/// Whether other sidecars still act rightly on the old summary, which saves a write.
pub fn still_serves(old: &Summary, new: &Summary) -> bool {
    let lease = match (&old.holding, &new.holding) {
        (None, None) => true,
        (Some(old), Some(new)) => old.stale == new.stale && new.is_renewal(old, old.renewed_at),
        _ => false,
    };
    let timer = match (old.offer_at(), new.offer_at()) {
        (Some(old), Some(new)) => (old..=old + DUE_SLACK).contains(&new),
        (old, new) => old == new,
    };
    let shown = |summary: &Summary| {
        let counts = (summary.dead_letters, summary.attempts, summary.restarts);
        (summary.pause, summary.held_back, counts)
    };
    // Dashboards on other sidecars sort by this.
    let backlog = new.pending <= 2 * old.pending.max(2);
    lease && timer && backlog && shown(old) == shown(new)
}

/// Whether the old summary will do while nobody watches. A later sidecar takes the
/// conversation for due, and learns of the lease when a worker or its holder calls.
pub fn serves_a_restart(old: &Summary, new: &Summary) -> bool {
    let looks_due = |lease: &Holding| {
        old.holding.is_some() || old.due_at.is_some_and(|due_at| due_at <= lease.acquired_at)
    };
    new.holding.as_deref().is_some_and(looks_due) && old.dead_letters == new.dead_letters
}

/// A running sidecar, as the others know it.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Presence {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub address: String,
    #[prost(string, tag = "3")]
    pub version: String,
    #[prost(fixed64, tag = "4")]
    pub started_at: Micros,
    /// Its clock at the time of writing.
    #[prost(fixed64, tag = "5")]
    pub clock: Micros,
    /// Since it started.
    #[prost(message, required, tag = "6")]
    pub traffic: Traffic,
    #[prost(uint32, tag = "7")]
    pub waiting_workers: u32,
    /// The CRC-32 of the name of each bot that it has workers for.
    #[prost(fixed32, repeated, tag = "8")]
    pub served_bots: Vec<u32>,
    /// A digest of the sidecars it knows, so that a newcomer makes it write its clock.
    #[prost(fixed64, tag = "9")]
    pub peers: u64,
}

#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Traffic {
    #[prost(uint64, tag = "1")]
    pub messages: u64,
    #[prost(uint64, tag = "2")]
    pub replies: u64,
    #[prost(uint64, tag = "3")]
    pub dropped_drafts: u64,
    /// The sum over all replies.
    #[prost(uint64, tag = "4")]
    pub time_to_reply: Micros,
}
