//! What a history is made of, and its form as JSON lines.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, BufRead, Write},
};

use serde::{Deserialize, Serialize};

/// A reading of the one clock that all callers share, in any unit.
pub type Time = u64;

/// Calls by bot and conversation, in any order.
#[derive(Debug, Default, Clone)]
pub struct History {
    pub(crate) conversations: BTreeMap<(String, String), Vec<Call>>,
}

#[derive(Debug, Clone)]
pub struct Call {
    pub start: Time,
    pub end: Time,
    pub op: Op,
}

/// A call and its answer. A turn is named by its fence. Leave out calls that were refused, and
/// every TryAcquire that returned no turn.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Op {
    Arrive {
        id: String,
        #[serde(default)]
        edit: u64,
        outcome: Arrival,
        version: Option<u64>,
        /// From the message's policy.
        max_restarts: Option<u32>,
    },
    Acquire(Offer),
    Check {
        fence: u64,
        seal: bool,
        status: Status,
    },
    Commit {
        fence: u64,
        outbox: Vec<Digest>,
        outcome: CommitResult,
        unsent: Vec<Part>,
    },
    Ack {
        fence: u64,
        sent_count: u32,
        status: Status,
    },
    /// A Release or RevokeLease that was answered.
    Release {
        fence: u64,
    },
    Control {
        action: Steer,
        #[serde(default)]
        request_id: String,
        /// False: the outcome is unknown.
        answered: bool,
    },
    /// A dead letter that exists at the end, or was dropped. Repeats are ignored.
    DeadLetter {
        letter: u64,
        messages: u32,
        unsent_parts: u32,
    },
    /// An attempt to requeue dead letters.
    Requeue,
    /// A client library's reply hook ran from `start` to `end`.
    Reply {
        fence: u64,
        key: String,
        messages: Vec<Message>,
        /// At the hook's end.
        #[serde(default)]
        sealed: bool,
        /// Unset if the hook failed or was cancelled.
        parts: Option<Vec<Digest>>,
    },
    /// A client library's committed hook ran.
    Committed {
        fence: u64,
        key: String,
    },
    /// The platform took a part.
    Send(Part),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arrival {
    Accepted,
    /// Also the answer to a hidden retry of a call that was accepted.
    Duplicate,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Current,
    Stale,
    Lost,
    Done,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CommitResult {
    Committed,
    Stale,
    Lost,
    Unknown,
}

/// The Control actions that promises depend on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Steer {
    Retract { id: String },
    Pause,
    Discard { through_version: Option<u64> },
}

/// A turn, as TryAcquire returned it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Offer {
    pub fence: u64,
    pub version: u64,
    pub key: String,
    pub sealed: bool,
    pub messages: Vec<Message>,
    pub unsent: Vec<Part>,
}

/// An id and an edit.
pub type Message = (String, u64);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Part {
    pub index: u32,
    pub content: Digest,
    pub idempotency_key: Digest,
    pub maybe_sent: bool,
}

/// Stands for a value that is only ever compared. In JSON, the text itself will do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "TextOrDigest")]
pub struct Digest(u64);

impl Digest {
    pub fn of(value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Self(hasher.finish())
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum TextOrDigest {
    Text(String),
    Digest(u64),
}

impl From<TextOrDigest> for Digest {
    fn from(value: TextOrDigest) -> Self {
        match value {
            TextOrDigest::Text(text) => Self::of(text),
            TextOrDigest::Digest(digest) => Self(digest),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Line {
    #[serde(default)]
    bot: String,
    conversation: String,
    start: Time,
    end: Option<Time>,
    #[serde(flatten)]
    op: Op,
}

impl History {
    pub fn push(&mut self, bot: &str, conversation: &str, (start, end): (Time, Time), op: Op) {
        let bot = if bot.is_empty() { "default" } else { bot };
        let key = (bot.to_owned(), conversation.to_owned());
        let calls = self.conversations.entry(key).or_default();
        calls.push(Call { start, end, op });
    }

    /// Every call, with its bot and conversation.
    pub fn calls(&self) -> impl Iterator<Item = (&str, &str, &Call)> {
        self.conversations
            .iter()
            .flat_map(|((bot, name), calls)| calls.iter().map(move |call| (&**bot, &**name, call)))
    }

    /// Adds JSON lines. A last line cut short, as a killed writer leaves it, is ignored.
    pub fn read(&mut self, mut lines: impl BufRead) -> io::Result<()> {
        let mut text = Vec::new();
        for number in 1.. {
            text.clear();
            if lines.read_until(b'\n', &mut text)? == 0 {
                break;
            }
            match serde_json::from_slice::<Line>(&text) {
                Ok(line) => {
                    let span = (line.start, line.end.unwrap_or(line.start));
                    self.push(&line.bot, &line.conversation, span, line.op);
                }
                Err(error) if error.is_eof() && !text.ends_with(b"\n") => break,
                Err(error) => return Err(io::Error::other(format!("line {number}: {error}"))),
            }
        }
        Ok(())
    }

    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        self.calls()
            .try_for_each(|(bot, name, call)| out.write_all(&call.to_line(bot, name)))
    }
}

impl Call {
    /// One JSON line, with its newline.
    pub fn to_line(&self, bot: &str, conversation: &str) -> Vec<u8> {
        let line = Line {
            bot: bot.to_owned(),
            conversation: conversation.to_owned(),
            start: self.start,
            end: Some(self.end),
            op: self.op.clone(),
        };
        let mut text = serde_json::to_vec(&line).expect("a call is plain data");
        text.push(b'\n');
        text
    }
}
