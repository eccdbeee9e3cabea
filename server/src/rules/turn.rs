//! Granting a turn.

use std::time::Duration;

use super::{
    Command, EventKind, Holding, Limits, MIN_TTL, Message, Micros, Name, Refusal, Step, Token,
    UnsentPart, micros,
    state::{Lease, Seal},
    token::derived_key,
};

#[derive(Debug, Clone)]
pub struct Acquire {
    pub name: Name,
    pub holder: String,
    pub ttl: Option<Duration>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Acquired {
    Turn(Box<Turn>),
    Idle,
    NotDue { retry_after: Micros },
    Held { retry_after: Micros, holder: String },
    Paused,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Turn {
    pub token: Token,
    pub version: u64,
    pub messages: Vec<Message>,
    pub unsent: Vec<UnsentPart>,
    pub sealed: bool,
    pub key: String,
    pub attempt: u32,
    pub last_attempt: bool,
    pub expires_at: Micros,
}

impl Acquire {
    /// Also for a caller that names no conversation.
    pub fn check(holder: &str, ttl: Option<Duration>, limits: &Limits) -> Result<(), Refusal> {
        limits.check_id("holder", holder)?;
        if ttl.is_some_and(|ttl| ttl < MIN_TTL) {
            return Err(Refusal::Invalid(format!(
                "ttl must be at least {MIN_TTL:?}"
            )));
        }
        limits.check_duration("ttl", ttl)
    }
}

impl Command for Acquire {
    type Answer = Acquired;

    fn validate(&self, limits: &Limits) -> Result<(), Refusal> {
        Self::check(&self.holder, self.ttl, limits)
    }

    fn apply(&self, step: &mut Step) -> Result<Acquired, Refusal> {
        let (now, core) = (step.context.now, &step.state.core);
        if core.pause.is_some() {
            return Ok(Acquired::Paused);
        }
        if let Some(Lease { holding, .. }) = &core.lease {
            let left = holding.expires_at().saturating_sub(now);
            return Ok(Acquired::Held {
                retry_after: left.clamp(super::RENEWAL_SLACK, holding.ttl.max(micros(MIN_TTL))),
                holder: holding.holder.clone(),
            });
        }
        Ok(match step.state.due_at() {
            None => Acquired::Idle,
            Some(due_at) if due_at > now => Acquired::NotDue {
                retry_after: due_at - now,
            },
            Some(due_at) => Acquired::Turn(Box::new(step.grant(self, due_at))),
        })
    }
}

impl Step<'_> {
    fn grant(&mut self, request: &Acquire, due_at: Micros) -> Turn {
        let (now, settings) = (self.context.now, self.context.settings);
        let attempt = self.state.attempts() + 1;
        let core = &mut self.state.core;
        let timer = core.timer.get_or_insert_default();
        let lateness = now.saturating_sub(due_at);
        let outbox = core.outboxes.first().copied();

        let work = match (outbox, core.seal) {
            (Some(outbox), _) => Seal {
                through: outbox.messages.through,
                seed: outbox.seed,
            },
            (None, Some(seal)) => seal,
            (None, None) => {
                let fresh = Seal {
                    through: core.version,
                    seed: self.context.random.next_u64(),
                };
                core.seal = (core.restarts >= timer.max_restarts).then_some(fresh);
                timer.given_through = core.version;
                timer.waiting_since = None;
                fresh
            }
        };
        core.fence += 1;
        core.hold = None;
        let ttl = request.ttl.unwrap_or(settings.ttl);
        let holding = Holding {
            holder: request.holder.clone(),
            fence: core.fence,
            keeper: self.context.vantage.sidecar,
            ttl: micros(ttl),
            acquired_at: now,
            renewed_at: now,
            allowance: micros(settings.max_turn.max(ttl)),
            stale: false,
            sealed: outbox.is_some() || core.seal.is_some(),
            sending: outbox.is_some(),
        };
        let token = Token {
            name: request.name.clone(),
            fence: core.fence,
            secret: self.context.random.next_u64(),
            seed: work.seed,
        };

        let state = &*self.state;
        let run = outbox.map_or(state.pending_through(work.through), |o| o.messages);
        let mut messages = state.messages_in(run).to_vec();
        messages.sort_by_key(Message::place);
        let turn = Turn {
            version: state.core.version,
            messages,
            unsent: outbox.map_or_else(Vec::new, |o| state.unsent_of(&request.name, &o)),
            sealed: holding.sealed,
            key: derived_key(&request.name, work.seed, None),
            attempt,
            last_attempt: attempt >= settings.max_attempts,
            expires_at: holding.expires_at(),
            token,
        };
        self.state.core.lease = Some(Lease {
            holding,
            secret: turn.token.secret,
            seed: work.seed,
            through: work.through,
        });
        let count = turn.messages.len();
        self.record_timed(EventKind::Acquired, count, &request.holder, lateness);
        turn
    }
}
