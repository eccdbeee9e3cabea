//! The store of a single sidecar: one redb file.

use std::{
    fs::DirBuilder,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, bail};
use async_trait::async_trait;
use parking_lot::RwLock;
use redb::{Database, DatabaseError, ReadableDatabase, ReadableTable, TableDefinition};

use super::{
    Capacity, Entry, Lookup, Op, Report, Revision, Snapshot, Store, StoreError, Txn, Written,
};

const FILE_NAME: &str = "onereply.redb";
const CACHE_BYTES: usize = 32 * 1024 * 1024;

type Stored = (Revision, &'static [u8]);
const ENTRIES: TableDefinition<&[u8], Stored> = TableDefinition::new("entries");
const REVISION: TableDefinition<(), Revision> = TableDefinition::new("revision");

pub struct Embedded(Arc<File>);

struct File {
    directory: PathBuf,
    /// `None` after an I/O error, until it can be opened again.
    database: RwLock<Option<Database>>,
}

impl Embedded {
    pub fn open(directory: &Path) -> anyhow::Result<Self> {
        let shown = directory.display();
        // It holds users' messages, so only its owner may look inside.
        let created = DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(directory);
        created.with_context(|| format!("cannot create the data directory {shown}"))?;
        let database = match open(directory) {
            Err(redb::Error::DatabaseAlreadyOpen) => bail!(
                "another process is using the data directory {shown}: stop it, give this one \
                 its own --data-dir, or let both share a store with --etcd"
            ),
            other => other.with_context(|| format!("cannot open the store in {shown}"))?,
        };
        Ok(Self(Arc::new(File {
            directory: directory.to_owned(),
            database: RwLock::new(Some(database)),
        })))
    }

    async fn with_database<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Database) -> Result<T, redb::Error> + Send + 'static,
    ) -> Result<T, StoreError> {
        let file = self.0.clone();
        let outcome = tokio::task::spawn_blocking(move || file.run(work)).await;
        let cause = match outcome {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(error)) => error.to_string(),
            Err(panic) => panic.to_string(),
        };
        let shown = self.0.directory.display();
        Err(StoreError::Unknown(format!(
            "the store in {shown}: {cause}"
        )))
    }
}

impl File {
    /// redb refuses all work after an I/O error, such as a full disk, until it is reopened.
    fn run<T>(
        &self,
        work: impl FnOnce(&Database) -> Result<T, redb::Error>,
    ) -> Result<T, redb::Error> {
        if self.database.read().is_none() {
            let mut database = self.database.write();
            if database.is_none() {
                *database = Some(open(&self.directory)?);
            }
        }
        let result = match &*self.database.read() {
            Some(database) => work(database),
            None => return Err(redb::Error::PreviousIo),
        };
        if result.is_err() {
            self.database.write().take();
        }
        result
    }
}

fn open(directory: &Path) -> Result<Database, redb::Error> {
    let mut builder = Database::builder();
    let opened: Result<_, DatabaseError> = builder
        .set_cache_size(CACHE_BYTES)
        .create(directory.join(FILE_NAME));
    let database = opened?;
    if database.begin_read()?.open_table(REVISION).is_err() {
        write(&database, &[])?;
    }
    Ok(database)
}

fn read(database: &Database, lookups: Vec<Lookup>) -> Result<Snapshot, redb::Error> {
    let transaction = database.begin_read()?;
    let entries = transaction.open_table(ENTRIES)?;
    let entry = |key, (revision, value): (Revision, &[u8])| Entry {
        key,
        value: value.to_vec(),
        revision,
    };
    let found = lookups.into_iter().map(|lookup| match lookup {
        Lookup::One(key) => {
            let stored = entries.get(&key[..])?;
            Ok(Vec::from_iter(
                stored.map(|stored| entry(key, stored.value())),
            ))
        }
        Lookup::Page { keys, limit } => {
            let page = entries.range(&keys.start[..]..&keys.end[..])?.take(limit);
            page.map(|pair| pair.map(|(key, stored)| entry(key.value().to_vec(), stored.value())))
                .collect::<Result<_, _>>()
        }
    });
    Ok(Snapshot {
        found: found.collect::<Result<_, _>>()?,
        revision: transaction
            .open_table(REVISION)?
            .get(())?
            .map_or(0, |r| r.value()),
    })
}

fn write(database: &Database, batch: &[Arc<Txn>]) -> Result<Written, redb::Error> {
    let transaction = database.begin_write()?;
    let mut revisions = transaction.open_table(REVISION)?;
    let revision = revisions.get(())?.map_or(0, |stored| stored.value()) + 1;
    revisions.insert((), revision)?;

    let mut entries = transaction.open_table(ENTRIES)?;
    let mut applied = Vec::with_capacity(batch.len());
    for txn in batch {
        let mut holds = true;
        for guard in &txn.guards {
            holds &= guard.admits(
                entries
                    .get(guard.key())?
                    .map_or(0, |stored| stored.value().0),
            );
        }
        for op in txn.ops.iter().filter(|_| holds) {
            match op {
                Op::Put(key, value) => drop(entries.insert(&key[..], (revision, &value[..]))?),
                Op::Delete(key) => drop(entries.remove(&key[..])?),
                Op::DeleteRange(keys) => {
                    entries.retain_in(&keys.start[..]..&keys.end[..], |_, _| false)?;
                }
            }
        }
        applied.push(holds);
    }
    drop((entries, revisions));
    transaction.commit()?;
    Ok(Written { revision, applied })
}

#[async_trait]
impl Store for Embedded {
    fn capacity(&self) -> Capacity {
        Capacity {
            ops: 2048,
            bytes: 4 * 1024 * 1024,
            in_flight: 1,
        }
    }

    fn report(&self) -> Report {
        Report {
            kind: "embedded",
            location: self.0.directory.display().to_string(),
            ..Report::default()
        }
    }

    async fn read(&self, lookups: Vec<Lookup>) -> Result<Snapshot, StoreError> {
        self.with_database(|database| read(database, lookups)).await
    }

    async fn write(&self, batch: Vec<Arc<Txn>>) -> Result<Written, StoreError> {
        self.with_database(move |database| write(database, &batch))
            .await
    }
}
