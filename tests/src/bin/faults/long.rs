//! The long round: a fault for a worker, a sidecar and often etcd, all at once and over and over.

use std::{
    collections::BTreeMap,
    path::Path,
    time::{Duration, Instant},
};

use onereply_tests::{
    faults::{
        Fault::{self, *},
        Stage,
    },
    harness::Store,
    requests::ms,
    row,
    table::heading,
};
use tokio::time::sleep;

const WORKERS: [Fault; 2] = [KillWorker, FreezeWorker];
const SIDECARS: [Fault; 7] = [
    KillSidecar,
    FreezeSidecar,
    CutOffSidecar,
    DelayWrites,
    LoseAnswers,
    CompactBehindWatch,
    DrainSidecar,
];
const ETCD: [Fault; 3] = [KillLeader, FreezeLeader, SilentEndpoint];
const TIME_LIMIT: Duration = Duration::from_secs(3600);

pub async fn run(worker: &Path, messages: usize, faults: usize, users: usize) {
    let mut stage = Stage::start(Store::Etcd, worker, users).await;
    let (start, mut counts) = (Instant::now(), BTreeMap::<Fault, usize>::new());
    for round in 0.. {
        let done: usize = counts.values().sum();
        eprintln!(
            "{:.0?}: {} messages, {done} faults",
            start.elapsed(),
            stage.messages()
        );
        if done >= faults && stage.messages() >= messages {
            break;
        }
        assert!(
            start.elapsed() < TIME_LIMIT,
            "the counts were not reached in {TIME_LIMIT:?}"
        );
        let (plan, duration) = match done < faults {
            true => plan(round),
            false => (vec![WORKERS[round % 2]], ms(3000)),
        };
        let mut injected = Vec::new();
        for fault in plan {
            injected.push(stage.inject(fault).await);
            *counts.entry(fault).or_default() += 1;
        }
        sleep(duration).await;
        for fault in injected {
            stage.heal(fault).await;
        }
        stage.recovered().await;
        stage.makes_progress().await;
    }
    let report = stage.finish().await;
    heading("Faults", "fault | times");
    counts
        .iter()
        .for_each(|(fault, count)| row!("{fault:?} | {count}"));
    println!(
        "\n{} faults in {:.0?}: {report}",
        counts.values().sum::<usize>(),
        start.elapsed()
    );
}

fn plan(round: usize) -> (Vec<Fault>, Duration) {
    let alone = |fault: Fault| (vec![fault], fault.duration());
    if round == 9 {
        return alone(LoseQuorum);
    }
    if round % 25 == 4 {
        return alone(KillEverything);
    }
    let sidecar = SIDECARS[round % SIDECARS.len()];
    // One round in eight outlasts a sidecar's presence in etcd; most outlast a worker's lease.
    let duration = if round.is_multiple_of(8) {
        sidecar.duration()
    } else {
        ms(rand::random_range(200..3000))
    };
    (
        vec![ETCD[round % ETCD.len()], sidecar, WORKERS[round % 2]],
        duration,
    )
}
