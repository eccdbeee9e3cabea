//! Answers "why did this customer get no reply?" in a sentence, with the next step.

use std::{fmt::Display, time::Duration};

use crate::rules::{Conversation, EventKind, Holding, Micros, Phase, Summary};

/// The verdict and the next step.
pub fn explain(
    state: Option<(&Conversation, Summary)>,
    now: Micros,
    has_workers: bool,
) -> (String, String) {
    let Some((state, summary)) = state else {
        return say(
            "Never seen: no message reached onereply under this bot and id, or the retention has passed.",
            "Check the bot name and the id, then that the bot's webhook calls arrive.",
        );
    };
    let due_at = summary.due_at.unwrap_or(now);
    let (due_in, overdue) = (
        span(due_at.saturating_sub(now)),
        span(now.saturating_sub(due_at)),
    );
    let owed = match summary.parts {
        0 => format!("{} pending", counted(summary.pending, "message")),
        _ => progress(&summary),
    };
    match (summary.phase(now), &summary.holding) {
        (Phase::Paused, _) => match summary.pause.and_then(|pause| pause.until) {
            Some(until) => say(
                format!(
                    "Paused for {} more, with {owed}.",
                    span(until.saturating_sub(now))
                ),
                "Wait for the pause to run out, or resume it now.",
            ),
            None => say(
                format!("Paused until resumed, with {owed}."),
                "Resume it to let the bot answer again.",
            ),
        },
        (_, Some(holding)) => held(holding, &summary, now),
        (Phase::Waiting, _) => say(
            format!("Waiting for quiet: {owed}, due in {due_in}."),
            "Nothing to do; flush it to answer now.",
        ),
        (Phase::Due, _) if has_workers => say(
            format!("Due for {overdue}, with {owed}; the bot's workers have not reached it yet."),
            "If this lasts, add workers or raise their concurrency.",
        ),
        (Phase::Due, _) => say(
            format!("Due for {overdue}, with {owed}, but no worker is asking for this bot."),
            "Start a worker under this bot name; if one runs, all its slots are busy.",
        ),
        (Phase::Backoff, _) => say(
            match state.core.last_error.as_str() {
                "" => format!("Backing off for {due_in} more, as the worker asked, with {owed}."),
                error => format!(
                    "Backing off for {due_in} more, after {}: {error}",
                    counted(summary.attempts, "failed attempt")
                ),
            },
            "Fix the cause, then flush it to retry now.",
        ),
        (Phase::Dead, _) => say(
            format!(
                "Given up, with {}; the last error: {}",
                counted(summary.dead_letters, "dead letter"),
                state.dead_letters.last().map_or("", |letter| &letter.error)
            ),
            "Fix the cause, then requeue the dead letters; or drop them.",
        ),
        _ => idle(state, now),
    }
}

fn held(holding: &Holding, summary: &Summary, now: Micros) -> (String, String) {
    let (holder, since) = (
        holder_name(&holding.holder),
        span(now.saturating_sub(holding.acquired_at)),
    );
    let doing = match (holding.sending, holding.stale) {
        (true, _) => format!("which is sending the reply: {}", progress(summary)),
        (_, true) => "whose draft went stale because the user said more".to_owned(),
        _ => "which is generating a reply".to_owned(),
    };
    let left = span(holding.expires_at().saturating_sub(now));
    say(
        format!("Held for {since} by {holder}, {doing}."),
        format!("The lease ends in {left} unless renewed; if the worker hangs, revoke it."),
    )
}

fn idle(state: &Conversation, now: Micros) -> (String, String) {
    let ending = state.core.events.iter().rev().find_map(|event| {
        let ago = span(now.saturating_sub(event.at));
        match event.kind() {
            EventKind::Sent => Some(format!("Answered: the reply was sent {ago} ago.")),
            EventKind::Committed => Some(format!("Answered: the bot finished its turn {ago} ago.")),
            EventKind::Discarded => Some(format!(
                "No reply is owed: the work was discarded {ago} ago."
            )),
            EventKind::Retracted => Some(format!(
                "No reply is owed: the user deleted the message {ago} ago."
            )),
            EventKind::Dropped => Some(format!(
                "No reply is owed: the dead letters were dropped {ago} ago."
            )),
            _ => None,
        }
    });
    say(
        ending.unwrap_or_else(|| "No reply is owed: no message is pending.".to_owned()),
        "If the user has written since, check that the bot's webhook calls arrive.",
    )
}

fn say(verdict: impl Into<String>, next_step: impl Into<String>) -> (String, String) {
    (verdict.into(), next_step.into())
}

fn progress(summary: &Summary) -> String {
    format!(
        "{} of {} sent",
        summary.parts_sent,
        counted(summary.parts, "part")
    )
}

pub fn holder_name(holder: &str) -> &str {
    if holder.is_empty() {
        "an unnamed worker"
    } else {
        holder
    }
}

pub fn counted(count: impl Into<u64>, noun: &str) -> String {
    match count.into() {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// To a tenth of a second when short, and to the minute when long.
pub fn span(micros: Micros) -> impl Display {
    let step = match micros {
        ..1_000_000 => 100_000,
        1_000_000..3_600_000_000 => 1_000_000,
        _ => 60_000_000,
    };
    humantime::format_duration(Duration::from_micros((micros + step / 2) / step * step))
}
