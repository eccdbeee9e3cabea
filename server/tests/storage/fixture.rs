//! `format-1.tar.gz` is the data directory of a sidecar that ran `write_the_fixture` and was
//! then killed. Every later release must open it, so it is never written again: a new format
//! adds a file of its own.

use std::{fs, path::Path, process::Command};

use onereply::store::Op;
use onereply_proto::v1::{admin_service_server::AdminService, control_request::Action, *};
use onereply_tests::requests::*;
use serde_json::{Value, json};
use tempfile::TempDir;
use tonic::Request;

use crate::{
    backends::Backend,
    sidecar::{START, Sidecar},
};

const ARCHIVE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/storage/format-1.tar.gz");
/// Beside the store in the archive: what its callers were told.
const TOLD: &str = "told.json";
const ODD_ID: &str = "1:ü/\0 😀";
pub const CONVERSATIONS: usize = 7;

fn tar(mode: &str, directory: &Path, members: &[&str]) {
    let mut tar = Command::new("tar");
    let status = tar
        .args([mode, ARCHIVE, "-C"])
        .arg(directory)
        .args(members)
        .status();
    assert!(status.unwrap().success());
}

fn unpack() -> TempDir {
    let directory = TempDir::new().unwrap();
    tar("-xzf", directory.path(), &[]);
    directory
}

pub fn open() -> Backend {
    Backend::embedded_in(unpack())
}

fn large_text(number: usize) -> String {
    format!("{number} ").repeat(if number == 7 { 20_000 } else { 10 })
}

fn rich_content() -> Option<Content> {
    Some(Content {
        text: "edited ✓".into(),
        data: vec![0, 255].into(),
    })
}

fn texts(parts: &[Part]) -> Vec<&str> {
    Vec::from_iter(
        parts
            .iter()
            .map(|part| &*part.content.as_ref().unwrap().text),
    )
}

#[tokio::test]
#[ignore = "run once for each new format"]
async fn write_the_fixture() {
    assert!(!Path::new(ARCHIVE).exists(), "a fixture is never replaced");
    let directory = TempDir::new().unwrap();
    let path = directory.path().to_owned();
    let backend = Backend::embedded_in(directory);
    let sidecar = Sidecar::start(&backend, START);

    for id in 0..100 {
        sidecar.arrive(message("answered", &id.to_string())).await;
        let content = Some(text(large_text(id)));
        sidecar
            .arrive(ArriveRequest {
                content,
                ..message("large", &id.to_string())
            })
            .await;
    }
    let answered = sidecar.turn("answered").await;
    sidecar.commit(&answered.token, &[]).await;
    let retract = RetractAction {
        message_id: "3".into(),
    };
    sidecar.control("large", "", Action::Retract(retract)).await;

    sidecar
        .arrive(ArriveRequest {
            order: 2,
            ..message(ODD_ID, "second")
        })
        .await;
    let first = ArriveRequest {
        order: -1,
        ..message(ODD_ID, "first")
    };
    sidecar.arrive(first.clone()).await;
    sidecar
        .arrive(ArriveRequest {
            edit: 4,
            content: rich_content(),
            ..first
        })
        .await;

    for conversation in ["sending", "paused", "dead", "held"] {
        sidecar.arrive(message(conversation, "a")).await;
    }
    let token = sidecar.turn("sending").await.token;
    let parts = sidecar.commit(&token, &["one", "two", "three"]).await;
    let ack = AckRequest {
        token: token.clone(),
        sent_count: 1,
    };
    sidecar.calls.ack(ack).await.unwrap();
    sidecar
        .calls
        .release(ReleaseRequest {
            token,
            ..Default::default()
        })
        .await
        .unwrap();

    sidecar
        .control("paused", "resumed once", Action::Resume(ResumeAction {}))
        .await;
    sidecar
        .control("paused", "", Action::Pause(PauseAction::default()))
        .await;

    let release = ReleaseRequest {
        token: sidecar.turn("dead").await.token,
        failure: Some(Failure {
            message: "blocked".into(),
            permanent: true,
        }),
        retry_after: None,
    };
    sidecar.calls.release(release).await.unwrap();

    let told = json!({
        "fence": answered.fence,
        "keys": Vec::from_iter(parts.iter().map(|part| &part.idempotency_key)),
        "token": sidecar.turn("held").await.token,
    });
    fs::write(path.join(TOLD), told.to_string()).unwrap();
    tar(
        "-czf",
        &path,
        &["--owner=0", "--group=0", "--numeric-owner", "."],
    );
}

async fn assert_whole(backend: &Backend) {
    let told: Value =
        serde_json::from_slice(&fs::read(unpack().path().join(TOLD)).unwrap()).unwrap();
    let sidecar = Sidecar::start(backend, START + 60_000_000);

    // Asking for any conversation shows that the timers came along.
    let mut turns = Vec::new();
    for _ in 0..3 {
        turns.push(sidecar.turn("").await);
    }
    let turn = |name| turns.iter().find(|turn| turn.conversation == name).unwrap();

    let (odd, edited) = (turn(ODD_ID), &turn(ODD_ID).messages[0]);
    assert_eq!(ids(odd), ["first", "second"]);
    assert_eq!(
        (edited.order, edited.edit, &edited.content),
        (-1, 4, &rich_content())
    );

    let large = turn("large")
        .messages
        .iter()
        .map(|message| message.content.clone().unwrap().text);
    assert!(large.eq((0..100).filter(|&id| id != 3).map(large_text)));

    let unsent = &turn("sending").unsent;
    assert_eq!(texts(unsent), ["two", "three"]);
    for part in unsent {
        assert_eq!(part.idempotency_key, told["keys"][part.index as usize]);
        assert_eq!(part.maybe_sent, part.index == 1);
    }

    let held = sidecar
        .commit(told["token"].as_str().unwrap(), &["still mine"])
        .await;
    assert_eq!(texts(&held), ["still mine"]);

    for id in ["0", "99"] {
        assert_eq!(
            sidecar.arrive(message("answered", id)).await,
            ArriveOutcome::Duplicate
        );
    }
    assert_eq!(sidecar.show("answered").await.events.len(), 32);
    sidecar.arrive(message("answered", "new")).await;
    assert!(sidecar.turn("answered").await.fence > told["fence"].as_u64().unwrap());

    sidecar
        .control("paused", "resumed once", Action::Resume(ResumeAction {}))
        .await;
    assert_eq!(
        sidecar.show("paused").await.summary.unwrap().state(),
        ConversationState::Paused
    );

    assert_eq!(sidecar.show("dead").await.dead_letters[0].error, "blocked");
    let requeue = Request::new(ResolveDeadLettersRequest {
        resolution: Resolution::Requeue.into(),
        ..Default::default()
    });
    sidecar.admin().resolve_dead_letters(requeue).await.unwrap();
    assert_eq!(ids(&sidecar.turn("dead").await), ["a"]);
}

#[tokio::test]
async fn format_1_opens_as_a_data_directory() {
    assert_whole(&open()).await;
}

#[tokio::test]
async fn format_1_opens_in_etcd() {
    let etcd = Backend::etcd().await;
    for entry in open().entries().await {
        etcd.apply([Op::Put(entry.key, entry.value)]).await;
    }
    assert_whole(&etcd).await;
}
