//! Records that are corrupt, missing, or from a newer release.

use std::fs;

use onereply::{
    layout::{BadRecord, FORMAT},
    rules::Name,
    store::{Entry, Key, Op, Store, Txn, embedded::Embedded},
};
use onereply_proto::v1::{control_request::Action, *};
use onereply_tests::requests::*;
use tempfile::TempDir;
use tonic::Code;

use crate::{
    backends::Backend,
    sidecar::{START, Sidecar, keys},
};

type Damage = fn(Entry) -> Op;

fn name() -> Name {
    Name::new("", "damaged")
}

/// Two conversations with a message large enough for a chunk, and one record changed.
async fn damaged(backend: &Backend, prefix: Key, damage: Damage) -> Sidecar {
    let writer = Sidecar::start(backend, START);
    for conversation in ["damaged", "whole"] {
        let content = Some(text("x".repeat(5000)));
        writer
            .arrive(ArriveRequest {
                content,
                ..message(conversation, "a")
            })
            .await;
    }
    writer.stop().await;
    let mut entries = backend.entries().await.into_iter();
    let entry = entries
        .find(|entry| entry.key.starts_with(&prefix))
        .unwrap();
    backend.apply([damage(entry)]).await;
    Sidecar::start(backend, START + 1_000_000)
}

fn flip_a_bit(mut entry: Entry) -> Op {
    let middle = entry.value.len() / 2;
    entry.value[middle] ^= 1;
    Op::Put(entry.key, entry.value)
}

fn delete(entry: Entry) -> Op {
    Op::Delete(entry.key)
}

fn raise_the_format(Entry { key, mut value, .. }: Entry) -> Op {
    value[0] = FORMAT + 1;
    let (body, checksum) = value.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(body).to_le_bytes();
    Op::Put(key, value)
}

fn was_reported(sidecar: &Sidecar) -> bool {
    sidecar.calls.runtime.metrics.corrupt_records.get() > 0
}

#[tokio::test]
async fn a_corrupt_conversation_stops_no_other_and_can_be_discarded() {
    let cases: [(Key, Damage); 3] = [
        (keys().head(&name()), flip_a_bit),
        (keys().chunks(&name()), flip_a_bit),
        (keys().chunks(&name()), delete),
    ];
    for (prefix, damage) in cases {
        for backend in Backend::both().await {
            let sidecar = damaged(&backend, prefix.clone(), damage).await;
            assert_eq!(sidecar.turn("").await.conversation, "whole");
            let refusal = sidecar
                .calls
                .arrive(message("damaged", "b"))
                .await
                .unwrap_err();
            assert_eq!(refusal.code(), Code::DataLoss);
            assert!(refusal.message().contains("corrupt"), "{refusal}");
            assert!(was_reported(&sidecar));

            sidecar
                .control("damaged", "", Action::Discard(DiscardAction::default()))
                .await;
            sidecar.arrive(message("damaged", "b")).await;
            assert_eq!(ids(&sidecar.turn("").await), ["b"]);
            let chunks = keys().chunks(&name());
            assert!(
                !backend
                    .entries()
                    .await
                    .iter()
                    .any(|entry| entry.key.starts_with(&chunks))
            );
        }
    }
}

#[tokio::test]
async fn a_corrupt_timer_record_loses_nothing() {
    for backend in Backend::both().await {
        let sidecar = damaged(&backend, keys().schedule(&name()), flip_a_bit).await;
        let mut served = [sidecar.turn("").await, sidecar.turn("").await].map(|t| t.conversation);
        served.sort();
        assert_eq!(served, ["damaged", "whole"]);
        assert!(was_reported(&sidecar));
    }
}

#[tokio::test]
async fn a_newer_store_is_refused_and_left_alone() {
    for backend in Backend::both().await {
        let sidecar = damaged(&backend, keys().format(), raise_the_format).await;
        let before = backend.entries().await;
        assert_eq!(
            sidecar.calls.runtime.started().await,
            Err(BadRecord::Newer(FORMAT + 1))
        );
        let refusal = sidecar
            .calls
            .arrive(message("whole", "b"))
            .await
            .unwrap_err();
        assert!(refusal.message().contains("upgrade onereply"), "{refusal}");
        assert_eq!(backend.entries().await, before);
    }
}

#[tokio::test]
async fn a_newer_conversation_is_refused_even_a_discard() {
    for backend in Backend::both().await {
        let sidecar = damaged(&backend, keys().head(&name()), raise_the_format).await;
        let discard = control("damaged", Action::Discard(DiscardAction::default()));
        let refusal = sidecar.calls.control(discard).await.unwrap_err();
        assert!(refusal.message().contains("upgrade onereply"), "{refusal}");
    }
}

#[tokio::test]
async fn a_damaged_journal_is_refused_and_never_guessed_at() {
    let (directory, needle) = (TempDir::new().unwrap(), b"a key to damage");
    let txn = Txn {
        guards: Vec::new(),
        ops: vec![Op::Put(needle.into(), Vec::new())],
    };
    let store = Embedded::open(directory.path()).unwrap();
    store.write(vec![txn.into()]).await.unwrap();
    drop(store);
    let file = directory.path().join("onereply.redb");
    let mut bytes = fs::read(&file).unwrap();
    let at = bytes
        .windows(needle.len())
        .position(|window| window == needle)
        .unwrap();
    bytes[at] ^= 1;
    fs::write(file, bytes).unwrap();
    let refusal = format!("{:#}", Embedded::open(directory.path()).err().unwrap());
    assert!(refusal.contains("restore a backup"), "{refusal}");
}
