//! A committed outbox is offered, in order and unchanged, until it is acknowledged, dead or
//! discarded. The next turn waits for it.

use std::collections::{HashMap, HashSet};

use super::Flag;
use crate::{Part, Time, facts::Facts, timeline::Timeline, turn::Turn};

pub fn check(facts: &Facts, flag: Flag) {
    for part in &facts.stray_sends {
        flag(format!(
            "a part {} was sent that no turn had committed",
            part.index
        ));
    }
    let mut resenders = HashMap::<u64, Vec<&Turn>>::new();
    for turn in facts.turns.values().filter(|turn| turn.resends) {
        match turn.origin {
            Some(origin) => resenders.entry(origin).or_default().push(turn),
            None => flag(format!(
                "turn {} resends a reply that nobody committed",
                turn.fence
            )),
        }
    }
    let mut owners = HashMap::new();
    let mut unfinished = Vec::new();
    let mut turns = facts.generations().peekable();
    while let Some(turn) = turns.next() {
        if !turn.committed {
            continue;
        }
        let mut holders = vec![turn];
        holders.extend(resenders.remove(&turn.fence).unwrap_or_default());
        let outbox = Outbox::new(turn, holders);
        outbox.check_offers(facts, flag);
        outbox.check_sends(flag);
        let mut keys = HashMap::new();
        for part in outbox.parts() {
            let (key, owner) = (part.idempotency_key, (turn.fence, part.index));
            if *keys.entry(part.index).or_insert(key) != key
                || *owners.entry(key).or_insert(owner) != owner
            {
                flag(format!(
                    "(turn, part) {owner:?} has no idempotency key of its own"
                ));
            }
        }
        let next = turns
            .peek()
            .filter(|_| !facts.requeued)
            .map(|next| next.acquired.end);
        if let Some(deadline) = next.or(facts.settings.settled.then_some(Time::MAX))
            && outbox.sent_at_most(deadline) < outbox.shortest()
            && !facts.maybe_discarded(turn.acquired.start, deadline)
        {
            unfinished.push(turn.fence);
        }
    }
    let dead = facts
        .dead_letters
        .values()
        .filter(|(_, parts)| *parts > 0)
        .count();
    if unfinished.len() > dead {
        flag(format!(
            "the replies of turns {unfinished:?} were left unsent, and {dead} are dead"
        ));
    }
}

/// A committed reply, and every turn that was given it.
struct Outbox<'a> {
    author: &'a Turn<'a>,
    holders: Vec<&'a Turn<'a>>,
    maybe_acked: Timeline,
    acked: Timeline,
}

impl<'a> Outbox<'a> {
    fn new(author: &'a Turn<'a>, holders: Vec<&'a Turn<'a>>) -> Self {
        let acks = holders.iter().flat_map(|turn| &turn.acks);
        let sends = author
            .sends
            .iter()
            .map(|(time, part)| (*time, u64::from(part.index) + 1));
        let tried = acks
            .clone()
            .map(|(span, count, _)| (span.start, u64::from(*count)));
        // An Ack that raced its own Commit may have found no outbox yet.
        let given = holders.iter().flat_map(|turn| {
            let offers = turn.offers.iter().filter(|(_, parts)| !parts.is_empty());
            let since = offers.map(|(span, _)| span.end).min().unwrap_or(Time::MAX);
            turn.acks
                .iter()
                .filter(move |(span, ..)| span.start > since)
        });
        Self {
            author,
            maybe_acked: tried.chain(sends).collect(),
            acked: given
                .map(|(span, count, _)| (span.end, u64::from(*count)))
                .collect(),
            holders,
        }
    }

    fn shortest(&self) -> u64 {
        self.author.outboxes().map(<[_]>::len).min().unwrap_or(0) as u64
    }

    fn sent_at_most(&self, time: Time) -> u64 {
        self.maybe_acked.by(time).unwrap_or(0)
    }

    fn parts(&self) -> impl Iterator<Item = &Part> {
        let offers = self.holders.iter().flat_map(|turn| &turn.offers);
        let sent = self.author.sends.iter().map(|(_, part)| *part);
        offers.flat_map(|(_, parts)| *parts).chain(sent)
    }

    fn check_offers(&self, facts: &Facts, flag: Flag) {
        for turn in &self.holders {
            let fence = turn.fence;
            for (span, parts) in turn.offers.iter().filter(|(_, parts)| !parts.is_empty()) {
                let first = parts[0].index;
                let in_order = (first..)
                    .zip(*parts)
                    .all(|(index, part)| part.index == index);
                let unchanged = self.author.outboxes().any(|outbox| {
                    let rest = outbox.iter().skip(first as usize);
                    rest.eq(parts.iter().map(|part| &part.content))
                });
                if !in_order || !unchanged {
                    flag(format!(
                        "turn {fence} was given parts other than those committed"
                    ));
                } else if u64::from(first) > self.sent_at_most(span.end) {
                    flag(format!(
                        "turn {fence} starts at part {first}, skipping an unsent one"
                    ));
                } else if self.acked.before(span.start) > Some(first.into()) && !facts.requeued {
                    flag(format!("turn {fence} was given part {first} after its Ack"));
                }
            }
        }
    }

    fn check_sends(&self, flag: Flag) {
        let fence = self.author.fence;
        let mut unwarned = HashSet::new();
        for (time, part) in &self.author.sends {
            let index = part.index;
            if u64::from(index) > self.sent_at_most(time.saturating_sub(1))
                && !self.sent_by(index - 1, *time)
            {
                flag(format!(
                    "part {index} of turn {fence} was sent out of order"
                ));
            }
            if !part.maybe_sent && !unwarned.insert(index) {
                flag(format!(
                    "part {index} of turn {fence} was sent again without maybe_sent"
                ));
            }
        }
    }

    fn sent_by(&self, index: u32, time: Time) -> bool {
        let mut sends = self.author.sends.iter();
        sends.any(|(at, part)| part.index == index && *at <= time)
    }
}
