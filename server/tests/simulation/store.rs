//! A store with etcd's limits and all of its ways to fail.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::Arc,
    time::Duration,
};

use async_trait::async_trait;
use futures::{StreamExt, stream};
use onereply::store::{
    Capacity, Change, Changes, Entry, Key, Lookup, Op, Report, Revision, Snapshot, Store,
    StoreError, Txn, Written,
};
use parking_lot::Mutex;
use tokio::{
    sync::Notify,
    time::{Instant, sleep, sleep_until},
};

use crate::faults::Dice;

const TIMEOUT: Duration = Duration::from_millis(1500);
const PRESENCE_TTL: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Data {
    pub entries: BTreeMap<Key, (Vec<u8>, Revision)>,
    revision: Revision,
    history: Vec<Change>,
    compacted: Revision,
    grown: Arc<Notify>,
}

const CAPACITY: Capacity = Capacity {
    lookups: 128,
    ops: 448,
    width: 112,
    bytes: 1024 * 1024,
    in_flight: 4,
};

impl Data {
    fn write(&mut self, batch: &[Arc<Txn>]) -> Written {
        let widths = Vec::from_iter(batch.iter().map(|txn| txn.width()));
        let fits = match widths[..] {
            [only] => only <= 128,
            _ => widths.iter().sum::<usize>() <= CAPACITY.ops,
        };
        assert!(fits, "too many operations for etcd");
        assert!(batch.iter().map(|txn| txn.bytes()).sum::<usize>() < 1536 * 1024);
        let mut put = BTreeSet::new();
        for op in batch.iter().flat_map(|txn| &txn.ops) {
            assert!(
                !matches!(op, Op::Put(key, _) if !put.insert(key)),
                "a key is put twice"
            );
        }

        let revision_of = |key: &[u8]| self.entries.get(key).map_or(0, |entry| entry.1);
        let holds = |txn: &Arc<Txn>| txn.guards.iter().all(|g| g.admits(revision_of(g.key())));
        let revision = self.revision + 1;
        let applied = Vec::from_iter(batch.iter().map(|txn| holds(txn).then_some(revision)));
        self.revision = revision;
        let taken = batch.iter().zip(&applied).filter(|(_, at)| at.is_some());
        for op in taken.flat_map(|(txn, _)| txn.ops.clone()) {
            match op {
                Op::Put(key, value) => self.set(key, Some(value)),
                Op::Delete(key) => self.set(key, None),
                Op::DeleteRange(keys) => {
                    let doomed: Vec<_> = self
                        .entries
                        .range(keys)
                        .map(|(key, _)| key.clone())
                        .collect();
                    doomed.into_iter().for_each(|key| self.set(key, None));
                }
            }
        }
        Written { revision, applied }
    }

    fn write_one(&mut self, op: Op) {
        let (guards, ops) = (Vec::new(), vec![op]);
        self.write(&[Arc::new(Txn { guards, ops })]);
    }

    fn set(&mut self, key: Key, value: Option<Vec<u8>>) {
        let revision = self.revision;
        let old = match value.clone() {
            Some(value) => self.entries.insert(key.clone(), (value, revision)),
            None => self.entries.remove(&key),
        };
        if old.is_some() || value.is_some() {
            self.history.push(Change {
                key,
                value,
                revision,
            });
            self.grown.notify_waiters();
        }
    }

    pub fn read(&self, lookups: Vec<Lookup>) -> Snapshot {
        let entry = |(key, (value, revision)): (&Key, &(Vec<u8>, Revision))| Entry {
            key: key.clone(),
            value: value.clone(),
            revision: *revision,
        };
        let found = lookups.into_iter().map(|lookup| match lookup {
            Lookup::One(key) => Vec::from_iter(self.entries.get_key_value(&key).map(entry)),
            Lookup::Page { keys, limit } => {
                self.entries.range(keys).take(limit).map(entry).collect()
            }
        });
        Snapshot {
            revision: self.revision,
            found: found.collect(),
        }
    }

    pub fn compact(&mut self) {
        self.compacted = self.revision;
        self.history.clear();
    }
}

/// One sidecar's way to the store.
#[derive(Clone)]
pub struct Link {
    data: Arc<Mutex<Data>>,
    dice: Arc<Dice>,
    state: Arc<Mutex<LinkState>>,
}

struct LinkState {
    frozen_until: Instant,
    cut_until: Instant,
    presence: Option<(Key, Instant)>,
}

impl Link {
    pub fn new(data: Arc<Mutex<Data>>, dice: Arc<Dice>) -> Self {
        let state = Arc::new(Mutex::new(LinkState {
            frozen_until: Instant::now(),
            cut_until: Instant::now(),
            presence: None,
        }));
        Self { data, dice, state }
    }

