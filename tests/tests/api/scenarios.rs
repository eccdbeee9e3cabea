//! Faults that bot builders report, each shown not to happen.

use std::cell::Cell;

use onereply_tests::{caller::Transport, faults::behind_proxies, load::persist};

use crate::rig::*;

on_both_stores![
    a_hung_handler_is_ended,
    a_message_that_always_fails_goes_to_the_dead_letters,
    a_message_that_kills_its_worker_goes_to_the_dead_letters,
    a_user_who_never_pauses_gets_replies,
    a_slow_transcription_keeps_its_place,
    two_bots_may_use_the_same_ids,
    a_late_redelivery_is_dropped,
    an_edit_is_answered_once,
    deleted_messages_are_not_answered,
    stop_reaches_running_and_pending_messages,
    the_bot_does_not_talk_over_a_human,
    an_accepted_message_survives_kill_9,
    a_reply_in_parts_does_not_start_over,
    a_tool_call_runs_once,
];

async fn a_hung_handler_is_ended(store: Store) {
    let (rig, one, two) = start(store, &["--ttl=3s", "--max-turn=5s"]).await;
    one.say("a").await;
    let since = Instant::now();
    let hung = one.turn().await;
    let renew = async { while one.watch(&hung).await == TurnStatus::Current {} };
    let (_, next) = in_time("the hung turn to end", async {
        join!(renew, two.turn_with_ttl(HOUR))
    })
    .await;
    assert!(since.elapsed() >= ms(5000));
    assert_eq!(one.end(&hung).await, CommitOutcome::Lost);
    assert_eq!(
        (next.attempt, two.end(&next).await),
        (2, CommitOutcome::Committed)
    );
    rig.finish().await;
}

/// Returns the dead letter's error.
async fn poison(store: Store, ttl: Duration, fail: impl AsyncFn(&Client, &Turn)) -> String {
    let (rig, one, two) = start(store, &["--max-attempts=3", "--backoff=20ms"]).await;
    one.say("a").await;
    for attempt in 1..=3 {
        let turn = one.turn_with_ttl(ttl).await;
        assert_eq!(
            (ids(&turn)[0], turn.attempt, turn.last_attempt),
            ("a", attempt, attempt == 3)
        );
        fail(&one, &turn).await;
        if attempt == 2 {
            let free = async || {
                rig.show()
                    .await
                    .summary
                    .unwrap()
                    .lease
                    .is_none()
                    .then_some(())
            };
            eventually("the second attempt to end", free).await;
            two.say("b").await;
        }
    }
    two.answer(&["b"]).await;
    let [letter] = <[_; 1]>::try_from(rig.show().await.dead_letters).unwrap();
    assert_eq!(
        (letter.messages, letter.attempts, letter.unsent_parts),
        (1, 3, 0)
    );
    rig.finish().await;
    letter.error
}

async fn a_message_that_always_fails_goes_to_the_dead_letters(store: Store) {
    let fail = async |client: &Client, turn: &Turn| client.fail(turn, "no such tool", false).await;
    assert_eq!(poison(store, HOUR, fail).await, "no such tool");
}

async fn a_message_that_kills_its_worker_goes_to_the_dead_letters(store: Store) {
    let error = poison(store, ms(1000), async |_, _| {}).await;
    assert!(error.contains("lease"), "{error}");
}

async fn a_user_who_never_pauses_gets_replies(store: Store) {
    let (rig, one, two) = start(store, &["--debounce=100ms", "--max-wait=300ms"]).await;
    one.say("0").await;
    let (said, answered, replies) = (Cell::new(1), Cell::new(0), Cell::new(0));
    let typist = async {
        while replies.get() < 3 {
            two.say(&said.get().to_string()).await;
            said.update(|count| count + 1);
            sleep(ms(30)).await;
        }
    };
    let worker = async {
        while replies.get() < 3 {
            let turn = one.turn().await;
            // The model is slower than the typist, however loaded the machine.
            let spoken = said.get() + 1;
            eventually("another message", async || {
                (said.get() > spoken).then_some(())
            })
            .await;
            let outcome = one.end(&turn).await;
            assert_eq!(outcome == CommitOutcome::Committed, turn.sealed);
            if turn.sealed {
                answered.update(|count| count + turn.messages.len());
                replies.update(|count| count + 1);
            }
        }
    };
    in_time("three replies", async { join!(typist, worker) }).await;
    let last = one.turn().await;
    assert_eq!(one.end(&last).await, CommitOutcome::Committed);
    assert_eq!(answered.get() + last.messages.len(), said.get());
    rig.finish().await;
}

async fn a_slow_transcription_keeps_its_place(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    for (client, id, order) in [
        (&one, "b", 2),
        (&two, "a", 1),
        (&one, "c", 2),
        (&two, "z", i64::MIN),
    ] {
        client
            .accept(ArriveRequest {
                order,
                ..message(CHAT, id)
            })
            .await;
    }
    one.answer(&["z", "a", "b", "c"]).await;
    rig.finish().await;
}

async fn two_bots_may_use_the_same_ids(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    for bot in ["x", "y"] {
        one.accept(ArriveRequest {
            bot: bot.into(),
            content: Some(text(bot)),
            ..message("7", "5")
        })
        .await;
    }
    assert_eq!(
        two.try_acquire(acquire("", ms(100)))
            .await
            .unwrap()
            .outcome(),
        AcquireOutcome::Idle
    );
    for bot in ["y", "x"] {
        let turn = two
            .turn_for(TryAcquireRequest {
                bot: bot.into(),
                ..acquire("", HOUR)
            })
            .await;
        assert_eq!((&*turn.bot, texts(&turn)), (bot, vec![bot]));
        assert_eq!(two.end(&turn).await, CommitOutcome::Committed);
    }
    rig.finish().await;
}

