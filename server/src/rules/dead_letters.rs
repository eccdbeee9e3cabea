//! Work that has used up its attempts, kept until an operator requeues or drops it.

use super::{
    COUNTS_PER_WRITE, Command, DeadLetter, EventKind, Message, PolicyRequest, Refusal, Step,
    WRITE_BUDGET,
    state::{Outbox, Run},
};

/// Past any of these, a conversation refuses new messages until an operator acts.
const MAX_LETTERS: usize = 1000;
const MAX_DEAD_MESSAGES: usize = 4000;
const MAX_DEAD_BYTES: usize = 8 * 1024 * 1024;

const MESSAGES_PER_REQUEUE: usize = COUNTS_PER_WRITE as usize / 2;
/// Each letter can free a separate stretch of chunks, at one store operation each.
const LETTERS_PER_WRITE: usize = 16;
const MAX_OUTBOXES: usize = 16;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Resolved {
    pub resolved: u32,
    pub left: u32,
    /// One write holds only so much: repeat the command to go on.
    pub go_on: bool,
}

/// Offers the letter with this serial again, or every letter.
#[derive(Debug, Clone)]
pub struct Requeue(pub Option<u64>);

impl Command for Requeue {
    type Answer = Resolved;

    fn weight(&self) -> usize {
        WRITE_BUDGET + 1
    }

    fn apply(&self, step: &mut Step) -> Result<Resolved, Refusal> {
        let mut room = (MESSAGES_PER_REQUEUE, WRITE_BUDGET);
        let mut outcome = step.resolve(self.0, |step, letter| match letter.outbox {
            Some(outbox) => step.requeue_outbox(outbox),
            None => step.requeue_messages(letter.messages, &mut room),
        });
        let moved = MESSAGES_PER_REQUEUE - room.0;
        if moved > 0 || outcome.resolved > 0 {
            step.restart_timer(&PolicyRequest::default());
            step.tidy();
            step.make_due();
            step.record(EventKind::Requeued, moved, "");
            outcome.go_on = outcome.left > 0;
        }
        Ok(outcome)
    }
}

/// Deletes the letter with this serial, or every letter.
#[derive(Debug, Clone)]
pub struct DropDead(pub Option<u64>);

impl Command for DropDead {
    type Answer = Resolved;

    fn weight(&self) -> usize {
        WRITE_BUDGET + 1
    }

    fn apply(&self, step: &mut Step) -> Result<Resolved, Refusal> {
        let mut messages = 0;
        let mut outcome = step.resolve(self.0, |step, letter| {
            messages += step.state.messages_in(letter.messages).len();
            match &letter.outbox {
                Some(outbox) => step.state.free(outbox),
                None => step.state.remove_messages(letter.messages),
            }
            true
        });
        if outcome.resolved > 0 {
            step.record(EventKind::Dropped, messages, "");
            outcome.go_on = outcome.left > 0;
        }
        Ok(outcome)
    }
}

