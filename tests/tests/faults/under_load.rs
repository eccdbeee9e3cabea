//! Three etcd members, three sidecars and three worker processes, with each fault in turn.

use onereply_tests::{
    faults::{
        Fault::{self, *},
        Stage,
    },
    harness::Store,
};
use tokio::time::sleep;

async fn survives(faults: &[Fault]) {
    let mut stage = Stage::start(Store::Etcd, crate::worker(), 8).await;
    for &fault in faults {
        let injected = stage.inject(fault).await;
        sleep(fault.duration()).await;
        if fault.is_partial() {
            stage.makes_progress().await;
        }
        stage.heal(injected).await;
        stage.recovered().await;
        stage.makes_progress().await;
    }
    let report = stage.finish().await;
    assert!(report.commits > 0 && report.dead_letters == 0, "{report}");
}

#[tokio::test]
async fn killed_and_frozen_workers() {
    survives(&[KillWorker, FreezeWorker]).await;
}

#[tokio::test]
async fn killed_frozen_and_drained_sidecars() {
    survives(&[KillSidecar, FreezeSidecar, DrainSidecar]).await;
}

#[tokio::test]
async fn a_killed_and_a_frozen_leader() {
    survives(&[KillLeader, FreezeLeader]).await;
}

#[tokio::test]
async fn a_sidecar_cut_off_and_behind_compaction() {
    survives(&[CutOffSidecar, CompactBehindWatch]).await;
}

#[tokio::test]
async fn late_writes_and_lost_answers() {
    survives(&[DelayWrites, LoseAnswers]).await;
}

#[tokio::test]
async fn a_silent_endpoint_and_a_restart_of_everything() {
    survives(&[SilentEndpoint, KillEverything]).await;
}

#[tokio::test]
async fn thirty_seconds_without_quorum() {
    survives(&[LoseQuorum]).await;
}
