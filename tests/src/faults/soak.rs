//! Steady load for a long time, to see memory and the store's file level off.

use std::time::Duration;

use crate::{
    harness::{Cluster, Store},
    load::{Load, Until},
};

const ROUNDS: u32 = 20;

#[derive(Debug, Clone, Copy)]
pub struct Sample {
    /// Since the start.
    pub turns: usize,
    /// Of the largest sidecar.
    pub rss: u64,
    pub file_size: u64,
}

/// Every burst is a new conversation, so only retention and compaction keep the store small.
pub async fn soak(
    store: Store,
    duration: Duration,
    users: usize,
    mut show: impl FnMut(Sample),
) -> Vec<Sample> {
    let retention = format!(
        "--retention={}ms",
        (duration / ROUNDS).as_millis().max(1000)
    );
    let cluster = Cluster::start(store, &[&retention, "--etcd-quota=256MiB"]).await;
    let until = Until::Elapsed(duration / ROUNDS);
    let load = Load {
        users,
        workers: users,
        until,
        ..Load::default()
    };
    let (mut samples, mut turns) = (Vec::new(), 0);
    for _ in 0..ROUNDS {
        turns += load.run(&cluster).await.report.commits;
        let rss = cluster
            .sidecars
            .iter()
            .map(|s| s.process.rss())
            .max()
            .unwrap();
        let sample = Sample {
            turns,
            rss,
            file_size: cluster.file_size().await,
        };
        show(sample);
        samples.push(sample);
    }
    samples
}

/// The peaks of the first and the second half.
pub fn peaks(samples: &[Sample], measure: impl Fn(&Sample) -> u64) -> (u64, u64) {
    let (early, late) = samples.split_at(samples.len() / 2);
    let peak = |half: &[Sample]| half.iter().map(&measure).max().unwrap();
    (peak(early), peak(late))
}

/// A leak doubles from one half to the next. Noise is a quarter and a few megabytes.
pub fn is_flat((early, late): (u64, u64)) -> bool {
    late <= early + early / 4 + 4_000_000
}
