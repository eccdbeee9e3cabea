//! A write appends one row to a journal, which is folded into the entries bit by bit. A turn
//! rewrites its record six times, and in the entries' tree each time would cost a page.

use std::{ops::Range, sync::Arc};

use itertools::Itertools;
use lz4_flex::block::{compress_prepend_size, decompress_size_prepended};
use parking_lot::{RwLock, RwLockUpgradableReadGuard};
use redb::{
    Database, Error, ReadableDatabase, ReadableTable, Table, TableDefinition, TableError, Value,
};

use super::journal::{Change, Journal, Latest};
use crate::store::{Entry, Key, Lookup, Op, Revision, Snapshot, Txn, Written};

/// A write drops this much of the folded rows, and twice the size of its own.
const TRIM_BYTES: usize = 256 * 1024;

type Row = (Revision, &'static [u8]);

const ENTRIES: TableDefinition<&[u8], Row> = TableDefinition::new("entries");
/// Each write's changes, compressed. The last key is the store's revision.
const JOURNAL: TableDefinition<Revision, &[u8]> = TableDefinition::new("journal");

pub struct Tables {
    database: Database,
    journal: RwLock<Journal>,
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
        tables.journal.write().catch_up();
        Ok(tables)
    }

    pub fn read(&self, lookups: Vec<Lookup>) -> Result<Snapshot, Error> {
        // A fold may commit meanwhile, but adds only what this journal hides anyway.
        let journal = self.journal.read();
        let entries = self.database.begin_read()?.open_table(ENTRIES)?;
        let found = lookups.iter().map(|lookup| match lookup {
            Lookup::One(key) => {
                let found = get(&journal, &entries, key, |revision, value| {
                    entry(key, revision, value)
                });
                found.map(Vec::from_iter)
            }
            Lookup::Page { keys, limit } => page(&journal, &entries, keys, *limit),
        });
        Ok(Snapshot {
            found: found.try_collect()?,
            revision: journal.revision,
        })
    }

    pub fn write(&self, batch: &[Arc<Txn>]) -> Result<Written, Error> {
        let journal = self.journal.upgradable_read();
        let revision = journal.revision + 1;
        let transaction = self.database.begin_write()?;
        let mut entries = transaction.open_table(ENTRIES)?;
        let (mut applied, mut changes, mut in_ranges) = (Vec::new(), Vec::new(), Vec::new());
        for txn in batch {
            let mut holds = true;
            for guard in &txn.guards {
                let revision = get(&journal, &entries, guard.key(), |revision, _| revision)?;
                holds &= guard.admits(revision.unwrap_or(0));
            }
            for op in txn.ops.iter().filter(|_| holds) {
                match op {
                    Op::Put(key, value) => changes.push((&key[..], Some(&value[..]))),
                    Op::Delete(key) => changes.push((&key[..], None)),
                    Op::DeleteRange(keys) => {
                        let found = page(&journal, &entries, keys, usize::MAX)?;
                        in_ranges.extend(found.into_iter().map(|entry| entry.key));
                    }
                }
            }
            applied.push(holds.then_some(revision));
        }
        changes.splice(..0, in_ranges.iter().map(|key| (&key[..], None)));

        let step = journal.step(&changes);
        for key in &step.keys {
            match journal.get(key).and_then(Latest::row) {
                Some(row) => entries.insert(&key[..], row)?,
                None => entries.remove(&key[..])?,
            };
        }
        let mut rows = transaction.open_table(JOURNAL)?;
        let row = pack(&Vec::<Change>::as_bytes(&changes));
        trim(
            &mut rows,
            journal.folded_through,
            TRIM_BYTES + 2 * row.len(),
        )?;
        rows.insert(revision, &row[..])?;
        drop((entries, rows));
        transaction.commit()?;

        let mut journal = RwLockUpgradableReadGuard::upgrade(journal);
        journal.advance(step);
        journal.add(revision, &changes);
        Ok(Written { revision, applied })
    }
}

/// Oldest first, so that the rows left never bring back an outdated value.
fn trim(rows: &mut Table<Revision, &[u8]>, through: Revision, bytes: usize) -> Result<(), Error> {
    let mut freed = 0;
    while freed < bytes && rows.first()?.is_some_and(|(at, _)| at.value() <= through) {
        freed += rows.pop_first()?.map_or(0, |(_, row)| row.value().len());
    }
    Ok(())
}

fn get<T>(
    journal: &Journal,
    entries: &impl ReadableTable<&'static [u8], Row>,
    key: &[u8],
    take: impl Fn(Revision, &[u8]) -> T,
) -> Result<Option<T>, Error> {
    Ok(match journal.get(key) {
        Some(latest) => latest.row().map(|(revision, value)| take(revision, value)),
        None => entries
            .get(key)?
            .map(|row| take(row.value().0, row.value().1)),
    })
}

fn page(
    journal: &Journal,
    entries: &impl ReadableTable<&'static [u8], Row>,
    keys: &Range<Key>,
    limit: usize,
) -> Result<Vec<Entry>, Error> {
    let folded = entries
        .range(&keys.start[..]..&keys.end[..])?
        .filter_map_ok(|(key, row)| {
            let (key, (revision, value)) = (key.value(), row.value());
            (journal.get(key).is_none()).then(|| entry(key, revision, value))
        });
    let journalled = journal.range(keys).filter_map(|(key, latest)| {
        let (revision, value) = latest.row()?;
        Some(entry(key, revision, value))
    });
    Ok(folded.process_results(|folded| {
        folded
            .merge_by(journalled, |a, b| a.key < b.key)
            .take(limit)
            .collect()
    })?)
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
