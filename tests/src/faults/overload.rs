//! Offers ten times what the store can take, while turns are running.

use std::time::{Duration, Instant};

use futures::future::join_all;
use onereply_checker::Settings;
use onereply_proto::v1::{ArriveRequest, CommitOutcome, TryAcquireRequest, TurnStatus};
use tokio::{task::JoinSet, time::sleep};
use tonic::Code;

use super::behind_proxies;
use crate::{
    caller::{Caller, Recorder, Transport},
    harness::{Cluster, Etcd, Link, PATIENCE, Store},
    load::{Routes, Routing, Workers, persist},
    requests::{acquire, message, ms, text, wire},
    table::Latencies,
};

const MESSAGE_BYTES: usize = 16 << 10;
/// Bounds the generator's own memory.
const MAX_UNANSWERED: usize = 16_384;
const RUNNING_TURNS: usize = 8;

#[derive(Default)]
pub struct Overload {
    /// Messages a second, before the flood.
    pub capacity: f64,
    /// Messages a second that the generator managed to offer.
    pub offered: f64,
    pub accepted: Latencies,
    pub refused: Latencies,
    /// Failed with an unknown outcome.
    pub failed: usize,
    pub peak_rss: u64,
    /// The renewals and commits of the running turns.
    pub turn_calls: Latencies,
}

/// Panics if a running turn is lost or a promise is broken.
///
/// etcd sits behind a slow link: at full speed, a generator on the same machine could not offer
/// ten times as much.
pub async fn overload(store: Store, duration: Duration, ttl: Duration) -> Overload {
    let (cluster, links) = match store {
        Store::Etcd => behind_proxies(Etcd::start(1).await, 1, &[]).await,
        Store::Embedded => (Cluster::start(store, &[]).await, Vec::new()),
    };
    let set_links = |link| links.iter().flatten().for_each(|proxy| proxy.set(link));
    let recorder = Recorder::default();
    let routes = |tasks| {
        Routes::new(
            &cluster,
            &recorder,
            Transport::Batch,
            Routing::Sticky,
            tasks,
        )
    };
    let flooders = routes(MAX_UNANSWERED);
    set_links(Link::Slow);
    let capacity = capacity(&flooders).await;

    let holder = recorder.caller(cluster.sidecar(0), Transport::Unary);
    let mut turns = Vec::new();
    for name in (0..RUNNING_TURNS).map(|index| format!("running-{index}")) {
        let policy = crate::requests::debounce(Duration::ZERO);
        holder
            .arrive(ArriveRequest {
                policy,
                ..message(&name, "a")
            })
            .await
            .unwrap();
        let request = TryAcquireRequest {
            ttl: wire(ttl),
            ..acquire(&name, PATIENCE)
        };
        turns.push(holder.try_acquire(request).await.unwrap().turn.unwrap());
    }
    let commit_at = Instant::now() + duration.mul_f64(0.8);
    let holders = turns.iter().map(|turn| hold(&holder, turn, commit_at));
    let flood = flood(&cluster, &flooders, capacity, duration);
    let (mut outcome, turn_calls) = tokio::join!(flood, join_all(holders));
    outcome.turn_calls = Latencies(turn_calls.concat());

    set_links(Link::Up);
    let crew = Workers {
        count: 256,
        ..Workers::default()
    }
    .start(routes(256));
    cluster.settled().await;
    crew.stop().await;
    cluster
        .check(&recorder, &Settings::default())
        .await
        .assert_ok();
    outcome
}

fn bulky(conversation: String) -> ArriveRequest {
    let content = Some(text("x".repeat(MESSAGE_BYTES)));
    ArriveRequest {
        content,
        ..message(&conversation, "a")
    }
}

async fn capacity(routes: &Routes) -> f64 {
    let start = Instant::now();
    let sender = async |task| {
        let mut sent = 0;
        while start.elapsed() < ms(2000) {
            routes
                .pick(0)
                .arrive(bulky(format!("warm-{task}-{sent}")))
                .await
                .unwrap();
            sent += 1;
        }
        sent
    };
    let sent: u32 = join_all((0..32).map(sender)).await.iter().sum();
    f64::from(sent) / start.elapsed().as_secs_f64()
}

async fn hold(caller: &Caller, turn: &onereply_proto::v1::Turn, until: Instant) -> Vec<Duration> {
    let mut took = Vec::new();
    while Instant::now() < until {
        sleep(ms(500)).await;
        let start = Instant::now();
        let renewal = persist(|| caller.check_version(turn, Duration::ZERO, false)).await;
        assert_eq!(renewal.status(), TurnStatus::Current);
        took.push(start.elapsed());
    }
    let start = Instant::now();
    let commit = persist(|| caller.commit(turn, &[])).await;
    assert_eq!(commit.outcome(), CommitOutcome::Committed);
    took.push(start.elapsed());
    took
}

async fn flood(cluster: &Cluster, routes: &Routes, capacity: f64, duration: Duration) -> Overload {
    let mut outcome = Overload {
        capacity,
        ..Overload::default()
    };
    let (start, mut calls, mut offered) = (Instant::now(), JoinSet::new(), 0);
    while start.elapsed() < duration || !calls.is_empty() {
        assert!(
            start.elapsed() < duration + PATIENCE,
            "{} calls hang",
            calls.len()
        );
        let owed = (start.elapsed().as_secs_f64() * capacity * 10.0) as usize - offered;
        let room = if start.elapsed() < duration {
            MAX_UNANSWERED - calls.len()
        } else {
            0
        };
        for _ in 0..owed.min(room) {
            offered += 1;
            let (caller, sent) = (routes.pick(offered).clone(), Instant::now());
            calls.spawn(async move {
                let result = caller.arrive(bulky(format!("flood-{offered}"))).await;
                (
                    result.map(drop).map_err(|status| status.code()),
                    sent.elapsed(),
                )
            });
        }
        sleep(ms(10)).await;
        while let Some(call) = calls.try_join_next() {
            match call.unwrap() {
                (Ok(()), took) => outcome.accepted.0.push(took),
                (Err(Code::ResourceExhausted), took) => outcome.refused.0.push(took),
                (Err(_), _) => outcome.failed += 1,
            }
        }
        outcome.peak_rss = outcome.peak_rss.max(cluster.sidecar(0).process.rss());
    }
    outcome.offered = offered as f64 / duration.as_secs_f64();
    outcome
}
