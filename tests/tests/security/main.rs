//! Who may reach a sidecar, what it gives away, and how it proves itself to etcd.

mod certificates;
mod credentials;
mod etcd;
mod listening;

use onereply_proto::v1::{CommitOutcome, CommitRequest, ListConversationsRequest};
use onereply_tests::{harness::*, requests::*};
use tempfile::TempDir;
use tonic::{Code, Status};

const BOT_TOKEN: &str = "s3cret-of-the-bots";
const ADMIN_TOKEN: &str = "s3cret-of-the-operators";

/// Not yet started, on an embedded store in `dir`.
fn embedded(dir: &TempDir, flags: &[&str]) -> Sidecar {
    let data = format!("--data-dir={}/data", dir.path().display());
    Sidecar::new([&[&data, "--debounce=0s"], flags].concat())
}

/// Starts a sidecar that must refuse to, and returns what it said.
async fn refusal(mut sidecar: Sidecar) -> String {
    sidecar.process.start();
    assert!(!sidecar.process.exited().await.success());
    sidecar.process.logs()
}

async fn assert_commits(sidecar: &Sidecar, id: &str) {
    let arrived = sidecar.coordinator().arrive(message("chat", id)).await;
    arrived.unwrap();
    assert_commits_turn(sidecar, "chat", &[id]).await;
}

async fn assert_commits_turn(sidecar: &Sidecar, conversation: &str, messages: &[&str]) {
    let mut calls = sidecar.coordinator();
    let acquired = calls.try_acquire(acquire(conversation, PATIENCE)).await;
    let turn = acquired.unwrap().into_inner().turn.unwrap();
    assert_eq!(ids(&turn), messages);
    let commit = CommitRequest {
        token: turn.token,
        outbox: Vec::new(),
    };
    let committed = calls.commit(commit).await.unwrap().into_inner();
    assert_eq!(committed.outcome(), CommitOutcome::Committed);
}

fn code<T>(result: Result<T, Status>) -> Code {
    result.map_or_else(|status| status.code(), |_| Code::Ok)
}

async fn bot_access(sidecar: &Sidecar) -> Code {
    code(sidecar.coordinator().try_acquire(acquire("", ms(0))).await)
}

async fn admin_access(sidecar: &Sidecar) -> Code {
    let request = ListConversationsRequest::default();
    code(sidecar.admin().list_conversations(request).await)
}

#[track_caller]
fn assert_mentions(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "no {word:?} in: {text}");
    }
}

#[track_caller]
fn assert_no_secret(text: &str) {
    assert!(!text.contains("s3cret"), "a secret in: {text}");
}
