//! The retention sweep: offers the rules every conversation that looks old.

use std::{sync::Arc, time::Duration};

use futures::future::join_all;
use tokio::time::{Instant, sleep};

use super::Runtime;
use crate::{
    layout::{self, Head},
    rules::{Forget, Name},
    store::{Entry, Op, StoreError, Txn},
};

const PAGE: usize = 1000;
/// Soon after a start too, or a sidecar that restarts often would never sweep.
const FIRST_SWEEP: Duration = Duration::from_secs(5 * 60);

impl Runtime {
    pub(super) async fn sweep_forever(self: Arc<Self>) {
        let retention = self.engine.settings.retention;
        let period = (retention / 4).clamp(Duration::from_secs(1), Duration::from_secs(60 * 60));
        sleep(period.min(FIRST_SWEEP)).await;
        loop {
            // Any sidecar may sweep; leaving it to one only saves work.
            let first_peer = self
                .board
                .read(|index| index.cluster.peers.keys().next().copied());
            if self.is_synced()
                && first_peer.is_none_or(|peer| self.engine.sidecar < peer)
                && let Err(error) = self.sweep().await
            {
                tracing::warn!(%error, "the retention sweep stopped early");
            }
            sleep(period).await;
        }
    }

    async fn sweep(&self) -> Result<(), StoreError> {
        let keys = &self.engine.keys;
        let mark = Txn {
            guards: Vec::new(),
            ops: vec![Op::Put(keys.sweep(), Vec::new())],
        };
        let revision = self
            .engine
            .batcher
            .write(Arc::new(mark), false)
            .await?
            .unwrap_or_default();
        for mut bucket in keys.head_buckets() {
            while !bucket.is_empty() {
                let started = Instant::now();
                let (_, heads) = self.next_page(&mut bucket, PAGE, false).await?;
                let old = heads.iter().filter_map(|entry| self.name_if_old(entry));
                // What fails now is tried again by the next sweep.
                join_all(old.flat_map(|name| self.engine.submit(&name, Forget { revision }))).await;
                if !heads.is_empty() {
                    // Leaves the store to the bots for at least half of the time.
                    sleep(started.elapsed()).await;
                }
            }
        }
        Ok(())
    }

    fn name_if_old(&self, entry: &Entry) -> Option<Name> {
        // An unreadable one goes to the engine too, which reports it.
        let touched_at = layout::decode::<Head>(&entry.value).map_or(0, |head| head.touched_at());
        let old = Forget::is_old(touched_at, self.engine.clock.now(), &self.engine.settings);
        old.then(|| self.engine.keys.name_of_head(&entry.key))?
    }
}
