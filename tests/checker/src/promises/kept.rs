//! An accepted message is committed, dead, or removed by an edit, Retract or Discard.

use std::collections::HashMap;

use super::Flag;
use crate::{
    Time,
    facts::{Facts, Id},
    turn::Turn,
};

pub fn check(facts: &Facts, flag: Flag) {
    if !facts.settings.settled {
        return;
    }
    let answered = answered_edits(facts);
    let missing = Vec::from_iter(facts.ids.iter().filter_map(|(name, id)| {
        // Without an acceptance, a DUPLICATE still promises that some edit is known.
        let edit = id.accepted().map(|arrive| arrive.edit).max().unwrap_or(0);
        let explained = !id.confirmed()
            || answered.get(name).is_some_and(|answered| *answered >= edit)
            || !id.retractions.is_empty()
            || maybe_discarded(facts, id, edit);
        (!explained).then_some((name, edit))
    }));
    let dead: u32 = facts
        .dead_letters
        .values()
        .map(|(messages, _)| messages)
        .sum();
    if missing.len() > dead as usize {
        let (count, some) = (missing.len(), &missing[..missing.len().min(5)]);
        flag(format!(
            "{count} messages were never committed and {dead} are dead: {some:?}"
        ));
    }
}

/// The highest edit of each id that may have been committed.
fn answered_edits<'a>(facts: &Facts<'a>) -> HashMap<&'a str, u64> {
    let mut answered = HashMap::<&str, u64>::new();
    let mut last_holders = HashMap::new();
    for turn in facts.generations() {
        last_holders.extend(turn.messages.iter().map(|message| (message, turn.fence)));
    }
    for turn in facts.generations() {
        let unseen = !turn.committed && maybe_committed_unseen(facts, turn);
        for message @ (id, edit) in turn.messages {
            let stayed_away = || last_holders[message] == turn.fence || facts.reborn(id);
            if turn.committed || (unseen && stayed_away()) {
                let highest = answered.entry(id).or_default();
                *highest = (*highest).max(*edit);
            }
        }
    }
    answered
}

/// A commit with parts would have been offered again, unless it was discarded first.
fn maybe_committed_unseen(facts: &Facts, turn: &Turn) -> bool {
    turn.maybe_committed
        && (turn.outboxes().any(<[_]>::is_empty)
            || facts.maybe_discarded(turn.acquired.start, Time::MAX))
}

fn maybe_discarded(facts: &Facts, id: &Id, edit: u64) -> bool {
    let arrivals = id.arrivals.iter().filter(|arrive| arrive.edit >= edit);
    let since = arrivals.map(|arrive| arrive.span.start).min().unwrap_or(0);
    // Only an id's one acceptance tells for certain at which version it came.
    let version = match &id.arrivals[..] {
        [_] => id.accepted().find_map(|arrive| arrive.version),
        _ => None,
    };
    facts.discards.iter().any(|discard| {
        let spared = discard
            .through_version
            .is_some_and(|through| version > Some(through));
        discard.span.end >= since && !spared
    })
}
