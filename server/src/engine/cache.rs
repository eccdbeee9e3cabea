//! Recently used conversations. Only a guess at what the store holds: every answer
//! still rests on a compare or a read.

use hashlink::LinkedHashMap;

use crate::{layout::Stored, rules::Name, store::Revision};

const CAPACITY_BYTES: usize = 32 * 1024 * 1024;

#[derive(Default)]
pub struct Cache {
    /// Least recently used first, each with its weight.
    entries: LinkedHashMap<Name, (Box<Stored>, usize)>,
    bytes: usize,
}

impl Cache {
    pub fn take(&mut self, name: &Name) -> Option<Box<Stored>> {
        let (stored, weight) = self.entries.remove(name)?;
        self.bytes -= weight;
        Some(stored)
    }

    /// The conversation must have been taken first.
    pub fn put(&mut self, name: &Name, stored: Box<Stored>) {
        if stored.revision == 0 {
            return;
        }
        let weight = stored.weight() + name.bot().len() + name.conversation().len();
        self.bytes += weight;
        self.entries.insert(name.clone(), (stored, weight));
        while self.bytes > CAPACITY_BYTES
            && let Some((_, (_, weight))) = self.entries.pop_front()
        {
            self.bytes -= weight;
        }
    }

    /// Drops an entry that is older than this write. Returns whether the write was news.
    pub fn notice(&mut self, name: &Name, revision: Revision) -> bool {
        let known = self
            .entries
            .get(name)
            .is_some_and(|(stored, _)| stored.revision >= revision);
        if !known {
            self.take(name);
        }
        !known
    }
}
