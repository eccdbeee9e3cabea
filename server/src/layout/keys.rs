//! Every key that onereply uses, under the operator's prefix:
//!
//! ```text
//! format                        the newest format of any record
//! probe                         written to learn whether writes work again
//! scratch                       the etcd store's own
//! sweep                         written before each retention sweep
//! v1/head/<bucket>/<name>       a conversation
//! v1/chunk/<name><shelf><n>     its older or larger items
//! v1/live/timer/<name>          its timer and lease, while it is active
//! v1/live/sidecar/<id>          a running sidecar
//! ```
//!
//! A name is `<length>:<bot>/<length>:<conversation>/`. With the lengths, no name is
//! the start of another, whatever bytes the ids hold.

use std::{ops::Range, sync::LazyLock};

use crate::{
    rules::{Limits, Name},
    store::{Key, prefix_range},
};

/// etcd walks a whole range to return one page of it, so scans go bucket by bucket.
const BUCKETS: u32 = 256;
static BUCKET_PATHS: LazyLock<Vec<String>> =
    LazyLock::new(|| Vec::from_iter((0..BUCKETS).map(|bucket| format!("v1/head/{bucket:02x}/"))));

#[derive(Debug, Clone)]
pub struct Keys {
    /// Ends with a slash.
    prefix: String,
}

#[derive(Debug, PartialEq)]
pub enum LiveKey {
    Schedule(Name),
    Presence(u64),
}

impl Keys {
    pub fn new(prefix: &str) -> Self {
        Self {
            prefix: format!("{}/", prefix.trim_end_matches('/')),
        }
    }

    fn key(&self, path: &str) -> Key {
        [self.prefix.as_bytes(), path.as_bytes()].concat()
    }

    fn named(&self, path: &str, name: &Name) -> Key {
        let (bot, conversation) = (name.bot(), name.conversation());
        let (mut first, mut second) = (itoa::Buffer::new(), itoa::Buffer::new());
        let lengths = (first.format(bot.len()), second.format(conversation.len()));
        let parts = [
            &self.prefix,
            path,
            lengths.0,
            ":",
            bot,
            "/",
            lengths.1,
            ":",
            conversation,
            "/",
        ];
        parts.concat().into_bytes()
    }

    pub fn format(&self) -> Key {
        self.key("format")
    }

    pub fn scratch(&self) -> Key {
        self.key("scratch")
    }

    pub fn probe(&self) -> Key {
        self.key("probe")
    }

    pub fn sweep(&self) -> Key {
        self.key("sweep")
    }

    pub fn head(&self, name: &Name) -> Key {
        let bucket = crc32fast::hash(name.conversation().as_bytes()) % BUCKETS;
        self.named(&BUCKET_PATHS[bucket as usize], name)
    }

    pub fn head_buckets(&self) -> impl Iterator<Item = Range<Key>> {
        BUCKET_PATHS.iter().map(|path| prefix_range(self.key(path)))
    }

    pub fn name_of_head(&self, key: &[u8]) -> Option<Name> {
        parse_name(self.below(key, "v1/head/")?.split_once('/')?.1)
    }

    pub fn chunks(&self, name: &Name) -> Key {
        self.named("v1/chunk/", name)
    }

    pub fn chunk(&self, name: &Name, shelf: u8, number: u64) -> Key {
        [
            self.chunks(name),
            format!("{shelf}{number:016x}").into_bytes(),
        ]
        .concat()
    }

    pub fn schedule(&self, name: &Name) -> Key {
        self.named("v1/live/timer/", name)
    }

    pub fn presence(&self, sidecar: u64) -> Key {
        self.key(&format!("v1/live/sidecar/{sidecar:016x}"))
    }

    /// All that sidecars watch. Presence comes first.
    pub fn live(&self) -> Range<Key> {
        prefix_range(self.key("v1/live/"))
    }

    pub fn parse_live(&self, key: &[u8]) -> Option<LiveKey> {
        match self.below(key, "v1/live/")?.split_once('/')? {
            ("timer", name) => parse_name(name).map(LiveKey::Schedule),
            ("sidecar", id) => u64::from_str_radix(id, 16).ok().map(LiveKey::Presence),
            _ => None,
        }
    }

    fn below<'a>(&self, key: &'a [u8], path: &str) -> Option<&'a str> {
        str::from_utf8(key)
            .ok()?
            .strip_prefix(&self.prefix)?
            .strip_prefix(path)
    }
}

fn parse_name(text: &str) -> Option<Name> {
    let (bot, rest) = parse_id(text)?;
    let (conversation, "") = parse_id(rest)? else {
        return None;
    };
    Name::checked(bot, conversation, &Limits::MAX).ok()
}

fn parse_id(text: &str) -> Option<(&str, &str)> {
    let (length, rest) = text.split_once(':')?;
    let (id, rest) = rest.split_at_checked(length.parse().ok()?)?;
    // `parse` also takes "+1" and "01", which would give one name several keys.
    (!length.starts_with(['+', '0'])).then_some(())?;
    Some((id, rest.strip_prefix('/')?))
}
