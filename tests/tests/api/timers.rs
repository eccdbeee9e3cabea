//! When a turn is due.

use std::time::SystemTime;

use crate::rig::*;

on_both_stores![
    each_message_restarts_the_timer,
    max_wait_caps_the_timer,
    max_wait_counts_from_the_first_message_that_no_turn_has_had,
    typing_restarts_the_timer_and_keeps_the_version,
    the_longest_due_conversation_goes_first,
];

/// Makes the call, and checks that the turn is then due `delay` after some moment during it.
async fn due_after(delay: Duration, call: impl Future<Output = ArriveResponse>) -> SystemTime {
    let before = SystemTime::now() - ms(1);
    let due_at = time(call.await.due_at);
    assert!(
        (before..=SystemTime::now()).contains(&(due_at - delay)),
        "not due after {delay:?}"
    );
    due_at
}

fn timed(id: &str, debounce: Duration, max_wait: Duration) -> ArriveRequest {
    let policy = Policy {
        debounce: wire(debounce),
        max_wait: wire(max_wait),
        max_restarts: None,
    };
    ArriveRequest {
        policy: Some(policy),
        ..message(CHAT, id)
    }
}

async fn each_message_restarts_the_timer(store: Store) {
    let (rig, one, two) = start(store, &["--debounce=1h", "--max-wait=9h"]).await;
    due_after(HOUR, one.say("a")).await;
    sleep(ms(20)).await;
    due_after(HOUR, two.say("b")).await;
    let early = one.try_acquire(acquire(CHAT, ms(100))).await.unwrap();
    assert_eq!(early.outcome(), AcquireOutcome::NotDue);
    assert!((3000..3600).contains(&early.retry_after.unwrap().seconds));

    // The newest message's policy applies, also when it is shorter.
    let due_at = due_after(ms(400), one.accept(timed("c", ms(400), HOUR))).await;
    two.answer(&["a", "b", "c"]).await;
    assert!(SystemTime::now() >= due_at);
    rig.finish().await;
}

async fn max_wait_caps_the_timer(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    let cap = due_after(HOUR, one.accept(timed("a", HOUR * 2, HOUR))).await;
    assert_eq!(
        time(two.accept(timed("b", HOUR * 2, HOUR)).await.due_at),
        cap
    );
    one.steer(TYPING).await;
    assert_eq!(time(rig.show().await.summary.unwrap().due_at), cap);
    two.accept(timed("c", HOUR * 2, ms(300))).await;
    one.answer(&["a", "b", "c"]).await;

    // Left unset, it gives way to a longer debounce.
    due_after(
        HOUR,
        one.accept(ArriveRequest {
            policy: debounce(HOUR),
            ..message(CHAT, "d")
        }),
    )
    .await;
    two.steer(FLUSH).await;
    one.answer(&["d"]).await;
    rig.finish().await;
}

async fn max_wait_counts_from_the_first_message_that_no_turn_has_had(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn().await;
    sleep(ms(20)).await;
    let cap = due_after(HOUR, two.accept(timed("b", HOUR * 2, HOUR))).await;
    one.give_back(&turn).await;
    assert_eq!(time(rig.show().await.summary.unwrap().due_at), cap);
    let turn = during(one.turn_for(acquire("", HOUR)), two.steer(FLUSH)).await;
    assert_eq!(one.end(&turn).await, CommitOutcome::Committed);
    rig.finish().await;
}

async fn typing_restarts_the_timer_and_keeps_the_version(store: Store) {
    let (rig, one, two) = start(store, &["--debounce=1h", "--max-wait=9h"]).await;
    two.steer(TYPING).await;
    assert_eq!(one.peek().await, AcquireOutcome::Idle);
    let arrived = one.say("a").await;
    sleep(ms(20)).await;
    assert_eq!(two.steer(TYPING).await, arrived.version);
    assert!(time(rig.show().await.summary.unwrap().due_at) > time(arrived.due_at));
    assert_eq!(two.steer(FLUSH).await, arrived.version);
    let turn = one.turn().await;
    two.steer(TYPING).await;
    assert_eq!(one.end(&turn).await, CommitOutcome::Committed);
    rig.finish().await;
}

async fn the_longest_due_conversation_goes_first(store: Store) {
    let (mut rig, one, _) = start(store, &[]).await;
    let chats = ["m", "z", "a", "q"];
    for chat in chats {
        one.accept(message(chat, "a")).await;
        sleep(ms(5)).await;
    }
    let (one, _) = rig.restart().await;
    // A sidecar lets the one that wrote a timer try first, for a moment.
    sleep(ms(1000)).await;
    for chat in chats {
        let turn = one.turn_for(acquire("", HOUR)).await;
        assert_eq!(
            (&*turn.conversation, one.end(&turn).await),
            (chat, CommitOutcome::Committed)
        );
    }
    rig.finish().await;
}
