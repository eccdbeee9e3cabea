//! A real etcd cluster.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use etcd_client::{Client, GetOptions};
use tempfile::TempDir;

use super::{Metrics, Port, Process, command, eventually, http_get};

#[derive(Clone, Default)]
pub struct EtcdOptions {
    /// Added to every member's command line.
    pub flags: Vec<String>,
    /// Serve clients over TLS. Give `--cert-file` and `--key-file` in `flags`.
    pub https: bool,
}

pub struct Etcd {
    pub members: Vec<Member>,
    _dir: TempDir,
}

pub struct Member {
    pub process: Process,
    pub port: Port,
    /// Where clients connect.
    pub url: String,
    /// Plain HTTP even when clients need TLS or a password.
    metrics: Port,
    /// The flags that `snapshot restore` needs too.
    identity: Vec<String>,
    data_dir: PathBuf,
    _peer: Port,
}

impl Etcd {
    pub async fn start(members: usize) -> Self {
        Self::start_with(members, EtcdOptions::default()).await
    }

    pub async fn start_with(members: usize, options: EtcdOptions) -> Self {
        let dir = TempDir::new().unwrap();
        let peers = Vec::from_iter((0..members).map(|_| Port::reserve()));
        let cluster = Vec::from_iter(
            peers
                .iter()
                .map(|p| format!("m{}={}", p.address.port(), p.url())),
        );
        let start = |peer| Member::spawn(peer, &cluster.join(","), dir.path(), &options);
        let members = peers.into_iter().map(start).collect();
        let mut etcd = Self { members, _dir: dir };
        etcd.ready().await;
        etcd
    }

    /// Waits until every member serves.
    pub async fn ready(&mut self) {
        for member in &mut self.members {
            member.ready().await;
        }
    }

    /// The value for `--etcd`.
    pub fn endpoints(&self) -> String {
        Vec::from_iter(self.members.iter().map(|member| &*member.url)).join(",")
    }

    /// The leader's index in `members`.
    pub async fn leader(&self) -> usize {
        let find = async || {
            for (index, member) in self.members.iter().enumerate() {
                let metrics = Metrics::scrape(member.metrics.address).await;
                if metrics.is_ok_and(|metrics| metrics.sum("etcd_server_is_leader ") == Some(1.0)) {
                    return Some(index);
                }
            }
            None
        };
        eventually("an etcd leader", find).await
    }

    /// A client of the first member, without TLS or a password.
    pub async fn client(&self) -> Client {
        Client::connect([&self.members[0].url], None).await.unwrap()
    }

    pub async fn keys(&self) -> Vec<String> {
        let all = GetOptions::new().with_all_keys().with_keys_only();
        let found = self.client().await.get("", Some(all)).await.unwrap();
        let keys = found
            .kvs()
            .iter()
            .map(|entry| String::from_utf8_lossy(entry.key()));
        keys.map(String::from).collect()
    }

    /// Drops all history, as another user of the cluster might.
    pub async fn compact(&self) {
        let compact = async || {
            let mut client = self.client().await;
            let written = client.put("/other", "", None).await.ok()?;
            client
                .compact(written.header()?.revision(), None)
                .await
                .ok()
        };
        eventually("etcd to compact", compact).await;
    }

    pub fn save_snapshot(&self, file: &Path) {
        let endpoint = ["--endpoints", &self.members[0].url];
        run(command("etcdctl")
            .args(endpoint)
            .args(["snapshot", "save"])
            .arg(file));
    }

    /// Replaces the cluster by one with the snapshot's data, the same id and lower revisions.
    pub async fn restore_snapshot(&mut self, file: &Path) {
        // From etcd 3.6 on, only etcdutl restores. Before 3.5 it does not exist.
        let has_etcdutl = command("etcdutl").arg("version").output().is_ok();
        let tool = if has_etcdutl { "etcdutl" } else { "etcdctl" };
        for member in &mut self.members {
            member.process.kill();
            fs::remove_dir_all(&member.data_dir).unwrap();
            run(command(tool)
                .args(["snapshot", "restore"])
                .arg(file)
                .args(&member.identity));
        }
        self.members
            .iter_mut()
            .for_each(|member| member.process.start());
        self.ready().await;
    }
}

impl Member {
    fn spawn(peer: Port, cluster: &str, dir: &Path, options: &EtcdOptions) -> Self {
        let (port, metrics) = (Port::reserve(), Port::reserve());
        let name = format!("m{}", peer.address.port());
        let data_dir = dir.join(&name);
        let url = format!("http{}://{port}", if options.https { "s" } else { "" });
        let identity = vec![
            format!("--name={name}"),
            format!("--data-dir={}", data_dir.display()),
            format!("--initial-cluster={cluster}"),
            format!("--initial-advertise-peer-urls={}", peer.url()),
        ];
        let mut etcd = command("etcd");
        etcd.args(&identity)
            .args(["--listen-peer-urls", &peer.url()])
            .args([
                "--listen-client-urls",
                &url,
                "--advertise-client-urls",
                &url,
            ])
            .args(["--listen-metrics-urls", &metrics.url()])
            .args(&options.flags);
        let process = Process::spawn(etcd);
        Self {
            process,
            port,
            url,
            metrics,
            identity,
            data_dir,
            _peer: peer,
        }
    }

    pub async fn ready(&mut self) {
        let healthy = async || {
            self.process.assert_running();
            let (code, _) = http_get(self.metrics.address, "/health").await.ok()?;
            (code == 200).then_some(())
        };
        eventually("etcd to serve", healthy).await;
    }

    pub async fn metrics(&self) -> Metrics {
        Metrics::scrape(self.metrics.address).await.unwrap()
    }
}

fn run(command: &mut Command) {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
}