impl Step<'_> {
    pub(super) fn bury_messages(&mut self, through: u64, attempts: u32) {
        let messages = self.settle(through);
        self.bury(messages, None, attempts);
    }

    pub(super) fn bury_outbox(&mut self, outbox: Outbox) {
        self.state.core.outboxes.retain(|o| o.seed != outbox.seed);
        self.bury(outbox.messages, Some(outbox), outbox.attempts);
    }

    fn bury(&mut self, messages: Run, outbox: Option<Outbox>, attempts: u32) {
        let error = std::mem::take(&mut self.state.core.last_error);
        let count = self.state.messages_in(messages).len();
        self.record(EventKind::Dead, count, &error);
        let serial = self.state.next_serial();
        self.state.dead_letters.push(DeadLetter {
            serial,
            died_at: self.context.now,
            error,
            attempts,
            messages,
            outbox,
        });
    }

    /// Records a late Ack, so that a requeue does not send that part again.
    pub(super) fn advance_dead(&mut self, outbox: Outbox, finished: bool) {
        let letters = &mut self.state.dead_letters;
        let same = |letter: &DeadLetter| letter.outbox.is_some_and(|o| o.seed == outbox.seed);
        let Some(letter) = letters.iter().position(same).map(|at| letters.remove(at)) else {
            return;
        };
        if finished {
            return self.state.free(&outbox);
        }
        let serial = self.state.next_serial();
        self.state.dead_letters.push(DeadLetter {
            serial,
            outbox: Some(outbox),
            ..letter
        });
    }

    /// Returns whether an unanswered message with this id was among them.
    pub(super) fn retract_from_dead_letters(&mut self, id: &str) -> bool {
        let messages = &mut self.state.messages;
        let before = messages.len();
        self.state.dead_letters.retain(|letter| {
            if letter.outbox.is_some() {
                return true;
            }
            let range = letter.messages.within(messages, |message| message.version);
            range.len() > messages.extract_if(range, |m| m.id == id).count()
        });
        messages.len() < before
    }

    pub(super) fn check_dead_letters_have_room(&self) -> Result<(), Refusal> {
        let state = &*self.state;
        if state.dead_letters.is_empty() {
            return Ok(());
        }
        let settled = &state.messages[..state.messages.len() - state.pending().len()];
        let bodies = settled.iter().map(|message| &message.content);
        let bodies = bodies.chain(state.parts.iter().map(|part| &part.content));
        if state.dead_letters.len() >= MAX_LETTERS
            || settled.len() >= MAX_DEAD_MESSAGES
            || bodies.map(|content| content.size()).sum::<usize>() >= MAX_DEAD_BYTES
        {
            return Err(Refusal::Full(format!(
                "the conversation's dead letters are full: the limit is {MAX_LETTERS} letters, \
                 {MAX_DEAD_MESSAGES} messages and {MAX_DEAD_BYTES} bytes; requeue or drop them \
                 with `onereply dead`"
            )));
        }
        Ok(())
    }

    /// Takes the chosen letters oldest first, until `handle` cannot finish one.
    fn resolve(
        &mut self,
        serial: Option<u64>,
        mut handle: impl FnMut(&mut Self, &DeadLetter) -> bool,
    ) -> Resolved {
        let letters = self.state.dead_letters.iter();
        let chosen = letters.filter(|letter| serial.is_none_or(|serial| serial == letter.serial));
        let mut outcome = Resolved {
            left: chosen.clone().count() as u32,
            ..Resolved::default()
        };
        for letter in chosen.take(LETTERS_PER_WRITE).cloned().collect::<Vec<_>>() {
            if !handle(self, &letter) {
                break;
            }
            let letters = &mut self.state.dead_letters;
            letters.retain(|kept| kept.serial != letter.serial);
            outcome.resolved += 1;
            outcome.left -= 1;
        }
        outcome
    }

    fn requeue_outbox(&mut self, outbox: Outbox) -> bool {
        let outboxes = &mut self.state.core.outboxes;
        let fits = outboxes.len() < MAX_OUTBOXES;
        if fits {
            outboxes.push(Outbox {
                attempts: 0,
                ..outbox
            });
        }
        fits
    }

    /// Each message becomes pending again under a new version, in its old place.
    fn requeue_messages(&mut self, run: Run, (count, bytes): &mut (usize, usize)) -> bool {
        while let Some(oldest) = self.state.messages_in(run).first() {
            let size = oldest.content.size();
            if *count == 0 || size > *bytes || self.check_inbox_has_room(size, None).is_err() {
                return false;
            }
            (*count, *bytes) = (*count - 1, *bytes - size);
            let at = run.within(&self.state.messages, |m| m.version).start;
            let message = self.state.messages.remove(at);
            let mut others = self.state.messages.iter();
            if others.any(|other| other.id == message.id && other.edit > message.edit) {
                continue;
            }
            let version = self.raise_version();
            self.state.messages.push(Message {
                version,
                first_version: Some(message.place().1),
                ..message
            });
        }
        true
    }
}
