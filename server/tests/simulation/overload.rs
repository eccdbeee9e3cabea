//! A store that takes a hundred conversations a second.

use std::{future::pending, sync::Arc, time::Duration};

use async_trait::async_trait;
use futures::future::join_all;
use onereply::{grpc::Calls, rules::Settings, store::*};
use onereply_proto::v1::{CheckVersionRequest, TurnStatus};
use onereply_tests::requests::*;
use tokio::time::{Instant, sleep};
use tonic::Code;

use crate::{
    faults::Dice,
    store::Link,
    world::{EPOCH, start},
};

struct Slow(Link);

#[async_trait]
impl Store for Slow {
    fn capacity(&self) -> Capacity {
        Capacity {
            lookups: 12,
            ops: 20,
            width: 20,
            bytes: usize::MAX,
            in_flight: 1,
        }
    }

    fn report(&self) -> Report {
        Report::default()
    }

    async fn read(&self, lookups: Vec<Lookup>) -> Result<Snapshot, StoreError> {
        sleep(ms(100)).await;
        self.0.read(lookups).await
    }

    async fn write(&self, batch: Vec<Arc<Txn>>) -> Result<Written, StoreError> {
        sleep(ms(100)).await;
        self.0.write(batch).await
    }
}

/// Offers messages at this gap. Returns the share that was refused.
async fn offer(calls: &Calls, count: u32, gap: Duration) -> f64 {
    let arrive = async |number| {
        sleep(gap * number).await;
        let (start, chat) = (Instant::now(), format!("{count}/{number}"));
        let refusal = calls.arrive(message(&chat, "a")).await.err()?;
        assert_eq!(refusal.code(), Code::ResourceExhausted, "{refusal}");
        assert!(
            gap * number < ms(5000) || start.elapsed() < ms(1500),
            "a slow refusal"
        );
        Some(())
    };
    let refused = join_all((0..count).map(arrive)).await.into_iter().flatten();
    refused.count() as f64 / f64::from(count)
}

#[tokio::test(start_paused = true)]
async fn a_burst_waits_but_a_flood_is_refused_and_spares_running_turns() {
    let store = Slow(Link::new(Arc::default(), Dice::calm()));
    let settings = Settings {
        ttl: ms(5000),
        ..Settings::DEFAULT
    };
    let (calls, _tasks) = start(store, settings, EPOCH, 0);
    assert_eq!(offer(&calls, 100, ms(0)).await, 0.0);

    let answer = calls.try_acquire(acquire("", ms(5000)), pending()).await;
    let token = answer.unwrap().turn.unwrap().token;
    let renewing = async {
        for _ in 0..8 {
            let renewal = CheckVersionRequest {
                token: token.clone(),
                wait: wire(ms(1500)),
                seal: false,
            };
            let checked = calls.check_version(renewal, pending()).await.unwrap();
            assert_eq!(checked.status(), TurnStatus::Current);
        }
    };
    let (refused, ()) = tokio::join!(biased; offer(&calls, 10_000, ms(1)), renewing);
    assert!((0.85..0.92).contains(&refused), "{refused}");
}
