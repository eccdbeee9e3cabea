//! The columns of every list, for the dashboard and the commands alike. Cells are not yet escaped.

use onereply_proto::v1::{
    ConversationState, ConversationSummary, DeadLetter, Holder, Severity, Sidecar, SortKey,
};

use crate::{
    text::{Tone, count},
    time::{Now, seconds},
};

pub struct Column<T> {
    pub title: &'static str,
    /// The title in a narrow terminal.
    pub short_title: &'static str,
    pub width: Width,
    /// A terminal that is too narrow leaves columns out, lowest rank first.
    pub rank: u8,
    pub sort: Option<SortKey>,
    pub cell: fn(&T, Now) -> String,
    pub tone: fn(&T) -> Tone,
}

#[derive(Clone, Copy)]
pub enum Width {
    /// Right-aligned and never cut. At least this wide, so that a countdown moves nothing.
    Figure(usize),
    /// At least this wide, and wider if the text needs it and there is room.
    Text(usize),
    /// The same, but cut at its end.
    Prose(usize),
}

use Width::{Figure, Prose, Text};

impl<T> Column<T> {
    const fn new(title: &'static str, width: Width, cell: fn(&T, Now) -> String) -> Self {
        Self {
            title,
            short_title: title,
            width,
            rank: u8::MAX,
            sort: None,
            cell,
            tone: |_| Tone::Plain,
        }
    }

    const fn short(mut self, title: &'static str) -> Self {
        self.short_title = title;
        self
    }

    const fn rank(mut self, rank: u8) -> Self {
        self.rank = rank;
        self
    }

    const fn sort(mut self, key: SortKey) -> Self {
        self.sort = Some(key);
        self
    }

    const fn tone(mut self, tone: fn(&T) -> Tone) -> Self {
        self.tone = tone;
        self
    }
}

type Summary = ConversationSummary;

pub const CONVERSATIONS: &[Column<Summary>] = &[
    Column::new("BOT", Text(6), |c: &Summary, _| c.bot.clone())
        .sort(SortKey::Bot)
        .rank(8),
    Column::new("CONVERSATION", Text(13), |c: &Summary, _| {
        c.conversation.clone()
    })
    .sort(SortKey::Conversation),
    Column::new("STATE", Text(10), |c: &Summary, _| {
        state_name(c.state()).to_owned()
    })
    .sort(SortKey::State)
    .tone(|c| state_tone(c.state())),
    Column::new("PENDING", Figure(1), |c: &Summary, _| {
        unless_zero(c.pending)
    })
    .short("MSG")
    .sort(SortKey::Pending)
    .rank(7),
    Column::new("VERSION", Figure(1), |c: &Summary, _| c.version.to_string())
        .short("VER")
        .rank(1)
        .tone(|_| Tone::Faint),
    Column::new("DUE", Figure(9), due)
        .sort(SortKey::Due)
        .tone(|c| state_tone(c.state())),
    Column::new("CAP", Figure(4), cap)
        .rank(4)
        .tone(|_| Tone::Faint),
    Column::new("HOLDER", Text(7), |c: &Summary, _| {
        c.lease
            .as_ref()
            .map(|l| l.holder.clone())
            .unwrap_or_default()
    })
    .sort(SortKey::Holder)
    .rank(6),
    Column::new("LEASE", Figure(5), |c: &Summary, now| {
        now.left(c.lease.as_ref().and_then(|lease| lease.expires_at))
    })
    .rank(5),
    Column::new("ATTEMPTS", Figure(1), |c: &Summary, _| {
        unless_zero(c.attempts)
    })
    .short("TRY")
    .sort(SortKey::Attempts)
    .rank(3)
    .tone(|_| Tone::Bad),
    Column::new("RESTARTS", Figure(1), |c: &Summary, _| {
        unless_zero(c.restarts)
    })
    .short("RST")
    .sort(SortKey::Restarts)
    .rank(2)
    .tone(|_| Tone::Warning),
    Column::new("NOTE", Prose(13), note).rank(0),
];

pub const HOLDERS: &[Column<Holder>] = &[
    Column::new("HOLDER", Text(24), |h, _| h.holder.clone()),
    Column::new("BOT", Text(12), |h, _| h.bot.clone()),
    Column::new("LEASES", Figure(1), |h, _| h.leases.to_string()),
    Column::new("LONGEST HELD", Figure(1), |h, now| {
        now.since(h.oldest_acquired_at)
    }),
];

