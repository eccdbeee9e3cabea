//! Steering: typing, flush, retraction, human takeover and /stop.

use std::time::Duration;

use super::{
    Command, EventKind, Limits, Pause, Refusal, Step, lease::Ending, memory::recalls, micros,
};

#[derive(Debug, Clone)]
pub enum Action {
    Typing,
    Flush,
    Retract { id: String },
    Pause { duration: Option<Duration> },
    Resume,
    Discard { through_version: Option<u64> },
}

/// Answers with the conversation's version.
#[derive(Debug, Clone)]
pub struct Control {
    pub request_id: String,
    pub action: Action,
}

impl Command for Control {
    type Answer = u64;
    const BRINGS_WORK: bool = true;

    fn validate(&self, limits: &Limits) -> Result<(), Refusal> {
        limits.check_id("request_id", &self.request_id)?;
        match &self.action {
            Action::Retract { id } => limits.require_id("retract.message_id", id),
            Action::Pause { duration } => limits.check_duration("pause.duration", *duration),
            _ => Ok(()),
        }
    }

    fn starts_afresh(&self) -> bool {
        matches!(
            self.action,
            Action::Discard {
                through_version: None
            }
        )
    }

    fn apply(&self, step: &mut Step) -> Result<u64, Refusal> {
        let named = !self.request_id.is_empty();
        if named && recalls(&step.state.request_ids, &self.request_id) {
            return Ok(step.state.core.version);
        }
        if step.context.revision == 0 && !self.starts_afresh() {
            step.check_store_has_room()?;
        }
        match &self.action {
            Action::Typing => step.typing(),
            Action::Flush => step.flush(),
            Action::Retract { id } => step.retract(id),
            Action::Pause { duration } => step.pause(*duration),
            Action::Resume => step.resume(),
            Action::Discard { through_version } => step.discard(*through_version),
        }
        if named {
            step.remember_request(&self.request_id);
        }
        Ok(step.state.core.version)
    }
}

impl Step<'_> {
    fn typing(&mut self) {
        let pending = !self.state.pending().is_empty();
        if let Some(timer) = self.state.core.timer.as_mut().filter(|_| pending) {
            timer.heard_at = self.context.now;
            self.touch();
        }
    }

    fn flush(&mut self) {
        if self.make_due() {
            self.record(EventKind::Flushed, 0, "");
        }
    }

    /// Returns whether any work was waiting.
    pub(super) fn make_due(&mut self) -> bool {
        let core = &mut self.state.core;
        let Some(timer) = &mut core.timer else {
            return false;
        };
        let all_given = timer.waiting_since.is_none();
        let lease = core.lease.as_ref();
        if all_given && lease.is_some_and(|lease| !lease.holding.stale) {
            return false;
        }
        timer.flushed_at.get_or_insert(self.context.now);
        core.hold = None;
        true
    }

    fn retract(&mut self, id: &str) {
        let pending = self.state.pending().iter().any(|message| message.id == id);
        if pending {
            self.raise_version();
        }
        // Also out of the dead letters, or a requeue would bring it back.
        let unanswered = self.retract_from_dead_letters(id);
        let settled_through = self.state.core.settled_through;
        let messages = &mut self.state.messages;
        messages.retain(|message| message.id != id || message.version <= settled_through);
        if pending || !self.has_seen(id) {
            self.remember_message(id);
        }
        if pending || unanswered {
            self.record(EventKind::Retracted, 1, id);
            self.tidy();
        }
    }

    fn pause(&mut self, duration: Option<Duration>) {
        self.end_turn(Ending::Revoked);
        let since = self.context.now;
        let until = duration.map(|duration| since + micros(duration));
        self.state.core.pause = Some(Pause { since, until });
        self.record(EventKind::Paused, 0, "");
    }

    fn resume(&mut self) {
        if self.state.core.pause.take().is_some() {
            self.record(EventKind::Resumed, 0, "");
        }
    }

    fn discard(&mut self, through_version: Option<u64>) {
        let through = through_version.unwrap_or(u64::MAX);
        let through = through.min(self.state.core.version);
        let state = &*self.state;
        let reached = |run| {
            state
                .messages_in(run)
                .first()
                .is_some_and(|m| m.version <= through)
        };
        let outboxes = state.core.outboxes.iter().copied();
        let (dropped, spared): (Vec<_>, _) =
            outboxes.partition(|o| o.messages.through <= through || reached(o.messages));
        let turn_is_hit =
            state
                .core
                .lease
                .as_ref()
                .is_some_and(|lease| match lease.holding.sending {
                    true => dropped.iter().any(|outbox| outbox.seed == lease.seed),
                    false => {
                        lease.through <= through || reached(state.pending_through(lease.through))
                    }
                });
        let count = state.messages_in(state.pending_through(through)).len();
        if count == 0 && dropped.is_empty() && !turn_is_hit {
            return;
        }

        if turn_is_hit {
            self.take_lease();
        }
        self.state.core.outboxes = spared;
        dropped.iter().for_each(|outbox| self.state.free(outbox));
        if count > 0 {
            let run = self.settle(through);
            self.state.remove_messages(run);
            self.raise_version();
        }
        self.record(EventKind::Discarded, count, "");
        self.tidy();
    }
}
