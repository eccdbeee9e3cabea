//! A cluster, worker processes and traffic, with one history between them.

use std::{
    fs::{self, File},
    io::BufReader,
    path::Path,
};

use onereply_checker::{Report, Settings};
use tempfile::TempDir;

use super::traffic::Traffic;
use crate::{
    caller::Recorder,
    harness::{Cluster, Etcd, EtcdOptions, Process, Proxy, Sidecar, Store, command, eventually},
};

const FLAGS: [&str; 3] = ["--debounce=50ms", "--backoff=50ms", "--max-backoff=1s"];

pub struct Stage {
    traffic: Traffic,
    pub workers: Vec<Process>,
    pub cluster: Cluster,
    /// From each sidecar to each etcd member.
    pub links: Vec<Vec<Proxy>>,
    recorder: Recorder,
    journals: TempDir,
}

/// Sidecars that each reach each member through a proxy of their own.
pub async fn behind_proxies(
    etcd: Etcd,
    sidecars: usize,
    flags: &[&str],
) -> (Cluster, Vec<Vec<Proxy>>) {
    let (mut links, mut unstarted) = (Vec::new(), Vec::new());
    for _ in 0..sidecars {
        let proxies = etcd.members.iter().map(|member| Proxy::start(&member.port));
        let proxies = futures::future::join_all(proxies).await;
        let endpoints = Vec::from_iter(proxies.iter().map(Proxy::url)).join(",");
        unstarted.push(Sidecar::new(["--etcd", &endpoints].iter().chain(flags)));
        links.push(proxies);
    }
    (Cluster::of(etcd, unstarted).await, links)
}

/// Starts `program`, this crate's `worker` binary.
pub fn worker_process(
    program: &Path,
    sidecar: &Sidecar,
    journals: &Path,
    flags: &[&str],
) -> Process {
    let mut worker = command(program);
    worker.env("ONEREPLY_ADDR", sidecar.address());
    worker.arg("--journals").arg(journals).args(flags);
    Process::spawn(worker)
}

impl Stage {
    /// Three workers, on three sidecars and three etcd members or on one embedded sidecar.
    pub async fn start(store: Store, worker: &Path, users: usize) -> Self {
        let (cluster, links) = match store {
            Store::Etcd => {
                // By default a restarted member replays up to 100,000 batches, which takes minutes.
                let options = EtcdOptions {
                    flags: vec!["--snapshot-count=500".into()],
                    https: false,
                };
                behind_proxies(Etcd::start_with(3, options).await, 3, &FLAGS).await
            }
            Store::Embedded => (Cluster::start(store, &FLAGS).await, Vec::new()),
        };
        let (recorder, journals) = (Recorder::default(), TempDir::new().unwrap());
        let flags = ["--ttl-ms=2000", &format!("--concurrency={users}")];
        let start = |index| worker_process(worker, cluster.sidecar(index), journals.path(), &flags);
        let workers = (0..3).map(start).collect();
        let traffic = Traffic::start(&cluster, &recorder, users);
        let stage = Self {
            traffic,
            workers,
            cluster,
            links,
            recorder,
            journals,
        };
        stage.makes_progress().await;
        stage
    }

    pub fn messages(&self) -> usize {
        self.traffic.confirmed()
    }

    /// Waits until more messages have been confirmed and answered than can have been under way.
    pub async fn makes_progress(&self) {
        let messages = self.messages() + 50;
        eventually("messages to be confirmed", async || {
            (self.messages() > messages).then_some(())
        })
        .await;
        let bytes = self.journal_bytes() + 10_000;
        eventually("workers to take turns", async || {
            (self.journal_bytes() > bytes).then_some(())
        })
        .await;
    }

    fn journal_bytes(&self) -> u64 {
        let files = fs::read_dir(&self.journals).unwrap();
        files
            .map(|file| file.unwrap().metadata().unwrap().len())
            .sum()
    }

    /// Ends the traffic, waits until all work is done with no further message, and checks.
    pub async fn finish(mut self) -> Report {
        self.traffic.stop().await;
        self.cluster.settled().await;
        for worker in &mut self.workers {
            worker.assert_running();
            worker.kill();
        }
        for file in fs::read_dir(&self.journals).unwrap() {
            let lines = BufReader::new(File::open(file.unwrap().path()).unwrap());
            self.recorder.history().read(lines).unwrap();
        }
        let report = self
            .cluster
            .check(&self.recorder, &Settings::default())
            .await;
        report.assert_ok();
        report
    }
}
