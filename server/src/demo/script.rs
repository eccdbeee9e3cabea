//! What the simulated users type, and the stand-in for a language model.

use std::time::Duration;

/// A pause in milliseconds, a message, and the answer of a model that has read this far.
pub type Step = (u64, &'static str, &'static str);

/// Longer than the debounce, so that a draft is under way, and shorter than any model call.
const SECOND_THOUGHT: u64 = 1400;
const MODEL_MILLIS: std::ops::Range<u64> = 1600..2100;

pub const BURSTS: [&[Step]; 5] = [
    &[
        (0, "hi", "Hello! How can I help?"),
        (500, "a table for two tonight", "Booked: a table for two."),
        (
            SECOND_THOUGHT,
            "sorry, for four",
            "Booked: a table for four.",
        ),
    ],
    &[
        (0, "where is my order", "Which order is that?"),
        (700, "number 4411", "4411 arrives on Friday."),
    ],
    &[
        (0, "cancel my plan", "Your plan is cancelled."),
        (SECOND_THOUGHT, "no wait", "I'm listening."),
        (600, "just pause it", "Your plan is paused."),
    ],
    &[
        (0, "hey", "Hello! How can I help?"),
        (400, "are you open", "We are open until ten."),
        (500, "on sunday", "On Sunday, from noon."),
    ],
    &[
        (0, "ship it to the office", "Shipping to the office."),
        (SECOND_THOUGHT, "actually, home", "Shipping to your home."),
    ],
];

/// Both bots call this with the messages they are answering.
pub async fn model(messages: &[String]) -> String {
    let thinking = Duration::from_millis(rand::random_range(MODEL_MILLIS));
    tokio::time::sleep(thinking).await;
    let mut steps = BURSTS.into_iter().flatten();
    match steps.find(|(_, said, _)| messages.last().is_some_and(|last| last == said)) {
        Some((_, _, answer)) => (*answer).to_owned(),
        None => {
            let newest = &messages[messages.len().saturating_sub(10)..];
            format!("You said: {}", newest.join(" / "))
        }
    }
}
