//! Defaults and limits, and the checks of input against them.

use std::time::Duration;

use super::Refusal;

const KIB: usize = 1024;
const DAY: u64 = 24 * 60 * 60;

pub const MIN_TTL: Duration = Duration::from_secs(1);

#[derive(Debug, Clone)]
pub struct Settings {
    pub debounce: Duration,
    pub max_wait: Duration,
    pub max_restarts: u32,
    pub ttl: Duration,
    pub max_turn: Duration,
    pub max_attempts: u32,
    pub backoff: Duration,
    pub max_backoff: Duration,
    pub retention: Duration,
    pub limits: Limits,
}

impl Settings {
    pub const DEFAULT: Self = Self {
        debounce: Duration::from_secs(1),
        max_wait: Duration::from_secs(10),
        max_restarts: 3,
        ttl: Duration::from_secs(60),
        max_turn: Duration::from_secs(10 * 60),
        max_attempts: 12,
        backoff: Duration::from_secs(1),
        max_backoff: Duration::from_secs(5 * 60),
        retention: Duration::from_secs(7 * DAY),
        limits: Limits::MAX,
    };
}

#[derive(Debug, Clone)]
pub struct Limits {
    pub id_bytes: usize,
    pub message_bytes: usize,
    pub outbox_parts: usize,
    pub outbox_bytes: usize,
    pub pending_messages: usize,
    pub pending_bytes: usize,
    pub remembered_ids: usize,
    pub poll: Duration,
    pub duration: Duration,
}

// A full turn, with ids and framing, has to fit gRPC's default of 4 MiB.
const _: () = {
    let max = Limits::MAX;
    let framing = max.pending_messages * (max.id_bytes + 64) + max.outbox_parts * 64;
    assert!(max.pending_bytes + max.outbox_bytes + framing < 4 * KIB * KIB);
    assert!(max.outbox_bytes <= super::WRITE_BUDGET && max.message_bytes <= super::WRITE_BUDGET);
};

impl Limits {
    /// The defaults. An operator can only lower them.
    pub const MAX: Self = Self {
        id_bytes: 512,
        message_bytes: 256 * KIB,
        outbox_parts: 100,
        outbox_bytes: 512 * KIB,
        pending_messages: 1000,
        pending_bytes: 2 * KIB * KIB,
        remembered_ids: 1000,
        poll: Duration::from_secs(5 * 60),
        duration: Duration::from_secs(30 * DAY),
    };

    pub fn check_id(&self, field: &str, id: &str) -> Result<(), Refusal> {
        at_most(field, id.len(), self.id_bytes, "bytes")
    }

    pub fn require_id(&self, field: &str, id: &str) -> Result<(), Refusal> {
        if id.is_empty() {
            let limit = self.id_bytes;
            return Err(Refusal::Invalid(format!(
                "{field} is required: 1 to {limit} bytes"
            )));
        }
        self.check_id(field, id)
    }

    pub fn check_duration(&self, field: &str, value: Option<Duration>) -> Result<(), Refusal> {
        match value {
            Some(value) if value > self.duration => Err(Refusal::Invalid(format!(
                "{field} is too long; the limit is {}",
                humantime::format_duration(self.duration)
            ))),
            _ => Ok(()),
        }
    }
}

pub fn at_most(field: &str, size: usize, limit: usize, unit: &str) -> Result<(), Refusal> {
    if size > limit {
        return Err(Refusal::Invalid(format!(
            "{field} has {size} {unit}; the limit is {limit}"
        )));
    }
    Ok(())
}
