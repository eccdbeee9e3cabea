//! No message is committed twice. While an id is remembered, repeating it changes nothing.

use std::collections::{HashMap, HashSet};

use super::Flag;
use crate::{Arrival, facts::Facts, timeline::Timeline};

pub fn check(facts: &Facts, flag: Flag) {
    acceptances(facts, flag);
    turns(facts, flag);
    needless_staleness(facts, flag);
}

fn acceptances(facts: &Facts, flag: Flag) {
    for (name, id) in facts.ids.iter().filter(|(_, id)| !id.reborn) {
        let edits = Timeline::from_iter(id.accepted().map(|a| (a.span.end, a.edit)));
        let mut seen = HashSet::new();
        for arrive in id.accepted() {
            let (edit, start) = (arrive.edit, arrive.span.start);
            if !seen.insert(edit) || edits.before(start) > Some(edit) || id.retracted_before(start)
            {
                flag(format!(
                    "{name:?} edit {edit} was accepted although it had been seen"
                ));
            }
        }
    }
}

fn turns(facts: &Facts, flag: Flag) {
    let mut commits = HashMap::<_, usize>::new();
    for turn in facts.generations() {
        let fence = turn.fence;
        let mut listed = HashSet::new();
        for message @ (name, edit) in turn.messages {
            let arrivals = facts
                .ids
                .get(name.as_str())
                .into_iter()
                .flat_map(|id| &id.arrivals);
            let sent = arrivals.filter(|a| a.edit == *edit && a.span.start <= turn.acquired.end);
            let lives = sent
                .take(if facts.reborn(name) { usize::MAX } else { 1 })
                .count();
            let committed = commits.entry(message).or_default();
            if lives == 0 {
                flag(format!(
                    "turn {fence} holds {message:?}, which nobody had sent"
                ));
            } else if !listed.insert(message) && lives == 1 {
                flag(format!("turn {fence} holds {message:?} twice"));
            } else if *committed >= lives {
                flag(format!(
                    "turn {fence} holds {message:?}, which was already committed"
                ));
            }
            *committed += usize::from(turn.committed);
        }
    }
}

/// A turn goes stale only if something other than a repeat may have moved the version.
fn needless_staleness(facts: &Facts, flag: Flag) {
    if facts.requeued {
        return;
    }
    let mut changes = Vec::from_iter(facts.discards.iter().map(|discard| discard.span));
    for id in facts.ids.values() {
        changes.extend(&id.retractions);
        for arrive in &id.arrivals {
            let repeat = arrive.outcome == Arrival::Duplicate
                && id.accepted().any(|accepted| accepted.edit >= arrive.edit);
            changes.extend((!repeat).then_some(arrive.span));
        }
    }
    let changes = Timeline::from_iter(changes.iter().map(|span| (span.start, span.end)));
    for turn in facts.generations() {
        if turn
            .went_stale()
            .is_some_and(|time| changes.by(time) < Some(turn.acquired.start))
        {
            flag(format!(
                "turn {} went stale although nothing new was said",
                turn.fence
            ));
        }
    }
}
