use onereply::rules::*;

use crate::chat::*;

#[test]
fn a_stale_turn_keeps_its_lease_so_that_generations_never_overlap() {
    let (mut chat, turn) = Chat::answering(&["A"]);
    chat.say("B");
    assert_eq!(chat.wait(2000).check(&turn, true), TurnStatus::Stale);
    assert!(matches!(chat.acquire(), Acquired::Held { .. }));
    chat.release(&turn, None, None);
    let next = chat.next_turn();
    assert_eq!((listed(&next).as_str(), next.attempt), ("A B", 1));
}

#[test]
fn a_lapse_costs_an_attempt_but_no_backoff_and_fences_the_holder_out() {
    let (mut chat, turn) = Chat::answering(&["A"]);
    assert!(matches!(chat.wait(4999).acquire(), Acquired::Held { .. }));
    assert_eq!(chat.wait(1).due_in(), Some(0));
    let next = chat.next_turn();
    assert!(next.attempt == 2 && next.token.fence > turn.token.fence);
    assert_eq!(chat.commit(&turn, &["late"]), Committed::Lost);
    chat.fail(&turn, true);
    assert_eq!(chat.check(&next, false), TurnStatus::Current);
}

#[test]
fn renewing_keeps_a_turn_until_the_longest_turn_even_through_changing_sidecars() {
    let (mut chat, turn) = Chat::answering(&["A"]);
    for renewal in 1..150 {
        chat.vantage.sidecar = renewal;
        assert_eq!(chat.wait(4000).check(&turn, false), TurnStatus::Current);
    }
    chat.vantage.sidecar = 0;
    assert_eq!(chat.wait(4000).check(&turn, false), TurnStatus::Lost);
}

#[test]
fn another_sidecar_ends_a_turn_only_after_its_keeper_is_gone_and_by_its_own_count() {
    let (mut chat, _) = Chat::answering(&["A"]);
    chat.vantage.sidecar = 2;
    assert!(chat.wait(60_000).summary().holding.is_some());
    chat.vantage.keeper_present = false;
    chat.vantage.renewal_seen_at = chat.now;
    assert!(chat.wait(5000).summary().holding.is_some());
    chat.now += RENEWAL_SLACK;
    assert!(chat.summary().holding.is_none());
}

#[test]
fn after_an_outage_the_holder_has_one_ttl_to_renew() {
    let (mut chat, turn) = Chat::answering(&["A"]);
    chat.vantage.store_up_since = chat.wait(30_000).now;
    assert_eq!(chat.wait(4999).check(&turn, false), TurnStatus::Current);
}

#[test]
fn a_revocation_hits_only_the_named_turn_and_costs_nothing() {
    let (mut chat, turn) = Chat::answering(&["A"]);
    let fence = turn.token.fence;
    assert!(chat.run(Revoke { fence }));
    assert_eq!(chat.next_turn().attempt, 1);
    assert!(!chat.run(Revoke { fence }));
}
