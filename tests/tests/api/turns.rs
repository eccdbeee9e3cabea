//! A turn's fields, its lease, sealing, and the long polls around it.

use std::time::SystemTime;

use futures::future::join_all;

use crate::rig::*;

on_both_stores![
    a_turn_carries_what_arrived,
    rivals_get_one_lease_between_them,
    a_stale_turn_keeps_its_lease,
    a_message_ends_an_open_check,
    an_open_check_lasts_a_third_of_the_ttl,
    a_due_timer_wakes_one_waiting_worker,
    a_named_wait_ends_when_nothing_is_owed,
    an_abandoned_wait_takes_no_turn_for_good,
    a_lease_that_ran_out_holds_nothing,
    a_commit_can_be_repeated_for_sixteen_commits,
    a_sealed_turn_ignores_edits_and_retractions,
    the_policy_sets_the_restarts_before_a_seal,
    a_repeat_changes_nothing,
    an_edit_keeps_its_place,
];

async fn a_turn_carries_what_arrived(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    let content = Some(Content {
        text: "héllo\0👋".into(),
        data: vec![0, 255, 128].into(),
    });
    let before = SystemTime::now() - ms(1);
    one.accept(ArriveRequest {
        content: content.clone(),
        order: -7,
        edit: u64::MAX,
        ..message(CHAT, "a")
    })
    .await;
    let bare = ArriveRequest {
        bot: "default".into(),
        content: None,
        ..message(CHAT, "b")
    };
    let version = two.accept(bare).await.version;
    let turn = two.turn_with_ttl(ms(120_000)).await;
    let after = SystemTime::now();

    assert_eq!(
        (&*turn.bot, &*turn.conversation, turn.version),
        ("default", CHAT, version)
    );
    assert_eq!(
        (turn.attempt, turn.last_attempt, turn.sealed),
        (1, false, false)
    );
    assert!(turn.unsent.is_empty() && !turn.key.is_empty());
    assert!((before..=after).contains(&(time(turn.expires_at) - ms(120_000))));
    let [first, second] = &turn.messages[..] else {
        panic!("{turn:?}")
    };
    assert_eq!(
        (&first.content, first.order, first.edit),
        (&content, -7, u64::MAX)
    );
    assert!((before..=after).contains(&time(first.arrived_at)));
    assert_eq!(
        second.content.clone().unwrap_or_default(),
        Content::default()
    );

    let held = one.try_acquire(acquire(CHAT, NOW)).await.unwrap();
    assert_eq!(
        (held.outcome(), &*held.holder),
        (AcquireOutcome::Held, "tests")
    );
    assert!((1..=120).contains(&held.retry_after.unwrap().seconds));
    sleep(ms(50)).await;
    let check = one.check_version(&turn, NOW, false).await.unwrap();
    assert_eq!(
        (check.status(), check.version),
        (TurnStatus::Current, version)
    );
    assert!(time(check.expires_at) > time(turn.expires_at));

    assert_eq!(one.end(&turn).await, CommitOutcome::Committed);
    let check = two.check_version(&turn, NOW, false).await.unwrap();
    assert_eq!((check.status(), check.expires_at), (TurnStatus::Done, None));
    rig.finish().await;
}

async fn rivals_get_one_lease_between_them(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    for id in (0..10).map(|round| round.to_string()) {
        let rivals = || [&one, &two].into_iter().cycle().take(16);
        let arrivals = join_all(rivals().map(|client| client.arrive(message(CHAT, &id)))).await;
        let accepted = arrivals
            .into_iter()
            .filter(|a| a.as_ref().unwrap().outcome() == ArriveOutcome::Accepted);
        assert_eq!(accepted.count(), 1);
        let tries =
            join_all(rivals().map(|client| client.try_acquire(acquire(CHAT, ms(50))))).await;
        let turns = Vec::from_iter(
            tries
                .into_iter()
                .filter_map(|response| response.unwrap().turn),
        );
        assert_eq!(turns.len(), 1);
        let commits = join_all(rivals().map(|client| client.end(&turns[0]))).await;
        assert_eq!(commits, [CommitOutcome::Committed; 16]);
    }
    rig.finish().await;
}

