//! Everything up to a limit works, and past it comes a refusal that loses nothing.

use futures::future::join_all;
use onereply_tests::{caller::Transport, load::persist};

use crate::rig::*;

on_both_stores![
    the_fullest_conversation_fits_one_turn,
    eight_largest_messages_fill_a_conversation,
    the_largest_outbox_is_kept_whole,
    the_newest_thousand_ids_are_remembered,
    limits_can_be_lowered,
];

/// Differs from its neighbours, so that a mix-up shows.
fn filler(seed: usize, bytes: usize) -> Content {
    let data = Vec::from_iter((0..bytes).map(|index| (seed * 31 + index) as u8));
    Content {
        data: data.into(),
        ..Content::default()
    }
}

fn sized(id: &str, seed: usize, bytes: usize) -> ArriveRequest {
    ArriveRequest {
        content: Some(filler(seed, bytes)),
        order: seed as i64,
        ..message(CHAT, id)
    }
}

/// Fills the conversation at once through both sidecars, and takes it through every state.
async fn fill_and_answer(store: Store, count: usize, bytes: usize) {
    let (mut rig, _, _) = start(store, &[]).await;
    let clients = [0, 1].map(|sidecar| rig.client(sidecar, Transport::Batch));
    let request = |seed: usize| sized(&format!("{seed:0512}"), seed, bytes);
    let clients = &clients;
    join_all((0..count).map(|seed| persist(move || clients[seed % 2].arrive(request(seed))))).await;
    assert_refused(
        clients[0].arrive(request(count)).await,
        Code::ResourceExhausted,
        &["limit"],
    );
    clients[1].repeat(request(0)).await;
    clients[1]
        .accept(ArriveRequest {
            edit: 1,
            ..request(1)
        })
        .await;

    let intact = |turn: &Turn| {
        let expected = (0..count).map(|seed| Some(filler(seed, bytes)));
        assert!(
            turn.messages.iter().map(|m| m.content.clone()).eq(expected),
            "the messages differ"
        );
    };
    let (one, _) = rig.restart().await;
    let turn = one.turn().await;
    intact(&turn);
    one.commit(&turn, &[filler(0, 256 << 10), filler(1, 256 << 10)])
        .await
        .unwrap();
    one.give_back(&turn).await;
    let (one, two) = rig.restart().await;
    let turn = two.turn().await;
    intact(&turn);
    assert_eq!(two.sent(&turn, 2).await, TurnStatus::Done);

    one.accept(request(count)).await;
    two.steer(DISCARD).await;
    rig.finish().await;
}

async fn the_fullest_conversation_fits_one_turn(store: Store) {
    fill_and_answer(store, 1000, (2 << 20) / 1000).await;
}

async fn eight_largest_messages_fill_a_conversation(store: Store) {
    fill_and_answer(store, 8, 256 << 10).await;
}

async fn the_largest_outbox_is_kept_whole(store: Store) {
    let (mut rig, one, _) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn().await;
    let outbox = Vec::from_iter((0..100).map(|seed| filler(seed, (512 << 10) / 100)));
    assert_eq!(one.commit(&turn, &outbox).await.unwrap().unsent.len(), 100);
    for count in 1..=50 {
        assert_eq!(one.sent(&turn, count).await, TurnStatus::Current);
    }
    one.give_back(&turn).await;
    let (_, two) = rig.restart().await;
    let turn = two.turn().await;
    assert!(
        turn.unsent
            .iter()
            .map(|part| part.content.as_ref().unwrap())
            .eq(&outbox[50..])
    );
    assert_eq!(two.sent(&turn, 100).await, TurnStatus::Done);
    rig.finish().await;
}

async fn the_newest_thousand_ids_are_remembered(store: Store) {
    let (mut rig, one, _) = start(store, &[]).await;
    let batch = rig.client(0, Transport::Batch);
    let request = |id: usize| message(CHAT, &id.to_string());
    for ids in [0..200, 200..700, 700..1200] {
        join_all(ids.map(|id| batch.accept(request(id)))).await;
        assert_eq!(one.end(&one.turn().await).await, CommitOutcome::Committed);
    }
    rig.restart().await;
    let batch = rig.client(1, Transport::Batch);
    join_all((200..1200).map(|id| batch.repeat(request(id)))).await;
    assert_eq!(batch.peek().await, AcquireOutcome::Idle);
    rig.finish().await;
}

async fn limits_can_be_lowered(store: Store) {
    let flags = [
        "--max-id-bytes=8",
        "--max-message-bytes=100",
        "--max-outbox-parts=2",
        "--max-outbox-bytes=50",
        "--max-pending-messages=3",
        "--max-pending-bytes=150",
        "--max-poll=200ms",
        "--max-duration=1h",
        "--remembered-ids=2",
    ];
    let (mut rig, one, two) = start(store, &flags).await;
    rig.settings.remembered_ids = 2;
    let (invalid, full) = (Code::InvalidArgument, Code::ResourceExhausted);
    assert_refused(
        one.arrive(message(CHAT, "123456789")).await,
        invalid,
        &["message_id", "8"],
    );
    assert_refused(
        one.arrive(sized("a", 0, 101)).await,
        invalid,
        &["content", "100"],
    );
    let late = ArriveRequest {
        policy: debounce(HOUR * 2),
        ..message(CHAT, "a")
    };
    assert_refused(one.arrive(late).await, invalid, &["debounce", "1h"]);
    let wait = in_time("a capped wait", one.try_acquire(acquire("", HOUR * 10_000))).await;
    assert_eq!(wait.unwrap().outcome(), AcquireOutcome::Idle);

    one.accept(sized("a", 0, 100)).await;
    assert_refused(two.arrive(sized("b", 1, 51)).await, full, &["150"]);
    two.accept(sized("b", 1, 50)).await;
    two.accept(sized("c", 2, 0)).await;
    assert_refused(one.arrive(sized("d", 3, 0)).await, full, &["3"]);
    // Pending ids are never forgotten, and repeats are recognised before limits.
    one.repeat(sized("a", 0, 100)).await;

    let turn = one.turn().await;
    assert_refused(
        one.commit(&turn, &vec![text(""); 3]).await,
        invalid,
        &["outbox", "2"],
    );
    assert_refused(
        one.commit(&turn, &[filler(0, 51)]).await,
        invalid,
        &["outbox", "50"],
    );
    assert_eq!(one.end(&turn).await, CommitOutcome::Committed);
    two.repeat(message(CHAT, "c")).await;
    two.say("a").await;
    one.answer(&["a"]).await;
    rig.finish().await;
}
