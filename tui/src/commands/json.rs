//! The shape of `--json`. Names are those of the API; an unset value is null.

use base64::prelude::{BASE64_STANDARD, Engine};
use onereply_proto::v1::{
    Content, ConversationSummary, DeadLetter, Finding, GetConversationResponse,
};
use prost_types::Timestamp;
use serde_json::{Value, json};

use crate::{
    action::Outcome,
    columns::{severity_look, state_name},
};

pub fn time(time: Option<Timestamp>) -> Option<String> {
    time.map(|time| time.to_string())
}

pub fn summary(summary: &ConversationSummary) -> Value {
    json!({
        "bot": summary.bot,
        "conversation": summary.conversation,
        "state": state_name(summary.state()).replace(' ', "_"),
        "pending": summary.pending,
        "version": summary.version,
        "due_at": time(summary.due_at),
        "cap_at": time(summary.cap_at),
        "lease": summary.lease.as_ref().map(|lease| json!({
            "holder": lease.holder,
            "fence": lease.fence,
            "acquired_at": time(lease.acquired_at),
            "expires_at": time(lease.expires_at),
            "stale": lease.stale,
            "sealed": lease.sealed,
        })),
        "attempts": summary.attempts,
        "restarts": summary.restarts,
        "paused_until": time(summary.paused_until),
        "dead_letters": summary.dead_letters,
        "parts_sent": summary.parts_sent,
        "parts": summary.parts,
    })
}

pub fn conversation(answer: &GetConversationResponse) -> Value {
    let events = answer
        .events
        .iter()
        .map(|event| json!({ "at": time(event.at), "kind": event.kind, "detail": event.detail }));
    let pending = answer.pending.iter().map(|message| {
        json!({
            "message_id": message.message_id,
            "order": message.order,
            "edit": message.edit,
            "arrived_at": time(message.arrived_at),
            "content": message.content.as_ref().map(content),
        })
    });
    let unsent = answer.unsent.iter().map(|part| {
        json!({
            "index": part.index,
            "idempotency_key": part.idempotency_key,
            "maybe_sent": part.maybe_sent,
            "content": part.content.as_ref().map(content),
        })
    });
    json!({
        "now": time(answer.now),
        "summary": answer.summary.as_ref().map(summary),
        "verdict": answer.verdict,
        "next_step": answer.next_step,
        "events": events.collect::<Value>(),
        "pending": pending.collect::<Value>(),
        "unsent": unsent.collect::<Value>(),
        "dead_letters": answer.dead_letters.iter().map(dead_letter).collect::<Value>(),
    })
}

fn content(content: &Content) -> Value {
    json!({ "text": content.text, "data": BASE64_STANDARD.encode(&content.data) })
}

pub fn dead_letter(letter: &DeadLetter) -> Value {
    json!({
        "bot": letter.bot,
        "conversation": letter.conversation,
        "id": letter.id,
        "died_at": time(letter.died_at),
        "error": letter.error,
        "attempts": letter.attempts,
        "messages": letter.messages,
        "unsent_parts": letter.unsent_parts,
    })
}

pub fn finding(finding: &Finding) -> Value {
    json!({
        "severity": severity_look(finding.severity()).0,
        "check": finding.check,
        "message": finding.message,
        "fix": Some(&finding.fix).filter(|fix| !fix.is_empty()),
    })
}

pub fn outcome(outcome: &Outcome) -> Value {
    match outcome {
        Outcome::Steered(_, now) => json!({ "summary": summary(now) }),
        Outcome::Revoked(revoked) => json!({ "revoked": revoked }),
        Outcome::Resolved(_, answer) => json!({ "resolved": answer.resolved, "left": answer.left }),
    }
}
