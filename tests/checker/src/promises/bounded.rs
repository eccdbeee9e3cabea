//! A user who never pauses gets a sealed turn after `max_restarts` stale ones.

use std::collections::HashMap;

use super::Flag;
use crate::facts::Facts;

pub fn check(facts: &Facts, flag: Flag) {
    if facts.requeued {
        return;
    }
    // Counted by id: while one stays pending, the sidecar's own count cannot have been reset.
    let mut restarts = HashMap::<&str, u32>::new();
    for turn in facts.generations() {
        let ids = turn.messages.iter().map(|(id, _)| id.as_str());
        let ids = ids.filter(|id| !facts.reborn(id));
        let most = ids
            .clone()
            .map(|id| restarts.get(id).copied().unwrap_or(0))
            .max();
        if let Some(most) = most.filter(|most| *most >= facts.max_restarts && !turn.sealed) {
            flag(format!(
                "turn {} is not sealed after {most} stale ones",
                turn.fence
            ));
        }
        if turn.maybe_committed || turn.sealed || turn.first_seal.is_some() {
            restarts = HashMap::new();
        } else if turn.went_stale().is_some() {
            ids.for_each(|id| *restarts.entry(id).or_default() += 1);
        }
    }
}
