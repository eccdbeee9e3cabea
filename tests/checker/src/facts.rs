//! Sorts one conversation's calls by message and by turn, and works out which turns committed.

use std::collections::{BTreeMap, HashMap};

use crate::{Arrival, Call, CommitResult, Op, Part, Settings, Status, Steer, Time, turn::Turn};

/// A sidecar answers a repeated Commit for this many commits.
const REMEMBERED_COMMITS: usize = 16;

/// When a call may have taken effect.
#[derive(Debug, Clone, Copy, Default)]
pub struct Span {
    pub start: Time,
    pub end: Time,
}

impl Span {
    fn of(call: &Call, answered: bool) -> Self {
        let end = if answered { call.end } else { Time::MAX };
        let start = call.start;
        Self { start, end }
    }
}

pub struct Arrive {
    pub span: Span,
    pub edit: u64,
    pub outcome: Arrival,
    pub version: Option<u64>,
}

/// Everything said about one message id.
#[derive(Default)]
pub struct Id {
    pub arrivals: Vec<Arrive>,
    pub retractions: Vec<Span>,
    /// It may have been forgotten and then accepted anew.
    pub reborn: bool,
}

impl Id {
    pub fn accepted(&self) -> impl Iterator<Item = &Arrive> {
        let all = self.arrivals.iter();
        all.filter(|arrive| arrive.outcome == Arrival::Accepted)
    }

    pub fn confirmed(&self) -> bool {
        self.arrivals.iter().any(|a| a.outcome != Arrival::Unknown)
    }

    pub fn retracted_before(&self, time: Time) -> bool {
        self.retractions.iter().any(|span| span.end < time)
    }
}

pub struct Discard {
    pub span: Span,
    pub through_version: Option<u64>,
    /// The earliest it can have acted: a repeated request id acts with its first call.
    pub first_start: Time,
}

pub struct Facts<'a> {
    pub settings: &'a Settings,
    pub ids: BTreeMap<&'a str, Id>,
    pub turns: BTreeMap<u64, Turn<'a>>,
    pub repeated_fences: Vec<u64>,
    /// From the start of the first call with the same request id.
    pub pauses: Vec<Span>,
    pub discards: Vec<Discard>,
    /// Messages and unsent parts, by letter.
    pub dead_letters: HashMap<u64, (u32, u32)>,
    /// Old work may have come back, so that order by age proves nothing.
    pub requeued: bool,
    /// The most that any message's policy allowed.
    pub max_restarts: u32,
    /// Parts that were sent although no turn can have committed them.
    pub stray_sends: Vec<&'a Part>,
}

impl<'a> Facts<'a> {
    pub fn gather(calls: &'a [Call], settings: &'a Settings, last_time: Time) -> Self {
        let mut facts = Self {
            settings,
            ids: BTreeMap::new(),
            turns: BTreeMap::new(),
            repeated_fences: Vec::new(),
            pauses: Vec::new(),
            discards: Vec::new(),
            dead_letters: HashMap::new(),
            requeued: false,
            max_restarts: 0,
            stray_sends: Vec::new(),
        };
        let mut calls = Vec::from_iter(calls);
        calls.sort_by_key(|call| call.start);
        let mut requests = HashMap::new();
        for call in &calls {
            facts.add_input(call, &mut requests);
            facts.add_turn(call);
        }
        calls.iter().for_each(|call| facts.add_to_turn(call));
        facts.find_reborn_ids(requests.len(), last_time);
        facts.link_resends();
        facts.link_sends(&calls);
        facts.find_possible_commits();
        facts
    }

