//! The sidecar as a process: start-up, health, reflection and the drain.

use onereply_tests::load::persist;
use tempfile::TempDir;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_reflection::pb::v1::{
    ServerReflectionRequest, server_reflection_client::ServerReflectionClient,
    server_reflection_request::MessageRequest, server_reflection_response::MessageResponse,
};

use crate::rig::*;

on_both_stores![
    the_start_up_line_names_address_and_store,
    reflection_describes_the_api,
    a_drain_ends_long_polls_and_spares_turns,
];

async fn the_start_up_line_names_address_and_store(store: Store) {
    let (rig, _, _) = start(store, &["--log-format=json"]).await;
    let sidecar = rig.cluster.sidecar(0);
    let line = sidecar.process.log_line("serving").await;
    assert!(
        line.contains(sidecar.address()) && line.contains(&store.to_string()),
        "{line}"
    );
    for line in sidecar.process.logs().lines() {
        assert!(
            serde_json::from_str::<serde_json::Value>(line).is_ok(),
            "{line}"
        );
    }
    for probe in ["/livez", "/readyz"] {
        assert_eq!(
            http_get(sidecar.metrics_port.address, probe)
                .await
                .unwrap()
                .0,
            200
        );
    }
}

async fn reflection_describes_the_api(store: Store) {
    let (rig, _, _) = start(store, &[]).await;
    let mut client = ServerReflectionClient::new(rig.cluster.sidecar(0).connect());
    let mut ask = async |request| {
        let request = ServerReflectionRequest {
            message_request: Some(request),
            host: String::new(),
        };
        let responses = client
            .server_reflection_info(tokio_stream::once(request))
            .await;
        responses
            .unwrap()
            .into_inner()
            .message()
            .await
            .unwrap()
            .unwrap()
            .message_response
            .unwrap()
    };
    let listed = format!(
        "{:?}",
        ask(MessageRequest::ListServices(String::new())).await
    );
    for service in [
        "onereply.v1.CoordinatorService",
        "onereply.v1.AdminService",
        "grpc.health.v1.Health",
    ] {
        assert!(listed.contains(service), "{service} is not in {listed}");
        let file = ask(MessageRequest::FileContainingSymbol(service.into())).await;
        assert!(
            matches!(file, MessageResponse::FileDescriptorResponse(_)),
            "{file:?}"
        );
    }
    let import = ask(MessageRequest::FileByFilename(
        "google/protobuf/duration.proto".into(),
    ))
    .await;
    assert!(
        matches!(import, MessageResponse::FileDescriptorResponse(_)),
        "{import:?}"
    );
}

async fn a_drain_ends_long_polls_and_spares_turns(store: Store) {
    let (mut rig, one, _) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn().await;
    let wait = async |chat| {
        one.try_acquire(acquire(chat, HOUR))
            .await
            .unwrap()
            .outcome()
    };
    let drain = async {
        rig.cluster.waiting_workers(1).await;
        // The three polls share a connection, and the counted one was sent last.
        rig.cluster.sidecars[0].process.terminate();
        assert!(rig.cluster.sidecars[0].process.exited().await.success());
    };
    let ends = in_time("the drain", async {
        join!(one.watch(&turn), wait(CHAT), wait(""), drain)
    })
    .await;
    assert_eq!(
        ends,
        (
            TurnStatus::Current,
            AcquireOutcome::Held,
            AcquireOutcome::Idle,
            ()
        )
    );
    rig.cluster.sidecars[0].restart().await;
    let (one, two) = rig.clients();
    assert_eq!(two.peek().await, AcquireOutcome::Held);
    assert_eq!(one.end(&turn).await, CommitOutcome::Committed);
    rig.finish().await;
}

async fn health_becomes(sidecar: &Sidecar, status: ServingStatus) {
    let reached = async || (sidecar.health().await == Some(status)).then_some(());
    eventually(&format!("health to be {status:?}"), reached).await;
}

#[tokio::test]
async fn an_unreachable_etcd_fails_calls_until_it_is_back() {
    let etcd = Etcd::start(1).await;
    let link = Proxy::start(&etcd.members[0].port).await;
    link.set(Link::Cut);
    let mut sidecar = Sidecar::new(["--etcd", &link.url()]);
    sidecar.process.start();
    // First at start-up, then while running.
    for fault in [Link::Cut, Link::BlackHole] {
        link.set(fault);
        health_becomes(&sidecar, ServingStatus::NotServing).await;
        let arrive = async || {
            sidecar
                .coordinator()
                .arrive(message(CHAT, &format!("{fault:?}")))
                .await
        };
        assert_refused(in_time("a failure", arrive()).await, Code::Unavailable, &[]);
        let probe = async |path| {
            http_get(sidecar.metrics_port.address, path)
                .await
                .unwrap()
                .0
        };
        assert_eq!((probe("/livez").await, probe("/readyz").await), (200, 503));
        let warns = |line: &str| line.contains(&link.port.to_string()) && !line.contains("serving");
        eventually("a warning", async || {
            sidecar.process.logs().lines().any(warns).then_some(())
        })
        .await;
        link.set(Link::Up);
        health_becomes(&sidecar, ServingStatus::Serving).await;
        persist(arrive).await;
    }
}