pub const SIDECARS: &[Column<Sidecar>] = &[
    Column::new("SIDECAR", Text(12), |s, _| s.name.clone()),
    Column::new("ADDRESS", Text(15), |s, _| s.address.clone()),
    Column::new("VERSION", Text(7), |s, _| s.version.clone()),
    Column::new("UP", Figure(6), |s, now| now.since(s.started_at)),
    Column::new("CLOCK", Figure(6), |s, _| match s.clock_skew {
        _ if s.answering => "(this)".to_owned(),
        Some(skew) => format!("{:+.2}s", seconds(skew)),
        None => "?".to_owned(),
    }),
    Column::new("IDLE WORKERS", Figure(1), |s, _| {
        s.waiting_workers.to_string()
    }),
    Column::new("LEASES", Figure(1), |s, _| s.leases.to_string()),
];

pub const DEAD_LETTERS: &[Column<DeadLetter>] = &[
    Column::new("BOT", Text(6), |d, _| d.bot.clone()),
    Column::new("CONVERSATION", Text(13), |d, _| d.conversation.clone()),
    Column::new("ID", Figure(1), |d: &DeadLetter, _| d.id.to_string())
        .rank(1)
        .tone(|_| Tone::Faint),
    Column::new("DIED", Figure(9), |d, now| now.relative(d.died_at)),
    Column::new("ATTEMPTS", Figure(1), |d: &DeadLetter, _| {
        d.attempts.to_string()
    })
    .short("TRY"),
    Column::new("HOLDS", Text(10), |d, _| holds(d)),
    Column::new("ERROR", Prose(20), |d: &DeadLetter, _| d.error.clone()).tone(|_| Tone::Bad),
];

fn unless_zero(number: u32) -> String {
    match number {
        0 => String::new(),
        _ => number.to_string(),
    }
}

/// Once a worker has the turn, the lease is the time that matters.
pub fn due(summary: &Summary, now: Now) -> String {
    now.relative(summary.due_at.filter(|_| summary.lease.is_none()))
}

pub fn cap(summary: &Summary, now: Now) -> String {
    let counting = summary.state() == ConversationState::Waiting;
    now.left(summary.cap_at.filter(|_| counting))
}

pub fn note(summary: &Summary, now: Now) -> String {
    let lease = summary.lease.as_ref();
    let (sent, parts) = (summary.parts_sent, summary.parts);
    let notes = [
        lease.filter(|l| l.stale).map(|_| "stale draft".to_owned()),
        lease.filter(|l| l.sealed).map(|_| "sealed".to_owned()),
        (parts > 0).then(|| format!("{sent} of {parts} sent")),
        (summary.paused_until).map(|until| format!("ends {}", now.relative(Some(until)))),
        (summary.dead_letters > 0).then(|| count(summary.dead_letters, "dead letter")),
    ];
    notes.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub fn holds(letter: &DeadLetter) -> String {
    match letter.unsent_parts {
        0 => count(letter.messages, "message"),
        parts => count(parts, "part"),
    }
}

/// The states that a listed conversation can be in.
pub const LISTED_STATES: [ConversationState; 7] = {
    use ConversationState::*;
    [Waiting, Due, Generating, Sending, Backoff, Paused, Dead]
};

pub fn state_name(state: ConversationState) -> &'static str {
    state_look(state).0
}

pub fn state_tone(state: ConversationState) -> Tone {
    state_look(state).1
}

fn state_look(state: ConversationState) -> (&'static str, Tone) {
    match state {
        ConversationState::Waiting => ("waiting", Tone::Calm),
        ConversationState::Due => ("due", Tone::Warning),
        ConversationState::Generating => ("generating", Tone::Good),
        ConversationState::Sending => ("sending", Tone::Good),
        ConversationState::Backoff => ("backoff", Tone::Bad),
        ConversationState::Paused => ("paused", Tone::Manual),
        ConversationState::Dead => ("dead", Tone::Bad),
        ConversationState::Idle => ("idle", Tone::Plain),
        ConversationState::NeverSeen => ("never seen", Tone::Plain),
        ConversationState::Unspecified => ("unknown", Tone::Plain),
    }
}

pub fn severity_look(severity: Severity) -> (&'static str, Tone) {
    match severity {
        Severity::Ok => ("ok", Tone::Good),
        Severity::Warning | Severity::Unspecified => ("warning", Tone::Warning),
        Severity::Problem => ("problem", Tone::Bad),
    }
}
