//! `onereply top` in a real terminal. Bots use one sidecar and the dashboard the other.

pub mod operator;

use onereply_proto::v1::{GetConversationRequest, TurnStatus};
use onereply_tests::harness::*;
use operator::{stage::*, terminal::Terminal};
use rustix::process::Signal;

async fn top(cluster: &Cluster, flags: &[&str]) -> Terminal {
    let top = Terminal::run(&[&["top", "--addr", cluster.sidecar(1).address()], flags].concat());
    top.shows(&["healthy", "live", "CONVERSATION"]).await;
    top
}

async fn start(store: Store) -> (Cluster, Stage) {
    let cluster = Cluster::start(store, FLAGS).await;
    let stage = Stage::new(cluster.sidecar(0));
    (cluster, stage)
}

/// Presses an action's key, checks that the question names the target, and says yes.
async fn confirm(top: &Terminal, key: &str, question: &[&str], result: &str) {
    top.press(&[key]).shows(question).await;
    top.press(&["y"]).shows(&[result]).await;
}

#[tokio::test]
async fn an_operator_finds_out_why_there_is_no_reply() {
    let (cluster, stage) = start(Store::Etcd).await;
    let top = top(&cluster, &[]).await;
    top.shows(&["2 sidecars", "etcd", "No active conversations"])
        .await;
    stage.every_state().await;
    for state in [
        "waiting",
        "due",
        "generating",
        "sending",
        "backoff",
        "paused",
        "dead",
    ] {
        top.shows_row(&[&format!("c-{state} "), &format!("  {state}")])
            .await;
        top.shows(&[&format!("1 {state}")]).await;
    }
    top.shows_row(&["!", BOT, "worker"]).await;

    top.press(&["/", "c-back", "Enter"])
        .shows(&["1 of 1 matching"])
        .await;
    let detail = top
        .press(&["Enter"])
        .shows(&["shop/c-backoff", ERROR, "Next:", "failed", "arrived"])
        .await;
    assert!(!detail.contains(BODY), "{detail}");
    top.press(&["b"]).shows(&[BODY]).await;

    top.press(&["o", "c-idle", "Enter", "Enter"])
        .shows(&["idle  shop/c-idle", "committed"])
        .await;
    top.press(&["o", "c-idle", "Enter", "other", "Enter"])
        .shows(&["never seen  other/c-idle"])
        .await;

    top.press(&["2"]).shows_row(&[HOLDER, BOT, " 2 "]).await;
    top.press(&["Enter"])
        .shows(&["c-generating", "c-sending", "of 2 matching"])
        .await;
    top.press(&["3"])
        .shows_row(&[cluster.sidecar(1).address(), "(this)"])
        .await;
    top.shows(&[cluster.sidecar(0).address()]).await;
    top.press(&["4"])
        .shows_row(&["c-dead", "1 message", ERROR])
        .await;
    top.press(&[":", "doc", "Enter"])
        .shows(&["problem", "fix:"])
        .await;
    top.press(&["?"]).shows(&["keys", "page down"]).await;
    top.press(&["x", "q"]).assert_given_back().await;
}

#[tokio::test]
async fn actions_reach_a_conversation_on_another_sidecar() {
    let (cluster, stage) = start(Store::Etcd).await;
    let top = top(&cluster, &[]).await;
    stage.waiting("注文-7").await;
    top.shows_row(&["注文-7", "waiting"]).await;
    top.press(&["d"]).shows(&["discard?"]).await;
    top.press(&["n"]).hides("discard?").await;

    confirm(&top, "f", &["flush?", "注文-7"], "Flushed shop/注文-7").await;
    let turn = stage.take("注文-7").await;
    top.shows_row(&["▸", "generating"]).await;
    confirm(&top, "x", &["revoke?", HOLDER], "Revoked").await;
    assert_eq!(stage.status(&turn).await, TurnStatus::Lost);

    let turn = stage.take("注文-7").await;
    assert_eq!(turn.attempt, 1);
    confirm(&top, "p", &["pause?"], "State: paused, 1 message").await;
    assert_eq!(stage.status(&turn).await, TurnStatus::Lost);
    confirm(&top, "r", &["resume?"], "Resumed").await;

    // A message that arrives while the question is open is spared.
    top.press(&["d"]).shows(&["discard?", "1 message"]).await;
    stage.waiting("注文-7").await;
    top.press(&["y"])
        .shows_row(&["Discarded", "1 message pending"])
        .await;
}

#[tokio::test]
async fn dead_letters_are_resolved_singly_and_by_filter() {
    let (cluster, stage) = start(Store::Etcd).await;
    for conversation in ["a-1", "a-2", "b-1", "b-2", "c-1", "c-2"] {
        stage.dead(conversation).await;
    }
    let top = top(&cluster, &[]).await;
    top.press(&["4"]).shows(&["1 of 6"]).await;
    confirm(&top, "r", &["requeue?", "a-1"], "Requeued 1 dead letter.").await;
    top.shows_row(&["▸", "a-2"]).await;
    confirm(&top, "d", &["drop?", "a-2"], "Dropped 1 dead letter.").await;
    top.press(&["/", "b-", "Enter"])
        .shows(&["1 of 2 matching b-"])
        .await;
    confirm(&top, "D", &["drop all?"], "Dropped 2 dead letters.").await;
    top.press(&["Escape"]).shows(&["c-1", "c-2"]).await;
    confirm(
        &top,
        "R",
        &["requeue all?", "every bot"],
        "Requeued 2 dead letters.",
    )
    .await;
    top.shows(&["No dead letters"]).await;
    top.press(&["1"])
        .shows(&["a-1", "c-1", "c-2", "1 of 3", "3 due"])
        .await;
}

