//! Short ways to write requests.

use std::time::Duration;

use onereply_proto::v1::{
    ArriveRequest, Content, ControlRequest, Policy, TryAcquireRequest, Turn,
    control_request::Action,
};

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
