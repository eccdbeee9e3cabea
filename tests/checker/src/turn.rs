//! Everything that callers saw of one turn.

use crate::{CommitResult, Digest, Message, Part, Status, Time, facts::Span};

#[derive(Default)]
pub struct Turn<'a> {
    pub fence: u64,
    pub acquired: Span,
    pub version: Option<u64>,
    pub key: &'a str,
    pub sealed: bool,
    pub messages: &'a [Message],
    /// It was given a committed reply to send, and generates nothing.
    pub resends: bool,
    /// With `resends`: the fence of the turn that committed that reply.
    pub origin: Option<u64>,
    /// The unsent parts in each answer.
    pub offers: Vec<(Span, &'a [Part])>,
    pub checks: Vec<(Span, Status)>,
    pub acks: Vec<(Span, u32, Status)>,
    pub commits: Vec<(Span, CommitResult, &'a [Digest])>,
    pub sends: Vec<(Time, &'a Part)>,
    /// The start of the first seal that may have taken effect.
    pub first_seal: Option<Time>,
    pub released: Option<Time>,
    pub stopped_generating: Option<Time>,
    /// Known to have committed.
    pub committed: bool,
    /// Known to have committed, or not known not to.
    pub maybe_committed: bool,
}

impl<'a> Turn<'a> {
    fn live_commits(&self) -> impl Iterator<Item = &(Span, CommitResult, &'a [Digest])> {
        let all = self.commits.iter();
        all.filter(|(_, result, _)| {
            matches!(result, CommitResult::Committed | CommitResult::Unknown)
        })
    }

    /// The start of the first Commit that may have taken effect.
    pub fn first_commit(&self) -> Option<Time> {
        self.live_commits().map(|(span, ..)| span.start).min()
    }

    /// Each outbox that may have been stored: repeats of a Commit need not agree.
    pub fn outboxes(&self) -> impl Iterator<Item = &'a [Digest]> {
        self.live_commits().map(|(.., outbox)| *outbox)
    }

    pub fn wrote(&self, part: &Part) -> bool {
        let mut outboxes = self.outboxes();
        outboxes.any(|outbox| outbox.get(part.index as usize) == Some(&part.content))
    }

    /// When its holder first heard this answer, from CheckVersion or from Commit.
    pub fn told(&self, status: Status, result: CommitResult) -> Option<Time> {
        let checks = self.checks.iter().filter(|check| check.1 == status);
        let commits = self.commits.iter().filter(|commit| commit.1 == result);
        let ends = checks.map(|c| c.0.end).chain(commits.map(|c| c.0.end));
        ends.min()
    }

    pub fn went_stale(&self) -> Option<Time> {
        self.told(Status::Stale, CommitResult::Stale)
    }

    pub fn stop_generating(&mut self, time: Time) {
        self.stopped_generating = Some(self.stopped_generating.map_or(time, |t| t.min(time)));
    }
}
