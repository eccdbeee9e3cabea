//! A running turn: renewing it, sealing it, and every way it can end unfinished.

use std::time::Duration;

use super::{
    Command, EventKind, Limits, Micros, Refusal, Step, Token,
    history::cut,
    micros,
    state::{Hold, Lease, Seal},
};

const ERROR_BYTES: usize = 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TurnStatus {
    Current,
    Stale,
    Lost,
    Done,
}

#[derive(Debug, Clone)]
pub struct Check {
    pub token: Token,
    pub renew: bool,
    pub seal: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Checked {
    pub status: TurnStatus,
    pub version: u64,
    pub expires_at: Option<Micros>,
    /// How long the call may stay open, which leaves time to renew twice more.
    pub longest_wait: Micros,
}

impl Command for Check {
    type Answer = Checked;

    fn apply(&self, step: &mut Step) -> Result<Checked, Refusal> {
        if self.renew {
            step.renew(&self.token);
        }
        let status = step.status(&self.token);
        if self.seal && status == TurnStatus::Current {
            step.seal();
        }
        let holding = step.lease_of(&self.token).map(|lease| &lease.holding);
        let open = status == TurnStatus::Current && !self.seal;
        Ok(Checked {
            status,
            version: step.state.core.version,
            expires_at: holding.map(|holding| holding.expires_at()),
            longest_wait: holding
                .filter(|_| open)
                .map_or(0, |holding| holding.ttl / 3),
        })
    }
}

#[derive(Debug, Clone)]
pub struct Failure {
    message: String,
    permanent: bool,
}

impl Failure {
    pub fn new(message: &str, permanent: bool) -> Self {
        let message = cut(message, ERROR_BYTES).to_owned();
        Self { message, permanent }
    }
}

#[derive(Debug, Clone)]
pub struct Release {
    pub token: Token,
    pub failure: Option<Failure>,
    pub retry_after: Option<Duration>,
}

impl Command for Release {
    type Answer = ();

    fn validate(&self, limits: &Limits) -> Result<(), Refusal> {
        limits.check_duration("retry_after", self.retry_after)
    }

    fn apply(&self, step: &mut Step) -> Result<(), Refusal> {
        if step.lease_of(&self.token).is_none() {
            return Ok(());
        }
        step.end_turn(
            self.failure
                .as_ref()
                .map_or(Ending::Released, Ending::Failed),
        );
        if let Some(retry_after) = self.retry_after {
            step.state.core.hold = Some(Hold {
                since: step.context.now,
                until: step.context.now + micros(retry_after),
                firm: true,
            });
        }
        Ok(())
    }
}

/// An operator ends the turn with this fence. Answers whether it was still running.
#[derive(Debug, Clone)]
pub struct Revoke {
    pub fence: u64,
}

impl Command for Revoke {
    type Answer = bool;

    fn apply(&self, step: &mut Step) -> Result<bool, Refusal> {
        let lease = step.state.core.lease.as_ref();
        let running = lease.is_some_and(|lease| lease.holding.fence == self.fence);
        if running {
            step.end_turn(Ending::Revoked);
        }
        Ok(running)
    }
}

pub(super) enum Ending<'a> {
    Released,
    Revoked,
    Lapsed,
    Failed(&'a Failure),
}

impl Step<'_> {
    pub(super) fn lease_of(&self, token: &Token) -> Option<&Lease> {
        let lease = self.state.core.lease.as_ref()?;
        (lease.holding.fence == token.fence && lease.secret == token.secret).then_some(lease)
    }

    pub(super) fn status(&self, token: &Token) -> TurnStatus {
        let mut receipts = self.state.core.receipts.iter();
        match self.lease_of(token) {
            Some(lease) if lease.holding.stale => TurnStatus::Stale,
            Some(_) => TurnStatus::Current,
            None if receipts
                .any(|r| r.seed == token.seed && r.finished_by == Some(token.fence)) =>
            {
                TurnStatus::Done
            }
            None => TurnStatus::Lost,
        }
    }

