//! Turns in which nothing fails.

use std::time::Duration;

use onereply_proto::v1::{ArriveRequest, ConversationState::*};
use onereply_tests::requests::message;
use serde_json::json;
use tokio::time::sleep;

use crate::bot::*;

crate::for_each_library!(
    a_burst_and_a_redelivery_get_one_reply,
    data_of_any_kind_reaches_the_handler,
    a_new_message_cancels_the_draft_and_keeps_it_out_of_history,
    a_handler_outlasts_its_ttl,
    a_turn_is_taken_only_for_a_free_slot,
    silence_is_saved_and_not_sent,
    a_sealed_turn_finishes_and_the_new_message_waits,
    an_edit_or_a_retraction_restarts_the_turn,
    typing_puts_a_turn_off_and_flush_brings_it_on,
    a_pause_silences_the_bot_until_it_is_resumed,
    a_discard_drops_the_running_turn,
    a_redelivered_command_changes_nothing,
    a_part_in_flight_during_a_pause_is_the_last,
);

async fn a_burst_and_a_redelivery_get_one_reply(library: Library) {
    let (cluster, mut bot) = start(library, &[]).await;
    bot.say_with("a", json!({"debounce_ms": NEVER_MS})).await;
    bot.say_with("b", json!({"debounce_ms": NEVER_MS})).await;
    bot.say("c").await;
    let reply = bot.expect_reply(&["a", "b", "c"]).await;

    let again = json!({"do": "arrive", "id": "b", "text": "b"});
    assert_eq!(bot.call(again).await["accepted"], false);
    bot.finish(&reply, &["one", "two"]).await;
    bot.settle(&cluster, Idle).await;
}

async fn data_of_any_kind_reaches_the_handler(library: Library) {
    let (cluster, mut bot) = start(library, &[]).await;
    let data = json!({"author": "Zoë 👩‍🔬", "ids": [1, 2.5, null, true]});
    let options = json!({"data": data, "debounce_ms": NEVER_MS});
    bot.say_with("語\n\0😀", options).await;
    let options = json!({"data": 0, "debounce_ms": NEVER_MS});
    bot.say_with("falsy", options).await;
    let mut foreign = ArriveRequest {
        bot: BOT.into(),
        ..message(CHAT, "not JSON")
    };
    foreign.content.as_mut().unwrap().data = vec![0xff, 0, b'{'].into();
    let mut sidecar = cluster.sidecar(0).coordinator();
    sidecar.arrive(foreign).await.unwrap();

    let turn = json!({"texts": ["語\n\0😀", "falsy", "not JSON"], "data": [data, 0, null]});
    let reply = bot.expect("reply", turn).await;
    bot.finish(&reply, &["👍🏽"]).await;
}

async fn a_new_message_cancels_the_draft_and_keeps_it_out_of_history(library: Library) {
    let (cluster, mut bot) = start(library, &[]).await;
    bot.say("for two").await;
    let draft = bot.expect_reply(&["for two"]).await;
    bot.say("no, three").await;

    bot.expect_cancelled(&draft).await;
    let turn = json!({"texts": ["for two", "no, three"], "attempt": 1});
    let reply = bot.expect("reply", turn).await;
    bot.finish(&reply, &["three it is"]).await;
    bot.settle(&cluster, Idle).await;
}

async fn a_handler_outlasts_its_ttl(library: Library) {
    let cluster = cluster(&[]).await;
    let mut bot = Bot::start(library, &cluster, &[("SUITE_TTL_MS", "4000")]);
    bot.say("a").await;
    let reply = bot.expect_reply(&["a"]).await;

    sleep(Duration::from_secs(7)).await;
    bot.finish(&reply, &["at last"]).await;
    bot.settle(&cluster, Idle).await;
}

async fn a_turn_is_taken_only_for_a_free_slot(library: Library) {
    let cluster = cluster(&[]).await;
    let mut bot = Bot::start(library, &cluster, &[("SUITE_CONCURRENCY", "2")]);
    bot.say_with("1", json!({"conversation": "first"})).await;
    let first = bot.expect_reply(&["1"]).await;
    bot.say_with("2", json!({"conversation": "second"})).await;
    bot.expect_reply(&["2"]).await;
    bot.say("3").await;

    bot.commit(&first, &["done"]).await;
    let send = bot.expect("send", json!({"conversation": "first"})).await;
    bot.settle(&cluster, Due).await;
    bot.answer(&send, json!({"parts": []}));
    bot.expect_reply(&["3"]).await;
}

async fn silence_is_saved_and_not_sent(library: Library) {
    let (cluster, mut bot) = start(library, &[]).await;
    bot.say("thanks").await;
    let reply = bot.expect_reply(&["thanks"]).await;
    bot.finish(&reply, &[]).await;
    bot.settle(&cluster, Idle).await;
}

