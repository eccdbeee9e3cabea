//! Remembers message ids and request ids, so that a repeat changes nothing.

use sha2::{Digest, Sha256};

use super::{Remembered, Step, micros, state::Run};

fn fingerprint(id: &str) -> (u64, u64) {
    let digest = Sha256::digest(id);
    let (words, _) = digest.as_chunks();
    (u64::from_le_bytes(words[0]), u64::from_le_bytes(words[1]))
}

pub fn recalls(ids: &[Remembered], id: &str) -> bool {
    !ids.is_empty() && {
        let wanted = fingerprint(id);
        ids.iter().any(|known| (known.high, known.low) == wanted)
    }
}

fn keep_newest(ids: &mut Vec<Remembered>, limit: usize) {
    ids.drain(..ids.len().saturating_sub(limit));
}

impl Step<'_> {
    fn stamp(&mut self, (high, low): (u64, u64)) -> Remembered {
        self.touch();
        Remembered {
            serial: self.state.next_serial(),
            high,
            low,
            at: self.context.now,
        }
    }

    pub(super) fn remember_request(&mut self, id: &str) {
        let entry = self.stamp(fingerprint(id));
        self.state.request_ids.push(entry);
        let limit = self.context.settings.limits.remembered_ids;
        keep_newest(&mut self.state.request_ids, limit);
    }

    pub(super) fn remember_message(&mut self, id: &str) {
        self.remember_messages(vec![(fingerprint(id), true)]);
    }

    /// Ends the pending state of the messages up to `through`, and returns their run.
    pub(super) fn settle(&mut self, through: u64) -> Run {
        let run = self.state.pending_through(through);
        let messages = self.state.messages_in(run).iter();
        let ids = messages.map(|m| (fingerprint(&m.id), m.first_version.is_some()));
        self.remember_messages(ids.collect());
        self.state.core.settled_through = through.max(run.after);
        run
    }

    fn remember_messages(&mut self, ids: Vec<((u64, u64), bool)>) {
        for (fingerprint, maybe_known) in ids {
            let entry = self.stamp(fingerprint);
            let known = &mut self.state.message_ids;
            if maybe_known {
                known.retain(|old| (old.high, old.low) != fingerprint);
            }
            known.push(entry);
        }
        let limit = self.context.settings.limits.remembered_ids;
        keep_newest(&mut self.state.message_ids, limit);
    }

    /// Not a change of its own: it is stored with the next one.
    pub(super) fn forget_old_ids(&mut self) {
        let retention = micros(self.context.settings.retention);
        let horizon = self.context.now.saturating_sub(retention);
        for ids in [&mut self.state.message_ids, &mut self.state.request_ids] {
            ids.drain(..ids.iter().take_while(|id| id.at < horizon).count());
        }
    }
}