    pub(super) fn renew(&mut self, token: &Token) {
        let (now, sidecar) = (self.context.now, self.context.vantage.sidecar);
        let held = self.lease_of(token).is_some();
        let Some(Lease { holding, .. }) = self.state.core.lease.as_mut().filter(|_| held) else {
            return;
        };
        // The cap keeps an outage, or another keeper's clock, from using up the turn.
        let elapsed = now.saturating_sub(holding.renewed_at).min(holding.ttl);
        holding.allowance = holding.allowance.saturating_sub(elapsed);
        holding.renewed_at = now;
        holding.keeper = sidecar;
        match holding.allowance {
            0 => self.end_turn(Ending::Lapsed),
            _ => self.touch(),
        }
    }

    fn seal(&mut self) {
        let core = &mut self.state.core;
        if let Some(lease) = core.lease.as_mut().filter(|lease| !lease.holding.sealed) {
            lease.holding.sealed = true;
            core.seal = Some(Seal {
                through: lease.through,
                seed: lease.seed,
            });
            self.record(EventKind::Sealed, 0, "");
        }
    }

    pub(super) fn take_lease(&mut self) -> Option<Lease> {
        let lease = self.state.core.lease.take()?;
        if let Some(timer) = &mut self.state.core.timer {
            timer.turn_ended_at = self.context.now;
        }
        Some(lease)
    }

    pub(super) fn end_turn(&mut self, ending: Ending) {
        let Some(lease) = self.take_lease() else {
            return;
        };
        let holding = &lease.holding;
        if let Some(outbox) = self.outbox_with(lease.seed) {
            outbox.maybe_sent = true;
        }
        if holding.stale {
            self.state.core.restarts = self.state.core.restarts.saturating_add(1);
            self.record(EventKind::Stale, 0, &holding.holder);
        }
        match ending {
            Ending::Released if holding.stale => {}
            Ending::Released => self.record(EventKind::Released, 0, &holding.holder),
            Ending::Revoked => self.record(EventKind::Revoked, 0, &holding.holder),
            Ending::Lapsed => {
                self.record(EventKind::Lapsed, 0, &holding.holder);
                let error = match holding.allowance <= holding.ttl {
                    true => "the turn reached its longest allowed time",
                    false => "the lease ran out: the worker died or stalled",
                };
                self.charge_attempt(&lease, error, false);
            }
            Ending::Failed(failure) => {
                self.record(EventKind::Failed, 0, &failure.message);
                let error = &failure.message;
                if let Some(attempts) = self.charge_attempt(&lease, error, failure.permanent) {
                    self.back_off(attempts);
                }
            }
        }
        self.tidy();
    }

    /// Returns the attempts used so far, unless the work went to the dead letters.
    fn charge_attempt(&mut self, lease: &Lease, error: &str, permanent: bool) -> Option<u32> {
        let allowed = match permanent {
            true => 0,
            false => self.context.settings.max_attempts,
        };
        error.clone_into(&mut self.state.core.last_error);
        if let Some(outbox) = self.outbox_with(lease.seed) {
            outbox.attempts += 1;
            let outbox = *outbox;
            if outbox.attempts < allowed {
                return Some(outbox.attempts);
            }
            self.bury_outbox(outbox);
            return None;
        }

        self.state.core.failed_through.push(lease.through);
        let state = &*self.state;
        let held = state.messages_in(state.pending_through(lease.through));
        let attempts = state.attempts_at(held.first()?);
        let spent = held.iter().take_while(|m| state.attempts_at(m) >= allowed);
        match spent.last().map(|message| message.version) {
            Some(through) => {
                self.bury_messages(through, attempts);
                None
            }
            None => Some(attempts),
        }
    }

    fn back_off(&mut self, attempts: u32) {
        let settings = self.context.settings;
        let doubled = micros(settings.backoff).saturating_mul(1 << (attempts - 1).min(40));
        let longest = doubled.min(micros(settings.max_backoff));
        let jitter = self.context.random.next_u64() % (longest / 5 + 1);
        self.state.core.hold = Some(Hold {
            since: self.context.now,
            until: self.context.now + longest - jitter,
            firm: false,
        });
    }
}
