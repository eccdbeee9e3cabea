//! Messages coming in: originals, edits and repeats.

use std::time::Duration;

use super::{
    Command, Content, EventKind, Limits, Message, Micros, Refusal, Step, memory::recalls, micros,
    settings::at_most, state::Timer,
};

#[derive(Debug, Clone, Default)]
pub struct PolicyRequest {
    pub debounce: Option<Duration>,
    pub max_wait: Option<Duration>,
    pub max_restarts: Option<u32>,
}

#[derive(Debug, Clone, Default)]
pub struct Arrive {
    pub id: String,
    pub content: Content,
    pub order: i64,
    pub edit: u64,
    pub policy: PolicyRequest,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Arrived {
    pub accepted: bool,
    pub version: u64,
    pub due_at: Option<Micros>,
}

impl Command for Arrive {
    type Answer = Arrived;
    const BRINGS_WORK: bool = true;

    fn validate(&self, limits: &Limits) -> Result<(), Refusal> {
        limits.require_id("message_id", &self.id)?;
        at_most("content", self.weight(), limits.message_bytes, "bytes")?;
        limits.check_duration("policy.debounce", self.policy.debounce)?;
        limits.check_duration("policy.max_wait", self.policy.max_wait)
    }

    fn weight(&self) -> usize {
        self.content.size()
    }

    fn apply(&self, step: &mut Step) -> Result<Arrived, Refusal> {
        let state = &*step.state;
        let earlier = state.pending().iter().rfind(|m| m.id == self.id);
        let accepted = match earlier {
            Some(earlier) => self.edit > earlier.edit,
            None => !step.has_seen(&self.id),
        };
        if accepted {
            step.accept(self, earlier.map(|m| (m.version, m.place(), m.arrived_at)))?;
        }
        let pending = !step.state.pending().is_empty();
        Ok(Arrived {
            accepted,
            version: step.state.core.version,
            due_at: step.state.due_at().filter(|_| pending),
        })
    }
}

impl Step<'_> {
    pub(super) fn has_seen(&self, id: &str) -> bool {
        recalls(&self.state.message_ids, id) || self.state.messages.iter().any(|m| m.id == id)
    }

    fn accept(
        &mut self,
        arrive: &Arrive,
        earlier: Option<(u64, (i64, u64), Micros)>,
    ) -> Result<(), Refusal> {
        // A sealed turn keeps the text it was given; the edit waits beside it.
        let sealed_through = self.state.core.seal.map_or(0, |seal| seal.through);
        let replaced = earlier
            .map(|(version, ..)| version)
            .filter(|&version| version > sealed_through);
        self.check_store_has_room()?;
        self.check_dead_letters_have_room()?;
        self.check_inbox_has_room(arrive.content.size(), replaced)?;

        if let Some(replaced) = replaced {
            self.state.messages.retain(|m| m.version != replaced);
        }
        let version = self.raise_version();
        self.state.messages.push(Message {
            version,
            id: arrive.id.clone(),
            content: arrive.content.clone(),
            order: earlier.map_or(arrive.order, |(_, (order, _), _)| order),
            edit: arrive.edit,
            arrived_at: earlier.map_or(self.context.now, |(.., arrived_at)| arrived_at),
            first_version: earlier.map(|(_, (_, first_version), _)| first_version),
        });
        self.restart_timer(&arrive.policy);
        self.state.core.hold.take_if(|hold| !hold.firm);
        let kind = earlier.map_or(EventKind::Arrived, |_| EventKind::Edited);
        self.record(kind, 1, &arrive.id);
        Ok(())
    }

    /// Notes a change to what the user said, which makes an unsealed turn stale.
    pub(super) fn raise_version(&mut self) -> u64 {
        let core = &mut self.state.core;
        if let Some(lease) = &mut core.lease {
            lease.holding.stale = !lease.holding.sealed;
        }
        core.version += 1;
        core.version
    }

    pub(super) fn restart_timer(&mut self, policy: &PolicyRequest) {
        let (now, settings) = (self.context.now, self.context.settings);
        let debounce = policy.debounce.unwrap_or(settings.debounce);
        let running = self.state.core.timer.unwrap_or_default();
        self.state.core.timer = Some(Timer {
            debounce: micros(debounce),
            max_wait: micros(policy.max_wait.unwrap_or(settings.max_wait.max(debounce))),
            max_restarts: policy.max_restarts.unwrap_or(settings.max_restarts),
            heard_at: now,
            waiting_since: running.waiting_since.or(Some(now)),
            // A flush lasts through retries, until a message follows those that it gave out.
            flushed_at: running.waiting_since.and(running.flushed_at),
            ..running
        });
    }

    pub(super) fn check_store_has_room(&self) -> Result<(), Refusal> {
        if self.context.store_full {
            return Err(Refusal::Full(
                "the store is nearly full, so new messages are refused until turns, retention \
                 or an operator free some of it"
                    .into(),
            ));
        }
        Ok(())
    }

    pub(super) fn check_inbox_has_room(
        &self,
        added_bytes: usize,
        replaced_version: Option<u64>,
    ) -> Result<(), Refusal> {
        let pending = self.state.pending().iter();
        let (count, bytes) = pending
            .filter(|message| Some(message.version) != replaced_version)
            .fold((1, added_bytes), |(count, bytes), message| {
                (count + 1, bytes + message.content.size())
            });
        let limits = &self.context.settings.limits;
        if count > limits.pending_messages || bytes > limits.pending_bytes {
            return Err(Refusal::Full(format!(
                "the conversation is full: the limit is {} pending messages and {} bytes",
                limits.pending_messages, limits.pending_bytes
            )));
        }
        Ok(())
    }
}
