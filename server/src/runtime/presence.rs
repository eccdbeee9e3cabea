//! The once-a-second duties: telling the others that this sidecar lives, and finding
//! out whether the store does.

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, MissedTickBehavior, interval, sleep};

use super::{Runtime, bot_digest};
use crate::{
    layout::{self, Presence},
    store::{Lookup, Op, Txn, health::Access},
};

const BEAT: Duration = Duration::from_secs(1);
const RETRY: Duration = Duration::from_millis(100);
/// An unchanged record is written this often, to keep the clock in it fresh.
const REWRITE_EVERY: Duration = Duration::from_secs(30);
const MAX_SERVED_BOTS: usize = 1000;

impl Runtime {
    pub(super) async fn stay_present(self: Arc<Self>) {
        let sampling = async {
            let mut seconds = interval(BEAT);
            seconds.set_missed_tick_behavior(MissedTickBehavior::Delay);
            loop {
                seconds.tick().await;
                self.board.change(|index, _| index.cluster.take_sample());
            }
        };
        if self.started().await.is_ok() {
            tokio::join!(biased; sampling, self.attend());
        }
    }

    async fn attend(&self) {
        let key = self.engine.keys.presence(self.engine.sidecar);
        let mut written: Option<(Presence, Instant)> = None;
        loop {
            let presence = self.presence();
            let fresh =
                |(old, at): &(Presence, Instant)| *old == presence && at.elapsed() < REWRITE_EVERY;
            let changed = !written.as_ref().is_some_and(fresh);
            let value = layout::encode(&Presence {
                clock: self.engine.clock.now(),
                ..presence.clone()
            });
            match self.store().attend(&key, &value, changed).await {
                Ok(()) if changed => written = Some((presence, Instant::now())),
                Ok(()) => {}
                Err(_) => written = None,
            }
            sleep(if written.is_some() { BEAT } else { RETRY }).await;
        }
    }

    /// This sidecar as the others will see it, but for the clock.
    pub fn presence(&self) -> Presence {
        self.board.change(|index, moment| {
            let (mut served_bots, mut waiting) = (Vec::new(), 0);
            for (bot, waiters) in index.offers.workers(moment.now) {
                served_bots.push(bot_digest(bot));
                waiting += waiters;
            }
            served_bots.sort_unstable();
            served_bots.truncate(MAX_SERVED_BOTS);
            Presence {
                served_bots,
                waiting_workers: waiting as u32,
                peers: index
                    .cluster
                    .peers
                    .keys()
                    .fold(0, |digest, peer| digest ^ peer),
                ..index.cluster.own.clone()
            }
        })
    }

    /// Keeps the store's health current while no call does.
    pub(super) async fn probe_store(self: Arc<Self>) {
        let (batcher, key) = (&self.engine.batcher, self.engine.keys.probe());
        let write = Arc::new(Txn {
            guards: Vec::new(),
            ops: vec![Op::Put(key.clone(), Vec::new())],
        });
        loop {
            let _ = batcher.read(vec![Lookup::One(key.clone())], true).await;
            if batcher.health().fails(Access::Write) {
                let _ = batcher.write(write.clone(), true).await;
            }
            sleep(if batcher.health().problem().is_none() {
                BEAT
            } else {
                RETRY
            })
            .await;
        }
    }
}
