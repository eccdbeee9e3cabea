//! Tokens, and keeping them and users' words out of what the sidecar prints.

use onereply_proto::v1::{ArriveRequest, Failure, ReleaseRequest};
use prost::Message;
use tonic::{client::Grpc, codegen::http::uri::PathAndQuery};
use tonic_prost::ProstCodec;

use crate::{certificates::write, *};

const BOTH_TOKENS: [&str; 4] = ["--token", BOT_TOKEN, "--admin-token", ADMIN_TOKEN];

async fn serving(dir: &TempDir, flags: &[&str]) -> Sidecar {
    let mut sidecar = embedded(dir, flags);
    sidecar.restart().await;
    sidecar
}

/// Calls each method of a service, as the descriptors list them, with an empty request.
async fn try_every_method(sidecar: &Sidecar, service: &str) -> Vec<(String, Code)> {
    let files = prost_types::FileDescriptorSet::decode(onereply_proto::DESCRIPTORS).unwrap();
    let mut services = files.file.iter().flat_map(|file| &file.service);
    let methods = &services.find(|s| s.name() == service).unwrap().method;
    let mut grpc = Grpc::new(sidecar.connect());
    let mut codes = Vec::new();
    for method in methods {
        let path = format!("/onereply.v1.{service}/{}", method.name());
        let (request, codec) = (tonic::Request::new(()), ProstCodec::<(), ()>::default());
        grpc.ready().await.unwrap();
        let call = grpc.server_streaming(request, PathAndQuery::try_from(&path).unwrap(), codec);
        let result = call.await;
        assert_no_secret(&format!("{:?}", result.as_ref().err()));
        codes.push((path, code(result)));
    }
    codes
}

async fn assert_all_closed(sidecar: &Sidecar, service: &str) {
    for (method, code) in try_every_method(sidecar, service).await {
        let closed = matches!(code, Code::Unauthenticated | Code::PermissionDenied);
        assert!(closed, "{method} gave {code:?}");
    }
}

#[tokio::test]
async fn every_call_needs_the_exact_token() {
    let dir = TempDir::new().unwrap();
    let mut sidecar = serving(&dir, &BOTH_TOKENS).await;
    let near_misses = [
        String::new(),
        BOT_TOKEN[..BOT_TOKEN.len() - 1].to_owned(),
        format!("{BOT_TOKEN}s"),
        format!("{ADMIN_TOKEN}s"),
        BOT_TOKEN.to_uppercase(),
    ];
    for token in near_misses.map(Some).into_iter().chain([None]) {
        sidecar.target.token = token;
        assert_all_closed(&sidecar, "CoordinatorService").await;
        assert_all_closed(&sidecar, "AdminService").await;
        assert_eq!(bot_access(&sidecar).await, Code::Unauthenticated);
    }
    sidecar.target.token = Some(BOT_TOKEN.into());
    assert_commits(&sidecar, "a").await;
}

#[tokio::test]
async fn a_bots_token_does_not_open_the_admin_api() {
    let dir = TempDir::new().unwrap();
    let mut sidecar = serving(&dir, &BOTH_TOKENS).await;
    sidecar.target.token = Some(BOT_TOKEN.into());
    assert_all_closed(&sidecar, "AdminService").await;
    sidecar.target.token = Some(ADMIN_TOKEN.into());
    assert_eq!(admin_access(&sidecar).await, Code::Ok);
}

#[tokio::test]
async fn with_only_a_bots_token_the_admin_api_is_closed_to_all() {
    let dir = TempDir::new().unwrap();
    let mut sidecar = serving(&dir, &["--token", BOT_TOKEN]).await;
    for token in [None, Some(""), Some(BOT_TOKEN)] {
        sidecar.target.token = token.map(String::from);
        assert_all_closed(&sidecar, "AdminService").await;
    }
}

#[tokio::test]
async fn tokens_come_from_files() {
    let dir = TempDir::new().unwrap();
    let bots = write(&dir, "bots", &format!("{BOT_TOKEN}\n"));
    let admins = write(&dir, "admins", &format!("{ADMIN_TOKEN}\r\n"));
    let mut sidecar = serving(
        &dir,
        &["--token-file", &bots, "--admin-token-file", &admins],
    )
    .await;
    assert_eq!(bot_access(&sidecar).await, Code::Unauthenticated);

    sidecar.target.token_file = Some(bots.into());
    assert_commits(&sidecar, "a").await;
    sidecar.target.token_file = Some(admins.into());
    assert_eq!(admin_access(&sidecar).await, Code::Ok);
}

