use onereply::rules::*;

use crate::chat::*;

#[test]
fn a_retraction_makes_a_turn_stale_and_bars_the_id() {
    let (mut chat, turn) = Chat::answering(&["A", "B"]);
    assert!(chat.retract("B") > turn.version);
    assert_eq!(chat.commit(&turn, &[]), Committed::Stale);
    chat.retract("early");
    assert!(!chat.run(message("B")).accepted && !chat.run(message("early")).accepted);
    chat.retract("A");
    assert_eq!(
        (chat.acquire(), chat.summary().restarts),
        (Acquired::Idle, 0)
    );
}

#[test]
fn a_sealed_turn_ignores_a_retraction_until_it_is_offered_again() {
    let (mut chat, turn) = Chat::answering(&["A", "B"]);
    chat.check(&turn, true);
    chat.retract("A");
    assert_eq!(chat.check(&turn, false), TurnStatus::Current);
    assert_eq!(listed(&chat.wait(5000).next_turn()), "B");
}

#[test]
fn a_pause_ends_even_a_sealed_turn_and_keeps_the_work() {
    let (mut chat, turn) = Chat::answering(&["A"]);
    chat.check(&turn, true);
    chat.control(Action::Pause {
        duration: Some(ms(60_000)),
    });
    assert_eq!(chat.commit(&turn, &["over the human"]), Committed::Lost);
    assert_eq!(chat.run(message("B")).due_at, None);
    assert_eq!(chat.wait(59_999).acquire(), Acquired::Paused);
    let resumed = chat.wait(1).next_turn();
    assert_eq!((resumed.attempt, resumed.key), (1, turn.key));
}

#[test]
fn a_discard_spares_what_came_after_the_given_version() {
    let (mut chat, turn) = Chat::answering(&["A"]);
    let through_version = Some(chat.run(message("B")).version);
    chat.say("C");
    chat.control(Action::Discard { through_version });
    assert_eq!(chat.check(&turn, false), TurnStatus::Lost);
    let next = chat.next_turn();
    chat.commit(&next, &["one"]);
    chat.control(Action::Discard { through_version });
    assert_eq!(
        (listed(&next).as_str(), chat.check(&next, false)),
        ("C", TurnStatus::Current)
    );
    chat.control(Action::Discard {
        through_version: None,
    });
    assert_eq!(
        (chat.ack(&next, 1), chat.acquire()),
        (TurnStatus::Lost, Acquired::Idle)
    );
}

#[test]
fn a_repeated_request_changes_nothing() {
    let mut chat = Chat::new();
    let stop = Control {
        request_id: "A".into(),
        action: Action::Discard {
            through_version: None,
        },
    };
    chat.run(stop.clone());
    chat.say("A");
    chat.run(stop);
    assert_eq!(listed(&chat.next_turn()), "A");
}

#[test]
fn a_flush_lasts_through_a_retry_but_not_past_a_newer_message() {
    let mut chat = Chat::new();
    chat.say("A");
    chat.control(Action::Flush);
    let turn = chat.next_turn();
    chat.release(&turn, None, None);
    assert_eq!(chat.due_in(), Some(0));
    chat.say("B");
    assert_eq!(chat.due_in(), Some(1000));
}
