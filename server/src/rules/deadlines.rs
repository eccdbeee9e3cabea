//! When a turn is due, when a lease lapses, and what the passing of time does.

use super::{
    Conversation, EventKind, Holding, Micros, Pause, Step, Summary, lease::Ending, state::Timer,
};

/// Other sidecars hear of a renewal only if it comes this long after the last one
/// they heard of, and so they wait this much longer before ending an orphaned turn.
pub const RENEWAL_SLACK: Micros = 200_000;

/// What this sidecar knows about a lease from its own observations, so that no
/// decision compares two machines' clocks.
#[derive(Debug, Clone, Copy)]
pub struct Vantage {
    pub sidecar: u64,
    pub keeper_present: bool,
    /// When this sidecar first saw the latest published renewal.
    pub renewal_seen_at: Micros,
    /// When the store last became usable; the present moment while it is not.
    pub store_up_since: Micros,
}

impl Holding {
    pub fn expires_at(&self) -> Micros {
        self.renewed_at + self.ttl.min(self.allowance)
    }

    /// Whether this counts as the renewal that a sidecar saw at the keeper's time `seen`.
    pub fn is_renewal(&self, earlier: &Holding, seen: Micros) -> bool {
        (self.fence, self.keeper) == (earlier.fence, earlier.keeper)
            && self.renewed_at <= seen + RENEWAL_SLACK
    }

    /// `None` while it is another sidecar's job to end the turn.
    fn lapses_at(&self, vantage: &Vantage) -> Option<Micros> {
        let after_outage = vantage.store_up_since + self.ttl;
        if self.keeper == vantage.sidecar {
            let limit = self.renewed_at + self.allowance;
            Some(self.expires_at().max(after_outage).min(limit))
        } else if vantage.keeper_present {
            None
        } else {
            Some(after_outage.max(vantage.renewal_seen_at + self.ttl + RENEWAL_SLACK))
        }
    }
}

impl Timer {
    pub(super) fn cap_at(&self) -> Micros {
        self.waiting_since.unwrap_or(self.turn_ended_at) + self.max_wait
    }
}

impl Conversation {
    /// When a turn may start, once no lease is held.
    pub(super) fn due_at(&self) -> Option<Micros> {
        let core = &self.core;
        let timer = core.timer.filter(|_| core.pause.is_none())?;
        // No message can join a sealed or committed turn, so it awaits no quiet.
        let resumable = core.lease.is_none() && (core.seal.is_some() || !core.outboxes.is_empty());
        let ready_at = match resumable {
            true => timer.turn_ended_at,
            false => (timer.heard_at + timer.debounce)
                .min(timer.cap_at())
                .min(timer.flushed_at.unwrap_or(Micros::MAX)),
        };
        let ready_at = ready_at.max(timer.turn_ended_at);
        Some(ready_at.max(core.hold.map_or(0, |hold| hold.until)))
    }

    /// Takes all that was started "later" than this, by a faster clock, as started then,
    /// so that no deadline is awaited for longer than its own duration. Repeating it moves
    /// nothing further. A lease is left alone: only its keeper acts on its times.
    pub fn written_by(&mut self, latest: Micros) {
        let core = &mut self.core;
        let mut starts = vec![&mut core.touched_at];
        if let Some(timer) = &mut core.timer {
            starts.extend([&mut timer.heard_at, &mut timer.turn_ended_at]);
            starts.extend(timer.waiting_since.iter_mut().chain(&mut timer.flushed_at));
        }
        let hold = core
            .hold
            .as_mut()
            .map(|h| (&mut h.since, Some(&mut h.until)));
        let pause = core
            .pause
            .as_mut()
            .map(|p| (&mut p.since, p.until.as_mut()));
        for (since, until) in hold.into_iter().chain(pause) {
            if let Some(until) = until {
                *until = until.saturating_sub(since.saturating_sub(latest));
            }
            starts.push(since);
        }
        for start in starts {
            *start = latest.min(*start);
        }
    }
}

impl Summary {
    /// Moves the deadlines onto a clock that runs `skew` behind the one that wrote them.
    pub fn set_back(&mut self, skew: Micros) {
        let paused_until = self.pause.as_mut().and_then(|pause| pause.until.as_mut());
        for time in [self.due_at.as_mut(), self.cap_at.as_mut(), paused_until]
            .into_iter()
            .flatten()
        {
            *time = time.saturating_sub(skew);
        }
    }

    /// When a worker can be given a turn, if nothing else happens first.
    pub fn offer_at(&self) -> Option<Micros> {
        self.due_at.filter(|_| self.holding.is_none())
    }

    /// When time alone next changes the conversation.
    pub fn changes_at(&self, vantage: &Vantage) -> Option<Micros> {
        match &self.holding {
            Some(holding) => holding.lapses_at(vantage),
            None => self.pause?.until,
        }
    }
}

impl Step<'_> {
    pub(super) fn pass_time(&mut self) {
        let now = self.context.now;
        self.forget_old_ids();
        let core = &mut self.state.core;
        let over = |pause: &mut Pause| pause.until.is_some_and(|until| until <= now);
        if core.pause.take_if(over).is_some() {
            self.record(EventKind::Resumed, 0, "the pause ran out");
        }
        let lease = self.state.core.lease.as_ref();
        let lapses_at = lease.and_then(|lease| lease.holding.lapses_at(&self.context.vantage));
        if lapses_at.is_some_and(|at| at <= now) {
            self.end_turn(Ending::Lapsed);
        }
    }

    /// Drops what only described work that is now gone.
    pub(super) fn tidy(&mut self) {
        let pending = self.state.pending();
        let oldest = pending.first().map_or(u64::MAX, |message| message.version);
        let given = self.state.core.timer.map_or(0, |timer| timer.given_through);
        let first_waiting = pending.iter().find(|message| message.version > given);
        let first_waiting_at = first_waiting.map(|m| m.arrived_at.min(self.context.now));
        let owes_nothing = self.state.owes_nothing();

        let core = &mut self.state.core;
        core.failed_through.retain(|&mark| mark >= oldest);
        if core.lease.is_none() {
            core.seal.take_if(|seal| seal.through < oldest);
        }
        if oldest == u64::MAX {
            core.restarts = 0;
        }
        if let Some(timer) = &mut core.timer {
            timer.waiting_since =
                first_waiting_at.map(|at| timer.waiting_since.unwrap_or(at).max(at));
            timer.flushed_at.take_if(|_| oldest == u64::MAX);
        }
        if owes_nothing {
            core.timer = None;
            core.last_error.clear();
            core.hold.take_if(|hold| !hold.firm);
        }
    }
}
