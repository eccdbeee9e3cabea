//! Recently used conversations. Only a guess at what the store holds: every answer
//! still rests on a compare or a read.

use hashlink::LinkedHashMap;

use crate::{layout::Stored, rules::Name, store::Revision};

const MIB: usize = 1024 * 1024;

/// Active conversations will be needed again, and idle ones only may, so they cannot crowd
/// the active out.
pub struct Cache {
    active: Lru,
    idle: Lru,
}

impl Default for Cache {
    fn default() -> Self {
        Self {
            active: Lru::holding(24 * MIB),
            idle: Lru::holding(4 * MIB),
        }
    }
}

impl Cache {
    pub fn take(&mut self, name: &Name) -> Option<Box<Stored>> {
        self.active.take(name).or_else(|| self.idle.take(name))
    }

    /// The conversation must have been taken first.
    pub fn put(&mut self, name: &Name, stored: Box<Stored>, idle: bool) {
        match idle {
            _ if stored.revision == 0 => {}
            true => self.idle.put(name, stored),
            false => self.active.put(name, stored),
        }
    }

    /// Drops an entry that is older than this write. Returns whether the write was news.
    pub fn notice(&mut self, name: &Name, revision: Revision) -> bool {
        let entry = (self.active.entries.get(name)).or_else(|| self.idle.entries.get(name));
        let known = entry.is_some_and(|(stored, _)| stored.revision >= revision);
        if !known {
            self.take(name);
        }
        !known
    }
}

struct Lru {
    /// Least recently used first, each with its weight.
    entries: LinkedHashMap<Name, (Box<Stored>, usize)>,
    bytes: usize,
    capacity: usize,
}

impl Lru {
    fn holding(capacity: usize) -> Self {
        Self {
            entries: LinkedHashMap::new(),
            bytes: 0,
            capacity,
        }
    }

    fn take(&mut self, name: &Name) -> Option<Box<Stored>> {
        let (stored, weight) = self.entries.remove(name)?;
        self.bytes -= weight;
        Some(stored)
    }

    fn put(&mut self, name: &Name, stored: Box<Stored>) {
        let weight = stored.weight() + name.bot().len() + name.conversation().len();
        self.bytes += weight;
        self.entries.insert(name.clone(), (stored, weight));
        while self.bytes > self.capacity
            && let Some((_, (_, weight))) = self.entries.pop_front()
        {
            self.bytes -= weight;
        }
    }
}
