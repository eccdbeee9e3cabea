//! Converts between the store's requests and etcd's.

use std::sync::Arc;

use etcd_client::{
    Compare, CompareOp, DeleteOptions, EventType, GetOptions, ResponseHeader, TxnOp, TxnOpResponse,
    TxnResponse, WatchResponse,
};

use super::members::describe;
use crate::store::{
    Change, Entry, Guard, Lookup, Op, Revision, Snapshot, StoreError, Txn, Written,
};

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
    let found = response.op_responses().into_iter().map(|response| {
        let TxnOpResponse::Get(mut got) = response else {
            return Vec::new();
        };
        let entries = got.take_kvs().into_iter().map(|pair| {
            let revision = pair.mod_revision() as Revision;
            let (key, value) = pair.into_key_value();
            Entry {
                key,
                value,
                revision,
            }
        });
        entries.collect()
    });
    Snapshot {
        found: found.collect(),
        revision: revision(response.header()),
    }
}

pub fn writing(batch: &[Arc<Txn>], scratch_key: &[u8]) -> etcd_client::Txn {
    if let [only] = batch {
        return transaction(only);
    }
    let mut children: Vec<_> = batch
        .iter()
        .map(|txn| TxnOp::txn(transaction(txn)))
        .collect();
    // etcd checks its quota against top-level puts only.
    if batch
        .iter()
        .flat_map(|txn| &txn.ops)
        .any(|op| matches!(op, Op::Put(..)))
    {
        children.push(TxnOp::put(scratch_key, [], None));
    }
    etcd_client::Txn::new().and_then(children)
}

fn transaction(txn: &Txn) -> etcd_client::Txn {
    let compares = txn.guards.iter().map(|guard| match *guard {
        Guard::At(_, at) => Compare::mod_revision(guard.key(), CompareOp::Equal, at as i64),
        Guard::NotAfter(_, at) => {
            Compare::mod_revision(guard.key(), CompareOp::Less, at as i64 + 1)
        }
    });
    let ops = txn.ops.iter().cloned().map(|op| match op {
        Op::Put(key, value) => TxnOp::put(key, value, None),
        Op::Delete(key) => TxnOp::delete(key, None),
        Op::DeleteRange(keys) => {
            TxnOp::delete(keys.start, Some(DeleteOptions::new().with_range(keys.end)))
        }
    });
    etcd_client::Txn::new()
        .when(compares.collect::<Vec<_>>())
        .and_then(ops.collect::<Vec<_>>())
}

pub fn written(response: &TxnResponse, count: usize) -> Written {
    let succeeded = |child| matches!(child, TxnOpResponse::Txn(child) if child.succeeded());
    let applied = match count {
        1 => vec![response.succeeded()],
        _ => response
            .op_responses()
            .into_iter()
            .take(count)
            .map(succeeded)
            .collect(),
    };
    Written {
        revision: revision(response.header()),
        applied,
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
    let changes = response.events().iter().filter_map(|event| {
        let pair = event.kv()?;
        Some(Change {
            key: pair.key().to_vec(),
            value: (event.event_type() == EventType::Put).then(|| pair.value().to_vec()),
            revision: pair.mod_revision() as Revision,
        })
    });
    Ok(changes.collect())
}

pub fn revision(header: Option<&ResponseHeader>) -> Revision {
    header.map_or(0, |header| header.revision() as Revision)
}
