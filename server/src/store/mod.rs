//! Keys and values with conditional writes. Knows nothing of conversations.

mod backlog;
pub mod batcher;
pub mod embedded;
pub mod etcd;
pub mod health;

use std::{ops::Range, sync::Arc};

use async_trait::async_trait;
use futures::stream::BoxStream;

pub type Key = Vec<u8>;

/// Rises with every write to the store.
pub type Revision = u64;

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub key: Key,
    pub value: Vec<u8>,
    /// Of its last write.
    pub revision: Revision,
}

#[derive(Debug, Clone)]
pub enum Lookup {
    One(Key),
    /// The first `limit` keys of a range, in order.
    Page {
        keys: Range<Key>,
        limit: usize,
    },
}

/// What some lookups found at one moment, in their order.
#[derive(Debug)]
pub struct Snapshot {
    pub revision: Revision,
    pub found: Vec<Vec<Entry>>,
}

/// Conditions on a key's revision, which is zero while the key is absent.
#[derive(Debug, Clone)]
pub enum Guard {
    At(Key, Revision),
    NotAfter(Key, Revision),
}

impl Guard {
    pub fn key(&self) -> &[u8] {
        let (Self::At(key, _) | Self::NotAfter(key, _)) = self;
        key
    }

    pub fn admits(&self, revision: Revision) -> bool {
        match *self {
            Self::At(_, wanted) => revision == wanted,
            Self::NotAfter(_, newest) => revision <= newest,
        }
    }
}

#[derive(Debug, Clone)]
pub enum Op {
    Put(Key, Vec<u8>),
    Delete(Key),
    DeleteRange(Range<Key>),
}

/// Applies whole if every guard holds, and otherwise not at all.
#[derive(Debug, Clone, Default)]
pub struct Txn {
    pub guards: Vec<Guard>,
    pub ops: Vec<Op>,
}

impl Txn {
    /// What it counts for against a store's capacity.
    pub fn width(&self) -> usize {
        self.ops.len().max(self.guards.len()).max(1)
    }

    pub fn bytes(&self) -> usize {
        let guards = self.guards.iter().map(|guard| guard.key().len());
        let ops = self.ops.iter().map(|op| match op {
            Op::Put(key, value) => key.len() + value.len(),
            Op::Delete(key) => key.len(),
            Op::DeleteRange(keys) => keys.start.len() + keys.end.len(),
        });
        guards.chain(ops).sum()
    }
}

#[derive(Debug)]
pub struct Written {
    /// The store's, after the whole batch.
    pub revision: Revision,
    /// For each transaction, the revision of its writes, or `None` if a guard failed.
    pub applied: Vec<Option<Revision>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    pub key: Key,
    /// `None`: deleted.
    pub value: Option<Vec<u8>>,
    pub revision: Revision,
}

#[derive(Debug, Clone, thiserror::Error)]
pub enum StoreError {
    #[error("{0}")]
    NotApplied(String),
    /// A write may have landed, or may yet.
    #[error("{0}")]
    Unknown(String),
    /// It was never sent.
    #[error("the store cannot keep up with new work; try again shortly")]
    Overloaded,
}

/// How much one request may carry, and how many are worth having in flight.
#[derive(Debug, Clone, Copy)]
pub struct Capacity {
    pub lookups: usize,
    /// Bounds the sum of the transactions' widths.
    pub ops: usize,
    /// A wider transaction goes alone.
    pub width: usize,
    pub bytes: usize,
    pub in_flight: usize,
}

/// What an operator should know about the store.
#[derive(Debug, Clone, Default)]
pub struct Report {
    pub kind: &'static str,
    pub location: String,
    pub version: Option<String>,
    /// Bytes in use, and the quota.
    pub usage: Option<(u64, u64)>,
    /// Why the store's size cannot be watched or kept down.
    pub upkeep_problem: Option<String>,
}

pub type Changes = BoxStream<'static, Result<Vec<Change>, StoreError>>;

#[async_trait]
pub trait Store: Send + Sync + 'static {
    fn capacity(&self) -> Capacity;

    fn report(&self) -> Report;

    /// Linearizable.
    async fn read(&self, lookups: Vec<Lookup>) -> Result<Snapshot, StoreError>;

    /// Durable on return. No two operations of a batch may write the same key, and
    /// its transactions have no order.
    async fn write(&self, batch: Vec<Arc<Txn>>) -> Result<Written, StoreError>;

    /// Whether other processes may write to it. If not, the next three do nothing.
    fn is_shared(&self) -> bool {
        false
    }

    /// Changes to these keys after a revision. A hint: it may be late or lose some.
    async fn watch(&self, _keys: Range<Key>, _after: Revision) -> Result<Changes, StoreError> {
        Ok(Box::pin(futures::stream::pending()))
    }

    /// Keeps a key for a few seconds more, writing it if it is gone or `changed`.
    async fn attend(&self, _key: &[u8], _value: &[u8], _changed: bool) -> Result<(), StoreError> {
        Ok(())
    }

    /// Removes the attended key now.
    async fn leave(&self) {}

    /// Whether so little room is left that no new work should be taken.
    fn is_full(&self) -> bool {
        false
    }
}

/// Every key that starts with `prefix`, whose last byte must be below 0xff.
pub fn prefix_range(prefix: Key) -> Range<Key> {
    let mut end = prefix.clone();
    if let Some(last) = end.last_mut() {
        *last += 1;
    }
    prefix..end
}
