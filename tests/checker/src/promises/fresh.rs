//! An unsealed turn commits only if the version has not moved since it was acquired.

use std::collections::HashMap;

use super::Flag;
use crate::{Status, Time, facts::Facts, timeline::Timeline, turn::Turn};

pub fn check(facts: &Facts, flag: Flag) {
    let accepted = || facts.ids.values().flat_map(|id| id.accepted());
    let versions = Timeline::from_iter(accepted().filter_map(|a| Some((a.span.end, a.version?))));
    let starts = Timeline::from_iter(accepted().map(|a| (a.span.end, a.span.start)));
    let first_holders = first_holders(facts);
    for turn in facts.generations() {
        let fence = turn.fence;
        if let Some(id) = withdrawn(facts, turn, turn.acquired.start, false) {
            flag(format!(
                "turn {fence} was given {id:?}, which had been withdrawn"
            ));
        }
        let Some(time) = last_fresh(turn) else {
            continue;
        };
        let moved = turn.version.is_some() && versions.before(time) > turn.version;
        let signs = [
            (
                turn.went_stale().is_some_and(|end| end < time),
                "it was told STALE",
            ),
            (moved, "the version had moved"),
            (
                starts.before(time) > Some(turn.acquired.end),
                "a message had arrived",
            ),
            (
                first_holders.before(time) > Some(fence),
                "a message was left for a later turn",
            ),
            (
                withdrawn(facts, turn, time, true).is_some(),
                "one of its messages had changed",
            ),
        ];
        if let Some((_, sign)) = signs.iter().find(|(stale, _)| *stale) {
            flag(format!(
                "turn {fence} passed as fresh at {time}, although {sign}"
            ));
        }
    }
}

/// The latest moment at or after which the sidecar found the turn both unsealed and current.
fn last_fresh(turn: &Turn) -> Option<Time> {
    let current = turn
        .checks
        .iter()
        .filter(|check| check.1 == Status::Current);
    let commit = turn.first_commit().filter(|_| turn.committed);
    let claim = current.map(|check| check.0.start).chain(commit).max()?;
    let exemptions = [turn.first_seal, turn.first_commit()].into_iter().flatten();
    (!turn.sealed).then(|| exemptions.fold(claim, Time::min))
}

/// By the time of each acceptance, the fence of the first turn that held that message.
fn first_holders(facts: &Facts) -> Timeline {
    let mut fences = HashMap::new();
    for turn in facts.generations().filter(|_| !facts.requeued) {
        for (id, edit) in turn.messages {
            fences.entry((id.as_str(), *edit)).or_insert(turn.fence);
        }
    }
    let ids = facts.ids.iter().filter(|(_, id)| !id.reborn);
    let accepted = ids.flat_map(|(name, id)| id.accepted().map(move |arrive| (*name, arrive)));
    accepted
        .filter_map(|(name, a)| Some((a.span.end, *fences.get(&(name, a.edit))?)))
        .collect()
}

/// A message of the turn that was retracted, discarded or, if asked, edited before `time`.
fn withdrawn<'a>(facts: &Facts, turn: &Turn<'a>, time: Time, edits: bool) -> Option<&'a str> {
    let found = turn.messages.iter().find(|(name, edit)| {
        let Some(id) = facts
            .ids
            .get(name.as_str())
            .filter(|id| !id.reborn && !facts.requeued)
        else {
            return false;
        };
        id.retracted_before(time)
            || id.accepted().any(|arrive| {
                let edited = edits && arrive.edit > *edit && arrive.span.end < time;
                let discarded = || {
                    facts.discards.iter().any(|discard| {
                        let covered = discard.through_version.is_none_or(|through| {
                            arrive.version.is_some_and(|version| version <= through)
                        });
                        covered && arrive.span.end < discard.first_start && discard.span.end < time
                    })
                };
                edited || (arrive.edit == *edit && discarded())
            })
    });
    found.map(|(name, _)| name.as_str())
}
