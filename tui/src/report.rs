//! One conversation's story, as `show` and the detail view both tell it. Not yet escaped.

use onereply_proto::v1::{
    Content, ConversationState, ConversationSummary, GetConversationResponse,
};

use crate::{
    columns::{cap, due, holds, note},
    text::{Tone, count},
    time::{Now, time_of_day},
};

pub struct Section<'a> {
    pub title: &'static str,
    pub entries: Vec<Entry<'a>>,
}

pub struct Entry<'a> {
    /// Fixed-width, so that entries line up.
    pub when: String,
    pub word: &'a str,
    pub tone: Tone,
    pub text: String,
    pub body: Option<&'a Content>,
}

/// The summary's figures on one line. Empty for a conversation that has none.
pub fn facts(summary: &ConversationSummary, now: Now) -> String {
    if summary.state() == ConversationState::NeverSeen {
        return String::new();
    }
    let labelled = |label, value: String| (!value.is_empty()).then(|| format!("{label}{value}"));
    let counted = |number: u32, noun| (number > 0).then(|| count(number, noun));
    let lease = summary.lease.as_ref();
    let facts = [
        Some(format!("version {}", summary.version)),
        counted(summary.pending, "pending message"),
        labelled("due ", due(summary, now)),
        labelled("cap in ", cap(summary, now)),
        labelled(
            "lease ends ",
            now.relative(lease.and_then(|l| l.expires_at)),
        ),
        counted(summary.attempts, "failed attempt"),
        counted(summary.restarts, "restart"),
        labelled("", note(summary, now)),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// The timeline, then whatever the conversation holds. Empty sections are left out.
pub fn sections(answer: &GetConversationResponse, now: Now) -> Vec<Section<'_>> {
    let when = |at| format!("{} {:>10}", time_of_day(at), now.relative(at));
    let events = answer.events.iter().rev().map(|event| Entry {
        when: when(event.at),
        word: &event.kind,
        tone: event_tone(&event.kind),
        text: event.detail.clone(),
        body: None,
    });
    let pending = answer.pending.iter().map(|message| Entry {
        when: when(message.arrived_at),
        word: "message",
        tone: Tone::Calm,
        text: match message.edit {
            0 => message.message_id.clone(),
            edit => format!("{}, edit {edit}", message.message_id),
        },
        body: message.content.as_ref(),
    });
    let parts = answer.summary.as_ref().map_or(0, |summary| summary.parts);
    let unsent = answer.unsent.iter().map(|part| Entry {
        when: format!("{:23}", format!("part {} of {parts}", part.index + 1)),
        word: if part.maybe_sent {
            "maybe sent"
        } else {
            "unsent"
        },
        tone: Tone::Warning,
        text: format!("key {}", part.idempotency_key),
        body: part.content.as_ref(),
    });
    let dead = answer.dead_letters.iter().map(|letter| Entry {
        when: when(letter.died_at),
        word: "dead",
        tone: Tone::Bad,
        text: format!("id {}, {}: {}", letter.id, holds(letter), letter.error),
        body: None,
    });
    let sections: [(_, Vec<_>); 4] = [
        ("Timeline (newest first, UTC)", events.collect()),
        ("Pending messages", pending.collect()),
        ("Reply", unsent.collect()),
        ("Dead letters", dead.collect()),
    ];
    let sections = sections
        .into_iter()
        .filter(|(_, entries)| !entries.is_empty());
    sections
        .map(|(title, entries)| Section { title, entries })
        .collect()
}

/// At most `max_chars` of the text, and the size of any data.
pub fn body(content: &Content, max_chars: usize) -> String {
    let mut text: String = content.text.chars().take(max_chars).collect();
    if text.len() < content.text.len() {
        text.push_str("...");
    }
    match content.data.len() {
        0 => text,
        bytes => format!("{text} [{} of data]", count(bytes as u64, "byte")),
    }
}

fn event_tone(kind: &str) -> Tone {
    match kind {
        "arrived" | "edited" | "retracted" => Tone::Calm,
        "committed" | "sent" => Tone::Good,
        "stale" => Tone::Warning,
        "failed" | "lapsed" | "dead" => Tone::Bad,
        "acquired" | "sealed" | "released" => Tone::Plain,
        _ => Tone::Manual,
    }
}
