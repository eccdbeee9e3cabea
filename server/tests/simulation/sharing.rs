//! Two sidecars on a slow store should not waste its time on writes that conflict.

use std::{future::pending, ops::Range, sync::Arc};

use async_trait::async_trait;
use futures::future::join_all;
use onereply::{grpc::Calls, rules::Settings, store::*};
use onereply_tests::requests::*;
use tokio::{task::JoinSet, time::sleep};

use crate::{
    faults::Dice,
    store::Link,
    world::{EPOCH, start},
};

struct SlowWrites {
    link: Link,
    watches: bool,
}

#[async_trait]
impl Store for SlowWrites {
    fn capacity(&self) -> Capacity {
        self.link.capacity()
    }

    fn report(&self) -> Report {
        Report::default()
    }

    async fn read(&self, lookups: Vec<Lookup>) -> Result<Snapshot, StoreError> {
        self.link.read(lookups).await
    }

    async fn write(&self, batch: Vec<Arc<Txn>>) -> Result<Written, StoreError> {
        sleep(ms(200)).await;
        self.link.write(batch).await
    }

    async fn watch(&self, keys: Range<Key>, after: Revision) -> Result<Changes, StoreError> {
        match self.watches {
            true => self.link.watch(keys, after).await,
            false => Ok(Box::pin(futures::stream::pending())),
        }
    }
}

fn two_sidecars(watches: bool) -> [(Arc<Calls>, JoinSet<()>); 2] {
    let (data, dice) = (Arc::default(), Dice::calm());
    [1, 2].map(|seed| {
        let link = Link::new(Arc::clone(&data), dice.clone());
        start(SlowWrites { link, watches }, Settings::DEFAULT, EPOCH, seed)
    })
}

fn conflicts(sidecars: &[(Arc<Calls>, JoinSet<()>)]) -> u64 {
    let count = |(calls, _): &(Arc<Calls>, _)| {
        let metrics = calls.runtime.metrics.encode();
        let (_, rest) = metrics.split_once(r#"{outcome="conflict"} "#).unwrap();
        rest.lines().next().unwrap().parse::<u64>().unwrap()
    };
    sidecars.iter().map(count).sum()
}

#[tokio::test(start_paused = true)]
async fn a_sidecar_whose_cache_keeps_going_stale_reads_first() {
    let sidecars = two_sidecars(false);
    for (id, (calls, _)) in (0..200).zip(sidecars.iter().cycle()) {
        let arrival = message("chat", &id.to_string());
        calls.arrive(arrival).await.unwrap();
    }
    let conflicts = conflicts(&sidecars);
    assert!((1..20).contains(&conflicts), "{conflicts}");
}

#[tokio::test(start_paused = true)]
async fn a_sidecar_does_not_race_for_a_turn_whose_lease_is_on_its_way() {
    let sidecars = two_sidecars(true);
    let mut workers = JoinSet::new();
    for (calls, _) in sidecars.iter().cycle().take(40) {
        let calls = calls.clone();
        workers.spawn(async move { calls.try_acquire(acquire("", ms(4000)), pending()).await });
    }
    sleep(ms(1000)).await;
    let at_start = conflicts(&sidecars);

    let chats = (0..10).zip(sidecars.iter().cycle());
    let arrivals = chats.map(|(chat, (calls, _))| calls.arrive(message(&chat.to_string(), "a")));
    assert!(join_all(arrivals).await.iter().all(Result::is_ok));
    let answers = workers.join_all().await.into_iter();
    assert_eq!(
        answers.filter_map(|answer| answer.unwrap().turn).count(),
        10
    );
    assert_eq!(conflicts(&sidecars), at_start);
}
