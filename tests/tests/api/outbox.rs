//! Committed replies, until they are sent.

use crate::rig::*;

on_both_stores![
    the_next_turn_waits_for_the_outbox,
    a_repeated_commit_returns_what_is_unsent,
    a_late_ack_counts_only_against_its_own_outbox,
    each_part_has_attempts_of_its_own,
    a_pause_keeps_the_outbox_and_a_discard_drops_it,
];

fn indexes(parts: &[Part]) -> Vec<u32> {
    parts.iter().map(|part| part.index).collect()
}

async fn the_next_turn_waits_for_the_outbox(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn().await;
    for part in one.reply(&turn, &["same", "same"]).await {
        let key = part.idempotency_key;
        assert!(
            (1..=25).contains(&key.len()) && key.bytes().all(|b| b.is_ascii_alphanumeric()),
            "{key}"
        );
    }
    two.say("b").await;
    assert_eq!(one.status(&turn).await, TurnStatus::Current);
    assert_eq!(two.sent(&turn, 1).await, TurnStatus::Current);
    assert_eq!(
        two.try_acquire(acquire(CHAT, ms(200)))
            .await
            .unwrap()
            .outcome(),
        AcquireOutcome::Held
    );
    let last = async { assert_eq!(one.sent(&turn, 2).await, TurnStatus::Done) };
    during(two.answer(&["b"]), last).await;
    assert_eq!(two.sent(&turn, 2).await, TurnStatus::Done);
    rig.finish().await;
}

async fn a_repeated_commit_returns_what_is_unsent(store: Store) {
    let (mut rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn().await;
    let parts = one.reply(&turn, &["x", "y", "z"]).await;
    assert_eq!(two.reply(&turn, &["another draft"]).await, parts);
    one.sent(&turn, 2).await;
    assert_eq!(two.sent(&turn, 1).await, TurnStatus::Current);
    let (one, two) = rig.restart().await;
    assert_eq!(two.reply(&turn, &["x", "y", "z"]).await, parts[2..]);
    one.give_back(&turn).await;
    assert_eq!(one.reply(&turn, &["x", "y", "z"]).await, []);

    let next = two.turn().await;
    assert_eq!(indexes(&next.unsent), [2]);
    assert_eq!(two.reply(&next, &["ignored"]).await, next.unsent);
    assert_eq!(two.sent(&next, 3).await, TurnStatus::Done);
    rig.finish().await;
}

async fn a_late_ack_counts_only_against_its_own_outbox(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    let first = one.turn().await;
    one.reply(&first, &["x", "y"]).await;
    one.give_back(&first).await;
    assert_eq!(one.sent(&first, 1).await, TurnStatus::Lost);
    let second = two.turn().await;
    assert_eq!(indexes(&second.unsent), [1]);
    two.sent(&second, 2).await;

    one.say("b").await;
    let third = one.turn().await;
    one.reply(&third, &["v", "w"]).await;
    assert_ne!(two.sent(&first, 2).await, TurnStatus::Current);
    assert_ne!(two.sent(&second, 2).await, TurnStatus::Current);
    assert_eq!(indexes(&one.reply(&third, &["v", "w"]).await), [0, 1]);
    one.sent(&third, 2).await;
    rig.finish().await;
}

async fn each_part_has_attempts_of_its_own(store: Store) {
    let (rig, one, two) = start(store, &["--max-attempts=2", "--backoff=10ms"]).await;
    one.say("a").await;
    one.fail(&one.turn().await, "the model failed", false).await;
    let mut turn = one.turn().await;
    one.reply(&turn, &["x", "y", "z"]).await;
    for sent in 0..2 {
        one.sent(&turn, sent).await;
        one.fail(&turn, "the send failed", false).await;
        turn = two.turn().await;
        assert_eq!(
            (turn.unsent[0].index, turn.attempt, turn.last_attempt),
            (sent, 2, true)
        );
    }
    one.say("b").await;
    two.fail(&turn, "blocked by the user", false).await;
    one.answer(&["b"]).await;
    let letter = &rig.show().await.dead_letters[0];
    assert_eq!(
        (letter.unsent_parts, letter.messages, &*letter.error),
        (2, 1, "blocked by the user")
    );
    rig.finish().await;
}

async fn a_pause_keeps_the_outbox_and_a_discard_drops_it(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn().await;
    one.reply(&turn, &["x", "y", "z"]).await;
    two.steer(PAUSE).await;
    assert_eq!(one.sent(&turn, 1).await, TurnStatus::Lost);
    two.steer(RESUME).await;
    let next = one.turn().await;
    assert_eq!(indexes(&next.unsent), [1, 2]);
    two.steer(DISCARD).await;
    assert_eq!(one.sent(&next, 2).await, TurnStatus::Lost);
    assert_eq!(one.peek().await, AcquireOutcome::Idle);
    rig.finish().await;
}
