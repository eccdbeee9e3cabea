//! What the engine expects of any store.

use std::{collections::BTreeMap, fs, os::unix::fs::MetadataExt, sync::Arc};

use futures::StreamExt;
use onereply::store::{Capacity, Change, Entry, Guard, Lookup, Op, Store, Txn, embedded::Embedded};
use onereply_tests::harness::in_time;
use rand::{Rng, SeedableRng, rngs::StdRng};
use tempfile::TempDir;

use crate::backends::Backend;

fn put(key: &str, value: &str) -> Op {
    Op::Put(key.into(), value.into())
}

fn guarded(guard: Guard, op: Op) -> Arc<Txn> {
    Arc::new(Txn {
        guards: vec![guard],
        ops: vec![op],
    })
}

async fn contents(backend: &Backend) -> String {
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let entries = backend.entries().await.into_iter();
    Vec::from_iter(entries.map(|entry| format!("{}={}", text(entry.key), text(entry.value))))
        .join(" ")
}

#[tokio::test]
async fn each_transaction_of_a_batch_stands_on_its_own_guards() {
    for backend in Backend::both().await {
        let first = backend
            .apply(["a", "b", "c", "d", "e"].map(|key| put(key, "1")))
            .await;
        let batch = vec![
            guarded(Guard::At("a".into(), first), put("a", "2")),
            guarded(Guard::At("b".into(), first + 1), put("b", "2")),
            guarded(Guard::At("c".into(), 0), put("c", "2")),
            guarded(Guard::NotAfter("d".into(), first), Op::Delete("d".into())),
            guarded(Guard::NotAfter("e".into(), first - 1), put("e", "2")),
            guarded(Guard::At("f".into(), 0), put("f", "2")),
        ];
        let written = backend.store.write(batch).await.unwrap();
        let (yes, no) = (Some(written.revision), None);
        assert_eq!(written.applied, [yes, no, no, yes, no, yes]);
        assert_eq!(contents(&backend).await, "a=2 b=1 c=1 e=1 f=2");

        assert!(written.revision > first);
        let revisions = Vec::from_iter(backend.entries().await.iter().map(|e| e.revision));
        assert_eq!(
            revisions,
            [written.revision, first, first, first, written.revision]
        );
    }
}

#[tokio::test]
async fn one_failed_guard_stops_every_operation() {
    for backend in Backend::both().await {
        let first = backend.apply([put("a", "1")]).await;
        let txn = Txn {
            guards: vec![Guard::At("a".into(), first), Guard::At("b".into(), first)],
            ops: vec![Op::Delete("a".into()), put("b", "2")],
        };
        let written = backend.store.write(vec![txn.into()]).await.unwrap();
        assert_eq!(written.applied, [None]);
        assert_eq!(contents(&backend).await, "a=1");
    }
}

#[tokio::test]
async fn a_deleted_key_is_absent_to_reads_and_guards() {
    for backend in Backend::both().await {
        let first = backend.apply([put("a", "1")]).await;
        let deleted = backend.apply([Op::Delete("a".into())]).await;
        let snapshot = backend
            .store
            .read(vec![Lookup::One("a".into())])
            .await
            .unwrap();
        assert_eq!((snapshot.revision, snapshot.found), (deleted, vec![vec![]]));
        for (at, applies) in [(first, false), (deleted, false), (0, true)] {
            let batch = vec![guarded(Guard::At("a".into(), at), put("a", "2"))];
            let written = backend.store.write(batch).await.unwrap();
            assert_eq!(written.applied[0].is_some(), applies);
        }
    }
}

#[tokio::test]
async fn ranges_are_ordered_and_exclude_their_end() {
    for backend in Backend::both().await {
        backend
            .apply(["e", "c", "a", "d", "b"].map(|key| put(key, "")))
            .await;
        let keys = async |from, to, limit| {
            let page = backend.page(from, to, limit).await.into_iter();
            String::from_utf8(page.flat_map(|entry| entry.key).collect()).unwrap()
        };
        assert_eq!(keys("b", "e", 10).await, "bcd");
        assert_eq!(keys("b", "e", 2).await, "bc");
        backend
            .apply([Op::DeleteRange("b".into().."d".into())])
            .await;
        assert_eq!(keys("a", "z", 2).await, "ad");
        backend.apply([put("c", "")]).await;
        assert_eq!(keys("a", "z", 10).await, "acde");
    }
}

/// Fills the capacity with transactions of these widths, over and over.
fn full_batch(capacity: Capacity, widths: &[usize], prefix: usize) -> Vec<Txn> {
    let (value, mut ops) = ("x".repeat(capacity.bytes / capacity.ops - 24), 0);
    let fitting = widths.iter().cycle().take_while(|&width| {
        ops += width;
        ops <= capacity.ops
    });
    let txn = |(number, &width)| {
        let keys = (0..width).map(|at| format!("{prefix}/{number}/{at}"));
        Txn {
            guards: Vec::from_iter(keys.clone().map(|key| Guard::At(key.into(), 0))),
            ops: Vec::from_iter(keys.map(|key| put(&key, &value))),
        }
    };
    fitting.enumerate().map(txn).collect()
}

