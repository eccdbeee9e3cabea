//! What a sidecar needs to run for months: room in the store, flat memory, and fairness.

use std::time::Duration;

use etcd_client::{AlarmAction, AlarmType, GetOptions};
use futures::future::join_all;
use onereply_checker::Settings;
use onereply_proto::v1::{
    ArriveRequest, CommitOutcome, ConversationState, Failure, GetConversationRequest, PauseAction,
    control_request::Action,
};
use onereply_tests::{
    caller::{Recorder, Transport},
    faults::{
        overload::overload,
        soak::{is_flat, peaks, soak},
    },
    harness::{Cluster, Etcd, EtcdOptions, PATIENCE, Store, eventually, in_time},
    load::{Load, Routes, Routing, Until, Workers, persist},
    requests::{acquire, control, message, ms, text},
};
use tonic::Code;

const QUOTA: usize = 16 << 20;

async fn on_small_etcd(flags: &[&str]) -> Cluster {
    let options = EtcdOptions {
        flags: vec![format!("--quota-backend-bytes={QUOTA}")],
        https: false,
    };
    let quota = format!("--etcd-quota={QUOTA}");
    Cluster::on(
        Etcd::start_with(1, options).await,
        2,
        &[flags, &[&quota]].concat(),
    )
    .await
}

/// Nested puts escape etcd's own check, so the file is measured as well.
async fn assert_within_quota(cluster: &mut Cluster) {
    let size = cluster.file_size().await;
    assert!(size <= QUOTA as u64, "etcd's file has {size} bytes");
    let alarms = cluster
        .etcd()
        .client()
        .await
        .alarm(AlarmAction::Get, AlarmType::None, None)
        .await;
    assert_eq!(alarms.unwrap().alarms().len(), 0);
}

fn sized(conversation: &str, id: usize, bytes: usize) -> ArriveRequest {
    ArriveRequest {
        content: Some(text("x".repeat(bytes))),
        ..message(conversation, &id.to_string())
    }
}

fn writes(total_bytes: usize) -> Load {
    let message_bytes = 32 << 10;
    let until = Until::Bursts(total_bytes.div_ceil(3 * message_bytes));
    Load {
        users: 8,
        workers: 8,
        message_bytes,
        debounce: ms(5),
        until,
        ..Load::default()
    }
}

#[tokio::test]
async fn ten_quotas_of_writes_never_fill_etcd() {
    let mut cluster = on_small_etcd(&[]).await;
    writes(10 * QUOTA).run(&cluster).await;
    assert_within_quota(&mut cluster).await;
}

#[tokio::test]
async fn history_is_left_alone_far_from_the_quota_or_when_told() {
    for flags in [
        &["--etcd-quota=2GiB"][..],
        &["--etcd-quota=16MiB", "--no-compaction"],
    ] {
        let mut cluster = Cluster::start(Store::Etcd, flags).await;
        let caller = Recorder::default().caller(cluster.sidecar(0), Transport::Unary);
        for edit in 0..150 {
            let result = caller
                .arrive(ArriveRequest {
                    edit,
                    ..sized("chat", 0, 100_000)
                })
                .await;
            assert!(result.is_ok() || result.is_err_and(|s| s.code() == Code::ResourceExhausted));
        }
        tokio::time::sleep(ms(2000)).await;
        let first_revision = Some(GetOptions::new().with_revision(1));
        cluster
            .etcd()
            .client()
            .await
            .get("any", first_revision)
            .await
            .expect("old history");
    }
}

#[tokio::test]
async fn live_data_near_the_quota_stops_messages_but_not_turns() {
    let (mut cluster, recorder) = (
        on_small_etcd(&["--debounce=0s", "--ttl=10m"]).await,
        Recorder::default(),
    );
    let routes = Routes::new(&cluster, &recorder, Transport::Unary, Routing::Random, 8);
    routes
        .pick(0)
        .arrive(message("running", "a"))
        .await
        .unwrap();
    let turn = routes
        .pick(0)
        .try_acquire(acquire("running", PATIENCE))
        .await
        .unwrap()
        .turn
        .unwrap();

    // Twice the quota is offered, so refusals do not stop the pressure.
    let fill = (0..8).map(async |user| {
        let mut refusals = 0;
        for chat in 0..2 * QUOTA / 8 / 20_000 {
            if let Err(status) = routes
                .pick(0)
                .arrive(sized(&format!("{user}-{chat}"), 0, 20_000))
                .await
            {
                assert_eq!(status.code(), Code::ResourceExhausted, "{status}");
                refusals += 1;
            }
        }
        refusals
    });
    assert!(join_all(fill).await.iter().sum::<usize>() > 0);
    assert_within_quota(&mut cluster).await;
    let commit = routes.pick(0).commit(&turn, &[text("x")]).await;
    assert_eq!(commit.unwrap().outcome(), CommitOutcome::Committed);
    routes.pick(0).ack(&turn, 1).await.unwrap();

    let crew = Workers {
        count: 8,
        ..Workers::default()
    }
    .start(routes.clone());
    cluster.settled().await;
    persist(|| routes.pick(0).arrive(sized("afterwards", 0, 20_000))).await;
    cluster.settled().await;
    crew.stop().await;
    assert_within_quota(&mut cluster).await;
    cluster
        .check(&recorder, &Settings::default())
        .await
        .assert_ok();
}

