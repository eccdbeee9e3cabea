//! The latest writes by key, which hide the entries' table until they are folded into it.

use std::{collections::BTreeSet, ops::Range};

use foldhash::HashMap;

use crate::store::{Key, Revision};

/// A fold starts at whichever is reached first.
const FOLD_AT_BYTES: usize = 16 * 1024 * 1024;
const FOLD_AT_KEYS: usize = 8192;
/// A write takes on this much of a fold, plus a multiple of its own size. So the fold outruns
/// the writes, and holds up none for long.
const STEP_KEYS: usize = 64;
const STEP_BYTES: usize = 1024 * 1024;
const PACE: usize = 3;
/// For that purpose, a write of this many bytes counts as one more key.
const BYTES_PER_KEY: usize = 1024;

/// A key with its new value, or `None` if it was deleted.
pub type Change<'a> = (&'a [u8], Option<&'a [u8]>);

pub struct Latest {
    revision: Revision,
    value: Option<Vec<u8>>,
}

impl Latest {
    /// `None`: deleted.
    pub fn row(&self) -> Option<(Revision, &[u8])> {
        Some((self.revision, self.value.as_deref()?))
    }
}

#[derive(Default)]
pub struct Journal {
    pub revision: Revision,
    /// The entries' table has all that is still current of the writes up to here.
    pub folded_through: Revision,
    latest: HashMap<Key, Latest>,
    ordered: BTreeSet<Key>,
    /// Written since the last fold began.
    bytes: usize,
    fold: Option<Fold>,
}

/// Goes through the keys in order, so that each page of the entries is written once.
struct Fold {
    through: Revision,
    next: Key,
    in_one_step: bool,
}

/// One write's share of a fold.
#[derive(Default)]
pub struct Step {
    pub keys: Vec<Key>,
    next: Option<Key>,
}

impl Journal {
    pub fn get(&self, key: &[u8]) -> Option<&Latest> {
        self.latest.get(key)
    }

    pub fn range(&self, keys: &Range<Key>) -> impl Iterator<Item = (&Key, &Latest)> {
        let keys = self.ordered.range::<Key, _>(&keys.start..&keys.end);
        keys.map(|key| (key, &self.latest[key]))
    }

    pub fn add(&mut self, revision: Revision, changes: &[Change]) {
        self.revision = revision;
        self.bytes += size(changes);
        for &(key, value) in changes {
            let value = value.map(<[u8]>::to_vec);
            let latest = Latest { revision, value };
            match self.latest.get_mut(key) {
                Some(known) => *known = latest,
                None => {
                    self.latest.insert(key.to_vec(), latest);
                    self.ordered.insert(key.to_vec());
                }
            }
        }
    }

    /// What a write of these changes has to fold. Keys written since the fold began wait for
    /// the next one.
    pub fn step(&self, changes: &[Change]) -> Step {
        let Some(fold) = &self.fold else {
            return Step::default();
        };
        let size = size(changes);
        let max_keys = STEP_KEYS + PACE * changes.len() + size / BYTES_PER_KEY;
        let (mut step, mut bytes) = (Step::default(), 0);
        for (passed, key) in self.ordered.range::<Key, _>(&fold.next..).enumerate() {
            if !fold.in_one_step && (passed == max_keys || bytes > STEP_BYTES + PACE * size) {
                step.next = Some(key.clone());
                break;
            }
            let latest = &self.latest[key];
            if latest.revision <= fold.through {
                bytes += latest.value.as_ref().map_or(0, Vec::len);
                step.keys.push(key.clone());
            }
        }
        step
    }

    /// For when the step is durable, before the changes that came with it are added.
    pub fn advance(&mut self, step: Step) {
        for key in &step.keys {
            self.latest.remove(key);
            self.ordered.remove(key);
        }
        match (self.fold.take(), step.next) {
            (Some(fold), Some(next)) => self.fold = Some(Fold { next, ..fold }),
            (Some(fold), None) => self.folded_through = fold.through,
            (None, _) => self.begin_fold_if_due(false),
        }
    }

    /// For after a replay. A fold that a full disk keeps cutting short would start over each
    /// time, while the journal grew. In one step, it stops all writes until there is room.
    pub fn catch_up(&mut self) {
        self.begin_fold_if_due(true);
    }

    fn begin_fold_if_due(&mut self, in_one_step: bool) {
        if self.bytes > FOLD_AT_BYTES || self.latest.len() > FOLD_AT_KEYS {
            self.bytes = 0;
            self.fold = Some(Fold {
                through: self.revision,
                next: Key::new(),
                in_one_step,
            });
        }
    }
}

fn size(changes: &[Change]) -> usize {
    let sizes = changes
        .iter()
        .map(|(key, value)| key.len() + value.map_or(0, <[u8]>::len));
    // An empty write takes a row too.
    size_of::<Latest>() + sizes.sum::<usize>()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The most keys held, and the most bytes folded at once, while new keys come in order.
    fn peaks(writes: u64, keys_a_write: u64, value: Option<&[u8]>) -> (usize, usize) {
        let (mut journal, mut peaks) = (Journal::default(), (0, 0));
        for write in 0..writes {
            let numbers = write * keys_a_write..(write + 1) * keys_a_write;
            let keys = Vec::from_iter(numbers.map(u64::to_be_bytes));
            let changes = Vec::from_iter(keys.iter().map(|key| (&key[..], value)));
            let step = journal.step(&changes);
            let bytes = step.keys.len() * value.map_or(0, <[u8]>::len);
            journal.advance(step);
            journal.add(write + 1, &changes);
            peaks = (peaks.0.max(journal.latest.len()), peaks.1.max(bytes));
        }
        peaks
    }

    #[test]
    fn a_fold_outruns_keys_that_land_ahead_of_it() {
        let (keys, _) = peaks(400, 256, None);
        assert!(keys < 2 * FOLD_AT_KEYS, "{keys}");
    }

    #[test]
    fn large_values_are_folded_a_few_at_a_time() {
        let (keys, bytes) = peaks(400, 1, Some(&[0; 256 * 1024]));
        assert!(keys < 100 && bytes <= 2 * STEP_BYTES, "{keys}, {bytes}");
    }
}
