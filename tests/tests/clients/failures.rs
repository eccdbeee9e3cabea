//! Handlers that fail, and input that the sidecar refuses.

use std::time::SystemTime;

use onereply_proto::v1::ConversationState::*;
use onereply_tests::harness::Cluster;
use serde_json::{Value, json};

use crate::bot::*;

crate::for_each_library!(
    a_failing_reply_is_retried_logged_and_shown_to_the_operator,
    a_permanent_failure_is_not_retried,
    retry_after_holds_the_turn_back,
    retry_after_is_cut_to_the_sidecars_limit,
    a_cancelled_draft_cannot_fail,
    a_cancelled_draft_can_still_ask_for_a_wait,
    a_sealed_turn_that_fails_keeps_its_messages_and_key,
    a_failing_hook_or_send_is_retried_without_a_new_reply,
    an_oversized_reply_fails_its_turn,
    an_oversized_message_fails_alone,
);

async fn assert_dead_of(cluster: &Cluster, error: &str) {
    let probe = async || cluster.dead_letters().await.pop();
    let letter = onereply_tests::harness::eventually("a dead letter", probe).await;
    assert!(letter.error.contains(error), "{letter:?}");
}

async fn a_failing_reply_is_retried_logged_and_shown_to_the_operator(library: Library) {
    let (cluster, mut bot) = start(library, &["--max-attempts=2"]).await;
    bot.say_with("a private matter", json!({"id": "1"})).await;
    for attempt in [1, 2] {
        let turn = json!({"attempt": attempt, "last_attempt": attempt == 2});
        let reply = bot.expect("reply", turn).await;
        bot.answer(&reply, json!({"fail": "the model is down"}));
    }
    bot.settle(&cluster, Dead).await;
    assert_dead_of(&cluster, "the model is down").await;
    bot.process.log_line("the model is down").await;
    assert!(!bot.process.logs().contains("a private matter"));

    bot.say("b").await;
    bot.take_turn(&["b"]).await;
}

async fn a_permanent_failure_is_not_retried(library: Library) {
    let (cluster, mut bot) = start(library, &[]).await;
    bot.say("a").await;
    let reply = bot.expect_reply(&["a"]).await;
    bot.commit(&reply, &["hello"]).await;
    let send = bot.expect("send", json!({})).await;
    bot.answer(&send, json!({"permanent": "the user blocked the bot"}));

    bot.settle(&cluster, Dead).await;
    assert_dead_of(&cluster, "the user blocked the bot").await;
}

async fn retry_after_holds_the_turn_back(library: Library) {
    let (cluster, mut bot) = start(library, &[]).await;
    bot.say("a").await;
    let reply = bot.expect_reply(&["a"]).await;
    let asked_at = SystemTime::now();
    bot.answer(&reply, json!({"retry_after_ms": NEVER_MS}));

    let due_at = wait_for(&cluster, CHAT, Backoff).await.due_at.unwrap();
    let wait = SystemTime::try_from(due_at)
        .unwrap()
        .duration_since(asked_at);
    let wait = wait.unwrap().as_millis() as u64;
    assert!(wait.abs_diff(NEVER_MS) < NEVER_MS / 5, "{wait} ms");

    bot.control("flush", json!({})).await;
    let reply = bot.expect("reply", json!({"attempt": 2})).await;
    bot.finish(&reply, &["sorry for the wait"]).await;
}

async fn retry_after_is_cut_to_the_sidecars_limit(library: Library) {
    const DAY: u64 = 24 * 3600;
    let (cluster, mut bot) = start(library, &[]).await;
    bot.say("a").await;
    let reply = bot.expect_reply(&["a"]).await;
    bot.answer(&reply, json!({"retry_after_ms": 100 * DAY * 1000}));

    let due_at = wait_for(&cluster, CHAT, Backoff).await.due_at.unwrap();
    let due_at = SystemTime::try_from(due_at).unwrap();
    let wait = due_at.duration_since(SystemTime::now()).unwrap().as_secs();
    assert!(wait.abs_diff(30 * DAY) < DAY, "{wait} s");
}

