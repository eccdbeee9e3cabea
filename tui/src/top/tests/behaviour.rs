//! What keys and answers do.

use crossterm::event::Event;
use onereply_proto::v1::{control_request::Action as Control, *};

use super::{ENTER, ESC, Rig, samples::summary};
use crate::{
    action::{Action, Outcome},
    top::{
        poll::Query,
        state::{Effect, View},
    },
};

fn selected(rig: &Rig) -> &str {
    &rig.state.conversations.selected().unwrap().conversation
}

fn page_request(rig: &Rig) -> ListConversationsRequest {
    match rig.state.query() {
        Some(Query::Conversations(request)) => request,
        other => panic!("asks for {other:?}"),
    }
}

fn crowded() -> Rig {
    let mut rig = Rig::unconnected(80, 24);
    let row = |n| summary("shop", &format!("c{n}"), ConversationState::Due);
    rig.samples.conversations = (0..5000).map(row).collect();
    rig.refresh();
    rig
}

#[test]
fn the_selection_follows_its_conversation_across_refreshes() {
    let mut rig = Rig::new(80, 24);
    rig.press("jj");
    let chosen = selected(&rig).to_owned();
    rig.samples.conversations.reverse();
    assert_eq!(selected(rig.refresh()), chosen);
    assert_eq!(rig.state.conversations.cursor.selected, 5);
    rig.samples.conversations.truncate(2);
    assert_eq!(rig.refresh().state.conversations.cursor.selected, 1);
}

#[test]
fn only_the_rows_around_the_screen_are_asked_for() {
    let mut rig = crowded();
    for n in 1..100 {
        assert_eq!(selected(rig.press("j")), format!("c{n}"));
    }
    assert_eq!(selected(rig.press("G")), "c4999");
    let request = page_request(&rig);
    assert!(request.offset > 4900 && request.limit < 72, "{request:?}");
    rig.size = (80, 2000);
    assert!(page_request(rig.refresh()).limit <= 1000);
}

#[test]
fn an_answer_to_an_earlier_query_is_ignored() {
    let mut rig = crowded();
    let earlier = rig.state.query().unwrap();
    rig.press("/c4242\r");
    let late = rig.samples.answer(&earlier);
    rig.state.receive(earlier, Ok(late), rig.at);
    assert_eq!(selected(&rig), "c4242");
}

#[test]
fn sorting_visits_every_key_and_comes_round() {
    let mut rig = Rig::new(80, 24);
    let mut keys: Vec<_> = (0..8).map(|_| page_request(rig.press("s")).sort).collect();
    assert_eq!(keys[7], SortKey::Due as i32);
    keys.sort();
    assert_eq!(keys, [1, 2, 3, 4, 5, 6, 7, 8]);
    assert!(page_request(rig.press("i")).descending);
}

#[test]
fn countdowns_run_between_refreshes_and_stop_once_data_is_old() {
    let mut rig = Rig::new(80, 24);
    assert!(rig.screen().contains("in 0.7s"));
    assert!(rig.wait(500).screen().contains("in 0.2s"));
    let screen = rig.wait(20_000).screen();
    assert!(
        screen.contains("20s old") && screen.contains("in 39s"),
        "{screen}"
    );
    assert!(rig.refresh().screen().contains("live"));
}

#[test]
fn a_frozen_screen_keeps_its_rows_and_times_but_still_opens_details() {
    let mut rig = Rig::new(80, 24);
    rig.press(" ").samples.conversations.truncate(1);
    let screen = rig.wait(9000).refresh().screen();
    assert!(
        screen.contains("1 of 8") && screen.contains("in 0.7s"),
        "{screen}"
    );
    assert!(rig.press(ENTER).screen().contains("Next:"));
    assert!(rig.press(ESC).screen().contains("1 of 8"));
    assert!(rig.press(" ").screen().contains("1 of 1"));
}

#[test]
fn bodies_are_neither_fetched_nor_shown_until_asked_for() {
    let mut rig = Rig::new(80, 40);
    assert!(!rig.press(ENTER).screen().contains("طلبي"));
    assert!(matches!(rig.state.query(), Some(Query::Conversation(r)) if !r.include_bodies));
    assert!(rig.press("b").screen().contains("طلبي"));
    rig.effects("b");
    assert!(!rig.screen().contains("طلبي"));
}

#[test]
fn an_action_hits_what_was_on_screen_when_its_key_was_pressed() {
    let mut rig = Rig::new(80, 24);
    rig.press("d").samples.conversations.remove(0);
    let discard = Control::Discard(DiscardAction {
        through_version: Some(14),
    });
    let expected = Action::steer("shop", "whatsapp:+905551234567", discard);
    assert_eq!(rig.refresh().effects("y"), [Effect::Perform(expected)]);
}

#[test]
fn only_y_confirms_and_actions_run_one_at_a_time() {
    let mut rig = Rig::new(80, 24);
    assert_eq!(rig.effects("dnyd\ryd\x1byddy"), []);
    assert_eq!(rig.effects("fyfy").len(), 1);
    rig.state.finish(Ok(Outcome::Revoked(false)), rig.at);
    assert!(rig.screen().contains("already ended"));
    assert_eq!(rig.effects("fy").len(), 1);
}

#[test]
fn read_only_mode_has_no_actions() {
    let mut rig = Rig::new(80, 24);
    rig.state.read_only = true;
    for view in ["j", ENTER, "4"] {
        assert_eq!(rig.press(view).effects("fypyrydyxyRyDy"), []);
    }
}

#[test]
fn a_bulk_action_waits_for_the_count_of_its_filter() {
    let mut rig = Rig::new(80, 24);
    assert_eq!(rig.press("4").effects("/order\rDy"), []);
    let expected = Action::Resolve(ResolveDeadLettersRequest {
        resolution: Resolution::Drop.into(),
        filter: "order".into(),
        ..Default::default()
    });
    assert_eq!(rig.refresh().effects("Dy"), [Effect::Perform(expected)]);
}

#[test]
fn pasted_text_goes_to_a_prompt_and_is_never_taken_for_keys() {
    let mut rig = Rig::new(80, 24);
    let paste = |rig: &mut Rig, text: &str| rig.state.handle(Event::Paste(text.into()), rig.at);
    assert_eq!(paste(&mut rig, "dyq"), None);
    assert!(rig.state.overlay.is_none());
    paste(rig.press("/"), "注文\n");
    paste(&mut rig, &"x".repeat(512));
    assert_eq!(page_request(&rig).filter, "注文");
}

#[test]
fn a_filter_that_finds_nothing_can_be_opened_as_an_id() {
    let mut rig = Rig::new(80, 24);
    let screen = rig.press("/alice\r").press("o\r\r").screen();
    assert!(screen.contains("never seen  shop/alice"), "{screen}");
}

#[test]
fn views_open_by_name_and_a_holder_leads_to_its_conversations() {
    let mut rig = Rig::new(80, 24);
    assert_eq!(rig.press(":dead\r").state.view(), View::DeadLetters);
    assert_eq!(
        page_request(rig.press(":h\r").press(ENTER)).filter,
        "web-1:4312"
    );
    assert_eq!(page_request(rig.press(ESC)).filter, "");
    assert_eq!(rig.effects(":q\r"), [Effect::Quit]);
}
