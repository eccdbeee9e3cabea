//! Faults whose right result is more than the six promises.

use futures::future::join_all;
use onereply_checker::Settings;
use onereply_proto::v1::{ArriveOutcome, CommitOutcome, TryAcquireRequest, Turn, TurnStatus};
use onereply_tests::{
    caller::{Caller, Recorder, Transport},
    faults::behind_proxies,
    harness::{Cluster, Etcd, Link, PATIENCE, Store, in_time},
    hooks::{self, Journal},
    load::persist,
    requests::{acquire, ids, message, ms, wire},
};
use tempfile::TempDir;
use tokio::{sync::watch, time::sleep};

const NO_DEBOUNCE: &[&str] = &["--debounce=0s"];

fn callers(cluster: &Cluster, recorder: &Recorder) -> [Caller; 2] {
    [0, 1].map(|index| recorder.caller(cluster.sidecar(index), Transport::Unary))
}

async fn next_turn(caller: &Caller, ttl_ms: u64) -> Turn {
    let request = || TryAcquireRequest {
        ttl: wire(ms(ttl_ms)),
        ..acquire("", PATIENCE)
    };
    persist(|| caller.try_acquire(request()))
        .await
        .turn
        .expect("a turn")
}

async fn commit(caller: &Caller, turn: &Turn) -> CommitOutcome {
    persist(|| caller.commit(turn, &[])).await.outcome()
}

#[tokio::test]
async fn a_rolling_restart_costs_no_running_turn() {
    let mut cluster = Cluster::on(Etcd::start(3).await, 3, NO_DEBOUNCE).await;
    let recorder = Recorder::default();
    let journal = Journal::into_history(&recorder, "default");
    let (started, mut running) = watch::channel(0);
    let (finish, finished) = watch::channel(false);
    let bots = cluster
        .sidecars
        .iter()
        .map(|s| hooks::bot("default", s).concurrency(4).ttl(ms(8000)));
    let bots = Vec::from_iter(bots.map(|bot| bot.build().unwrap()));
    let workers = bots.iter().map(|bot| {
        let (started, finished) = (started.clone(), finished.clone());
        let model = move |_| {
            started.send_modify(|count| *count += 1);
            let mut finished = finished.clone();
            async move { Ok(finished.wait_for(|finished| *finished).await.map(|_| 2)?) }
        };
        journal
            .worker(bot, model)
            .run_until(std::future::pending::<()>())
    });
    let workers = join_all(Vec::from_iter(workers));
    let roll = async {
        let [user, _] = callers(&cluster, &recorder);
        for chat in 0..12 {
            user.arrive(message(&chat.to_string(), "a")).await.unwrap();
        }
        in_time(
            "every slot to be busy",
            running.wait_for(|count| *count == 12),
        )
        .await
        .unwrap();
        for sidecar in &mut cluster.sidecars {
            sidecar.process.terminate();
            assert!(sidecar.process.exited().await.success());
            sidecar.restart().await;
        }
        // Longer than a lease, so that only renewals through the new processes keep the turns.
        sleep(ms(9000)).await;
        finish.send_replace(true);
        cluster.settled().await;
        bots.iter().for_each(|bot| bot.stop());
    };
    assert!(tokio::join!(workers, roll).0.iter().all(Result::is_ok));
    let report = cluster.check(&recorder, &Settings::default()).await;
    assert!(
        report.is_ok() && (report.turns, report.commits) == (12, 12),
        "{report}"
    );
}

#[tokio::test]
async fn a_dead_sidecars_turns_and_timers_go_to_the_others() {
    let (mut cluster, recorder) = (
        Cluster::start(Store::Etcd, &["--debounce=300ms"]).await,
        Recorder::default(),
    );
    let [one, two] = callers(&cluster, &recorder);
    one.arrive(message("running", "a")).await.unwrap();
    let orphan = next_turn(&one, 2000).await;
    one.arrive(message("waiting", "a")).await.unwrap();
    cluster.sidecars[0].process.kill();
    for _ in 0..2 {
        assert_eq!(
            commit(&two, &next_turn(&two, 60_000).await).await,
            CommitOutcome::Committed
        );
    }
    assert_eq!(commit(&two, &orphan).await, CommitOutcome::Lost);
    cluster.sidecars.remove(0);
    cluster
        .check(&recorder, &Settings::default())
        .await
        .assert_ok();
}

