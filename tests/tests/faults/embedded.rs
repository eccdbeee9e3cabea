//! Faults of the embedded store.

use onereply_checker::Settings;
use onereply_proto::v1::ArriveRequest;
use onereply_tests::{
    caller::{Recorder, Transport},
    faults::{Fault, Stage},
    harness::{Cluster, Sidecar, Store, command, in_time, onereply_bin},
    load::{Routes, Routing, Workers, persist},
    requests::{message, text},
};
use tempfile::TempDir;
use tonic::Code;

/// With this many users, a write is nearly always under way.
#[tokio::test]
async fn kill_9_in_mid_write() {
    let mut stage = Stage::start(Store::Embedded, crate::worker(), 100).await;
    for _ in 0..8 {
        let injected = stage.inject(Fault::KillSidecar).await;
        stage.heal(injected).await;
        stage.recovered().await;
        stage.makes_progress().await;
    }
    assert!(stage.finish().await.commits > 0);
}

/// A limit on file size makes writes fail as a full disk does, and needs no privileges.
#[tokio::test]
async fn a_full_disk_refuses_messages_and_loses_none() {
    let (data_dir, mut shell) = (TempDir::new().unwrap(), command("sh"));
    shell
        .args(["-c", r#"trap "" XFSZ; ulimit -S -f 16384; exec "$0" "$@""#])
        .arg(onereply_bin());
    let mut sidecar = Sidecar::run_by(
        shell,
        [
            "--debounce=0s",
            "--data-dir",
            data_dir.path().to_str().unwrap(),
        ],
    );
    sidecar.restart().await;
    let mut cluster = Cluster {
        sidecars: vec![sidecar],
        etcd: None,
        data_dir,
    };
    let recorder = Recorder::default();
    let caller = recorder.caller(cluster.sidecar(0), Transport::Unary);
    // It compresses, so the disk fills while the journal is being folded.
    let bulky = |chat: usize| ArriveRequest {
        content: Some(text("x".repeat(100_000))),
        ..message(&chat.to_string(), "a")
    };

    let mut failed = Vec::new();
    for chat in 0..400 {
        if let Err(status) = in_time("an answer", caller.arrive(bulky(chat))).await {
            assert!(
                matches!(status.code(), Code::Unavailable | Code::ResourceExhausted),
                "{status}"
            );
            failed.push(chat);
        }
        if failed.len() == 3 {
            break;
        }
    }
    assert!(failed.len() == 3 && failed[0] > 0, "{failed:?}");
    cluster.sidecars[0].process.log_line("File too large").await;

    make_room(&mut cluster).await;
    for chat in failed {
        persist(|| caller.arrive(bulky(chat))).await;
    }
    cluster.restart_sidecars().await;
    let routes = Routes::new(&cluster, &recorder, Transport::Unary, Routing::Sticky, 1);
    let crew = Workers {
        count: 1,
        ..Workers::default()
    }
    .start(routes);
    cluster.settled().await;
    crew.stop().await;
    cluster
        .check(&recorder, &Settings::default())
        .await
        .assert_ok();
}

/// The running sidecar must recover by itself. Only Linux can lift a running process's limit.
async fn make_room(cluster: &mut Cluster) {
    let process = &mut cluster.sidecars[0].process;
    let mut unlimited = command(onereply_bin());
    unlimited.args(process.command.get_args().skip(3));
    unlimited.envs(
        process
            .command
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    process.command = unlimited;
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Pid, Resource, getrlimit, prlimit};
        let pid = Pid::from_raw(process.pid().cast_signed());
        prlimit(pid, Resource::Fsize, getrlimit(Resource::Fsize)).unwrap();
    }
    #[cfg(not(target_os = "linux"))]
    process.start();
    cluster.ready().await;
}