#[tokio::test]
async fn a_long_list_scrolls_sorts_and_follows_a_resize() {
    let (cluster, stage) = start(Store::Etcd).await;
    let ids: Vec<_> = (0..150).map(|n| format!("chat-{n:03}")).collect();
    futures::future::join_all(ids.iter().map(|id| stage.waiting(id))).await;
    let top = top(&cluster, &[]).await;
    top.shows(&["1 of 150"]).await;
    top.press(&["1", "s", "s", "s", "s", "s"])
        .shows(&["CONVERSATION↑", "chat-013"])
        .await;
    top.press(&["G"]).shows_row(&["▸", "chat-149"]).await;
    top.press(&["i", "j"]).shows_row(&["▸", "chat-148"]).await;
    top.resize(150, 50);
    top.shows(&["RESTARTS", "chat-115", "? help"]).await;
    top.resize(20, 5);
    top.shows(&["Too small"]).await;
    top.resize(80, 24);
    top.shows(&["RST", "2 of 150"]).await;
    top.press(&["C-c"]).assert_given_back().await;
}

#[tokio::test]
async fn outages_are_shown_and_outlived() {
    let (mut cluster, stage) = start(Store::Etcd).await;
    stage.waiting("before").await;
    let top = top(&cluster, &[]).await;
    top.shows(&["before"]).await;

    cluster.sidecars[1].process.kill();
    top.shows(&["OFFLINE", "old", "Cannot reach", "before"])
        .await;
    stage.waiting("meanwhile").await;
    cluster.sidecars[1].restart().await;
    top.shows(&["live", "meanwhile"]).await;

    // A sidecar that hangs refuses nothing, and keys must not wait for it.
    cluster.sidecars[1].process.freeze();
    top.shows(&["s old"]).await;
    top.press(&["j"]).shows(&["2 of 2"]).await;
    cluster.sidecars[1].process.thaw();
    top.shows(&["live"]).await;

    cluster.etcd().members[0].process.kill();
    top.shows(&["etcd DOWN"]).await;
    cluster.etcd().members[0].process.start();
    top.shows(&["etcd healthy"]).await;
    top.signal(Signal::TERM);
    top.assert_given_back().await;
}

#[tokio::test]
async fn users_text_never_commands_the_terminal() {
    let (cluster, stage) = start(Store::Embedded).await;
    Stage::hostile(cluster.sidecar(0)).await;
    let ids = ["مرحبا-لا", "İğne-ışık", "注文番号", "🎉-party"];
    for id in ids {
        stage.waiting(id).await;
    }
    let top = top(&cluster, &[]).await;
    let title = top.property("#{pane_title}");
    top.resize(200, 40);
    top.shows(&ids).await;
    let spelt = r"\u{1b}[2J\u{1b}]2;owned\u{7}\r\n\u{9b}\u{202e}!";
    top.press(&["2"]).shows(&["LONGEST HELD", spelt]).await;
    top.press(&["4"]).shows(&["DIED", spelt]).await;
    top.press(&["Enter", "b"])
        .shows(&[&format!("› {spelt}")])
        .await;
    confirm(&top, "p", &["pause?", spelt], &format!("Paused {spelt}")).await;
    assert_eq!(top.property("#{pane_title}"), title);
}

#[tokio::test]
async fn read_only_plain_mode_changes_nothing_and_uses_no_colour() {
    let (cluster, stage) = start(Store::Embedded).await;
    stage.waiting("çay").await;
    let sidecar = cluster.sidecar(0);
    let args = ["top", "--addr", sidecar.address(), "--read-only", "--ascii"];
    let plain = Terminal::run_with(&["NO_COLOR=1"], &args);
    let screen = plain.shows(&["read-only", r"\u{e7}ay", "? help"]).await;
    assert!(screen.is_ascii() && !screen.contains("discard"), "{screen}");
    let cyan = |top: &Terminal| {
        let styled = top.tmux(&["capture-pane", "-p", "-e"]);
        styled.contains("38;5;6") || styled.contains("36m")
    };
    assert!(!cyan(&plain) && cyan(&top(&cluster, &[]).await));

    plain.press(&["d", "y", "Enter"]).shows(&["Timeline"]).await;
    let request = GetConversationRequest {
        bot: BOT.into(),
        conversation: "çay".into(),
        include_bodies: false,
    };
    let answer = sidecar.admin().get_conversation(request).await.unwrap();
    assert_eq!(answer.into_inner().pending.len(), 1);
}

#[tokio::test]
async fn a_pasted_id_is_not_taken_for_keys() {
    let (cluster, stage) = start(Store::Embedded).await;
    stage.waiting("dyq").await;
    let top = top(&cluster, &[]).await;
    top.shows(&["dyq"]).await;
    top.tmux(&["set-buffer", "dyq"]);
    top.tmux(&["paste-buffer", "-p"]);
    top.press(&["/"]).tmux(&["paste-buffer", "-p"]);
    top.shows(&["1 of 1 matching dyq"]).await;
}
