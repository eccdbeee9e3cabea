//! Release: attempts, backoff and dead letters.

use crate::rig::*;

on_both_stores![
    a_plain_release_costs_nothing,
    the_backoff_doubles_up_to_its_limit,
    a_message_or_a_flush_ends_a_backoff,
    retry_after_holds_even_against_a_message,
    a_permanent_failure_is_dead_at_once,
];

async fn a_plain_release_costs_nothing(store: Store) {
    let (rig, one, two) = start(store, &["--max-attempts=1", "--backoff=1h"]).await;
    one.say("a").await;
    for _ in 0..5 {
        let turn = one.turn().await;
        assert_eq!(
            (turn.attempt, turn.last_attempt, turn.sealed),
            (1, true, false)
        );
        two.give_back(&turn).await;
        two.fail(&turn, "a repeat that holds nothing", false).await;
    }
    one.answer(&["a"]).await;
    rig.finish().await;
}

async fn the_backoff_doubles_up_to_its_limit(store: Store) {
    let (rig, one, two) = start(store, &["--backoff=1h", "--max-backoff=16h"]).await;
    one.say("a").await;
    for (attempt, hours) in (1..).zip([1, 2, 4, 8, 16, 16]) {
        let turn = one.turn().await;
        assert_eq!(turn.attempt, attempt);
        one.fail(&turn, "the model failed", false).await;
        let response = two.try_acquire(acquire(CHAT, NOW)).await.unwrap();
        assert_eq!(response.outcome(), AcquireOutcome::NotDue);
        let minutes = response.retry_after.unwrap().seconds / 60;
        assert!(
            (hours * 29..=hours * 90).contains(&minutes),
            "{minutes} minutes, not about {hours} h"
        );
        two.steer(FLUSH).await;
    }
    one.answer(&["a"]).await;
    rig.finish().await;
}

async fn a_message_or_a_flush_ends_a_backoff(store: Store) {
    let (rig, one, two) = start(store, &["--backoff=1h", "--max-backoff=1h"]).await;
    one.say("a").await;
    one.fail(&one.turn().await, "the model failed", false).await;
    two.repeat(message(CHAT, "a")).await;
    two.steer(TYPING).await;
    assert_eq!(one.peek().await, AcquireOutcome::NotDue);
    let turn = during(one.turn_for(acquire("", HOUR)), two.say("b")).await;
    one.fail(&turn, "the model failed", false).await;
    assert_eq!(
        during(one.answer(&["a", "b"]), two.steer(FLUSH))
            .await
            .attempt,
        3
    );
    rig.finish().await;
}

async fn retry_after_holds_even_against_a_message(store: Store) {
    let (rig, one, two) = start(store, &["--backoff=1h", "--max-backoff=1h"]).await;
    one.say("a").await;
    one.release(&one.turn().await, None, Some(HOUR))
        .await
        .unwrap();
    two.say("b").await;
    assert_eq!(one.peek().await, AcquireOutcome::NotDue);
    two.steer(FLUSH).await;
    let (turn, since) = (one.turn().await, Instant::now());
    assert_eq!(turn.attempt, 1);
    one.release(&turn, Some(Failure::default()), Some(ms(500)))
        .await
        .unwrap();
    assert_eq!(two.answer(&["a", "b"]).await.attempt, 2);
    assert!(since.elapsed() >= ms(500));
    rig.finish().await;
}

async fn a_permanent_failure_is_dead_at_once(store: Store) {
    let (mut rig, one, _) = start(store, &[]).await;
    one.say("a").await;
    one.fail(&one.turn().await, &"€".repeat(1000), true).await;
    let (one, two) = rig.restart().await;
    assert_eq!(two.peek().await, AcquireOutcome::Idle);
    two.repeat(message(CHAT, "a")).await;
    let error = &rig.show().await.dead_letters[0].error;
    assert!(
        error.starts_with("€€") && (1000..=1024).contains(&error.len()),
        "{}",
        error.len()
    );
    one.say("b").await;
    assert_eq!(two.answer(&["b"]).await.attempt, 1);
    rig.finish().await;
}