#[tokio::test]
async fn prefixes_keep_deployments_apart() {
    let etcd = Etcd::start(1).await;
    let under = |prefix| {
        Sidecar::new([
            "--etcd",
            &etcd.endpoints(),
            "--debounce=0s",
            "--prefix",
            prefix,
        ])
    };
    let sidecars = vec![under("/a"), under("/ab")];
    let (_rig, one, two) = Rig::on(Cluster::of(etcd, sidecars).await);
    two.accept(edit("a", 0, "for two")).await;
    assert_eq!(
        one.try_acquire(acquire("", ms(300)))
            .await
            .unwrap()
            .outcome(),
        AcquireOutcome::Idle
    );
    one.accept(edit("a", 0, "for one")).await;
    assert_eq!(texts(&one.turn().await), ["for one"]);
    assert_eq!(texts(&two.turn().await), ["for two"]);
}

/// Starts it, and returns what it said as it gave up.
async fn refusal(mut sidecar: Sidecar) -> String {
    sidecar.process.start();
    assert!(!sidecar.process.exited().await.success());
    sidecar.process.logs()
}

#[tokio::test]
async fn a_second_process_on_a_data_directory_is_refused() {
    let (rig, one, _) = start(Store::Embedded, &[]).await;
    one.say("a").await;
    let dir = rig.cluster.data_dir.path().to_str().unwrap();
    let said = refusal(Sidecar::new(["--data-dir", dir])).await;
    assert!(said.contains(dir) && said.contains("another"), "{said}");
    one.answer(&["a"]).await;
    rig.finish().await;
}

/// A sidecar whose user data directory is under `home`.
fn at_home(home: &TempDir, flags: &[&str]) -> Sidecar {
    let mut sidecar = Sidecar::new(flags);
    sidecar
        .process
        .command
        .env("HOME", home.path())
        .env_remove("XDG_DATA_HOME");
    sidecar
}

#[tokio::test]
async fn the_default_store_is_embedded_in_the_users_data_directory() {
    let home = TempDir::new().unwrap();
    let mut sidecar = at_home(&home, &[]);
    for outcome in [ArriveOutcome::Accepted, ArriveOutcome::Duplicate] {
        sidecar.restart().await;
        let response = sidecar.coordinator().arrive(message(CHAT, "a")).await;
        assert_eq!(response.unwrap().into_inner().outcome(), outcome);
    }
    assert_eq!(home.path().read_dir().unwrap().count(), 1);
}

#[tokio::test]
async fn kubernetes_needs_an_explicit_store() {
    let home = TempDir::new().unwrap();
    let in_pod = |flags: &[&str]| {
        let mut sidecar = at_home(&home, flags);
        sidecar
            .process
            .command
            .env("KUBERNETES_SERVICE_HOST", "127.0.0.1");
        sidecar
    };
    let said = refusal(in_pod(&[])).await;
    assert!(
        said.contains("--etcd") && said.contains("--data-dir"),
        "{said}"
    );
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
    in_pod(&["--data-dir", home.path().to_str().unwrap()])
        .restart()
        .await;
}

#[tokio::test]
async fn bad_settings_are_refused_by_name() {
    let home = TempDir::new().unwrap();
    let flags = [
        "--ttl=500ms",
        "--debounce=soon",
        "--max-attempts=0",
        "--max-message-bytes=1MiB",
        "--max-pending-messages=1001",
    ];
    for flag in flags {
        let said = refusal(at_home(&home, &[flag])).await;
        assert!(
            said.contains(flag.split_once('=').unwrap().0),
            "{flag}: {said}"
        );
    }
}

#[tokio::test]
async fn settings_come_from_the_environment_too() {
    let home = TempDir::new().unwrap();
    let mut sidecar = at_home(&home, &[]);
    sidecar.process.command.env("ONEREPLY_MAX_ID_BYTES", "5");
    sidecar.restart().await;
    let response = sidecar.coordinator().arrive(message(CHAT, "123456")).await;
    assert_refused(response, Code::InvalidArgument, &["message_id", "5"]);
}
