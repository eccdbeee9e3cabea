use onereply::rules::*;

use crate::chat::*;

#[test]
fn a_repeat_changes_nothing_whether_pending_or_answered() {
    let mut chat = Chat::new();
    let first = chat.run(message("A"));
    assert_eq!(
        chat.wait(500).run(message("A")),
        Arrived {
            accepted: false,
            ..first
        }
    );
    let turn = chat.next_turn();
    chat.finish(&turn);
    assert!(!chat.run(message("A")).accepted);
    assert!(!chat.run(edit("A", 1)).accepted);
    assert_eq!(chat.acquire(), Acquired::Idle);
}

#[test]
fn ids_go_by_age_and_by_number_but_never_while_pending() {
    let mut chat = Chat::new();
    chat.settings.limits.remembered_ids = 2;
    ["A", "B", "C"].iter().for_each(|id| chat.say(id));
    assert!(!chat.wait(8 * 24 * 3_600_000).run(message("A")).accepted);
    let turn = chat.next_turn();
    chat.finish(&turn);
    assert!(!chat.run(message("B")).accepted);
    assert!(chat.run(message("A")).accepted);
    assert!(chat.wait(8 * 24 * 3_600_000).run(message("C")).accepted);
}

#[test]
fn a_turn_lists_by_order_and_an_edit_keeps_its_place() {
    let mut chat = Chat::new();
    chat.run(Arrive {
        order: 2,
        ..message("C")
    });
    chat.run(Arrive {
        order: 1,
        ..message("A")
    });
    chat.run(Arrive {
        order: 1,
        ..message("B")
    });
    chat.run(Arrive {
        order: 9,
        ..edit("A", 2)
    });
    assert!(!chat.run(edit("A", 1)).accepted);
    assert_eq!(listed(&chat.next_turn()), "A:2 B C");
}

#[test]
fn an_edit_waits_for_the_turn_after_a_sealed_one() {
    let (mut chat, turn) = Chat::answering(&["A"]);
    chat.check(&turn, true);
    chat.run(edit("A", 1));
    chat.run(edit("A", 2));
    chat.fail(&turn, false);
    let retry = chat.next_turn();
    assert_eq!((listed(&retry).as_str(), &retry.key), ("A", &turn.key));
    chat.finish(&retry);
    assert_eq!(listed(&chat.next_turn()), "A:2");
}

#[test]
fn a_full_conversation_refuses_new_messages_but_knows_repeats_and_takes_edits() {
    let mut chat = Chat::new();
    chat.settings.limits.pending_messages = 2;
    chat.say("A");
    chat.say("B");
    assert!(matches!(chat.try_run(message("C")), Err(Refusal::Full(_))));
    assert!(!chat.effects.changed);
    assert!(!chat.run(message("A")).accepted);
    assert!(chat.run(edit("A", 1)).accepted);
}

#[test]
fn a_full_store_refuses_new_messages_while_turns_finish() {
    let (mut chat, turn) = Chat::answering(&["A"]);
    chat.store_full = true;
    assert!(matches!(chat.try_run(message("B")), Err(Refusal::Full(_))));
    assert!(!chat.run(message("A")).accepted);
    chat.commit(&turn, &["reply"]);
    assert_eq!(chat.ack(&turn, 1), TurnStatus::Done);
}

#[test]
fn the_history_is_short_and_holds_no_body() {
    let mut chat = Chat::new();
    for id in 0..40 {
        chat.run(Arrive {
            content: text("secret"),
            ..message(&id.to_string())
        });
    }
    assert_eq!(chat.state.core.events.len(), 32);
    assert!(!format!("{:?}", chat.state).contains("secret"));
}
