//! Control: what the scenarios leave out.

use crate::rig::*;

on_both_stores![
    a_retraction_that_overtakes_its_message_still_counts,
    a_timed_pause_ends_by_itself,
    a_pause_ends_a_sealed_turn_and_survives_a_restart,
    a_discard_spares_later_messages,
    a_request_id_makes_a_repeat_harmless,
];

async fn a_retraction_that_overtakes_its_message_still_counts(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    one.steer(retract("a")).await;
    two.repeat(message(CHAT, "a")).await;
    let version = one.say("b").await.version;
    let turn = one.turn().await;
    assert_eq!(two.steer(retract("never sent")).await, version);
    assert_eq!(one.end(&turn).await, CommitOutcome::Committed);
    rig.finish().await;
}

async fn a_timed_pause_ends_by_itself(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    let since = Instant::now();
    one.steer(Action::Pause(PauseAction {
        duration: wire(ms(700)),
    }))
    .await;
    one.say("a").await;
    let turn = two.turn_for(acquire("", HOUR)).await;
    assert!(since.elapsed() >= ms(700));
    assert_eq!(two.end(&turn).await, CommitOutcome::Committed);
    rig.finish().await;
}

async fn a_pause_ends_a_sealed_turn_and_survives_a_restart(store: Store) {
    let (mut rig, one, two) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn().await;
    one.seal(&turn).await;
    assert_eq!(
        during(one.watch(&turn), two.steer(PAUSE)).await,
        TurnStatus::Lost
    );
    let (one, two) = rig.restart().await;
    one.steer(FLUSH).await;
    assert_eq!(two.peek().await, AcquireOutcome::Paused);
    one.steer(RESUME).await;
    assert_eq!(two.answer(&["a"]).await.attempt, 1);
    rig.finish().await;
}

async fn a_discard_spares_later_messages(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    let through_version = Some(one.say("a").await.version);
    let discard = Action::Discard(DiscardAction { through_version });
    one.say("b").await;
    two.steer(discard.clone()).await;
    let turn = one.turn().await;
    two.steer(discard).await;
    assert_eq!(
        (ids(&turn), one.end(&turn).await),
        (vec!["b"], CommitOutcome::Committed)
    );
    rig.finish().await;
}

async fn a_request_id_makes_a_repeat_harmless(store: Store) {
    let (mut rig, one, _) = start(store, &[]).await;
    let send = async |client: &Client, request_id: &str, action| {
        let request = ControlRequest {
            request_id: request_id.into(),
            ..control(CHAT, action)
        };
        client.control(request).await.unwrap();
    };
    send(&one, "stop", DISCARD).await;
    send(&one, "pause", PAUSE).await;
    send(&one, "resume", RESUME).await;
    // Message ids and request ids do not collide.
    one.say("stop").await;
    let (one, two) = rig.restart().await;
    let turn = one.turn().await;
    send(&two, "stop", DISCARD).await;
    send(&two, "pause", PAUSE).await;
    assert_eq!(one.end(&turn).await, CommitOutcome::Committed);
    send(&one, "pause again", PAUSE).await;
    send(&two, "resume", RESUME).await;
    assert_eq!(one.peek().await, AcquireOutcome::Paused);
    rig.finish().await;
}