async fn a_sealed_turn_finishes_and_the_new_message_waits(library: Library) {
    let (cluster, mut bot) = start(library, &[]).await;
    bot.say("book it").await;
    let reply = bot.expect_reply(&["book it"]).await;
    bot.answer(&reply, json!({"seal": true}));
    bot.expect("sealed", json!({"call": reply["call"]})).await;
    bot.say("and a taxi").await;

    bot.finish(&reply, &["booked"]).await;
    bot.take_turn(&["and a taxi"]).await;
    bot.settle(&cluster, Idle).await;
}

async fn an_edit_or_a_retraction_restarts_the_turn(library: Library) {
    let (cluster, mut bot) = start(library, &[]).await;
    bot.say_with("teh", json!({"debounce_ms": NEVER_MS})).await;
    bot.say("oops").await;
    let draft = bot.expect_reply(&["teh", "oops"]).await;

    bot.say_with("the", json!({"id": "teh", "edit": 1})).await;
    bot.expect_cancelled(&draft).await;
    let draft = bot.expect_reply(&["the", "oops"]).await;

    bot.control("retract", json!({"id": "oops"})).await;
    bot.expect_cancelled(&draft).await;
    bot.take_turn(&["the"]).await;
    bot.settle(&cluster, Idle).await;
}

async fn typing_puts_a_turn_off_and_flush_brings_it_on(library: Library) {
    let (cluster, mut bot) = start(library, &[]).await;
    let options = json!({"debounce_ms": NEVER_MS / 2});
    bot.say_with("a", options).await;
    let due_at = async || summary(&cluster, CHAT).await.due_at.unwrap();
    let before = due_at().await;

    sleep(Duration::from_millis(20)).await;
    bot.control("typing", json!({})).await;
    let after = due_at().await;
    assert!((after.seconds, after.nanos) > (before.seconds, before.nanos));

    bot.control("flush", json!({})).await;
    bot.take_turn(&["a"]).await;
}

async fn a_pause_silences_the_bot_until_it_is_resumed(library: Library) {
    let (cluster, mut bot) = start(library, &[]).await;
    bot.say("help").await;
    // Twice, because a request id that was used again would be ignored.
    for _ in 0..2 {
        let draft = bot.expect_reply(&["help"]).await;
        bot.control("pause", json!({})).await;
        bot.expect_cancelled(&draft).await;
        bot.settle(&cluster, Paused).await;
        bot.control("resume", json!({})).await;
    }
    bot.take_turn(&["help"]).await;
    bot.settle(&cluster, Idle).await;
}

async fn a_discard_drops_the_running_turn(library: Library) {
    let (cluster, mut bot) = start(library, &[]).await;
    bot.say("an essay, please").await;
    let draft = bot.expect_reply(&["an essay, please"]).await;
    bot.control("discard", json!({})).await;
    bot.expect_cancelled(&draft).await;

    bot.say("a haiku").await;
    bot.take_turn(&["a haiku"]).await;
    bot.settle(&cluster, Idle).await;
}

async fn a_redelivered_command_changes_nothing(library: Library) {
    let (cluster, mut bot) = start(library, &[]).await;
    bot.say_with("old", json!({"debounce_ms": NEVER_MS})).await;
    for action in ["pause", "discard", "resume", "flush"] {
        bot.control(action, json!({"request_id": action})).await;
    }
    bot.say_with("new", json!({"debounce_ms": NEVER_MS})).await;
    let waiting = summary(&cluster, CHAT).await;
    for action in ["pause", "discard", "flush"] {
        bot.control(action, json!({"request_id": action})).await;
        let now = summary(&cluster, CHAT).await;
        assert_eq!((now.state, now.due_at), (waiting.state, waiting.due_at));
    }

    bot.control("pause", json!({})).await;
    bot.control("resume", json!({"request_id": "resume"})).await;
    bot.settle(&cluster, Paused).await;
    bot.control("resume", json!({})).await;
    bot.control("flush", json!({})).await;
    bot.take_turn(&["new"]).await;
}

/// Cutting the send short would leave a part that the user may get twice.
async fn a_part_in_flight_during_a_pause_is_the_last(library: Library) {
    let (cluster, mut bot) = start(library, &[]).await;
    bot.say("a").await;
    let reply = bot.expect_reply(&["a"]).await;
    bot.commit(&reply, &["one", "two"]).await;
    let send = bot.expect("send", json!({"text": "one"})).await;

    bot.control("pause", json!({})).await;
    sleep(Duration::from_millis(200)).await;
    bot.answer(&send, json!({"parts": []}));
    let acknowledged = async || (summary(&cluster, CHAT).await.parts_sent == 1).then_some(());
    onereply_tests::harness::eventually("the Ack", acknowledged).await;
    bot.settle(&cluster, Paused).await;

    bot.control("resume", json!({})).await;
    bot.pass("send", json!({"text": "two"})).await;
    bot.settle(&cluster, Idle).await;
}
