//! Times recovery on three etcd members and two sidecars, all with default settings.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::ensure;
use onereply_tests::{
    caller::{Caller, Recorder, Transport},
    faults::worker_process,
    harness::{Cluster, Etcd, PATIENCE},
    load::persist,
    requests::{acquire, message, ms},
    row,
    table::heading,
};
use tempfile::TempDir;
use tokio::time::sleep;

#[derive(Clone, Copy, PartialEq)]
enum Loss {
    Worker,
    Sidecar,
    Follower,
    Leader,
    FrozenLeader,
}

const CASES: [(Loss, &str, u64); 5] = [
    (Loss::Worker, "a killed worker's turn is offered again", 6),
    (Loss::Sidecar, "a killed sidecar's turn is offered again", 7),
    (
        Loss::Follower,
        "the slowest Arrive after an etcd follower is killed",
        5,
    ),
    (
        Loss::Leader,
        "the slowest Arrive after the etcd leader is killed",
        5,
    ),
    (
        Loss::FrozenLeader,
        "the slowest Arrive after the etcd leader is frozen",
        5,
    ),
];

pub async fn run(worker: &Path, rounds: usize) -> anyhow::Result<()> {
    heading(
        &format!("Recovery, in {rounds} rounds"),
        "measure | best | worst | goal",
    );
    let mut met = true;
    for (loss, measure, goal) in CASES {
        let mut times = Vec::new();
        for round in 0..rounds {
            let cluster = Cluster::on(Etcd::start(3).await, 2, &[]).await;
            let caller = Recorder::default().caller(cluster.sidecar(1), Transport::Unary);
            times.push(match loss {
                Loss::Worker | Loss::Sidecar => lose_turn(cluster, &caller, worker, loss).await,
                _ => lose_member(cluster, loss, round).await,
            });
        }
        let (best, worst) = (times.iter().min().unwrap(), times.iter().max().unwrap());
        row!(
            "{measure} | {:.2} s | {:.2} s | {goal} s",
            best.as_secs_f64(),
            worst.as_secs_f64()
        );
        met &= *worst <= Duration::from_secs(goal);
    }
    ensure!(met, "a recovery took longer than its goal");
    Ok(())
}

async fn lose_turn(mut cluster: Cluster, caller: &Caller, worker: &Path, loss: Loss) -> Duration {
    let journals = TempDir::new().unwrap();
    let mut worker = worker_process(worker, cluster.sidecar(0), journals.path(), &["--hang"]);
    caller.arrive(message("chat", "a")).await.unwrap();
    worker.log_line("generating").await;
    // Anywhere between two renewals.
    sleep(ms(rand::random_range(0..2000))).await;
    let killed = Instant::now();
    match loss {
        Loss::Worker => worker.kill(),
        _ => cluster.sidecars[0].process.kill(),
    }
    let response = caller.try_acquire(acquire("", PATIENCE)).await.unwrap();
    assert_eq!(response.turn.expect("the turn again").attempt, 2);
    killed.elapsed()
}

/// Arrives through both sidecars, each call repeated until it succeeds.
async fn lose_member(mut cluster: Cluster, loss: Loss, round: usize) -> Duration {
    let leader = cluster.etcd().leader().await;
    let victim = if loss == Loss::Follower {
        (leader + 1 + round % 2) % 3
    } else {
        leader
    };
    let process = &mut cluster.etcd().members[victim].process;
    match loss {
        Loss::FrozenLeader => process.freeze(),
        _ => process.kill(),
    }
    let slowest = cluster.sidecars.iter().map(async |sidecar| {
        let (caller, mut slowest) = (
            Recorder::default().caller(sidecar, Transport::Unary),
            Duration::ZERO,
        );
        for id in 0..50 {
            let (start, request) = (Instant::now(), message(sidecar.address(), &id.to_string()));
            persist(|| caller.arrive(request.clone())).await;
            slowest = slowest.max(start.elapsed());
            sleep(ms(20)).await;
        }
        slowest
    });
    futures::future::join_all(slowest)
        .await
        .into_iter()
        .max()
        .unwrap()
}
