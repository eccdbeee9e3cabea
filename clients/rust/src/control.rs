//! One command that steers a conversation.

use futures::future::BoxFuture;
use onereply_proto::v1;

use crate::{Coordinator, Error};

/// Made by [`Bot::discard`](crate::Bot::discard) and its like. Add options, then await it.
#[must_use = "the command is sent only when this is awaited"]
pub struct Control {
    calls: Coordinator,
    request: v1::ControlRequest,
}

impl Control {
    pub(crate) fn new(calls: Coordinator, request: v1::ControlRequest) -> Self {
        Self { calls, request }
    }

    /// Give the platform's id of the command, and its redelivery changes nothing.
    /// Default: random.
    pub fn request_id(mut self, id: impl ToString) -> Self {
        self.request.request_id = id.to_string();
        self
    }
}

impl IntoFuture for Control {
    type Output = Result<(), Error>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move { self.calls.control(self.request).await.map(drop) })
    }
}
