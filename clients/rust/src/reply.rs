//! What a reply handler returns, and how `data` travels.

use bytes::Bytes;
use onereply_proto::v1;
use serde_json::Value;

/// One part of a reply.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Content {
    pub text: String,
    /// For the send handler: buttons, an attachment, a reply address.
    pub data: Value,
}

/// Converts from a text, a [`Content`], a `Vec` of either, or an `Option` of any
/// of these. `None` and `()` are silence.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply(pub Vec<Content>);

impl From<String> for Content {
    fn from(text: String) -> Self {
        let data = Value::Null;
        Self { text, data }
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl<T: Into<Content>> From<T> for Reply {
    fn from(part: T) -> Self {
        Self(vec![part.into()])
    }
}

impl<T: Into<Content>> From<Vec<T>> for Reply {
    fn from(parts: Vec<T>) -> Self {
        Self(parts.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Reply>> From<Option<T>> for Reply {
    fn from(reply: Option<T>) -> Self {
        reply.map(Into::into).unwrap_or_default()
    }
}

impl From<()> for Reply {
    fn from((): ()) -> Self {
        Self::default()
    }
}

impl From<Content> for v1::Content {
    fn from(Content { text, data }: Content) -> Self {
        let data = encode_data(&data);
        Self { text, data }
    }
}

pub(crate) fn encode_data(data: &Value) -> Bytes {
    match data {
        Value::Null => Bytes::new(),
        data => data.to_string().into(),
    }
}

/// Bytes that are not JSON come from a caller without a library, and must not fail a turn.
pub(crate) fn decode_data(data: &[u8]) -> Value {
    match data {
        [] => Value::Null,
        data => serde_json::from_slice(data).unwrap_or_default(),
    }
}