    /// The turns that were to generate a reply, by fence.
    pub fn generations(&self) -> impl Iterator<Item = &Turn<'a>> {
        self.turns.values().filter(|turn| !turn.resends)
    }

    pub fn reborn(&self, id: &str) -> bool {
        self.ids.get(id).is_some_and(|id| id.reborn)
    }

    /// Whether a Discard may have acted between two moments.
    pub fn maybe_discarded(&self, from: Time, to: Time) -> bool {
        let mut all = self.discards.iter();
        all.any(|discard| discard.span.end >= from && discard.span.start <= to)
    }

    fn add_input(&mut self, call: &'a Call, requests: &mut HashMap<&'a str, Time>) {
        match &call.op {
            Op::Arrive {
                id,
                edit,
                outcome,
                version,
                max_restarts,
            } => {
                self.ids.entry(id).or_default().arrivals.push(Arrive {
                    span: Span::of(call, *outcome != Arrival::Unknown),
                    edit: *edit,
                    outcome: *outcome,
                    version: *version,
                });
                let allowed = max_restarts.unwrap_or(self.settings.max_restarts);
                self.max_restarts = self.max_restarts.max(allowed);
            }
            Op::Control {
                action,
                request_id,
                answered,
            } => {
                let span = Span::of(call, *answered);
                let first_start = match request_id.is_empty() {
                    true => call.start,
                    false => *requests.entry(request_id).or_insert(call.start),
                };
                match action {
                    Steer::Retract { id } => self.ids.entry(id).or_default().retractions.push(span),
                    Steer::Pause => self.pauses.push(Span {
                        start: first_start,
                        ..span
                    }),
                    &Steer::Discard { through_version } => {
                        self.discards.push(Discard {
                            span,
                            through_version,
                            first_start,
                        });
                    }
                }
            }
            Op::DeadLetter {
                letter,
                messages,
                unsent_parts,
            } => {
                self.dead_letters
                    .insert(*letter, (*messages, *unsent_parts));
            }
            Op::Requeue => self.requeued = true,
            _ => {}
        }
    }

    fn add_turn(&mut self, call: &'a Call) {
        let turn = match &call.op {
            Op::Acquire(offer) => Turn {
                fence: offer.fence,
                acquired: Span::of(call, true),
                version: Some(offer.version),
                key: &offer.key,
                sealed: offer.sealed,
                messages: &offer.messages,
                resends: !offer.unsent.is_empty(),
                offers: vec![(Span::of(call, true), &offer.unsent)],
                ..Turn::default()
            },
            Op::Reply {
                fence,
                key,
                messages,
                sealed,
                parts,
            } => {
                // A hook shows only that its turn was acquired before it, and committed after.
                let after = Span {
                    start: call.end,
                    end: Time::MAX,
                };
                let commit = |parts| (after, CommitResult::Unknown, parts);
                Turn {
                    fence: *fence,
                    acquired: Span {
                        start: 0,
                        end: call.start,
                    },
                    key,
                    sealed: *sealed,
                    messages,
                    commits: Vec::from_iter(parts.as_deref().map(commit)),
                    stopped_generating: Some(call.end),
                    ..Turn::default()
                }
            }
            _ => return,
        };
        if let Some(earlier) = self.turns.insert(turn.fence, turn) {
            self.repeated_fences.push(earlier.fence);
        }
    }

    fn add_to_turn(&mut self, call: &'a Call) {
        let (Op::Check { fence, .. }
        | Op::Commit { fence, .. }
        | Op::Ack { fence, .. }
        | Op::Release { fence }
        | Op::Committed { fence, .. }) = call.op
        else {
            return;
        };
        let Some(turn) = self.turns.get_mut(&fence) else {
            if let Op::Committed { key, .. } = &call.op {
                let acquired = Span {
                    start: 0,
                    end: call.start,
                };
                let turn = Turn {
                    fence,
                    acquired,
                    key,
                    resends: true,
                    ..Turn::default()
                };
                self.turns.insert(fence, turn);
            }
            return;
        };
        match &call.op {
            &Op::Check { seal, status, .. } => {
                turn.checks
                    .push((Span::of(call, status != Status::Unknown), status));
                turn.committed |= status == Status::Done;
                if seal && matches!(status, Status::Current | Status::Unknown) {
                    turn.first_seal.get_or_insert(call.start);
                }
            }
            Op::Commit {
                outbox,
                outcome,
                unsent,
                ..
            } => {
                let span = Span::of(call, *outcome != CommitResult::Unknown);
                turn.commits.push((span, *outcome, outbox));
                turn.offers.push((span, unsent));
                turn.committed |= *outcome == CommitResult::Committed;
                turn.stop_generating(call.start);
            }
            &Op::Ack {
                sent_count, status, ..
            } => {
                turn.acks.push((
                    Span::of(call, status != Status::Unknown),
                    sent_count,
                    status,
                ));
            }
            Op::Release { .. } => {
                turn.released = Some(turn.released.map_or(call.end, |t| t.min(call.end)));
                turn.stop_generating(call.start);
            }
            _ => turn.committed = true,
        }
    }

    fn find_reborn_ids(&mut self, requests: usize, last_time: Time) {
        let crowded = self.ids.len() + requests > self.settings.remembered_ids;
        for id in self.ids.values_mut() {
            let arrivals = id.arrivals.iter().map(|arrive| arrive.span);
            let spans = arrivals.chain(id.retractions.iter().copied());
            let first = spans.clone().map(|span| span.start).min().unwrap_or(0);
            let last = spans.clone().map(|span| span.end).max().unwrap_or(0);
            let aged = last.min(last_time).saturating_sub(first) >= self.settings.retention;
            id.reborn = spans.count() > 1 && (crowded || aged);
        }
    }

    /// A reply that is offered again was committed, by the last turn that generated under its key.
    fn link_resends(&mut self) {
        let mut by_key = HashMap::new();
        let mut origins = Vec::new();
        for turn in self.turns.values_mut() {
            if turn.resends {
                turn.origin = by_key.get(turn.key).copied();
                origins.extend(turn.origin);
            } else if turn.first_commit().is_some() {
                by_key.insert(turn.key, turn.fence);
            }
        }
        for fence in origins {
            self.turns
                .entry(fence)
                .and_modify(|turn| turn.committed = true);
        }
    }

    /// A sent part belongs to the newest turn that wrote it, and shows that this turn committed.
    fn link_sends(&mut self, calls: &[&'a Call]) {
        let mut sends = calls
            .iter()
            .filter_map(|call| match &call.op {
                Op::Send(part) => Some((call.start, part)),
                _ => None,
            })
            .peekable();
        if sends.peek().is_none() {
            return;
        }
        let mut writers = HashMap::<_, Vec<_>>::new();
        for turn in self.generations() {
            for (index, content) in turn.outboxes().flat_map(|outbox| (0u32..).zip(outbox)) {
                let writer = (turn.fence, turn.first_commit());
                writers.entry((index, *content)).or_default().push(writer);
            }
        }
        let mut by_key = HashMap::new();
        for (time, part) in sends {
            let writer = by_key.entry(part.idempotency_key).or_insert_with(|| {
                let mut writers = writers.get(&(part.index, part.content))?.iter();
                Some(writers.rfind(|(_, since)| *since <= Some(time))?.0)
            });
            match writer.and_then(|fence| self.turns.get_mut(&fence)) {
                Some(turn) if turn.wrote(part) => {
                    turn.committed = true;
                    turn.sends.push((time, part));
                }
                _ => self.stray_sends.push(part),
            }
        }
    }

    fn find_possible_commits(&mut self) {
        for (later_turns, turn) in self.turns.values_mut().rev().enumerate() {
            let lost = turn.told(Status::Lost, CommitResult::Lost);
            let refused = turn
                .commits
                .iter()
                .find(|commit| commit.1 == CommitResult::Lost);
            // LOST is also what a repeat gets once the commit has been forgotten.
            let waited = lost.unwrap_or(0).saturating_sub(turn.acquired.start);
            let forgettable =
                later_turns >= REMEMBERED_COMMITS || waited >= self.settings.retention;
            let ruled_out = turn.went_stale().is_some() || (refused.is_some() && !forgettable);
            turn.maybe_committed = turn.committed || (turn.first_commit().is_some() && !ruled_out);
        }
    }
}
