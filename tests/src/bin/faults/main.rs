//! The long forms of the fault tests. Each prints a table and fails if it misses its goal.

mod long;
mod recovery;

use std::{env, path::PathBuf, time::Duration};

use anyhow::ensure;
use clap::Parser;
use onereply_tests::{
    faults::{
        overload::overload,
        soak::{is_flat, peaks, soak},
    },
    harness::Store,
    row,
    table::{heading, megabytes},
};

/// Runs the binary at ONEREPLY_BIN. Build this package's `worker` binary too.
#[derive(Parser)]
enum Command {
    /// Overlapping faults under load, until both counts are reached
    Long {
        #[arg(long, default_value_t = 1_000_000)]
        messages: usize,
        #[arg(long, default_value_t = 200)]
        faults: usize,
        /// Each writes up to twenty messages a second
        #[arg(long, default_value_t = 300)]
        users: usize,
    },
    /// How long a dead worker, sidecar or etcd member holds work up
    Recovery {
        #[arg(long, default_value_t = 3)]
        rounds: usize,
    },
    /// Memory and file size under steady load, on both stores at once
    Soak {
        #[arg(long, default_value_t = 20.0)]
        minutes: f64,
    },
    /// Ten times what the store can take
    Overload {
        #[arg(long, default_value_t = 20)]
        seconds: u64,
    },
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Long {
            messages,
            faults,
            users,
        } => {
            long::run(&worker()?, messages, faults, users).await;
            Ok(())
        }
        Command::Recovery { rounds } => recovery::run(&worker()?, rounds).await,
        Command::Soak { minutes } => soak_both(Duration::from_secs_f64(minutes * 60.0)).await,
        Command::Overload { seconds } => overload_both(Duration::from_secs(seconds)).await,
    }
}

fn worker() -> anyhow::Result<PathBuf> {
    let worker = env::current_exe()?.with_file_name("worker");
    ensure!(
        worker.exists(),
        "{} is missing: build this package with --bins",
        worker.display()
    );
    Ok(worker)
}

async fn soak_both(duration: Duration) -> anyhow::Result<()> {
    let run = |store| {
        soak(store, duration, 32, move |sample| {
            eprintln!("{store}: {sample:?}")
        })
    };
    let runs = futures::future::join_all(Store::BOTH.map(run)).await;
    heading(
        &format!(
            "Soak of {:.0} minutes: peaks in the first and the second half",
            duration.as_secs_f64() / 60.0
        ),
        "store | turns | sidecar memory | database file",
    );
    let mut flat = true;
    for (store, samples) in Store::BOTH.iter().zip(runs) {
        let (rss, file) = (peaks(&samples, |s| s.rss), peaks(&samples, |s| s.file_size));
        let show = |(early, late)| format!("{}, {}", megabytes(early), megabytes(late));
        row!(
            "{store} | {} | {} | {}",
            samples.last().unwrap().turns,
            show(rss),
            show(file)
        );
        // etcd's file may grow until the quota of 256 MiB calls for compaction.
        flat &= is_flat(rss) && (is_flat(file) || (*store == Store::Etcd && file.1 < 256 << 20));
    }
    ensure!(flat, "memory or the file kept growing");
    Ok(())
}

async fn overload_both(duration: Duration) -> anyhow::Result<()> {
    heading(
        "Overload with 16 KiB messages (etcd behind a link of 4 MB/s); times are p50 / p99",
        "store | capacity | offered | accepted | refused | failed | refusal takes | renewal or commit takes | peak memory",
    );
    for store in Store::BOTH {
        let run = overload(store, duration, Duration::from_secs(5)).await;
        row!(
            "{store} | {:.0}/s | {:.1}x | {} | {} | {} | {} | {} | {}",
            run.capacity,
            run.offered / run.capacity,
            run.accepted.0.len(),
            run.refused.0.len(),
            run.failed,
            run.refused,
            run.turn_calls,
            megabytes(run.peak_rss),
        );
        ensure!(
            store == Store::Embedded || !run.refused.0.is_empty(),
            "nothing was refused"
        );
    }
    Ok(())
}