/// Says "a" and then "b". The draft for "a" ends in `error` once it is cancelled.
async fn fail_a_stale_draft(bot: &mut Bot, mut error: Value) {
    bot.say("a").await;
    let draft = bot.expect_reply(&["a"]).await;
    error["once_cancelled"] = true.into();
    bot.answer(&draft, error);
    bot.expect("waiting", json!({})).await;
    bot.say("b").await;
}

async fn a_cancelled_draft_cannot_fail(library: Library) {
    let (cluster, mut bot) = start(library, &[]).await;
    fail_a_stale_draft(&mut bot, json!({"permanent": "aborted"})).await;
    let turn = json!({"texts": ["a", "b"], "attempt": 1});
    bot.expect("reply", turn).await;
    assert_eq!(cluster.dead_letters().await, []);
}

async fn a_cancelled_draft_can_still_ask_for_a_wait(library: Library) {
    let (cluster, mut bot) = start(library, &[]).await;
    fail_a_stale_draft(&mut bot, json!({"retry_after_ms": NEVER_MS})).await;
    bot.settle(&cluster, Backoff).await;

    bot.control("flush", json!({})).await;
    let turn = json!({"texts": ["a", "b"], "attempt": 1});
    bot.expect("reply", turn).await;
}

async fn a_sealed_turn_that_fails_keeps_its_messages_and_key(library: Library) {
    let (_cluster, mut bot) = start(library, &[]).await;
    bot.say("book it").await;
    let first = bot.expect_reply(&["book it"]).await;
    bot.answer(&first, json!({"seal": true}));
    bot.expect("sealed", json!({})).await;
    bot.say("and a taxi").await;
    bot.answer(&first, json!({"fail": "timed out"}));

    let same = json!({"texts": ["book it"], "key": first["key"], "attempt": 2});
    let second = bot.expect("reply", same).await;
    bot.finish(&second, &["booked"]).await;
    let next = bot.expect_reply(&["and a taxi"]).await;
    assert_ne!(next["key"], first["key"]);
}

async fn a_failing_hook_or_send_is_retried_without_a_new_reply(library: Library) {
    let (cluster, mut bot) = start(library, &[]).await;
    bot.say("a").await;
    let reply = bot.expect_reply(&["a"]).await;
    bot.answer(&reply, json!({"parts": ["one", "two"]}));
    let saved = json!({"key": reply["key"], "texts": ["a"], "parts": ["one", "two"]});
    let hook = bot.expect("committed", saved.clone()).await;
    bot.answer(&hook, json!({"fail": "the database is down"}));

    bot.pass("committed", saved).await;
    bot.pass("send", json!({"text": "one"})).await;
    let send = bot.expect("send", json!({"text": "two"})).await;
    bot.answer(&send, json!({"fail": "the platform is down"}));

    let same = json!({"text": "two", "idempotency_key": send["idempotency_key"]});
    bot.pass("send", same).await;
    bot.settle(&cluster, Idle).await;
}

async fn an_oversized_reply_fails_its_turn(library: Library) {
    let (cluster, mut bot) = start(library, &["--max-attempts=2"]).await;
    bot.say("a").await;
    // Too large for a frame, and then too large for the sidecar.
    for (attempt, bytes) in [(1, 5 << 20), (2, 1 << 20)] {
        let reply = bot.expect("reply", json!({"attempt": attempt})).await;
        bot.answer(&reply, json!({"parts": ["x".repeat(bytes)]}));
    }
    bot.settle(&cluster, Dead).await;
    assert_dead_of(&cluster, "outbox").await;
}

async fn an_oversized_message_fails_alone(library: Library) {
    let (cluster, mut bot) = start(library, &[]).await;
    bot.say("a").await;
    let reply = bot.expect_reply(&["a"]).await;
    for bytes in [5 << 20, 1 << 20] {
        let huge = json!({"do": "arrive", "id": "huge", "text": "x".repeat(bytes)});
        let result = bot.call(huge).await;
        let error = result["message"].as_str().expect("an error");
        assert!(error.contains("bytes") || error.contains("iB"), "{error}");
    }
    bot.finish(&reply, &["undisturbed"]).await;
    bot.settle(&cluster, Idle).await;
}
