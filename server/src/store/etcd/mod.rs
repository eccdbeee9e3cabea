//! The store that any number of sidecars share.

mod members;
mod packing;
mod quota;
mod wire;

use std::{
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicI64, AtomicUsize, Ordering::Relaxed},
    },
};

use async_trait::async_trait;
use etcd_client::{PutOptions, TxnResponse, WatchOptions};
use futures::{StreamExt, stream};
use itertools::Itertools;
use tokio_util::task::AbortOnDropHandle;

use self::{
    members::Members,
    packing::{GROUP_OPS, Outcome, Packed, Packing, REQUEST_OPS},
    quota::Quota,
};
use super::{
    Capacity, Changes, Key, Lookup, Report, Revision, Snapshot, Store, StoreError, Txn, Written,
};

const PRESENCE_TTL_SECONDS: i64 = 5;
/// With this many transactions applied in a row, a whole group's guards will likely hold.
const CALM: usize = 500;

/// Not `Debug`: it holds a password.
#[derive(Clone, Default)]
pub struct EtcdOptions {
    pub endpoints: Vec<String>,
    pub tls: Option<etcd_client::TlsOptions>,
    pub user: Option<(String, String)>,
    pub quota: u64,
    pub compaction: bool,
}

pub struct Etcd {
    members: Arc<Members>,
    quota: Arc<Quota>,
    scratch_key: Key,
    /// The lease of the attended key, or zero.
    presence: AtomicI64,
    applied_in_a_row: AtomicUsize,
    _upkeep: AbortOnDropHandle<()>,
}

impl Etcd {
    /// Connects lazily, so that a sidecar can start before its etcd does.
    /// It overwrites `scratch_key` at will.
    pub fn start(options: EtcdOptions, scratch_key: Key) -> Self {
        let members = Arc::new(Members::new(&options));
        let quota = Arc::new(Quota::new(&options, scratch_key.clone()));
        let upkeep = tokio::spawn(quota.clone().keep_down(members.clone()));
        Self {
            members,
            quota,
            scratch_key,
            presence: AtomicI64::new(0),
            applied_in_a_row: AtomicUsize::new(CALM),
            _upkeep: AbortOnDropHandle::new(upkeep),
        }
    }

    async fn txn(&self, request: etcd_client::Txn) -> Result<TxnResponse, StoreError> {
        let sending = self
            .members
            .call(async |link| link.kv.clone().txn(request).await);
        sending.await
    }

    async fn send(
        &self,
        batch: &[&Txn],
        packing: Packing,
    ) -> Result<(Revision, Vec<Outcome>), StoreError> {
        let packed = Packed::new(batch, packing);
        let response = self.txn(packed.request(&self.scratch_key)).await?;
        let outcomes = packed.outcomes(&response);
        if outcomes.iter().all(|&outcome| outcome == Outcome::Applied) {
            self.applied_in_a_row.fetch_add(batch.len(), Relaxed);
        } else {
            self.applied_in_a_row.store(0, Relaxed);
        }
        Ok((wire::revision(response.header()), outcomes))
    }

    /// Returns whether the lease still exists.
    async fn renew_presence(&self, lease: i64) -> Result<bool, StoreError> {
        let renewing = self.members.call(async |link| {
            match link.client.lease_client().keep_alive(lease).await {
                Ok(_) => Ok(true),
                Err(etcd_client::Error::LeaseKeepAliveError(_)) => Ok(false),
                Err(error) => Err(error),
            }
        });
        renewing.await
    }
}

#[async_trait]
impl Store for Etcd {
    /// etcd would take more bytes, but on a slow link all that is in flight must still arrive
    /// within a timeout.
    fn capacity(&self) -> Capacity {
        Capacity {
            lookups: 128,
            ops: REQUEST_OPS,
            width: GROUP_OPS,
            bytes: 256 * 1024,
            in_flight: 4,
        }
    }

    fn report(&self) -> Report {
        Report {
            kind: "etcd",
            location: self.members.urls(),
            ..self.quota.report()
        }
    }

    async fn read(&self, lookups: Vec<Lookup>) -> Result<Snapshot, StoreError> {
        Ok(wire::snapshot(self.txn(wire::reading(lookups)).await?))
    }

    async fn write(&self, batch: Vec<Arc<Txn>>) -> Result<Written, StoreError> {
        self.quota.spend(batch.iter().map(|txn| txn.bytes()).sum());
        let batch = Vec::from_iter(batch.iter().map(|txn| &**txn));
        let packing = match self.applied_in_a_row.load(Relaxed) >= CALM {
            true => Packing::Joint,
            false => Packing::Separate,
        };
        let (mut revision, outcomes) = self.send(&batch, packing).await?;
        let at = |revision, outcome| (outcome == Outcome::Applied).then_some(revision);
        let mut applied = Vec::from_iter(outcomes.iter().map(|&outcome| at(revision, outcome)));

        let held_up = Vec::from_iter(outcomes.iter().positions(|&o| o == Outcome::GroupFailed));
        if !held_up.is_empty() {
            let again = Vec::from_iter(held_up.iter().map(|&index| batch[index]));
            let sent = self.send(&again, Packing::Separate).await;
            // The other groups have landed, whatever became of these.
            let outcomes;
            (revision, outcomes) = sent.map_err(|error| StoreError::Unknown(error.to_string()))?;
            for (index, outcome) in held_up.into_iter().zip(outcomes) {
                applied[index] = at(revision, outcome);
            }
        }
        Ok(Written { revision, applied })
    }

    fn is_shared(&self) -> bool {
        true
    }

    async fn watch(&self, keys: Range<Key>, after: Revision) -> Result<Changes, StoreError> {
        let options = WatchOptions::new()
            .with_range(keys.end)
            .with_start_revision(after as i64 + 1);
        let opening = self.members.call(async |link| {
            let watch = link.watch.clone().watch(keys.start, Some(options)).await?;
            Ok((watch, link.abandoned.clone()))
        });
        let (watch, abandoned) = opening.await?;
        let changes = stream::unfold(watch, async |mut watch| {
            let response = watch.message().await.transpose()?;
            Some((wire::changes(response), watch))
        });
        // A member that has stopped answering leaves its watch open and silent.
        Ok(changes.take_until(abandoned.cancelled_owned()).boxed())
    }

    async fn attend(&self, key: &[u8], value: &[u8], changed: bool) -> Result<(), StoreError> {
        let mut lease = self.presence.load(Relaxed);
        if lease == 0 || !self.renew_presence(lease).await? {
            let granting = self.members.call(async |link| {
                link.client
                    .lease_client()
                    .grant(PRESENCE_TTL_SECONDS, None)
                    .await
            });
            lease = granting.await?.id();
        } else if !changed {
            return Ok(());
        }
        let options = Some(PutOptions::new().with_lease(lease));
        let putting = self
            .members
            .call(async |link| link.kv.clone().put(key, value, options).await);
        putting.await?;
        self.presence.store(lease, Relaxed);
        Ok(())
    }

    async fn leave(&self) {
        let lease = self.presence.swap(0, Relaxed);
        if lease != 0 {
            // On failure the lease runs out by itself.
            let revoking = self
                .members
                .call(async |link| link.client.lease_client().revoke(lease).await);
            let _ = revoking.await;
        }
    }

    fn is_full(&self) -> bool {
        self.quota.is_full()
    }
}
