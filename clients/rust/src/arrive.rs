//! One incoming message and its options.

use std::time::Duration;

use futures::future::BoxFuture;
use onereply_proto::v1;
use serde_json::Value;

use crate::{Coordinator, Error, reply::encode_data, to_proto};

/// Made by [`Bot::arrive`](crate::Bot::arrive). Add options, then await it.
#[must_use = "the message is stored only when this is awaited"]
pub struct Arrive {
    calls: Coordinator,
    request: v1::ArriveRequest,
}

/// The message is durable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arrived {
    /// False for a message that was seen before.
    pub accepted: bool,
    /// For [`Bot::discard`](crate::Bot::discard).
    pub version: u64,
}

impl Arrive {
    pub(crate) fn new(calls: Coordinator, request: v1::ArriveRequest) -> Self {
        Self { calls, request }
    }

    /// Anything else the handler needs: the author, a file id, a reply address.
    pub fn data(mut self, data: impl Into<Value>) -> Self {
        self.request.content.get_or_insert_default().data = encode_data(&data.into());
        self
    }

    /// The platform's timestamp or sequence number. A turn lists messages by it.
    pub fn order(mut self, order: i64) -> Self {
        self.request.order = order;
        self
    }

    /// Zero for an original; a higher number replaces the unanswered message with this id.
    pub fn edit(mut self, edit: u64) -> Self {
        self.request.edit = edit;
        self
    }

    /// The turn is due after this much silence.
    pub fn debounce(mut self, debounce: Duration) -> Self {
        self.policy().debounce = Some(to_proto(debounce));
        self
    }

    /// The turn is due this long after its first message, however many follow.
    pub fn max_wait(mut self, max_wait: Duration) -> Self {
        self.policy().max_wait = Some(to_proto(max_wait));
        self
    }

    /// After this many dropped drafts the next turn is sealed.
    pub fn max_restarts(mut self, max_restarts: u32) -> Self {
        self.policy().max_restarts = Some(max_restarts);
        self
    }

    fn policy(&mut self) -> &mut v1::Policy {
        self.request.policy.get_or_insert_default()
    }
}

impl IntoFuture for Arrive {
    type Output = Result<Arrived, Error>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move {
            let response = self.calls.arrive(self.request).await?;
            Ok(Arrived {
                accepted: response.outcome() == v1::ArriveOutcome::Accepted,
                version: response.version,
            })
        })
    }
}