/// Each of these would leave a door open that the operator meant to lock.
#[tokio::test]
async fn an_empty_missing_or_shared_token_is_refused_at_start_up() {
    let dir = TempDir::new().unwrap();
    let blank = write(&dir, "blank", " \n");
    for (flags, hint) in [
        (vec!["--token="], "--token"),
        (vec!["--admin-token="], "--admin-token"),
        (vec!["--token-file", &blank], "--token"),
        (vec!["--token-file", "absent.token"], "absent.token"),
        (
            vec!["--token", BOT_TOKEN, "--admin-token", BOT_TOKEN],
            "--admin-token",
        ),
    ] {
        let said = refusal(embedded(&dir, &flags)).await;
        assert_mentions(&said, &[hint]);
        assert_no_secret(&said);
    }
}

#[test]
fn help_and_manual_pages_show_no_secret_from_the_environment() {
    let run = |args: &[&str]| {
        let secrets = ["TOKEN", "ADMIN_TOKEN", "ETCD_PASSWORD"];
        let env = secrets.map(|name| (format!("ONEREPLY_{name}"), BOT_TOKEN));
        let output = command(onereply_bin()).envs(env).args(args).output();
        let output = output.unwrap();
        assert!(output.status.success(), "{args:?}: {output:?}");
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert_mentions(&run(&["serve", "--help"]), &["ONEREPLY_ETCD_PASSWORD"]);
    assert_no_secret(&run(&["completions", "zsh"]));

    // There is a page for each command, so this finds those added later.
    let dir = TempDir::new().unwrap();
    run(&["man", dir.path().to_str().unwrap()]);
    assert!(dir.path().join("onereply-serve.1").exists());
    for page in std::fs::read_dir(&dir).unwrap() {
        let page = page.unwrap().path();
        assert_no_secret(&std::fs::read_to_string(&page).unwrap());
        let words = page.file_stem().unwrap().to_str().unwrap().split('-');
        let args = Vec::from_iter(["help"].into_iter().chain(words.skip(1)));
        assert_no_secret(&run(&args));
    }
}

#[tokio::test]
async fn the_most_verbose_log_holds_no_token_and_no_body() {
    let dir = TempDir::new().unwrap();
    let flags = ["--log-level=trace", "--max-message-bytes=1KiB"];
    let mut sidecar = serving(&dir, &[&BOTH_TOKENS[..], &flags].concat()).await;
    sidecar.target.token = Some("s3cret-but-wrong".into());
    assert_all_closed(&sidecar, "CoordinatorService").await;

    sidecar.target.token = Some(BOT_TOKEN.into());
    let mut calls = sidecar.coordinator();
    let saying = |words: String| ArriveRequest {
        content: Some(text(words)),
        ..message("chat", "1")
    };
    let refused = calls.arrive(saying("s3cret ".repeat(1000))).await;
    assert_no_secret(refused.unwrap_err().message());
    calls.arrive(saying("a s3cret".into())).await.unwrap();
    let acquired = calls.try_acquire(acquire("chat", PATIENCE)).await;
    let token = acquired.unwrap().into_inner().turn.unwrap().token;
    let commit = |token: &str| CommitRequest {
        token: token.to_owned(),
        outbox: vec![text("a s3cret reply")],
    };
    let refused = calls.commit(commit("a malformed s3cret")).await;
    assert_no_secret(refused.unwrap_err().message());
    calls.commit(commit(&token)).await.unwrap();
    let give_up = ReleaseRequest {
        token: token.clone(),
        failure: Some(Failure {
            message: "blocked".into(),
            permanent: true,
        }),
        retry_after: None,
    };
    calls.release(give_up).await.unwrap();

    sidecar.target.token = Some(ADMIN_TOKEN.into());
    assert_eq!(admin_access(&sidecar).await, Code::Ok);
    assert_no_secret(&sidecar.metrics().await.0);
    sidecar.process.terminate();
    sidecar.process.exited().await;
    let logs = sidecar.process.logs();
    assert_mentions(&logs, &["serving"]);
    assert_no_secret(&logs);
    assert!(!logs.contains(&token), "a turn's token in: {logs}");
}
