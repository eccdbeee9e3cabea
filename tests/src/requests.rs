//! Short ways to write requests.

use std::{sync::LazyLock, time::Duration};

use onereply_proto::v1::{
    ArriveRequest, Content, ControlRequest, Policy, TryAcquireRequest, Turn,
    control_request::Action,
};
use rand::distr::{Alphanumeric, SampleString};

pub const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// A duration as the API's optional fields take it.
pub fn wire(duration: Duration) -> Option<prost_types::Duration> {
    Some(duration.try_into().unwrap())
}

pub fn text(text: impl Into<String>) -> Content {
    Content {
        text: text.into(),
        ..Content::default()
    }
}

pub fn debounce(debounce: Duration) -> Option<Policy> {
    Some(Policy {
        debounce: wire(debounce),
        ..Policy::default()
    })
}

/// A message whose text is its id.
pub fn message(conversation: &str, id: &str) -> ArriveRequest {
    ArriveRequest {
        conversation: conversation.into(),
        message_id: id.into(),
        content: Some(text(id)),
        ..ArriveRequest::default()
    }
}

/// An empty conversation asks for any.
pub fn acquire(conversation: &str, wait: Duration) -> TryAcquireRequest {
    TryAcquireRequest {
        conversation: conversation.into(),
        holder: "tests".into(),
        wait: wire(wait),
        ..TryAcquireRequest::default()
    }
}

pub fn control(conversation: &str, action: Action) -> ControlRequest {
    ControlRequest {
        conversation: conversation.into(),
        action: Some(action),
        ..ControlRequest::default()
    }
}

pub fn ids(turn: &Turn) -> Vec<&str> {
    turn.messages
        .iter()
        .map(|message| &*message.message_id)
        .collect()
}

/// For benchmarks, since a store may compress what repeats.
pub fn random_text(bytes: usize) -> String {
    static POOL: LazyLock<String> =
        LazyLock::new(|| Alphanumeric.sample_string(&mut rand::rng(), 4 << 20));
    let start = rand::random_range(..=POOL.len() - bytes);
    POOL[start..start + bytes].to_owned()
}
