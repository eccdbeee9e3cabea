//! A conversation in the admin API's types.

use onereply_proto::v1 as api;

use super::verdict::{self, counted};
use crate::{
    engine::Error,
    grpc::convert::{each, timestamp},
    rules::{
        Conversation, DeadLetter, Event, EventKind, Inspect, Inspected, Message, Micros, Name,
        Phase, Summary,
    },
    runtime::{Board, Runtime},
};

const SHOWN_DEAD_LETTERS: usize = 100;

pub fn state(phase: Phase) -> api::ConversationState {
    match phase {
        Phase::Waiting => api::ConversationState::Waiting,
        Phase::Due => api::ConversationState::Due,
        Phase::Generating => api::ConversationState::Generating,
        Phase::Sending => api::ConversationState::Sending,
        Phase::Backoff => api::ConversationState::Backoff,
        Phase::Paused => api::ConversationState::Paused,
        Phase::Dead => api::ConversationState::Dead,
        Phase::Idle => api::ConversationState::Idle,
    }
}

/// Without a summary, the conversation has no record.
pub fn row(name: &Name, summary: Option<&Summary>, now: Micros) -> api::ConversationSummary {
    let state = summary.map_or(api::ConversationState::NeverSeen, |s| state(s.phase(now)));
    let nothing = Summary::default();
    let summary = summary.unwrap_or(&nothing);
    api::ConversationSummary {
        bot: name.bot().to_owned(),
        conversation: name.conversation().to_owned(),
        state: state.into(),
        pending: summary.pending,
        version: summary.version,
        due_at: summary.due_at.map(timestamp),
        cap_at: summary.cap_at.map(timestamp),
        lease: summary.holding.as_ref().map(|holding| api::Lease {
            holder: holding.holder.clone(),
            fence: holding.fence,
            acquired_at: Some(timestamp(holding.acquired_at)),
            expires_at: Some(timestamp(holding.expires_at())),
            stale: holding.stale,
            sealed: holding.sealed,
        }),
        attempts: summary.attempts,
        restarts: summary.restarts,
        paused_until: summary.pause.and_then(|pause| pause.until).map(timestamp),
        dead_letters: summary.dead_letters,
        parts_sent: summary.parts_sent,
        parts: summary.parts,
    }
}

/// With its lease on this sidecar's clock.
fn local_summary(board: &Board, state: Option<&Conversation>) -> Option<Summary> {
    let mut summary = state?.summary();
    if let Some(holding) = &mut summary.holding {
        for time in [&mut holding.acquired_at, &mut holding.renewed_at] {
            *time = board.read(|index| index.cluster.local_time(holding.keeper, *time));
        }
    }
    Some(summary)
}

/// The row as the store has it, where the index may lag.
pub async fn current_row(
    runtime: &Runtime,
    name: &Name,
) -> Result<api::ConversationSummary, Error> {
    let (shown, board) = (name.clone(), runtime.board.clone());
    let describe =
        move |seen: Inspected| row(&shown, local_summary(&board, seen.state).as_ref(), seen.now);
    runtime.call(name, Inspect(describe)).await
}

pub fn detail(
    board: &Board,
    name: &Name,
    seen: Inspected,
    has_workers: bool,
    bodies: bool,
) -> api::GetConversationResponse {
    let Inspected { now, state } = seen;
    let summary = local_summary(board, state);
    let (verdict, next_step) = verdict::explain(state.zip(summary.clone()), now, has_workers);
    let mut detail = api::GetConversationResponse {
        now: Some(timestamp(now)),
        summary: Some(row(name, summary.as_ref(), now)),
        verdict,
        next_step,
        ..Default::default()
    };
    let Some(state) = state else {
        return detail;
    };
    let mut pending = state.pending().to_vec();
    pending.sort_by_key(Message::place);
    detail.pending = each(pending);
    detail.unsent = each(state.unsent(name));
    if !bodies {
        detail
            .pending
            .iter_mut()
            .for_each(|message| message.content = None);
        detail
            .unsent
            .iter_mut()
            .for_each(|part| part.content = None);
    }
    detail.events = state.core.events.iter().map(event).collect();
    let older = state.dead_letters.len().saturating_sub(SHOWN_DEAD_LETTERS);
    let letters = state.dead_letters[older..].iter();
    detail.dead_letters = letters
        .map(|letter| dead_letter(name, state, letter))
        .collect();
    detail
}

pub fn dead_letter(name: &Name, state: &Conversation, letter: &DeadLetter) -> api::DeadLetter {
    api::DeadLetter {
        bot: name.bot().to_owned(),
        conversation: name.conversation().to_owned(),
        id: letter.serial,
        died_at: Some(timestamp(letter.died_at)),
        error: letter.error.clone(),
        attempts: letter.attempts,
        messages: state.messages_in(letter.messages).len() as u32,
        unsent_parts: letter
            .outbox
            .map_or(0, |outbox| outbox.part_count() - outbox.sent),
    }
}

fn event(event: &Event) -> api::Event {
    let (note, messages) = (&event.note, counted(event.count, "message"));
    let holder = verdict::holder_name(note);
    let detail = match event.kind() {
        EventKind::Arrived | EventKind::Edited | EventKind::Retracted => format!("message {note}"),
        EventKind::Acquired => format!("{messages}, by {holder}"),
        EventKind::Stale => format!("the draft of {holder} was dropped"),
        EventKind::Released | EventKind::Revoked | EventKind::Lapsed => {
            format!("the turn of {holder}")
        }
        EventKind::Committed => format!("a reply to {messages}"),
        EventKind::Sent => format!("part {}", event.count),
        EventKind::Dead => format!("{messages}: {note}"),
        EventKind::Requeued | EventKind::Discarded if event.count == 0 => {
            "an unsent reply".to_owned()
        }
        EventKind::Requeued | EventKind::Discarded | EventKind::Dropped => messages,
        EventKind::Failed
        | EventKind::Sealed
        | EventKind::Paused
        | EventKind::Resumed
        | EventKind::Flushed => note.clone(),
    };
    api::Event {
        at: Some(timestamp(event.at)),
        kind: format!("{:?}", event.kind()).to_lowercase(),
        detail,
    }
}