async fn a_stale_turn_keeps_its_lease(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn().await;
    let version = two.say("b").await.version;
    let check = one.check_version(&turn, NOW, true).await.unwrap();
    assert_eq!(
        (check.status(), check.version, check.expires_at.is_some()),
        (TurnStatus::Stale, version, true)
    );
    assert_eq!(
        two.try_acquire(acquire(CHAT, ms(200)))
            .await
            .unwrap()
            .outcome(),
        AcquireOutcome::Held
    );
    let next = during(two.answer(&["a", "b"]), one.give_back(&turn)).await;
    assert_eq!((next.attempt, next.sealed), (1, false));
    assert!(next.fence > turn.fence && next.token != turn.token);
    rig.finish().await;
}

async fn a_message_ends_an_open_check(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    let inbox = [&one, &two];
    // Each of the sidecar that granted the turn and the other, as watcher and as entrance.
    for (round, (watcher, entrance)) in [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().enumerate() {
        let (first, second) = (format!("a{round}"), format!("b{round}"));
        one.say(&first).await;
        let turn = one.turn().await;
        assert_eq!(
            during(inbox[watcher].watch(&turn), inbox[entrance].say(&second)).await,
            TurnStatus::Stale
        );
        one.give_back(&turn).await;
        let turn = one.turn().await;
        assert_eq!(
            during(inbox[watcher].watch(&turn), inbox[entrance].end(&turn)).await,
            TurnStatus::Done
        );
    }
    rig.finish().await;
}

async fn an_open_check_lasts_a_third_of_the_ttl(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn_with_ttl(ms(6000)).await;
    let since = Instant::now();
    let check = two.check_version(&turn, ms(300), false).await.unwrap();
    assert!(check.status() == TurnStatus::Current && since.elapsed() >= ms(300));
    assert_eq!(two.watch(&turn).await, TurnStatus::Current);
    assert!(since.elapsed() >= ms(2000));
    assert_eq!(one.end(&turn).await, CommitOutcome::Committed);
    rig.finish().await;
}

async fn a_due_timer_wakes_one_waiting_worker(store: Store) {
    let (rig, one, two) = start(store, &["--debounce=50ms"]).await;
    let workers = join_all((0..8).map(|_| two.turn_for(acquire("", HOUR))));
    let users = async {
        rig.cluster.waiting_workers(8).await;
        for chat in 0..8 {
            one.accept(message(&chat.to_string(), "a")).await;
        }
    };
    for turn in join!(workers, users).0 {
        assert_eq!(one.end(&turn).await, CommitOutcome::Committed);
    }
    let since = Instant::now();
    let idle = two.try_acquire(acquire("", ms(300))).await.unwrap();
    assert!(idle.outcome() == AcquireOutcome::Idle && since.elapsed() >= ms(300));
    rig.finish().await;
}

async fn a_named_wait_ends_when_nothing_is_owed(store: Store) {
    let (rig, one, two) = start(store, &["--debounce=1h"]).await;
    let wait = async || {
        in_time("a wait", two.try_acquire(acquire(CHAT, HOUR)))
            .await
            .unwrap()
            .outcome()
    };
    assert_eq!(wait().await, AcquireOutcome::Idle);
    one.say("a").await;
    assert_eq!(
        during(wait(), one.steer(retract("a"))).await,
        AcquireOutcome::Idle
    );
    one.say("b").await;
    assert_eq!(
        during(wait(), one.steer(DISCARD)).await,
        AcquireOutcome::Idle
    );
    one.say("c").await;
    assert_eq!(
        during(wait(), one.steer(PAUSE)).await,
        AcquireOutcome::Paused
    );
    one.steer(DISCARD).await;
    rig.finish().await;
}

async fn an_abandoned_wait_takes_no_turn_for_good(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    let request = TryAcquireRequest {
        ttl: wire(ms(1000)),
        ..acquire("", HOUR)
    };
    tokio::select! {
        response = two.try_acquire(request) => panic!("{response:?}"),
        () = rig.cluster.waiting_workers(1) => {}
    }
    one.say("a").await;
    let turn = one.turn_for(acquire("", HOUR)).await;
    assert_eq!(one.end(&turn).await, CommitOutcome::Committed);
    rig.finish().await;
}

async fn a_lease_that_ran_out_holds_nothing(store: Store) {
    let (rig, one, two) = start(store, &["--backoff=1h", "--max-backoff=1h"]).await;
    one.say("a").await;
    let since = Instant::now();
    let zombie = one.turn_with_ttl(ms(1000)).await;
    let turn = two.turn_for(acquire("", HOUR)).await;
    assert!(since.elapsed() >= ms(1000));
    assert_eq!(turn.attempt, 2);
    assert_eq!(one.status(&zombie).await, TurnStatus::Lost);
    assert_eq!(one.seal(&zombie).await, TurnStatus::Lost);
    assert_eq!(one.end(&zombie).await, CommitOutcome::Lost);
    one.fail(&zombie, "too late", true).await;
    assert_eq!(two.end(&turn).await, CommitOutcome::Committed);
    assert_eq!(one.end(&zombie).await, CommitOutcome::Lost);
    assert_eq!(rig.show().await.dead_letters, []);
    rig.finish().await;
}

async fn a_commit_can_be_repeated_for_sixteen_commits(store: Store) {
    let (mut rig, one, _) = start(store, &[]).await;
    let mut turns = Vec::new();
    for id in (0..16).map(|number| number.to_string()) {
        one.say(&id).await;
        turns.push(one.answer(&[&id]).await);
    }
    let (one, two) = rig.restart().await;
    one.say("next").await;
    for turn in &turns {
        assert_eq!(two.end(turn).await, CommitOutcome::Committed);
    }
    one.answer(&["next"]).await;
    rig.finish().await;
}

async fn a_sealed_turn_ignores_edits_and_retractions(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    one.say("b").await;
    let turn = one.turn().await;
    assert_eq!(one.seal(&turn).await, TurnStatus::Current);
    two.accept(edit("a", 1, "corrected")).await;
    two.steer(retract("b")).await;
    assert_eq!(one.status(&turn).await, TurnStatus::Current);
    one.give_back(&turn).await;
    let again = two.answer(&["a"]).await;
    assert_eq!(
        (texts(&again), again.sealed, &again.key),
        (vec!["a"], true, &turn.key)
    );
    assert_eq!(texts(&one.answer(&["a"]).await), ["corrected"]);
    rig.finish().await;
}

async fn the_policy_sets_the_restarts_before_a_seal(store: Store) {
    let (mut rig, one, two) = start(store, &["--max-restarts=2"]).await;
    rig.settings.max_restarts = 2;
    let mut ids = 0..;
    // The count starts afresh after each commit.
    for (max_restarts, expected) in [(None, 2), (Some(0), 0), (Some(5), 5), (None, 2)] {
        let policy = Some(Policy {
            max_restarts,
            ..Policy::default()
        });
        let mut say = || {
            two.accept(ArriveRequest {
                policy,
                ..message(CHAT, &ids.next().unwrap().to_string())
            })
        };
        say().await;
        for restart in 0..expected {
            let turn = one.turn().await;
            assert!(!turn.sealed, "sealed after {restart} of {expected}");
            say().await;
            match restart % 2 {
                0 => one.give_back(&turn).await,
                _ => assert_eq!(one.end(&turn).await, CommitOutcome::Stale),
            }
        }
        let turn = one.turn().await;
        assert_eq!(
            (turn.sealed, one.end(&turn).await),
            (true, CommitOutcome::Committed)
        );
    }
    rig.finish().await;
}

async fn a_repeat_changes_nothing(store: Store) {
    let (rig, one, two) = start(store, &["--debounce=1h"]).await;
    let first = one.say("a").await;
    let second = two
        .repeat(ArriveRequest {
            policy: debounce(NOW),
            ..edit("a", 0, "other")
        })
        .await;
    assert_eq!(
        (second.version, second.due_at),
        (first.version, first.due_at)
    );
    one.steer(FLUSH).await;
    let turn = one.turn().await;
    two.repeat(message(CHAT, "a")).await;
    assert_eq!(
        (texts(&turn), one.end(&turn).await),
        (vec!["a"], CommitOutcome::Committed)
    );
    rig.finish().await;
}

async fn an_edit_keeps_its_place(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.accept(edit("a", 5, "first seen as an edit")).await;
    one.say("b").await;
    two.repeat(edit("a", 4, "older")).await;
    two.accept(ArriveRequest {
        order: 9,
        ..edit("a", 6, "newer")
    })
    .await;
    assert_eq!(texts(&one.answer(&["a", "b"]).await), ["newer", "b"]);
    rig.finish().await;
}