async fn a_late_redelivery_is_dropped(store: Store) {
    let (mut rig, one, _) = start(store, &[]).await;
    let version = one.say("a").await.version;
    one.answer(&["a"]).await;
    let (one, two) = rig.restart().await;
    let response = two.repeat(message(CHAT, "a")).await;
    assert_eq!((response.version, response.due_at), (version, None));
    assert_eq!(one.peek().await, AcquireOutcome::Idle);
    rig.finish().await;
}

async fn an_edit_is_answered_once(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn().await;
    two.accept(edit("a", 1, "corrected")).await;
    one.repeat(message(CHAT, "a")).await;
    assert_eq!(one.end(&turn).await, CommitOutcome::Stale);
    let turn = two.answer(&["a"]).await;
    assert_eq!(
        (texts(&turn), turn.messages[0].edit),
        (vec!["corrected"], 1)
    );
    one.repeat(edit("a", 2, "too late")).await;
    assert_eq!(one.peek().await, AcquireOutcome::Idle);
    rig.finish().await;
}

async fn deleted_messages_are_not_answered(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    let version = one.say("b").await.version;
    assert!(two.steer(retract("b")).await > version);
    let turn = one.turn().await;
    assert_eq!(ids(&turn), ["a"]);
    two.steer(retract("a")).await;
    assert_ne!(one.end(&turn).await, CommitOutcome::Committed);
    assert_eq!(one.peek().await, AcquireOutcome::Idle);
    rig.finish().await;
}

async fn stop_reaches_running_and_pending_messages(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn().await;
    // Sealed, so that only the Discard can end the poll.
    one.seal(&turn).await;
    two.say("b").await;
    assert_eq!(
        during(one.watch(&turn), two.steer(DISCARD)).await,
        TurnStatus::Lost
    );
    assert_eq!(one.end(&turn).await, CommitOutcome::Lost);
    two.say("c").await;
    one.repeat(message(CHAT, "b")).await;
    one.answer(&["c"]).await;
    rig.finish().await;
}

async fn the_bot_does_not_talk_over_a_human(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn().await;
    two.steer(PAUSE).await;
    assert_eq!(one.end(&turn).await, CommitOutcome::Lost);
    assert_eq!(one.say("b").await.due_at, None);
    assert_eq!(one.peek().await, AcquireOutcome::Paused);
    assert_eq!(
        one.try_acquire(acquire("", ms(300)))
            .await
            .unwrap()
            .outcome(),
        AcquireOutcome::Idle
    );
    let turn = during(one.turn_for(acquire("", HOUR)), two.steer(RESUME)).await;
    assert_eq!((ids(&turn), turn.attempt), (vec!["a", "b"], 1));
    assert_eq!(one.end(&turn).await, CommitOutcome::Committed);
    rig.finish().await;
}

async fn an_accepted_message_survives_kill_9(store: Store) {
    let (mut rig, one, _) = start(store, &["--debounce=500ms"]).await;
    one.say("a").await;
    let (one, two) = rig.restart().await;
    let turn = two.turn_for(acquire("", HOUR)).await;
    assert_eq!(
        (ids(&turn), two.end(&turn).await),
        (vec!["a"], CommitOutcome::Committed)
    );
    assert_eq!(one.peek().await, AcquireOutcome::Idle);
    rig.finish().await;
}

async fn a_reply_in_parts_does_not_start_over(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn_with_ttl(ms(3000)).await;
    let mut parts = one.reply(&turn, &["x", "y", "z"]).await;
    assert!(parts.iter().all(|part| !part.maybe_sent));
    assert_eq!(one.sent(&turn, 1).await, TurnStatus::Current);
    let next = two.turn().await;
    parts[1].maybe_sent = true;
    assert_eq!(
        (&next.unsent[..], &next.key, ids(&next)),
        (&parts[1..], &turn.key, vec!["a"])
    );
    assert_eq!(two.sent(&next, 2).await, TurnStatus::Current);
    assert_eq!(two.sent(&next, 3).await, TurnStatus::Done);
    rig.finish().await;
}

async fn a_tool_call_runs_once(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    let dying = one.turn_with_ttl(ms(3000)).await;
    assert_eq!(one.seal(&dying).await, TurnStatus::Current);
    two.say("b").await;
    let retry = two.answer(&["a"]).await;
    assert_eq!(
        (retry.sealed, &retry.key, retry.attempt),
        (true, &dying.key, 2)
    );
    let next = one.answer(&["b"]).await;
    assert!(!next.sealed && next.key != retry.key);
    rig.finish().await;
}

/// Whether the failed write never landed or landed unseen. The embedded store's case is a full disk.
#[tokio::test]
async fn a_message_is_not_marked_seen_and_then_dropped() {
    let (cluster, links) = behind_proxies(Etcd::start(1).await, 2, &["--debounce=0s"]).await;
    let (rig, _, two) = Rig::on(cluster);
    let (one, link) = (rig.client(0, Transport::Unary), &links[0][0]);
    for (id, fault) in [("a", Link::Cut), ("b", Link::Mute), ("c", Link::BlackHole)] {
        link.set(fault);
        assert_refused(
            in_time("a failure", one.arrive(message(CHAT, id))).await,
            Code::Unavailable,
            &[],
        );
        link.set(Link::Up);
        persist(|| one.arrive(message(CHAT, id))).await;
        two.answer(&[id]).await;
        one.repeat(message(CHAT, id)).await;
    }
    assert_eq!(two.peek().await, AcquireOutcome::Idle);
    rig.finish().await;
}
