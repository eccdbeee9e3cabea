use onereply::rules::*;

use crate::chat::*;

#[test]
fn a_burst_becomes_one_turn_after_the_last_message_has_been_quiet() {
    let mut chat = Chat::new();
    chat.say("A");
    chat.wait(200).say("B");
    chat.wait(200).say("C");
    assert_eq!(
        chat.wait(999).acquire(),
        Acquired::NotDue { retry_after: 1000 }
    );
    let turn = chat.next_turn();
    assert_eq!(
        (listed(&turn).as_str(), chat.now),
        ("A B C", START + 1_400_000)
    );
    chat.finish(&turn);
    assert_eq!(chat.acquire(), Acquired::Idle);
}

#[test]
fn messages_and_typing_push_the_timer_only_as_far_as_the_cap() {
    let mut chat = Chat::new();
    chat.say("A");
    for _ in 0..10 {
        chat.wait(900).control(Action::Typing);
    }
    assert_eq!(chat.due_in(), Some(1000));
    chat.wait(900).say("B");
    assert_eq!(chat.due_in(), Some(100));
}

#[test]
fn the_cap_restarts_from_the_first_message_that_no_turn_has_been_given() {
    let (mut chat, turn) = Chat::answering(&["A"]);
    chat.wait(2000).say("B");
    let cap = chat.now + 10_000_000;
    chat.wait(500).commit(&turn, &[]);
    assert_eq!(chat.summary().cap_at, Some(cap));
}

#[test]
fn the_newest_policy_applies_and_a_long_debounce_stretches_the_cap() {
    let mut chat = Chat::new();
    let mut slow = message("A");
    slow.policy.debounce = Some(ms(30_000));
    chat.run(slow);
    assert_eq!(chat.due_in(), Some(30_000));
    chat.say("B");
    assert_eq!(chat.due_in(), Some(1000));
}

#[test]
fn typing_in_an_empty_conversation_stores_nothing() {
    let mut chat = Chat::new();
    chat.control(Action::Typing);
    assert_eq!(chat.run(Tick), None);
}

#[test]
fn a_user_who_never_pauses_gets_a_sealed_turn() {
    let mut chat = Chat::new();
    chat.say("0");
    for restart in 1..=3 {
        let turn = chat.next_turn();
        assert!(!turn.sealed);
        chat.say(&restart.to_string());
        assert_eq!(chat.commit(&turn, &["draft"]), Committed::Stale);
    }
    let turn = chat.next_turn();
    chat.say("4");
    assert_eq!((turn.sealed, listed(&turn).as_str()), (true, "0 1 2 3"));
    chat.finish(&turn);
    let next = chat.next_turn();
    assert_eq!((next.sealed, listed(&next).as_str()), (false, "4"));
}

#[test]
fn a_clock_that_runs_behind_waits_no_longer_than_the_debounce() {
    let mut chat = Chat::new();
    chat.say("A");
    let hour = 3_600_000_000;
    chat.now -= hour;
    chat.state.written_by(chat.now);
    assert_eq!(chat.due_in(), Some(1000));
}

#[test]
fn only_an_idle_conversation_is_forgotten_and_only_after_the_retention() {
    let week = 7 * 24 * 3_600_000;
    let forgotten = |chat: &mut Chat, revision| {
        chat.run(Forget { revision });
        chat.effects.forgotten
    };
    let (mut chat, turn) = Chat::answering(&["A"]);
    chat.fail(&turn, true);
    assert!(
        !forgotten(chat.wait(week), u64::MAX),
        "it has a dead letter"
    );
    chat.run(DropDead(None));
    chat.control(Action::Pause { duration: None });
    assert!(!forgotten(chat.wait(week), u64::MAX), "it is paused");
    chat.control(Action::Resume);
    assert!(!forgotten(chat.wait(week - 1), u64::MAX));
    assert!(
        !forgotten(chat.wait(1), 1),
        "it was written after the sweep began"
    );
    assert!(forgotten(&mut chat, u64::MAX));
}