    /// Nothing gets in or out, and all of it arrives afterwards.
    pub fn freeze(&self, duration: Duration) {
        self.state.lock().frozen_until = Instant::now() + duration;
    }

    /// Requests to the store time out.
    pub fn cut(&self, duration: Duration) {
        self.state.lock().cut_until = Instant::now() + duration;
    }

    pub fn expire_presence(&self) {
        if let Some((key, _)) = self.state.lock().presence.take() {
            self.data.lock().write_one(Op::Delete(key));
        }
    }

    /// One way across the network, to or from the sidecar.
    pub async fn hop(&self) {
        let slow = self.dice.fault(0.01);
        sleep(self.dice.millis(if slow { 50..700 } else { 0..4 })).await;
        let frozen_until = self.state.lock().frozen_until;
        sleep_until(frozen_until).await;
    }

    fn is_cut(&self) -> bool {
        Instant::now() < self.state.lock().cut_until
    }

    async fn request<T>(&self, work: impl FnOnce(&mut Data) -> T) -> Result<T, StoreError> {
        self.hop().await;
        if self.dice.fault(0.003) {
            return Err(StoreError::NotApplied("no leader".into()));
        }
        let reached = !self.is_cut() && !self.dice.fault(0.003);
        let answer = reached.then(|| work(&mut self.data.lock()));
        self.hop().await;
        match answer.filter(|_| !self.dice.fault(0.01)) {
            Some(answer) => Ok(answer),
            None => {
                sleep(if self.dice.chance(0.5) {
                    TIMEOUT
                } else {
                    Duration::ZERO
                })
                .await;
                Err(StoreError::Unknown("no answer".into()))
            }
        }
    }

    async fn next_changes(
        &self,
        keys: &Range<Key>,
        after: &mut Revision,
    ) -> Result<Vec<Change>, StoreError> {
        let grown = self.data.lock().grown.clone();
        let growth = grown.notified();
        if self
            .data
            .lock()
            .history
            .last()
            .is_none_or(|last| last.revision <= *after)
        {
            growth.await;
        }
        let late = self.dice.fault(0.02);
        sleep(self.dice.millis(if late { 100..4000 } else { 0..3 })).await;
        self.hop().await;
        let data = self.data.lock();
        if self.is_cut() || *after < data.compacted {
            return Err(StoreError::NotApplied("the watch broke".into()));
        }
        let unseen = &data.history[data.history.partition_point(|c| c.revision <= *after)..];
        *after = data.revision;
        let delivered = unseen
            .iter()
            .filter(|c| keys.contains(&c.key) && !self.dice.fault(0.01));
        Ok(delivered.cloned().collect())
    }
}

#[async_trait]
impl Store for Link {
    fn capacity(&self) -> Capacity {
        CAPACITY
    }

    fn report(&self) -> Report {
        Report::default()
    }

    fn is_shared(&self) -> bool {
        true
    }

    async fn read(&self, lookups: Vec<Lookup>) -> Result<Snapshot, StoreError> {
        self.request(|data| data.read(lookups)).await
    }

    async fn write(&self, batch: Vec<Arc<Txn>>) -> Result<Written, StoreError> {
        if self.dice.fault(0.01) {
            let (data, delay) = (self.data.clone(), self.dice.millis(0..8000));
            tokio::spawn(async move {
                sleep(delay).await;
                data.lock().write(&batch);
            });
            sleep(self.dice.millis(0..1500)).await;
            return Err(StoreError::Unknown("timed out, and lands later".into()));
        }
        self.request(|data| data.write(&batch)).await
    }

    async fn watch(&self, keys: Range<Key>, after: Revision) -> Result<Changes, StoreError> {
        self.request(|_| ()).await?;
        let changes = stream::unfold(
            (self.clone(), keys, after),
            async |(link, keys, mut after)| {
                Some((
                    link.next_changes(&keys, &mut after).await,
                    (link, keys, after),
                ))
            },
        );
        Ok(changes.boxed())
    }

    async fn attend(&self, key: &[u8], value: &[u8], changed: bool) -> Result<(), StoreError> {
        let link = self.clone();
        self.request(move |data| {
            let renewal = Some((key.to_vec(), Instant::now()));
            let known = std::mem::replace(&mut link.state.lock().presence, renewal.clone());
            if changed || known.is_none() {
                data.write_one(Op::Put(key.to_vec(), value.to_vec()));
            }
            tokio::spawn(async move {
                sleep(PRESENCE_TTL).await;
                if link.state.lock().presence == renewal {
                    link.expire_presence();
                }
            });
        })
        .await
    }
}
