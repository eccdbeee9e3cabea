//! One lease at a time, a holder that lost it cannot commit, and fences and versions rise.

use std::collections::HashSet;

use super::Flag;
use crate::{CommitResult, Status, facts::Facts, timeline::Timeline, turn::Turn};

pub fn check(facts: &Facts, flag: Flag) {
    for fence in &facts.repeated_fences {
        flag(format!("two turns have fence {fence}"));
    }
    leases(facts, flag);
    versions(facts, flag);
}

fn leases(facts: &Facts, flag: Flag) {
    let fences = Timeline::from_iter(facts.turns.values().map(|t| (t.acquired.end, t.fence)));
    let pauses = Timeline::from_iter(facts.pauses.iter().map(|span| (span.end, span.start)));
    let total_discards = facts
        .discards
        .iter()
        .filter(|d| d.through_version.is_none());
    let discards = Timeline::from_iter(total_discards.map(|d| (d.span.end, d.first_start)));
    for turn in facts.turns.values() {
        let fence = turn.fence;
        if fences.before(turn.acquired.start) > Some(fence) {
            flag(format!("turn {fence} came after one with a greater fence"));
        }
        let Some(held) = last_held(turn) else {
            continue;
        };
        let lost = turn.told(Status::Lost, CommitResult::Lost);
        // A sealed turn may hold only retracted messages, which a Discard does not touch.
        let retracted = |id: &str| {
            facts
                .ids
                .get(id)
                .is_some_and(|id| !id.retractions.is_empty())
        };
        let discardable = turn.messages.iter().any(|(id, _)| !retracted(id));
        let ends = [
            (fences.before(held) > Some(fence), "a later turn had begun"),
            (
                turn.released.is_some_and(|end| end < held),
                "it was released",
            ),
            (lost.is_some_and(|end| end < held), "it was told LOST"),
            (pauses.before(held) > Some(turn.acquired.end), "a pause"),
            (
                discards.before(held) > Some(turn.acquired.end) && discardable,
                "a discard",
            ),
        ];
        if let Some((_, cause)) = ends.iter().find(|(ended, _)| *ended) {
            flag(format!(
                "turn {fence} still held its lease at {held}, after {cause}"
            ));
        }
    }
}

/// The latest moment at or after which the turn certainly had its lease.
fn last_held(turn: &Turn) -> Option<u64> {
    let holding = |status| matches!(status, Status::Current | Status::Stale);
    let checks = turn.checks.iter().filter(|check| holding(check.1));
    let acks = turn.acks.iter().filter(|ack| holding(ack.2));
    let commit = turn
        .first_commit()
        .filter(|_| turn.committed && !turn.resends);
    let starts = checks
        .map(|check| check.0.start)
        .chain(acks.map(|ack| ack.0.start));
    starts.chain(commit).max()
}

fn versions(facts: &Facts, flag: Flag) {
    let accepted = facts.ids.values().flat_map(|id| id.accepted());
    let accepted = Vec::from_iter(accepted.filter_map(|a| Some((a.span, a.version?))));
    let versions = Timeline::from_iter(accepted.iter().map(|(span, version)| (span.end, *version)));
    let mut seen = HashSet::new();
    for (span, version) in accepted {
        if !seen.insert(version) || versions.before(span.start) > Some(version) {
            flag(format!(
                "the version did not rise when a message got {version}"
            ));
        }
    }
    let mut highest = None;
    for turn in facts.generations().filter(|turn| !turn.sealed) {
        if turn.version.is_some() && turn.version < highest {
            flag(format!(
                "turn {} has a lower version than an earlier one",
                turn.fence
            ));
        }
        highest = highest.max(turn.version);
    }
}
