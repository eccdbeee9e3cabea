//! Converts between the store's reads and watches and etcd's.

use etcd_client::{
    EventType, GetOptions, ResponseHeader, TxnOp, TxnResponse, WatchResponse,
    proto::PbTxnOpResponse,
};

use super::members::describe;
use crate::store::{Change, Entry, Lookup, Revision, Snapshot, StoreError};

/// A transaction of plain reads is linearizable and stays out of the Raft log.
pub fn reading(lookups: Vec<Lookup>) -> etcd_client::Txn {
    let gets = lookups.into_iter().map(|lookup| match lookup {
        Lookup::One(key) => TxnOp::get(key, None),
        Lookup::Page { keys, limit } => {
            let options = GetOptions::new().with_range(keys.end);
            TxnOp::get(keys.start, Some(options.with_limit(limit as i64)))
        }
    });
    etcd_client::Txn::new().and_then(gets.collect::<Vec<_>>())
}

pub fn snapshot(response: TxnResponse) -> Snapshot {
    let revision = revision(response.header());
    let found = response.0.responses.into_iter().map(|answer| {
        let Some(PbTxnOpResponse::ResponseRange(range)) = answer.response else {
            return Vec::new();
        };
        let entries = range.kvs.into_iter().map(|pair| Entry {
            key: pair.key,
            value: pair.value,
            revision: pair.mod_revision as Revision,
        });
        entries.collect()
    });
    Snapshot {
        found: found.collect(),
        revision,
    }
}

pub fn changes(
    response: Result<WatchResponse, etcd_client::Error>,
) -> Result<Vec<Change>, StoreError> {
    let response = response.map_err(|error| StoreError::NotApplied(describe(&error)))?;
    if response.canceled() {
        return Err(StoreError::NotApplied(match response.compact_revision() {
            0 => format!("etcd cancelled the watch: {}", response.cancel_reason()),
            _ => "the watch fell behind a compaction".to_owned(),
        }));
    }
    let changes = response.0.events.into_iter().filter_map(|event| {
        let (is_put, pair) = (event.r#type() == EventType::Put, event.kv?);
        Some(Change {
            key: pair.key,
            value: is_put.then_some(pair.value),
            revision: pair.mod_revision as Revision,
        })
    });
    Ok(changes.collect())
}

pub fn revision(header: Option<&ResponseHeader>) -> Revision {
    header.map_or(0, |header| header.revision() as Revision)
}