/// etcd packs a batch one way while guards hold, and another way after one has failed.
#[tokio::test]
async fn a_batch_may_use_the_whole_capacity_and_lose_only_what_conflicts() {
    for backend in Backend::both().await {
        let capacity = backend.store.capacity();
        let (widest, mut prefix) = (capacity.width, 0);
        for widths in [&[1][..], &[4], &[widest], &[1, widest], &[widest / 2 + 1]] {
            let calm = [(&[1][..], false); 2];
            for (widths, conflicts) in
                [&calm[..], &[false, true, true].map(|c| (widths, c))].concat()
            {
                prefix += 1;
                let mut batch = full_batch(capacity, widths, prefix);
                let loser = conflicts.then_some(batch.len() / 2);
                if let Some(loser) = loser {
                    batch[loser].guards[0] = Guard::At("absent".into(), 1);
                }
                let writing = backend
                    .store
                    .write(batch.iter().cloned().map(Arc::new).collect());
                let applied = writing.await.unwrap().applied;
                assert_eq!(applied.len(), batch.len());
                let (from, to) = (format!("{prefix}/"), format!("{prefix}/~"));
                let stored = backend.page(&from, &to, 1000).await;
                for (number, (txn, at)) in batch.iter().zip(applied).enumerate() {
                    assert_eq!(at.is_none(), Some(number) == loser);
                    let own = format!("{prefix}/{number}/");
                    let found = stored.iter().filter(|e| e.key.starts_with(own.as_bytes()));
                    let revisions = Vec::from_iter(found.map(|entry| entry.revision));
                    assert_eq!(revisions, at.map_or(vec![], |at| vec![at; txn.width()]));
                }
            }
        }
        let lookups = vec![Lookup::One("1/0/0".into()); capacity.lookups];
        let found = backend.store.read(lookups).await.unwrap().found;
        assert_eq!(found.concat().len(), capacity.lookups);
    }
}

#[tokio::test]
async fn a_watch_starts_after_its_revision_and_sees_presence() {
    let backend = Backend::etcd().await;
    let before = backend.apply([put("b", "old")]).await;
    let revision = backend.apply([put("a", "outside"), put("b", "new")]).await;
    let changes = backend
        .store
        .watch("b".into().."d".into(), before)
        .await
        .unwrap();
    let mut changes = changes.flat_map(|changes| futures::stream::iter(changes.unwrap()));
    let mut next = async || in_time("a change", changes.next()).await.unwrap();
    let change = |key: &str, value: Option<&str>, revision| Change {
        key: key.into(),
        value: value.map(Vec::from),
        revision,
    };
    assert_eq!(next().await, change("b", Some("new"), revision));
    backend.store.attend(b"c", b"here", true).await.unwrap();
    assert_eq!(next().await, change("c", Some("here"), revision + 1));
    backend.store.leave().await;
    assert_eq!(next().await, change("c", None, revision + 2));
}

/// With enough bytes and keys that the embedded store folds its journal many times.
#[tokio::test]
async fn the_embedded_store_matches_a_map_across_reopenings() {
    let (directory, mut random) = (TempDir::new().unwrap(), StdRng::seed_from_u64(1));
    let (mut model, mut last_revision) = (BTreeMap::new(), 0);
    // Some reopenings cut a fold short, and others the dropping of its rows.
    for writes in [30, 1, 2, 40, 3, 23, 25, 27, 60, 1] {
        let store = Embedded::open(directory.path()).unwrap();
        for _ in 0..writes {
            let key = |number: u16| number.to_be_bytes().to_vec();
            let gone = random.random_range(0..6000);
            let gone = key(gone)..key(gone + 200);
            let mut ops = vec![Op::DeleteRange(gone.clone())];
            for number in rand::seq::index::sample(&mut random, 6000, 300) {
                let (key, bytes) = (key(number as u16), 1 << random.random_range(0..16));
                ops.extend(
                    (!gone.contains(&key)).then(|| match random.random_ratio(1, 4) {
                        true => Op::Delete(key),
                        false => Op::Put(key, vec![random.random(); bytes]),
                    }),
                );
            }
            let txn = Arc::new(Txn {
                guards: Vec::new(),
                ops,
            });
            let revision = store.write(vec![txn.clone()]).await.unwrap().revision;
            assert!(revision > std::mem::replace(&mut last_revision, revision));
            for op in txn.ops.iter().cloned() {
                match op {
                    Op::Put(key, value) => drop(model.insert(
                        key.clone(),
                        Entry {
                            key,
                            value,
                            revision,
                        },
                    )),
                    Op::Delete(key) => drop(model.remove(&key)),
                    Op::DeleteRange(keys) => model.retain(|key, _| !keys.contains(key)),
                }
            }
        }
        let everything = Lookup::Page {
            keys: vec![0]..vec![255],
            limit: usize::MAX,
        };
        let snapshot = store.read(vec![everything]).await.unwrap();
        assert!(snapshot.found[0].iter().eq(model.values()));
    }
    let file = fs::read_dir(&directory).unwrap().next().unwrap().unwrap();
    assert_eq!(file.metadata().unwrap().mode() & 0o777, 0o600);
}

#[tokio::test]
async fn the_embedded_file_does_not_grow_with_rewrites() {
    let directory = TempDir::new().unwrap();
    let store = Embedded::open(directory.path()).unwrap();
    let mut value = vec![0; 500_000];
    StdRng::seed_from_u64(1).fill(&mut value[..]);
    for _ in 0..200 {
        let txn = Txn {
            guards: Vec::new(),
            ops: vec![Op::Put("a".into(), value.clone())],
        };
        store.write(vec![txn.into()]).await.unwrap();
    }
    let file = fs::read_dir(&directory).unwrap().next().unwrap().unwrap();
    let bytes = file.metadata().unwrap().len();
    assert!(bytes < 50_000_000, "{bytes} bytes hold one value");
}
