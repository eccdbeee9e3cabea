//! Throughput by transport and by cluster, and the time to cancel a handler.

use std::time::Instant;

use onereply_checker::Settings;
use onereply_proto::v1::TurnStatus;
use onereply_tests::{
    caller::{Recorder, Transport},
    harness::{Cluster, Etcd, PATIENCE, Store},
    load::{Load, Routing, Via},
    requests::{acquire, message, ms},
    row,
    table::{Latencies, heading, median, megabytes, verdict},
};
use tokio::time::sleep;

use crate::Effort;

pub async fn throughput(effort: Effort) {
    heading(
        "Throughput, at the better of 512 and 2,048 users",
        "store | caller | turns/s | users | Arrive p50 / p99 | memory when idle | memory after the load",
    );
    let callers = [
        ("unary gRPC", Via::Raw(Transport::Unary)),
        ("Batch stream", Via::Raw(Transport::Batch)),
        ("Rust library", Via::Library),
    ];
    for store in Store::BOTH {
        for (name, via) in callers {
            let cluster = Cluster::sized(store, 1, &[]).await;
            let rss = || megabytes(cluster.sidecar(0).process.rss());
            let (idle, mut runs) = (rss(), Vec::new());
            for users in [512, 2048] {
                let load = Load {
                    via,
                    ..effort.load(users)
                };
                runs.push((load.run(&cluster).await, load.users));
            }
            let (best, users) = runs
                .iter()
                .max_by_key(|(run, _)| run.per_second() as u64)
                .unwrap();
            row!(
                "{store} | {name} | {:.0} | {users} | {} | {idle} | {}",
                best.per_second(),
                best.arrive,
                rss()
            );
        }
    }
}

pub async fn sidecars(effort: Effort) {
    heading(
        &format!(
            "Sidecars and etcd members, as the median of {}",
            effort.rounds
        ),
        "etcd members | sidecars | messages | workers | turns/s | against one and one | writes that conflict | 80% and 5%",
    );
    let (sticky, random) = (Routing::Sticky, Routing::Random);
    let setups = [
        (1, 1, sticky, sticky),
        (1, 3, sticky, sticky),
        (1, 3, random, sticky),
        (1, 3, random, random),
        (3, 1, sticky, sticky),
        (3, 3, sticky, sticky),
    ];
    let mut runs = setups.map(|_| Vec::new());
    for _ in 0..effort.rounds {
        for ((members, sidecars, routing, workers), runs) in setups.into_iter().zip(&mut runs) {
            let cluster = Cluster::on(Etcd::start(members).await, sidecars, &[]).await;
            let load = Load {
                routing,
                worker_routing: Some(workers),
                ..effort.load(1024)
            };
            let rate = load.run(&cluster).await.per_second();
            runs.push((rate, conflicts(&cluster).await));
        }
    }
    let mut baseline = None;
    for ((members, sidecars, routing, workers), runs) in setups.into_iter().zip(runs) {
        let rate = median(runs.iter().map(|run| run.0));
        let conflicts = median(runs.iter().map(|run| run.1));
        let share = (rate / *baseline.get_or_insert(rate) * 100.0).floor();
        let met = ((members, sidecars) == (1, 3)).then_some(share >= 80.0 && conflicts < 5.0);
        row!(
            "{members} | {sidecars} | {routing:?} | {workers:?} | {rate:.0} | {share}% | {conflicts:.1}% | {}",
            met.map_or("", verdict)
        );
    }
}

/// The percentage of all writes so far that lost their compare.
pub async fn conflicts(cluster: &Cluster) -> f64 {
    let (mut applied, mut conflicts) = (0.0, 0.0);
    for sidecar in &cluster.sidecars {
        let metrics = sidecar.metrics().await;
        let writes = |outcome| {
            metrics.sum(&format!(
                "onereply_store_writes_total{{outcome=\"{outcome}\""
            ))
        };
        applied += writes("applied").unwrap_or(0.0);
        conflicts += writes("conflict").unwrap_or(0.0);
    }
    assert!(applied > 0.0, "the metrics show no writes");
    conflicts / (applied + conflicts) * 100.0
}

pub async fn cancel(effort: Effort) {
    heading(
        "From the start of an Arrive to STALE in an open CheckVersion (on etcd, at another sidecar)",
        "store | Arrive p50 / p99 | STALE p50 / p99 | in Arrives",
    );
    for store in Store::BOTH {
        let (cluster, recorder) = (
            Cluster::start(store, &["--debounce=0s"]).await,
            Recorder::default(),
        );
        let [user, worker] =
            [0, 1].map(|index| recorder.caller(cluster.sidecar(index), Transport::Unary));
        let (mut arrive, mut stale) = (Latencies::default(), Latencies::default());
        for chat in (0..effort.count(100)).map(|index| index.to_string()) {
            let next_turn = async || {
                worker
                    .try_acquire(acquire(&chat, PATIENCE))
                    .await
                    .unwrap()
                    .turn
                    .unwrap()
            };
            user.arrive(message(&chat, "a")).await.unwrap();
            let turn = next_turn().await;
            let poll = async {
                let check = worker.check_version(&turn, PATIENCE, false).await;
                assert_eq!(check.unwrap().status(), TurnStatus::Stale);
                Instant::now()
            };
            let interrupt = async {
                sleep(ms(10)).await;
                let sent = Instant::now();
                user.arrive(message(&chat, "b")).await.unwrap();
                (sent, sent.elapsed())
            };
            let (heard, (sent, took)) = tokio::join!(poll, interrupt);
            arrive.0.push(took);
            stale.0.push(heard - sent);
            worker.release(&turn, None, None).await.unwrap();
            worker.commit(&next_turn().await, &[]).await.unwrap();
        }
        recorder.history().check(&Settings::default()).assert_ok();
        let ratio = stale.percentile(50).div_duration_f64(arrive.percentile(50));
        row!("{store} | {arrive} | {stale} | {ratio:.1}");
    }
}
