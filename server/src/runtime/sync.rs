//! Keeps the index in step with the store: lists the live records, then watches them.

use std::{collections::BTreeSet, ops::Range, sync::Arc, time::Duration};

use backon::{BackoffBuilder, ExponentialBuilder};
use futures::StreamExt;
use tokio::time::{Instant, sleep, sleep_until};

use super::Runtime;
use crate::{
    layout::{self, BadRecord, LiveKey},
    rules::{Name, Tick},
    store::{Change, Entry, Guard, Key, Lookup, Op, Revision, StoreError, Txn},
};

/// etcd walks the whole rest of a range for each page, so pages are large.
const PAGE: usize = 10_000;
/// Some etcd versions lose watch events without saying so.
const RELIST_EVERY: Duration = Duration::from_secs(120);
/// Failures come in crowds, and one listing serves them all.
const DOUBT_DELAY: Duration = Duration::from_millis(500);

impl Runtime {
    pub(super) async fn stay_in_sync(self: Arc<Self>) {
        let retries = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(20))
            .with_max_delay(Duration::from_millis(500))
            .without_max_times();
        let mut delays = retries.build();
        loop {
            let started = Instant::now();
            let outcome = self.sync().await;
            if matches!(self.startup.get(), Some(Err(_))) {
                return;
            }
            if let Err(error) = outcome {
                tracing::debug!(%error, "listing the timers again");
                self.engine.clear_cache();
                if started.elapsed() > Duration::from_secs(5) {
                    delays = retries.build();
                }
                sleep(delays.next().unwrap_or_default()).await;
            }
        }
    }

    /// Lists, then watches until it is time to list again.
    async fn sync(&self) -> Result<(), StoreError> {
        if !self.is_synced()
            && let Err(bad) = self.check_format().await?
        {
            let _ = self.startup.set(Err(bad));
            return Ok(());
        }
        let listed_at = self.list().await?;
        let watching = self.store().watch(self.engine.keys.live(), listed_at);
        let mut changes = watching.await?;
        let _ = self.startup.set(Ok(()));

        let relist_at = Instant::now() + RELIST_EVERY;
        let doubt = async {
            self.board.in_doubt.notified().await;
            sleep(DOUBT_DELAY).await;
            // Lets a write that is still under way in this sidecar land first.
            self.engine
                .batcher
                .write(Arc::default(), true)
                .await
                .map(drop)
        };
        let following = async {
            while let Some(changes) = changes.next().await {
                changes?.into_iter().for_each(|change| self.hear(change));
            }
            Err(StoreError::NotApplied("the watch ended".into()))
        };
        tokio::select! {
            biased;
            outcome = following => outcome,
            outcome = doubt => outcome.inspect_err(|_| self.board.in_doubt.notify_one()),
            () = sleep_until(relist_at), if self.store().is_shared() => Ok(()),
        }
    }

    async fn check_format(&self) -> Result<Result<(), BadRecord>, StoreError> {
        let (batcher, key) = (&self.engine.batcher, self.engine.keys.format());
        loop {
            let snapshot = batcher.read(vec![Lookup::One(key.clone())], true).await?;
            if let Some(entry) = snapshot.found[0].first() {
                return Ok(layout::decode::<()>(&entry.value));
            }
            let first_use = Txn {
                guards: vec![Guard::At(key.clone(), 0)],
                ops: vec![Op::Put(key.clone(), layout::encode(&()))],
            };
            batcher.write(Arc::new(first_use), true).await?;
        }
    }

    /// Reads the next page of a range, and moves the range's start past it.
    pub(super) async fn next_page(
        &self,
        keys: &mut Range<Key>,
        limit: usize,
        urgent: bool,
    ) -> Result<(Revision, Vec<Entry>), StoreError> {
        let page = Lookup::Page {
            keys: keys.clone(),
            limit,
        };
        let mut snapshot = self.engine.batcher.read(vec![page], urgent).await?;
        let entries = snapshot.found.pop().unwrap_or_default();
        keys.start = match entries.last() {
            Some(last) if entries.len() == limit => [&last.key[..], &[0]].concat(),
            _ => keys.end.clone(),
        };
        Ok((snapshot.revision, entries))
    }

    /// Returns the revision of the first page, from which a watch misses nothing.
    async fn list(&self) -> Result<Revision, StoreError> {
        self.board.change(|index, _| index.begin_listing());
        let (mut keys, mut first_revision) = (self.engine.keys.live(), None);
        let (mut present, mut unreadable) = (BTreeSet::new(), Vec::new());
        while !keys.is_empty() {
            let (revision, entries) = self.next_page(&mut keys, PAGE, true).await?;
            first_revision.get_or_insert(revision);
            for Entry {
                key,
                value,
                revision,
            } in entries
            {
                match self.engine.keys.parse_live(&key) {
                    Some(LiveKey::Presence(sidecar)) => {
                        present.insert(sidecar);
                        let presence = Some(layout::decode(&value).unwrap_or_default());
                        self.board
                            .change(|index, _| index.cluster.hear(sidecar, presence, None));
                    }
                    Some(LiveKey::Schedule(name)) => match layout::decode(&value) {
                        Ok(record) => {
                            let news = self.engine.notice(&name, revision);
                            self.board.change(|index, moment| {
                                index.list(&name, record, revision, news, moment)
                            });
                        }
                        Err(bad) => unreadable.push((name, bad)),
                    },
                    None => {}
                }
            }
        }
        self.board.change(|index, moment| {
            index
                .cluster
                .peers
                .retain(|sidecar, _| present.contains(sidecar));
            index.end_listing(moment);
        });
        unreadable
            .iter()
            .for_each(|(name, bad)| self.ask_the_head(name, bad));
        Ok(first_revision.unwrap_or_default())
    }

    fn hear(
        &self,
        Change {
            key,
            value,
            revision,
        }: Change,
    ) {
        match self.engine.keys.parse_live(&key) {
            Some(LiveKey::Presence(sidecar)) => self.board.change(|index, moment| {
                let presence = value.map(|value| layout::decode(&value).unwrap_or_default());
                if index.cluster.hear(sidecar, presence, Some(moment.now)) {
                    index.review_leases(moment);
                }
            }),
            Some(LiveKey::Schedule(name))
                if self.engine.notice(&name, revision) || value.is_none() =>
            {
                match value.map(|value| layout::decode(&value)).transpose() {
                    Ok(record) => self
                        .board
                        .change(|index, moment| index.hear(&name, record, revision, moment)),
                    Err(bad) => self.ask_the_head(&name, &bad),
                }
            }
            _ => {}
        }
    }

    /// A schedule record only repeats what the head says, so its loss costs nothing.
    fn ask_the_head(&self, name: &Name, bad: &BadRecord) {
        tracing::error!(conversation = ?name, "the conversation's timer record {bad}");
        self.metrics.corrupt_records.inc();
        drop(self.engine.submit(name, Tick));
    }
}
