//! A write appends one row to a journal, which is folded into the entries now and then. A turn
//! rewrites its record six times, and in the entries' tree each time would cost a page.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use itertools::Itertools;
use lz4_flex::block::{compress_prepend_size, decompress_size_prepended};
use parking_lot::{RwLock, RwLockUpgradableReadGuard};
use redb::{
    Database, Error, ReadableDatabase, ReadableTable, Table, TableDefinition, TableError, Value,
};

use crate::store::{Entry, Key, Lookup, Op, Revision, Snapshot, Txn, Written};

/// A fold holds up other writes, so it comes at whichever is reached first.
const JOURNAL_BYTES: usize = 4 * 1024 * 1024;
const JOURNAL_KEYS: usize = 4096;

type Row = (Revision, &'static [u8]);
/// A key with its new value, or `None` if it was deleted.
type Change<'a> = (&'a [u8], Option<&'a [u8]>);

const ENTRIES: TableDefinition<&[u8], Row> = TableDefinition::new("entries");
/// Each write's changes, compressed: under load, the disk's time goes by the byte. A fold comes
/// just before an append, so the last key is the store's revision.
const JOURNAL: TableDefinition<Revision, &[u8]> = TableDefinition::new("journal");

pub struct Tables {
    database: Database,
    journal: RwLock<Journal>,
}

/// What the journal table holds, by key.
#[derive(Default)]
struct Journal {
    latest: BTreeMap<Key, Option<(Revision, Vec<u8>)>>,
    revision: Revision,
    bytes: usize,
}

impl Tables {
    pub fn open(database: Database) -> Result<Self, Error> {
        let tables = Self {
            database,
            journal: RwLock::default(),
        };
        match tables.database.begin_read()?.open_table(JOURNAL) {
            Err(TableError::TableDoesNotExist(_)) => drop(tables.write(&[])?),
            rows => {
                for row in rows?.iter()? {
                    let (revision, row) = row?;
                    let changes = unpack(row.value()).ok_or_else(|| {
                        Error::Corrupted("its journal is damaged; restore a backup".into())
                    })?;
                    tables
                        .journal
                        .write()
                        .add(revision.value(), &Vec::<Change>::from_bytes(&changes));
                }
            }
        }
        Ok(tables)
    }

    pub fn read(&self, lookups: Vec<Lookup>) -> Result<Snapshot, Error> {
        // A fold may commit meanwhile, but adds only what this journal hides anyway.
        let journal = self.journal.read();
        let entries = self.database.begin_read()?.open_table(ENTRIES)?;
        let found = lookups.iter().map(|lookup| match lookup {
            Lookup::One(key) => {
                let found =
                    journal.get(&entries, key, |revision, value| entry(key, revision, value));
                found.map(Vec::from_iter)
            }
            Lookup::Page { keys, limit } => journal.page(&entries, keys, *limit),
        });
        Ok(Snapshot {
            found: found.try_collect()?,
            revision: journal.revision,
        })
    }

    pub fn write(&self, batch: &[Arc<Txn>]) -> Result<Written, Error> {
        let journal = self.journal.upgradable_read();
        let transaction = self.database.begin_write()?;
        let mut entries = transaction.open_table(ENTRIES)?;
        let (mut applied, mut changes, mut in_ranges) = (Vec::new(), Vec::new(), Vec::new());
        for txn in batch {
            let mut holds = true;
            for guard in &txn.guards {
                let revision = journal.get(&entries, guard.key(), |revision, _| revision)?;
                holds &= guard.admits(revision.unwrap_or(0));
            }
            for op in txn.ops.iter().filter(|_| holds) {
                match op {
                    Op::Put(key, value) => changes.push((&key[..], Some(&value[..]))),
                    Op::Delete(key) => changes.push((&key[..], None)),
                    Op::DeleteRange(keys) => {
                        let found = journal.page(&entries, keys, usize::MAX)?;
                        in_ranges.extend(found.into_iter().map(|entry| entry.key));
                    }
                }
            }
            applied.push(holds);
        }
        changes.splice(..0, in_ranges.iter().map(|key| (&key[..], None)));

        let folds = journal.bytes > JOURNAL_BYTES || journal.latest.len() > JOURNAL_KEYS;
        if folds {
            journal.fold_into(&mut entries)?;
            transaction.delete_table(JOURNAL)?;
        }
        drop(entries);
        let revision = journal.revision + 1;
        let row = pack(&Vec::<Change>::as_bytes(&changes));
        transaction
            .open_table(JOURNAL)?
            .insert(revision, &row[..])?;
        transaction.commit()?;

        let mut journal = RwLockUpgradableReadGuard::upgrade(journal);
        if folds {
            *journal = Journal::default();
        }
        journal.add(revision, &changes);
        Ok(Written { revision, applied })
    }
}

impl Journal {
    fn add(&mut self, revision: Revision, changes: &[Change]) {
        self.revision = revision;
        self.bytes += size_of::<Row>();
        for &(key, value) in changes {
            self.bytes += key.len() + value.map_or(0, <[u8]>::len);
            let latest = value.map(|value| (revision, value.to_vec()));
            match self.latest.get_mut(key) {
                Some(known) => *known = latest,
                None => drop(self.latest.insert(key.to_vec(), latest)),
            }
        }
    }

    fn fold_into(&self, entries: &mut Table<&[u8], Row>) -> Result<(), Error> {
        for (key, latest) in &self.latest {
            match latest {
                Some((revision, value)) => entries.insert(&key[..], (*revision, &value[..]))?,
                None => entries.remove(&key[..])?,
            };
        }
        Ok(())
    }

    fn get<T>(
        &self,
        entries: &impl ReadableTable<&'static [u8], Row>,
        key: &[u8],
        take: impl Fn(Revision, &[u8]) -> T,
    ) -> Result<Option<T>, Error> {
        Ok(match self.latest.get(key) {
            Some(latest) => latest
                .as_ref()
                .map(|(revision, value)| take(*revision, value)),
            None => entries
                .get(key)?
                .map(|row| take(row.value().0, row.value().1)),
        })
    }

    fn page(
        &self,
        entries: &impl ReadableTable<&'static [u8], Row>,
        keys: &Range<Key>,
        limit: usize,
    ) -> Result<Vec<Entry>, Error> {
        let folded = entries
            .range(&keys.start[..]..&keys.end[..])?
            .filter_map_ok(|(key, row)| {
                let (key, (revision, value)) = (key.value(), row.value());
                (!self.latest.contains_key(key)).then(|| entry(key, revision, value))
            });
        let journalled = self.latest.range(keys.clone()).filter_map(|(key, latest)| {
            latest
                .as_ref()
                .map(|(revision, value)| entry(key, *revision, value))
        });
        Ok(folded.process_results(|folded| {
            folded
                .merge_by(journalled, |a, b| a.key < b.key)
                .take(limit)
                .collect()
        })?)
    }
}

fn entry(key: &[u8], revision: Revision, value: &[u8]) -> Entry {
    Entry {
        key: key.to_vec(),
        value: value.to_vec(),
        revision,
    }
}

fn pack(changes: &[u8]) -> Vec<u8> {
    let mut row = compress_prepend_size(changes);
    row.extend(crc32fast::hash(&row).to_le_bytes());
    row
}

fn unpack(row: &[u8]) -> Option<Vec<u8>> {
    let (packed, checksum) = row.split_last_chunk()?;
    (crc32fast::hash(packed).to_le_bytes() == *checksum)
        .then(|| decompress_size_prepended(packed).ok())?
}