#[tokio::test]
async fn after_an_outage_holders_get_time_to_renew() {
    let (mut cluster, recorder) = (
        Cluster::start(Store::Etcd, NO_DEBOUNCE).await,
        Recorder::default(),
    );
    let [one, two] = callers(&cluster, &recorder);
    one.arrive(message("chat", "a")).await.unwrap();
    let turn = next_turn(&one, 6000).await;
    cluster.etcd().members[0].process.kill();
    sleep(ms(8000)).await;
    cluster.etcd().members[0].process.start();
    cluster.ready().await;
    assert_eq!(
        persist(|| two.try_acquire(acquire("", ms(300)))).await.turn,
        None
    );
    assert_eq!(
        persist(|| one.check_version(&turn, ms(0), false))
            .await
            .status(),
        TurnStatus::Current
    );
    assert_eq!(commit(&one, &turn).await, CommitOutcome::Committed);
    cluster
        .check(&recorder, &Settings::default())
        .await
        .assert_ok();
}

#[tokio::test]
async fn a_watch_behind_compaction_misses_no_work() {
    let (mut cluster, links) = behind_proxies(Etcd::start(1).await, 2, NO_DEBOUNCE).await;
    let recorder = Recorder::default();
    let [one, two] = callers(&cluster, &recorder);
    one.arrive(message("answered meanwhile", "a"))
        .await
        .unwrap();
    links[0][0].set(Link::Cut);
    commit(&two, &next_turn(&two, 60_000).await).await;
    for chat in 0..20 {
        two.arrive(message(&chat.to_string(), "a")).await.unwrap();
    }
    cluster.sidecars.pop();
    cluster.etcd().compact().await;
    links[0][0].set(Link::Up);
    for _ in 0..20 {
        assert_eq!(
            commit(&one, &next_turn(&one, 60_000).await).await,
            CommitOutcome::Committed
        );
    }
    cluster.settled().await;
    cluster
        .check(&recorder, &Settings::default())
        .await
        .assert_ok();
}

/// What came after the snapshot is gone. The running sidecars must forget it too.
#[tokio::test]
async fn a_restore_from_a_snapshot_resumes_from_the_snapshot() {
    let mut cluster = Cluster::on(Etcd::start(3).await, 3, NO_DEBOUNCE).await;
    let (kept, lost, dir) = (
        Recorder::default(),
        Recorder::default(),
        TempDir::new().unwrap(),
    );
    let ([one, two], [lost_one, lost_two]) = (callers(&cluster, &kept), callers(&cluster, &lost));
    let chats = Vec::from_iter((0..10).map(|chat| chat.to_string()));
    for chat in &chats {
        one.arrive(message(chat, "before")).await.unwrap();
    }
    let snapshot = dir.path().join("snapshot.db");
    cluster.etcd().save_snapshot(&snapshot);
    let mut lost_turns = Vec::new();
    for chat in &chats {
        lost_one.arrive(message(chat, "after")).await.unwrap();
        lost_turns.push(next_turn(&lost_two, 600_000).await);
    }
    for turn in lost_turns.drain(..5) {
        commit(&lost_two, &turn).await;
    }

    cluster.etcd().restore_snapshot(&snapshot).await;
    let mut turns = Vec::new();
    for _ in &chats {
        turns.push(next_turn(&two, 600_000).await);
    }
    for turn in &lost_turns {
        assert_eq!(commit(&lost_two, turn).await, CommitOutcome::Lost);
    }
    for turn in &turns {
        assert_eq!(
            (ids(turn), commit(&two, turn).await),
            (vec!["before"], CommitOutcome::Committed)
        );
        let redelivery = persist(|| one.arrive(message(&turn.conversation, "after"))).await;
        assert_eq!(redelivery.outcome(), ArriveOutcome::Accepted);
        assert_eq!(
            commit(&one, &next_turn(&one, 600_000).await).await,
            CommitOutcome::Committed
        );
    }
    cluster.settled().await;
    cluster.check(&kept, &Settings::default()).await.assert_ok();
}
