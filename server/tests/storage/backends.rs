//! Both stores, empty.

use std::sync::Arc;

use onereply::store::{
    Entry, Lookup, Op, Revision, Store, Txn,
    embedded::Embedded,
    etcd::{Etcd, EtcdOptions},
};
use onereply_tests::harness;
use tempfile::TempDir;

pub struct Backend {
    pub store: Arc<dyn Store>,
    _server: Option<harness::Etcd>,
    _directory: TempDir,
}

impl Backend {
    pub fn embedded_in(directory: TempDir) -> Self {
        Self {
            store: Arc::new(Embedded::open(directory.path()).unwrap()),
            _server: None,
            _directory: directory,
        }
    }

    pub fn embedded() -> Self {
        Self::embedded_in(TempDir::new().unwrap())
    }

    pub async fn etcd() -> Self {
        let server = harness::Etcd::start(1).await;
        let options = EtcdOptions {
            endpoints: vec![server.endpoints()],
            quota: 2 << 30,
            ..EtcdOptions::default()
        };
        Self {
            store: Arc::new(Etcd::start(options, b"~scratch".into())),
            _server: Some(server),
            _directory: TempDir::new().unwrap(),
        }
    }

    pub async fn both() -> [Self; 2] {
        [Self::embedded(), Self::etcd().await]
    }

    pub async fn apply(&self, ops: impl IntoIterator<Item = Op>) -> Revision {
        let txn = Txn {
            guards: Vec::new(),
            ops: ops.into_iter().collect(),
        };
        self.store.write(vec![txn.into()]).await.unwrap().revision
    }

    pub async fn page(&self, from: &str, to: &str, limit: usize) -> Vec<Entry> {
        let keys = from.into()..to.into();
        let snapshot = self.store.read(vec![Lookup::Page { keys, limit }]).await;
        snapshot.unwrap().found.remove(0)
    }

    /// All but the scratch key.
    pub async fn entries(&self) -> Vec<Entry> {
        self.page("!", "~", 100_000).await
    }
}
