//! Workers and sidecars that die or are told to stop.

use onereply_proto::v1::{ConversationState::*, GetOverviewRequest};
use onereply_tests::harness::*;
use serde_json::json;

use crate::bot::*;

crate::for_each_library!(
    a_killed_workers_turn_goes_to_another,
    a_reply_in_parts_resumes_where_its_worker_died,
    the_hook_runs_though_the_worker_died_right_after_commit,
    the_hook_runs_for_silence_though_the_worker_died,
    a_turn_rides_out_sidecar_restarts,
    a_commit_whose_answer_is_lost_is_sent_once,
    a_drain_finishes_running_turns_and_takes_no_more,
    a_drain_that_runs_out_of_time_hands_its_turns_back,
);

async fn a_killed_workers_turn_goes_to_another(library: Library) {
    let cluster = cluster(&[]).await;
    let mut victim = Bot::start(library, &cluster, &[("SUITE_TTL_MS", "2000")]);
    victim.say("a").await;
    victim.expect_reply(&["a"]).await;
    victim.process.kill();

    let mut heir = Bot::start(library, &cluster, &[]);
    let reply = heir.expect_reply(&["a"]).await;
    assert!(reply["attempt"].as_u64() > Some(1), "{reply}");
    heir.finish(&reply, &["ok"]).await;
    heir.settle(&cluster, Idle).await;
}

async fn a_reply_in_parts_resumes_where_its_worker_died(library: Library) {
    let (cluster, mut victim) = start(library, &[]).await;
    victim.say("a").await;
    let reply = victim.expect_reply(&["a"]).await;
    victim.commit(&reply, &["one", "two", "three"]).await;
    victim.pass("send", json!({"text": "one"})).await;
    let cut_off = victim.expect("send", json!({"text": "two"})).await;
    victim.die(&cluster).await;

    let mut heir = Bot::start(library, &cluster, &[]);
    let key = &cut_off["idempotency_key"];
    let two = json!({"index": 1, "text": "two", "maybe_sent": true, "idempotency_key": key});
    heir.pass("send", two).await;
    let three = json!({"index": 2, "text": "three", "maybe_sent": false});
    assert_ne!(&heir.pass("send", three).await["idempotency_key"], key);
    heir.settle(&cluster, Idle).await;
}

async fn the_hook_runs_though_the_worker_died_right_after_commit(library: Library) {
    die_in_the_hook(library, &["hello"]).await;
}

async fn the_hook_runs_for_silence_though_the_worker_died(library: Library) {
    die_in_the_hook(library, &[]).await;
}

/// The heir is of another library, as during a rewrite: they must agree on the outbox.
async fn die_in_the_hook(library: Library, parts: &[&str]) {
    let (cluster, mut victim) = start(library, &[]).await;
    victim.say("a").await;
    let reply = victim.expect_reply(&["a"]).await;
    victim.answer(&reply, json!({"parts": parts}));
    let saved = json!({"key": reply["key"], "texts": ["a"], "parts": parts});
    victim.expect("committed", saved.clone()).await;
    victim.die(&cluster).await;

    let another = match library {
        Library::PythonAsync => Library::TypeScript,
        Library::TypeScript => Library::PythonSync,
        Library::PythonSync => Library::Rust,
        Library::Rust => Library::PythonAsync,
    };
    let mut heir = Bot::start(another, &cluster, &[]);
    heir.pass("committed", saved).await;
    for text in parts {
        heir.pass("send", json!({"text": text})).await;
    }
    heir.settle(&cluster, Idle).await;
}

async fn a_turn_rides_out_sidecar_restarts(library: Library) {
    let (mut cluster, mut bot) = start(library, &[]).await;
    bot.say("a").await;
    let draft = bot.expect_reply(&["a"]).await;

    // The running handler still hears of a new message.
    cluster.sidecars[0].process.terminate();
    assert!(cluster.sidecars[0].process.exited().await.success());
    tokio::join!(bot.say("b"), cluster.restart_sidecars());
    bot.expect_cancelled(&draft).await;
    let reply = bot.expect_reply(&["a", "b"]).await;

    // Commit and Ack wait for the sidecar.
    cluster.sidecars[0].process.kill();
    tokio::join!(bot.commit(&reply, &["one"]), cluster.restart_sidecars());
    let send = bot.expect("send", json!({"maybe_sent": false})).await;
    cluster.sidecars[0].process.kill();
    bot.answer(&send, json!({"parts": []}));
    cluster.restart_sidecars().await;
    bot.settle(&cluster, Idle).await;

    bot.say("c").await;
    bot.take_turn(&["c"]).await;
}

async fn a_commit_whose_answer_is_lost_is_sent_once(library: Library) {
    let cluster = cluster(&[]).await;
    let proxy = Proxy::start(&cluster.sidecar(0).port).await;
    let mut bot = Bot::at(library, &proxy.port.to_string(), &[]);
    bot.say("a").await;
    let reply = bot.expect_reply(&["a"]).await;

    proxy.set(Link::Mute);
    let break_the_link = async {
        wait_for(&cluster, CHAT, Sending).await;
        proxy.set(Link::Cut);
        wait_until_no_worker_waits(&cluster).await;
        proxy.set(Link::Up);
    };
    tokio::join!(bot.finish(&reply, &["once"]), break_the_link);
    bot.settle(&cluster, Idle).await;
}

async fn a_drain_finishes_running_turns_and_takes_no_more(library: Library) {
    let cluster = cluster(&[]).await;
    let mut bot = Bot::start(library, &cluster, &[("SUITE_DRAIN_MS", "120000")]);
    bot.say("a").await;
    let reply = bot.expect_reply(&["a"]).await;
    let waiting = async || (waiting_workers(&cluster).await > 0).then_some(());
    eventually("a free slot to wait", waiting).await;

    bot.process.terminate();
    wait_until_no_worker_waits(&cluster).await;
    bot.say_with("b", json!({"conversation": "late"})).await;
    bot.finish(&reply, &["one", "two"]).await;
    bot.expect("stopped", json!({})).await;

    assert!(bot.process.exited().await.success());
    bot.settle(&cluster, Idle).await;
    assert_eq!(summary(&cluster, "late").await.state(), Due);
}

async fn a_drain_that_runs_out_of_time_hands_its_turns_back(library: Library) {
    let cluster = cluster(&[]).await;
    let mut bot = Bot::start(library, &cluster, &[("SUITE_DRAIN_MS", "100")]);
    bot.say("a").await;
    let reply = bot.expect_reply(&["a"]).await;

    bot.process.terminate();
    bot.expect_cancelled(&reply).await;
    bot.expect("stopped", json!({})).await;
    assert!(bot.process.exited().await.success());
    assert_eq!(wait_for(&cluster, CHAT, Due).await.attempts, 0);
}

async fn waiting_workers(cluster: &Cluster) -> u32 {
    let mut admin = cluster.sidecar(0).admin();
    let overview = admin.get_overview(GetOverviewRequest {}).await.unwrap();
    let sidecars = overview.into_inner().sidecars;
    sidecars.iter().map(|sidecar| sidecar.waiting_workers).sum()
}

async fn wait_until_no_worker_waits(cluster: &Cluster) {
    let none = async || (waiting_workers(cluster).await == 0).then_some(());
    eventually("every TryAcquire to end", none).await;
}
