//! What operators do to conversations, and the history they see.

use onereply_checker::Op;

use crate::rig::*;

on_both_stores![
    the_last_32_events_are_kept_without_bodies,
    a_revoked_turn_costs_no_attempt,
    dead_letters_can_be_requeued_or_dropped,
];

async fn the_last_32_events_are_kept_without_bodies(store: Store) {
    let (mut rig, one, two) = start(store, &["--log-level=debug"]).await;
    for id in 0..40 {
        one.accept(edit(&id.to_string(), 0, "a secret")).await;
        one.steer(retract(&id.to_string())).await;
    }
    one.accept(edit("a", 0, "a secret")).await;
    let turn = two.turn().await;
    two.reply(&turn, &["a secret"]).await;
    assert!(!format!("{:?}", rig.show().await).contains("secret"));
    two.sent(&turn, 1).await;
    rig.restart().await;
    let kinds = Vec::from_iter(rig.show().await.events.into_iter().map(|event| event.kind));
    assert_eq!(kinds.len(), 32);
    assert_eq!(
        kinds[27..],
        ["retracted", "arrived", "acquired", "committed", "sent"]
    );
    for logs in rig
        .cluster
        .sidecars
        .iter()
        .map(|sidecar| sidecar.process.logs())
    {
        assert!(!logs.contains("secret") && !logs.contains(&turn.token));
    }
    rig.finish().await;
}

async fn a_revoked_turn_costs_no_attempt(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    let revoke = async |fence| {
        let request = RevokeLeaseRequest {
            conversation: CHAT.into(),
            fence,
            ..Default::default()
        };
        rig.cluster
            .sidecar(1)
            .admin()
            .revoke_lease(request)
            .await
            .unwrap()
            .into_inner()
            .revoked
    };
    one.say("a").await;
    let turn = one.turn().await;
    let first = async { assert!(revoke(turn.fence).await) };
    assert_eq!(during(one.watch(&turn), first).await, TurnStatus::Lost);
    let next = two.turn().await;
    assert!(!revoke(turn.fence).await);
    assert_eq!(
        (next.attempt, two.end(&next).await),
        (1, CommitOutcome::Committed)
    );
    rig.finish().await;
}

async fn dead_letters_can_be_requeued_or_dropped(store: Store) {
    let (rig, one, two) = start(store, &[]).await;
    let resolve = async |letter: &DeadLetter, resolution: Resolution| {
        let request = ResolveDeadLettersRequest {
            resolution: resolution.into(),
            conversation: CHAT.into(),
            id: Some(letter.id),
            ..Default::default()
        };
        let response = rig
            .cluster
            .sidecar(1)
            .admin()
            .resolve_dead_letters(request)
            .await;
        assert_eq!(response.unwrap().into_inner().resolved, 1);
    };
    for id in ["a", "b", "c"] {
        one.say(id).await;
        let turn = one.turn().await;
        if id == "c" {
            one.reply(&turn, &["x", "y"]).await;
            one.sent(&turn, 1).await;
        }
        one.fail(&turn, id, true).await;
    }
    let mut letters = rig.show().await.dead_letters;
    letters.sort_by_key(|letter| letter.error.clone());
    rig.recorder.history().push("", CHAT, (0, 0), Op::Requeue);
    rig.recorder.history().dead_letter(&letters[1]);

    resolve(&letters[0], Resolution::Requeue).await;
    assert_eq!(two.answer(&["a"]).await.attempt, 1);
    resolve(&letters[1], Resolution::Drop).await;
    assert_eq!(two.peek().await, AcquireOutcome::Idle);
    resolve(&letters[2], Resolution::Requeue).await;
    let turn = two.turn().await;
    assert_eq!((turn.unsent[0].index, ids(&turn)), (1, vec!["c"]));
    assert_eq!(two.sent(&turn, 2).await, TurnStatus::Done);
    assert_eq!(rig.show().await.dead_letters, []);
    rig.finish().await;
}
