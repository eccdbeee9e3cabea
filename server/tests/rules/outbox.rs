use onereply::rules::*;

use crate::chat::*;

#[test]
fn a_reply_resumes_at_the_part_that_may_have_been_sent_and_the_next_turn_waits() {
    let (mut chat, turn) = Chat::answering(&["A"]);
    let Committed::Yes { mut unsent } = chat.commit(&turn, &["one", "two", "three"]) else {
        panic!("not committed");
    };
    chat.say("B");
    assert_eq!(chat.ack(&turn, 1), TurnStatus::Current);

    let resumed = chat.wait(5000).next_turn();
    unsent.remove(0);
    unsent[0].maybe_sent = true;
    assert_eq!((&resumed.unsent, &resumed.key), (&unsent, &turn.key));
    assert_eq!(chat.commit(&resumed, &["other"]), Committed::Yes { unsent });
    assert_eq!(
        chat.commit(&turn, &["one"]),
        Committed::Yes { unsent: vec![] }
    );
    assert_eq!(chat.ack(&resumed, 3), TurnStatus::Done);
    assert_eq!(chat.check(&turn, false), TurnStatus::Lost);
    assert_eq!(listed(&chat.next_turn()), "B");
}

#[test]
fn a_late_ack_counts_but_only_from_a_turn_that_had_the_outbox() {
    let (mut chat, early) = Chat::answering(&["A"]);
    chat.check(&early, true);
    let turn = chat.wait(5000).next_turn();
    chat.commit(&turn, &["one", "two"]);
    assert_eq!(chat.wait(5000).ack(&early, 2), TurnStatus::Lost);
    assert_eq!(chat.ack(&turn, 1), TurnStatus::Lost);
    chat.ack(&turn, 0);
    let [part] = &chat.next_turn().unsent[..] else {
        panic!("one part should be left");
    };
    assert_eq!((part.index, part.maybe_sent), (1, false));
}

#[test]
fn more_parts_than_were_committed_cannot_be_acknowledged() {
    let (mut chat, turn) = Chat::answering(&["A"]);
    let ack = |sent_count| Ack {
        token: turn.token.clone(),
        sent_count,
    };
    assert!(matches!(chat.try_run(ack(1)), Err(Refusal::Invalid(_))));
    chat.commit(&turn, &["one"]);
    assert!(matches!(chat.try_run(ack(2)), Err(Refusal::Invalid(_))));
}

#[test]
fn a_repeat_of_any_of_the_last_sixteen_commits_is_recognised() {
    let (mut chat, first) = Chat::answering(&["first"]);
    chat.finish(&first);
    for id in 0..16 {
        chat.finish(&first);
        chat.say(&id.to_string());
        let turn = chat.next_turn();
        chat.finish(&turn);
    }
    assert_eq!(chat.commit(&first, &[]), Committed::Lost);
}

#[test]
fn a_reply_is_delivered_even_if_all_that_it_answers_was_retracted() {
    let (mut chat, turn) = Chat::answering(&["A"]);
    chat.check(&turn, true);
    chat.retract("A");
    chat.commit(&turn, &["one"]);
    assert_eq!(chat.wait(5000).next_turn().unsent.len(), 1);
}
