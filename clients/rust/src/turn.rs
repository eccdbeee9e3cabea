//! What handlers are given.

use std::{sync::Arc, time::SystemTime};

use bytes::Bytes;
use onereply_proto::v1;
use serde_json::Value;

use crate::{Error, lease::Lease, reply::decode_data};

/// Everything that the user has said since the last reply.
#[derive(Clone)]
pub struct Turn {
    pub conversation: String,
    pub messages: Vec<Message>,
    /// The same when a sealed or committed turn is offered again. For making a
    /// booking or a history write idempotent.
    pub key: String,
    /// Greater than that of every earlier turn of this conversation.
    pub fence: u64,
    /// From 1.
    pub attempt: u32,
    /// If this turn fails too, its work goes to the dead letters.
    pub last_attempt: bool,
    lease: Arc<Lease>,
}

/// One thing that the user said.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Message {
    pub id: String,
    pub text: String,
    /// Null if none was given, or if it is not JSON.
    pub data: Value,
    /// `data` as it was stored.
    pub raw_data: Bytes,
    pub order: i64,
    pub edit: u64,
    pub arrived_at: SystemTime,
}

/// One part of a committed reply.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    pub conversation: String,
    /// Position in the reply, from 0.
    pub index: u32,
    pub text: String,
    pub data: Value,
    /// The same on every delivery of this part. For platforms that drop repeated sends.
    pub idempotency_key: String,
    /// An earlier worker may have sent this part before it died.
    pub maybe_sent: bool,
}

impl Turn {
    pub(crate) fn new(turn: v1::Turn, lease: Arc<Lease>) -> Self {
        Self {
            conversation: turn.conversation,
            messages: turn.messages.into_iter().map(Message::new).collect(),
            key: turn.key,
            fence: turn.fence,
            attempt: turn.attempt,
            last_attempt: turn.last_attempt,
            lease,
        }
    }

    /// The messages' texts, one to a line.
    pub fn text(&self) -> String {
        let texts: Vec<_> = self.messages.iter().map(|m| m.text.as_str()).collect();
        texts.join("\n")
    }

    /// Makes newer messages wait for the next turn. Call it before anything that
    /// cannot be taken back. If the turn is no longer current, this cancels the
    /// handler and fails with `Code::Aborted`.
    pub async fn seal(&self) -> Result<(), Error> {
        self.lease.seal().await
    }

    /// Whether newer messages wait for the next turn.
    pub fn sealed(&self) -> bool {
        self.lease.is_sealed()
    }

    /// Completes once the turn is not worth finishing. The handler's own future is
    /// dropped then; this is for work that it has spawned.
    pub async fn cancelled(&self) {
        self.lease.cancel.cancelled().await;
    }

    /// The same as [`Turn::cancelled`], for blocking code to poll.
    pub fn is_cancelled(&self) -> bool {
        self.lease.cancel.is_cancelled()
    }
}

impl Message {
    fn new(message: v1::PendingMessage) -> Self {
        let content = message.content.unwrap_or_default();
        let arrived_at = message.arrived_at.and_then(|at| at.try_into().ok());
        Self {
            id: message.message_id,
            text: content.text,
            data: decode_data(&content.data),
            raw_data: content.data,
            order: message.order,
            edit: message.edit,
            arrived_at: arrived_at.unwrap_or(SystemTime::UNIX_EPOCH),
        }
    }
}

impl Part {
    /// None for an empty part, which stands for silence and is never sent.
    pub(crate) fn new(conversation: &str, part: &v1::Part) -> Option<Self> {
        let content = part.content.as_ref()?;
        (*content != v1::Content::default()).then(|| Self {
            conversation: conversation.to_owned(),
            index: part.index,
            text: content.text.clone(),
            data: decode_data(&content.data),
            idempotency_key: part.idempotency_key.clone(),
            maybe_sent: part.maybe_sent,
        })
    }
}
