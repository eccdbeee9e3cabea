//! The store of a single sidecar: one redb file.

mod journal;
mod tables;

use std::{
    fs::{DirBuilder, OpenOptions},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, bail};
use async_trait::async_trait;
use parking_lot::RwLock;
use redb::{Database, backends::FileBackend};

use self::tables::Tables;
use super::{Capacity, Lookup, Report, Snapshot, Store, StoreError, Txn, Written};

const FILE_NAME: &str = "onereply.redb";
const CACHE_BYTES: usize = 16 * 1024 * 1024;

pub struct Embedded(Arc<File>);

struct File {
    directory: PathBuf,
    /// `None` after an I/O error, until it can be opened again.
    tables: RwLock<Option<Tables>>,
}

impl Embedded {
    pub fn open(directory: &Path) -> anyhow::Result<Self> {
        let shown = directory.display();
        let created = DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(directory);
        created.with_context(|| format!("cannot create the data directory {shown}"))?;
        let tables = match open(directory) {
            Err(redb::Error::DatabaseAlreadyOpen) => bail!(
                "another process is using the data directory {shown}: stop it, give this one \
                 its own --data-dir, or let both share a store with --etcd"
            ),
            other => other.with_context(|| format!("cannot open the store in {shown}"))?,
        };
        Ok(Self(Arc::new(File {
            directory: directory.to_owned(),
            tables: RwLock::new(Some(tables)),
        })))
    }

    async fn with_tables<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Tables) -> Result<T, redb::Error> + Send + 'static,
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
        work: impl FnOnce(&Tables) -> Result<T, redb::Error>,
    ) -> Result<T, redb::Error> {
        if self.tables.read().is_none() {
            let mut tables = self.tables.write();
            if tables.is_none() {
                *tables = Some(open(&self.directory)?);
            }
        }
        let result = match &*self.tables.read() {
            Some(tables) => work(tables),
            None => return Err(redb::Error::PreviousIo),
        };
        if result.is_err() {
            self.tables.write().take();
        }
        result
    }
}

fn open(directory: &Path) -> Result<Tables, redb::Error> {
    // It holds users' messages, so only its owner may read it.
    let mut options = OpenOptions::new();
    options.read(true).write(true).create(true).mode(0o600);
    let file = options.open(directory.join(FILE_NAME))?;
    Tables::open(
        Database::builder()
            .set_cache_size(CACHE_BYTES)
            .create_with_backend(FileBackend::new(file))?,
    )
}

#[async_trait]
impl Store for Embedded {
    /// Small enough that under load the next batch is made while this one is synced.
    fn capacity(&self) -> Capacity {
        Capacity {
            lookups: 1024,
            ops: 512,
            width: 512,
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
        self.with_tables(|tables| tables.read(lookups)).await
    }

    async fn write(&self, batch: Vec<Arc<Txn>>) -> Result<Written, StoreError> {
        self.with_tables(move |tables| tables.write(&batch)).await
    }
}
