//! Packs a batch of transactions into one of etcd's.
//!
//! etcd allows 128 operations along any path from the top of a request, so a batch goes in a
//! few groups, each a child of the top.

use etcd_client::{
    Compare, CompareOp, DeleteOptions, TxnOp, TxnResponse,
    proto::{PbResponseOp, PbTxnOpResponse},
};

use crate::store::{Guard, Op, Txn};

/// Bounds the sum of a group's widths.
pub const GROUP_OPS: usize = 112;
/// This makes at most seven groups.
pub const REQUEST_OPS: usize = 4 * GROUP_OPS;

#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    /// A group is one transaction, which any of its guards can stop. etcd spends a quarter less.
    Joint,
    /// Each transaction is a child of its group.
    Separate,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Applied,
    GuardFailed,
    /// Its own guards may hold.
    GroupFailed,
}

pub struct Packed<'a> {
    packing: Packing,
    groups: Vec<&'a [&'a Txn]>,
}

impl<'a> Packed<'a> {
    pub fn new(batch: &'a [&'a Txn], packing: Packing) -> Self {
        let (mut groups, mut rest) = (Vec::new(), batch);
        while !rest.is_empty() {
            let mut ops = 0;
            let fitting = rest.iter().take_while(|txn| {
                ops += txn.width();
                ops <= GROUP_OPS
            });
            let count = fitting.count().max(1);
            groups.extend(rest.split_off(..count));
        }
        let packing = if batch.len() == 1 {
            Packing::Joint
        } else {
            packing
        };
        Self { packing, groups }
    }

    fn is_flat(&self) -> bool {
        self.packing == Packing::Joint && self.groups.len() == 1
    }

    pub fn request(&self, scratch_key: &[u8]) -> etcd_client::Txn {
        if self.is_flat() {
            return joint(self.groups[0]);
        }
        let groups = self.groups.iter().map(|group| match self.packing {
            Packing::Joint => joint(group),
            Packing::Separate => {
                let children = group.iter().map(|&txn| TxnOp::txn(joint(&[txn])));
                etcd_client::Txn::new().and_then(Vec::from_iter(children))
            }
        });
        // etcd checks its quota against top-level puts only.
        let mut ops = self
            .groups
            .iter()
            .copied()
            .flatten()
            .flat_map(|txn| &txn.ops);
        let scratch = ops
            .any(|op| matches!(op, Op::Put(..)))
            .then(|| TxnOp::put(scratch_key, [], None));
        etcd_client::Txn::new().and_then(Vec::from_iter(groups.map(TxnOp::txn).chain(scratch)))
    }

    /// One for each transaction, in order.
    pub fn outcomes(&self, response: &TxnResponse) -> Vec<Outcome> {
        let answers = match self.is_flat() {
            true => vec![&response.0],
            false => Vec::from_iter(children(&response.0.responses)),
        };
        let mut outcomes = Vec::new();
        for (group, answer) in self.groups.iter().zip(answers) {
            match self.packing {
                Packing::Joint => {
                    let outcome = outcome(answer.succeeded, group.len());
                    outcomes.extend(group.iter().map(|_| outcome));
                }
                Packing::Separate => outcomes
                    .extend(children(&answer.responses).map(|txn| outcome(txn.succeeded, 1))),
            }
        }
        outcomes
    }
}

fn outcome(succeeded: bool, sharers: usize) -> Outcome {
    match (succeeded, sharers) {
        (true, _) => Outcome::Applied,
        (false, 1) => Outcome::GuardFailed,
        (false, _) => Outcome::GroupFailed,
    }
}

fn children(answers: &[PbResponseOp]) -> impl Iterator<Item = &etcd_client::proto::PbTxnResponse> {
    answers.iter().filter_map(|answer| match &answer.response {
        Some(PbTxnOpResponse::ResponseTxn(child)) => Some(child),
        _ => None,
    })
}

fn joint(txns: &[&Txn]) -> etcd_client::Txn {
    let guards = txns.iter().flat_map(|txn| &txn.guards);
    let compares = guards.map(|guard| match *guard {
        Guard::At(_, at) => Compare::mod_revision(guard.key(), CompareOp::Equal, at as i64),
        Guard::NotAfter(_, at) => {
            Compare::mod_revision(guard.key(), CompareOp::Less, at as i64 + 1)
        }
    });
    let ops = txns.iter().flat_map(|txn| &txn.ops);
    let ops = ops.cloned().map(|op| match op {
        Op::Put(key, value) => TxnOp::put(key, value, None),
        Op::Delete(key) => TxnOp::delete(key, None),
        Op::DeleteRange(keys) => {
            TxnOp::delete(keys.start, Some(DeleteOptions::new().with_range(keys.end)))
        }
    });
    etcd_client::Txn::new()
        .when(Vec::from_iter(compares))
        .and_then(Vec::from_iter(ops))
}