async fn state(cluster: &Cluster, conversation: &str) -> ConversationState {
    let request = GetConversationRequest {
        conversation: conversation.into(),
        ..Default::default()
    };
    let response = cluster.sidecar(0).admin().get_conversation(request).await;
    response.unwrap().into_inner().summary.unwrap().state()
}

async fn idle_conversations_expire(store: Store) {
    let (cluster, recorder) = (
        Cluster::start(store, &["--debounce=0s", "--retention=2s"]).await,
        Recorder::default(),
    );
    let caller = recorder.caller(cluster.sidecar(0), Transport::Batch);
    let turn_of = async |chat, count, bytes| {
        for result in join_all((0..count).map(|id| caller.arrive(sized(chat, id, bytes)))).await {
            result.unwrap();
        }
        caller
            .try_acquire(acquire(chat, PATIENCE))
            .await
            .unwrap()
            .turn
            .unwrap()
    };
    caller
        .control(control("paused", Action::Pause(PauseAction::default())))
        .await
        .unwrap();
    let failure = Some(Failure {
        permanent: true,
        ..Failure::default()
    });
    caller
        .release(&turn_of("dead", 1, 10).await, failure, None)
        .await
        .unwrap();
    let keys = async |chat| {
        let keys = cluster.etcd.as_ref()?.keys().await;
        Some(keys.iter().filter(|key| key.contains::<&str>(chat)).count())
    };

    // The second round reuses names and ids: they are accepted again, under greater fences.
    for _ in 0..2 {
        let chats = [("small", 1, 10), ("many", 900, 10), ("large", 6, 200_000)];
        for (chat, count, bytes) in chats {
            let turn = turn_of(chat, count, bytes).await;
            assert_eq!(turn.messages.len(), count);
            assert_ne!(keys(chat).await, Some(0));
            caller
                .commit(&turn, &[text("x".repeat(bytes))])
                .await
                .unwrap();
            caller.ack(&turn, 1).await.unwrap();
        }
        for (chat, ..) in chats {
            let gone = async || {
                (state(&cluster, chat).await == ConversationState::NeverSeen).then_some(())
            };
            eventually("a conversation to expire", gone).await;
            assert_eq!(keys(chat).await.unwrap_or(0), 0);
        }
    }
    assert_eq!(state(&cluster, "paused").await, ConversationState::Paused);
    assert_eq!(state(&cluster, "dead").await, ConversationState::Dead);
    cluster
        .check(
            &recorder,
            &Settings {
                retention: 2_000_000,
                ..Settings::default()
            },
        )
        .await
        .assert_ok();
}

#[tokio::test]
async fn idle_conversations_leave_etcd_with_their_chunks() {
    idle_conversations_expire(Store::Etcd).await;
}

#[tokio::test]
async fn idle_conversations_leave_the_embedded_store() {
    idle_conversations_expire(Store::Embedded).await;
}

#[tokio::test]
async fn the_embedded_file_stops_growing() {
    let cluster = Cluster::start(Store::Embedded, &["--retention=1s"]).await;
    writes(128 << 20).run(&cluster).await;
    let size = cluster.file_size().await;
    assert!(size < 64 << 20, "{size} bytes after writing 128 MiB");
}

#[tokio::test]
async fn memory_is_flat_in_a_short_soak() {
    let runs = Store::BOTH.map(|store| soak(store, Duration::from_secs(10), 16, |_| {}));
    for samples in join_all(runs).await {
        assert!(
            is_flat(peaks(&samples, |sample| sample.rss)),
            "{samples:#?}"
        );
    }
}

#[tokio::test]
async fn overload_is_refused_while_turns_renew_and_commit() {
    let run = overload(Store::Etcd, Duration::from_secs(8), Duration::from_secs(30)).await;
    assert!(!run.refused.0.is_empty() && !run.accepted.0.is_empty());
    assert!(run.peak_rss < 300 << 20, "{} bytes", run.peak_rss);
}

async fn others_are_answered_beside_a_flood(store: Store) {
    let cluster = Cluster::start(store, &[]).await;
    let routes = Routes::new(
        &cluster,
        &Recorder::default(),
        Transport::Batch,
        Routing::Random,
        1,
    );
    // Edits keep rewriting two conversations, one full in bytes and one in number.
    let flood = |(chat, id, bytes)| {
        let routes = &routes;
        async move {
            for edit in 0.. {
                let request = || ArriveRequest {
                    edit,
                    ..sized(chat, id, bytes)
                };
                persist(|| routes.pick(0).arrive(request())).await;
            }
        }
    };
    let floods = (0..8)
        .map(|id| ("oversized", id, 256 << 10))
        .chain((0..1000).map(|id| ("hot", id, 100)));
    let others = Load {
        users: 4,
        workers: 4,
        until: Until::Bursts(60),
        ..Load::default()
    };
    tokio::select! {
        _ = join_all(floods.map(flood)) => unreachable!("the flood has no end"),
        outcome = in_time("other conversations", others.run(&cluster)) => assert_eq!(outcome.bursts, 60),
    }
}

#[tokio::test]
async fn a_hot_or_oversized_conversation_holds_up_no_other_on_etcd() {
    others_are_answered_beside_a_flood(Store::Etcd).await;
}

#[tokio::test]
async fn a_hot_or_oversized_conversation_holds_up_no_other_when_embedded() {
    others_are_answered_beside_a_flood(Store::Embedded).await;
}
