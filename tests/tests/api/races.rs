//! The races that the usual fixes lose, each shown not to happen.

use crate::rig::*;

on_both_stores![
    a_burst_gets_one_reply,
    a_message_during_generation_drops_the_draft,
    the_lease_outlasts_a_long_model_call,
    saving_a_reply_leaves_the_next_timer_running,
    no_message_is_stranded_at_the_end_of_a_turn,
];

async fn a_burst_gets_one_reply(store: Store) {
    let (rig, one, two) = start(store, &["--debounce=1h"]).await;
    let handler = async |client: &Client, request| {
        client.accept(request).await;
        let response = in_time("a wait", client.try_acquire(acquire(CHAT, HOUR)))
            .await
            .unwrap();
        if let Some(turn) = &response.turn {
            assert_eq!(ids(turn), ["a", "b", "c"]);
            assert_eq!(client.end(turn).await, CommitOutcome::Committed);
        }
        response.outcome()
    };
    let after = async |count, client, request| {
        let pending = async || (rig.show().await.pending.len() == count).then_some(());
        eventually("the earlier messages", pending).await;
        handler(client, request).await
    };
    let last = ArriveRequest {
        policy: debounce(ms(200)),
        ..message(CHAT, "c")
    };
    let outcomes = join!(
        after(0, &one, message(CHAT, "a")),
        after(1, &two, message(CHAT, "b")),
        after(2, &one, last)
    );
    let mut outcomes = <[_; 3]>::from(outcomes);
    outcomes.sort();
    assert_eq!(
        outcomes,
        [
            AcquireOutcome::Acquired,
            AcquireOutcome::Idle,
            AcquireOutcome::Idle
        ]
    );
    rig.finish().await;
}

/// What a debounce alone misses.
async fn a_message_during_generation_drops_the_draft(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn().await;
    two.say("b").await;
    let response = one.commit(&turn, &[text("to a alone")]).await.unwrap();
    assert_eq!(
        (response.outcome(), response.unsent.len()),
        (CommitOutcome::Stale, 0)
    );
    two.answer(&["a", "b"]).await;
    assert_eq!(one.peek().await, AcquireOutcome::Idle);
    rig.finish().await;
}

/// What a lock that is released at once fails to guard.
async fn the_lease_outlasts_a_long_model_call(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    let (turn, since) = (one.turn_with_ttl(ms(4000)).await, Instant::now());
    let generating = || since.elapsed() < ms(9000);
    let holder = async {
        while generating() {
            assert_eq!(one.watch(&turn).await, TurnStatus::Current);
        }
    };
    let rival = async {
        while generating() {
            let response = two.try_acquire(acquire(CHAT, ms(100))).await.unwrap();
            assert_eq!(response.outcome(), AcquireOutcome::Held);
        }
    };
    join!(holder, rival);
    assert_eq!(one.end(&turn).await, CommitOutcome::Committed);
    rig.finish().await;
}

/// What a timer inside the conversation's data loses.
async fn saving_a_reply_leaves_the_next_timer_running(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn().await;
    assert_eq!(one.seal(&turn).await, TurnStatus::Current);
    let since = Instant::now();
    two.accept(ArriveRequest {
        policy: debounce(ms(1000)),
        ..message(CHAT, "b")
    })
    .await;
    one.reply(&turn, &["to a"]).await;
    assert_eq!(one.sent(&turn, 1).await, TurnStatus::Done);
    let next = one.turn_for(acquire("", HOUR)).await;
    assert!(since.elapsed() >= ms(1000));
    assert_eq!(
        (ids(&next), one.end(&next).await),
        (vec!["b"], CommitOutcome::Committed)
    );
    rig.finish().await;
}

async fn no_message_is_stranded_at_the_end_of_a_turn(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    for round in 0..60 {
        let (chat, ending) = (format!("chat-{round}"), round % 3);
        one.accept(message(&chat, "a")).await;
        let turn = one.turn_for(acquire(&chat, HOUR)).await;
        if ending == 0 {
            one.reply(&turn, &["to a"]).await;
        }
        let jitter = || sleep(Duration::from_micros(rand::random_range(0..2000)));
        let end = async {
            jitter().await;
            match ending {
                0 => assert_eq!(one.sent(&turn, 1).await, TurnStatus::Done),
                1 => assert_ne!(one.end(&turn).await, CommitOutcome::Lost),
                _ => one.give_back(&turn).await,
            }
        };
        let arrive = async {
            jitter().await;
            two.accept(message(&chat, "b")).await
        };
        join!(end, arrive);
        let next = [&one, &two][round % 2].turn_for(acquire("", HOUR)).await;
        assert_eq!((&next.conversation, ids(&next).last()), (&chat, Some(&"b")));
        assert_eq!(one.end(&next).await, CommitOutcome::Committed);
    }
    rig.finish().await;
}
