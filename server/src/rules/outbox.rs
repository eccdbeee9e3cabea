//! Finishing a turn: the final check, and the sending of the committed reply.

use super::{
    Command, Content, Conversation, EventKind, Limits, Name, Part, Refusal, Step, Token,
    TurnStatus,
    lease::Ending,
    micros,
    settings::at_most,
    state::{Outbox, Receipt, Run},
    token::derived_key,
};

const KEPT_RECEIPTS: usize = 16;

#[derive(Debug, Clone, PartialEq)]
pub struct UnsentPart {
    pub index: u32,
    pub content: Content,
    pub idempotency_key: String,
    pub maybe_sent: bool,
}

#[derive(Debug, Clone)]
pub struct Commit {
    pub token: Token,
    pub outbox: Vec<Content>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Committed {
    Yes { unsent: Vec<UnsentPart> },
    Stale,
    Lost,
}

impl Command for Commit {
    type Answer = Committed;

    fn validate(&self, limits: &Limits) -> Result<(), Refusal> {
        at_most("outbox", self.outbox.len(), limits.outbox_parts, "parts")?;
        at_most("outbox", self.weight(), limits.outbox_bytes, "bytes")
    }

    fn weight(&self) -> usize {
        self.outbox.iter().map(Content::size).sum()
    }

    fn apply(&self, step: &mut Step) -> Result<Committed, Refusal> {
        let token = &self.token;
        step.renew(token);
        let mut receipts = step.state.core.receipts.iter();
        let repeat = receipts.any(|receipt| token.was_given(receipt.seed, receipt.fence));
        match step.lease_of(token) {
            None if repeat => return Ok(Committed::Yes { unsent: vec![] }),
            None => return Ok(Committed::Lost),
            Some(lease) if lease.holding.stale => {
                step.end_turn(Ending::Released);
                return Ok(Committed::Stale);
            }
            Some(lease) if lease.holding.sending => {}
            Some(lease) => step.commit(self, lease.through),
        }
        let outbox = step.outbox_with(token.seed).copied();
        let unsent = outbox.map_or_else(Vec::new, |o| step.state.unsent_of(&token.name, &o));
        Ok(Committed::Yes { unsent })
    }
}

#[derive(Debug, Clone)]
pub struct Ack {
    pub token: Token,
    pub sent_count: u32,
}

impl Command for Ack {
    type Answer = TurnStatus;

    fn apply(&self, step: &mut Step) -> Result<TurnStatus, Refusal> {
        let (token, sent) = (&self.token, self.sent_count);
        let state = &*step.state;
        let dead = state.dead_letters.iter().flat_map(|letter| &letter.outbox);
        let mut outboxes = state.core.outboxes.iter().chain(dead).copied();
        let outbox = outboxes.find(|outbox| token.was_given(outbox.seed, outbox.fence));
        if outbox.is_some() || step.lease_of(token).is_some() {
            let parts = outbox.map_or(0, |outbox| outbox.part_count());
            if sent > parts {
                return Err(Refusal::Invalid(format!(
                    "sent_count is {sent}; the limit is {parts}, the parts that were committed"
                )));
            }
        }
        step.renew(token);
        if let Some(outbox) = outbox.filter(|outbox| sent > outbox.sent) {
            step.record(EventKind::Sent, sent as usize, "");
            step.advance(Outbox {
                sent,
                attempts: 0,
                maybe_sent: false,
                ..outbox
            });
        }
        Ok(step.status(token))
    }
}

impl Step<'_> {
    pub(super) fn outbox_with(&mut self, seed: u64) -> Option<&mut Outbox> {
        let mut outboxes = self.state.core.outboxes.iter_mut();
        outboxes.find(|outbox| outbox.seed == seed)
    }

    fn commit(&mut self, commit: &Commit, through: u64) {
        let Token { seed, fence, .. } = commit.token;
        let messages = self.settle(through);
        let answered = self.state.messages_in(messages);
        let newest = answered.iter().map(|message| message.arrived_at).max();
        let time_to_reply = newest.map_or(0, |at| self.context.now.saturating_sub(at));
        self.record_timed(EventKind::Committed, answered.len(), "", time_to_reply);

        let after = self.state.core.serial;
        for content in commit.outbox.iter().cloned() {
            let serial = self.state.next_serial();
            self.state.parts.push(Part { serial, content });
        }
        let core = &mut self.state.core;
        let through = core.serial;
        let outbox = Outbox {
            seed,
            fence,
            messages,
            parts: Run { after, through },
            ..Outbox::default()
        };
        core.outboxes.insert(0, outbox);
        // It is gone if all of a sealed turn's messages were retracted.
        core.timer.get_or_insert_default();
        core.seal = None;
        core.restarts = 0;
        if core.receipts.len() >= KEPT_RECEIPTS {
            core.receipts.remove(0);
        }
        core.receipts.push(Receipt {
            seed,
            fence,
            finished_by: None,
        });
        self.advance(outbox);
    }

    /// Stores an outbox's progress, and ends its turn after the last part.
    fn advance(&mut self, outbox: Outbox) {
        let finished = outbox.sent == outbox.part_count();
        let max_turn = micros(self.context.settings.max_turn);
        let Some(stored) = self.outbox_with(outbox.seed) else {
            return self.advance_dead(outbox, finished);
        };
        *stored = outbox;

        let core = &mut self.state.core;
        core.last_error.clear();
        if let Some(lease) = core.lease.as_mut().filter(|l| l.seed == outbox.seed) {
            let holding = &mut lease.holding;
            (holding.sealed, holding.sending) = (true, true);
            // A turn that makes progress is not hung.
            holding.allowance = max_turn.max(holding.ttl);
            if finished {
                let mut receipts = core.receipts.iter_mut();
                if let Some(receipt) = receipts.find(|receipt| receipt.seed == outbox.seed) {
                    receipt.finished_by = Some(holding.fence);
                }
                self.take_lease();
            }
        }
        if finished {
            self.state.core.outboxes.retain(|o| o.seed != outbox.seed);
            self.state.free(&outbox);
        }
        self.tidy();
    }
}

impl Conversation {
    pub fn unsent(&self, name: &Name) -> Vec<UnsentPart> {
        let next = self.core.outboxes.first();
        next.map_or_else(Vec::new, |outbox| self.unsent_of(name, outbox))
    }

    pub(super) fn unsent_of(&self, name: &Name, outbox: &Outbox) -> Vec<UnsentPart> {
        let parts = &self.parts[outbox.parts.within(&self.parts, |part| part.serial)];
        let unsent = (0..).zip(parts).skip(outbox.sent as usize);
        unsent
            .map(|(index, part)| UnsentPart {
                index,
                content: part.content.clone(),
                idempotency_key: derived_key(name, outbox.seed, Some(index)),
                maybe_sent: outbox.maybe_sent && index == outbox.sent,
            })
            .collect()
    }
}
