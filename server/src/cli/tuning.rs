//! The flags for timing and limits. Their defaults live in the rules.

use std::time::Duration;

use bytesize::ByteSize;
use clap::{Args, builder::RangedU64ValueParser, value_parser};
use humantime::{format_duration, parse_duration};

use crate::rules::{Limits, MIN_TTL, Settings};

#[derive(Args)]
#[command(next_help_heading = "Timing")]
pub struct Tuning {
    /// A turn is due after this much silence
    #[arg(long, env = "ONEREPLY_DEBOUNCE")]
    #[arg(value_name = "TIME", default_value = shown(Settings::DEFAULT.debounce), value_parser = duration(Duration::ZERO, Limits::MAX.duration))]
    debounce: Duration,
    /// However many messages follow, a turn is due this long after the first; never shorter than the debounce
    #[arg(long, env = "ONEREPLY_MAX_WAIT")]
    #[arg(value_name = "TIME", default_value = shown(Settings::DEFAULT.max_wait), value_parser = duration(Duration::ZERO, Limits::MAX.duration))]
    max_wait: Duration,
    /// After this many stale turns the next is sealed; 0 seals every turn
    #[arg(long, env = "ONEREPLY_MAX_RESTARTS")]
    #[arg(value_name = "N", default_value_t = Settings::DEFAULT.max_restarts)]
    max_restarts: u32,
    /// The lease of a caller that asks for none; at least 1s
    #[arg(long, env = "ONEREPLY_TTL")]
    #[arg(value_name = "TIME", default_value = shown(Settings::DEFAULT.ttl), value_parser = duration(MIN_TTL, Limits::MAX.duration))]
    ttl: Duration,
    /// A turn that makes no progress ends after this long, however often it renews; never shorter than its ttl
    #[arg(long, env = "ONEREPLY_MAX_TURN")]
    #[arg(value_name = "TIME", default_value = shown(Settings::DEFAULT.max_turn), value_parser = duration(Duration::ZERO, Limits::MAX.duration))]
    max_turn: Duration,
    /// Work goes to the dead letters after this many failures
    #[arg(long, env = "ONEREPLY_MAX_ATTEMPTS")]
    #[arg(value_name = "N", default_value_t = Settings::DEFAULT.max_attempts, value_parser = value_parser!(u32).range(1..=1000))]
    max_attempts: u32,
    /// The wait after a first failure; it doubles with each further one
    #[arg(long, env = "ONEREPLY_BACKOFF")]
    #[arg(value_name = "TIME", default_value = shown(Settings::DEFAULT.backoff), value_parser = duration(Duration::ZERO, Limits::MAX.duration))]
    backoff: Duration,
    /// The longest such wait
    #[arg(long, env = "ONEREPLY_MAX_BACKOFF")]
    #[arg(value_name = "TIME", default_value = shown(Settings::DEFAULT.max_backoff), value_parser = duration(Duration::ZERO, Limits::MAX.duration))]
    max_backoff: Duration,
    /// How long ids and idle conversations are remembered
    #[arg(long, env = "ONEREPLY_RETENTION")]
    #[arg(value_name = "TIME", default_value = shown(Settings::DEFAULT.retention), value_parser = duration(Duration::from_secs(1), Limits::MAX.duration))]
    retention: Duration,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Limits, which can only be lowered")]
struct LimitFlags {
    /// Of a bot, conversation, message id, holder or request id
    #[arg(long, env = "ONEREPLY_MAX_ID_BYTES")]
    #[arg(value_name = "SIZE", default_value = shown_size(Limits::MAX.id_bytes), value_parser = size(Limits::MAX.id_bytes))]
    max_id_bytes: usize,
    /// Of one message
    #[arg(long, env = "ONEREPLY_MAX_MESSAGE_BYTES")]
    #[arg(value_name = "SIZE", default_value = shown_size(Limits::MAX.message_bytes), value_parser = size(Limits::MAX.message_bytes))]
    max_message_bytes: usize,
    /// Parts in one reply
    #[arg(long, env = "ONEREPLY_MAX_OUTBOX_PARTS")]
    #[arg(value_name = "N", default_value_t = Limits::MAX.outbox_parts, value_parser = count(Limits::MAX.outbox_parts))]
    max_outbox_parts: usize,
    /// Of one reply
    #[arg(long, env = "ONEREPLY_MAX_OUTBOX_BYTES")]
    #[arg(value_name = "SIZE", default_value = shown_size(Limits::MAX.outbox_bytes), value_parser = size(Limits::MAX.outbox_bytes))]
    max_outbox_bytes: usize,
    /// Unanswered messages in one conversation
    #[arg(long, env = "ONEREPLY_MAX_PENDING_MESSAGES")]
    #[arg(value_name = "N", default_value_t = Limits::MAX.pending_messages, value_parser = count(Limits::MAX.pending_messages))]
    max_pending_messages: usize,
    /// Of those messages together
    #[arg(long, env = "ONEREPLY_MAX_PENDING_BYTES")]
    #[arg(value_name = "SIZE", default_value = shown_size(Limits::MAX.pending_bytes), value_parser = size(Limits::MAX.pending_bytes))]
    max_pending_bytes: usize,
    /// Answered ids that one conversation remembers
    #[arg(long, env = "ONEREPLY_REMEMBERED_IDS")]
    #[arg(value_name = "N", default_value_t = Limits::MAX.remembered_ids, value_parser = count(Limits::MAX.remembered_ids))]
    remembered_ids: usize,
    /// A longer wait is cut to this
    #[arg(long, env = "ONEREPLY_MAX_POLL")]
    #[arg(value_name = "TIME", default_value = shown(Settings::DEFAULT.limits.poll), value_parser = duration(Duration::ZERO, Limits::MAX.poll))]
    max_poll: Duration,
    /// Of any other duration in a call
    #[arg(long, env = "ONEREPLY_MAX_DURATION")]
    #[arg(value_name = "TIME", default_value = shown(Settings::DEFAULT.limits.duration), value_parser = duration(MIN_TTL, Limits::MAX.duration))]
    max_duration: Duration,
}

impl From<Tuning> for Settings {
    fn from(
        Tuning {
            limits,
            debounce,
            max_wait,
            max_restarts,
            ttl,
            max_turn,
            max_attempts,
            backoff,
            max_backoff,
            retention,
        }: Tuning,
    ) -> Self {
        let limits = Limits {
            id_bytes: limits.max_id_bytes,
            message_bytes: limits.max_message_bytes,
            outbox_parts: limits.max_outbox_parts,
            outbox_bytes: limits.max_outbox_bytes,
            pending_messages: limits.max_pending_messages,
            pending_bytes: limits.max_pending_bytes,
            remembered_ids: limits.remembered_ids,
            poll: limits.max_poll,
            duration: limits.max_duration,
        };
        Self {
            debounce,
            max_wait,
            max_restarts,
            ttl,
            max_turn,
            max_attempts,
            backoff,
            max_backoff,
            retention,
            limits,
        }
    }
}

fn shown(duration: Duration) -> String {
    format_duration(duration).to_string()
}

fn shown_size(bytes: usize) -> String {
    ByteSize(bytes as u64)
        .to_string()
        .replace(".0", "")
        .replace(' ', "")
}

fn duration(min: Duration, max: Duration) -> impl Fn(&str) -> Result<Duration, String> + Clone {
    move |text| match parse_duration(text) {
        Ok(duration) if (min..=max).contains(&duration) => Ok(duration),
        Ok(_) => Err(format!("must be from {} to {}", shown(min), shown(max))),
        Err(error) => Err(error.to_string()),
    }
}

fn size(max: usize) -> impl Fn(&str) -> Result<usize, String> + Clone {
    move |text| match text.parse::<ByteSize>()?.as_u64() as usize {
        bytes if (1..=max).contains(&bytes) => Ok(bytes),
        _ => Err(format!("must be from 1B to {}", shown_size(max))),
    }
}

fn count(max: usize) -> RangedU64ValueParser<usize> {
    (1..=max as u64).into()
}
