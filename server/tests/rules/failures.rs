use onereply::rules::*;

use crate::chat::*;

#[test]
fn the_backoff_doubles_to_its_cap_and_a_poison_message_dies_alone() {
    let (mut chat, mut turn) = Chat::answering(&["A"]);
    for longest in [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300] {
        assert!(!turn.last_attempt);
        chat.fail(&turn, false);
        assert!((longest * 800..=longest * 1000).contains(&chat.due_in().unwrap()));
        if turn.attempt == 11 {
            chat.say("B");
        }
        turn = chat.next_turn();
    }
    assert_eq!((turn.last_attempt, listed(&turn).as_str()), (true, "A B"));
    chat.fail(&turn, false);
    assert_eq!(chat.state.dead_letters[0].error, "it broke");
    let next = chat.next_turn();
    assert_eq!((next.attempt, listed(&next).as_str()), (2, "B"));
}

#[test]
fn the_next_message_lifts_a_backoff_but_only_a_flush_lifts_a_retry_after() {
    let (mut chat, turn) = Chat::answering(&["A"]);
    chat.settings.backoff = ms(60_000);
    chat.fail(&turn, false);
    chat.say("B");
    assert_eq!(chat.due_in(), Some(1000));
    let turn = chat.next_turn();
    chat.release(&turn, None, Some(30_000));
    chat.say("C");
    assert_eq!(chat.due_in(), Some(30_000));
    chat.control(Action::Flush);
    assert_eq!(chat.due_in(), Some(0));
}

#[test]
fn each_part_has_fresh_attempts_and_a_dead_reply_is_requeued_unchanged() {
    let (mut chat, turn) = Chat::answering(&["A"]);
    chat.settings.max_attempts = 2;
    chat.commit(&turn, &["one", "two"]);
    chat.fail(&turn, false);
    let second = chat.next_turn();
    chat.ack(&second, 1);
    chat.fail(&second, false);
    let third = chat.next_turn();
    chat.fail(&third, false);
    assert_eq!(chat.summary().phase(chat.now), Phase::Dead);
    assert_eq!(chat.run(Requeue(None)).resolved, 1);
    let again = chat.next_turn();
    assert_eq!((again.attempt, again.unsent), (1, third.unsent));
}

#[test]
fn requeued_messages_keep_their_place_unless_retracted_meanwhile() {
    let (mut chat, turn) = Chat::answering(&["A", "B"]);
    chat.fail(&turn, true);
    chat.retract("B");
    chat.say("C");
    assert!(!chat.run(message("A")).accepted);
    chat.run(Requeue(None));
    assert_eq!(listed(&chat.next_turn()), "A C");
}

#[test]
fn a_requeue_into_a_full_conversation_leaves_the_rest_dead() {
    let (mut chat, turn) = Chat::answering(&["A", "B"]);
    chat.settings.limits.pending_messages = 2;
    chat.fail(&turn, true);
    chat.say("C");
    assert_eq!(chat.run(Requeue(None)).left, 1);
    assert!(!chat.run(Requeue(None)).go_on);
    let turn = chat.next_turn();
    chat.finish(&turn);
    assert_eq!(chat.run(Requeue(None)).resolved, 1);
    assert_eq!(
        (listed(&turn).as_str(), listed(&chat.next_turn()).as_str()),
        ("A C", "B")
    );
}

#[test]
fn full_dead_letters_refuse_messages_until_an_operator_acts() {
    let mut chat = Chat::new();
    for id in 0..1000 {
        chat.say(&id.to_string());
        let turn = chat.next_turn();
        chat.fail(&turn, true);
    }
    assert!(matches!(
        chat.try_run(message("more")),
        Err(Refusal::Full(_))
    ));
    while chat.run(DropDead(None)).go_on {}
    assert!(chat.state.messages.is_empty());
    chat.say("more");
}
