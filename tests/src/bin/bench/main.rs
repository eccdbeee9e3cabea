//! Measures the sidecar alone, and prints Markdown tables.

mod size;
mod speed;
mod width;

use std::time::Duration;

use clap::{Parser, ValueEnum};
use onereply_tests::load::{Load, Until};

/// Runs the binary at ONEREPLY_BIN. A turn is three awaited 100-byte messages, a debounce of 50 ms
/// and an instant reply of one part. Every load that takes turns is checked for the six promises.
#[derive(Parser)]
struct Args {
    /// By default, all
    sections: Vec<Section>,
    #[command(flatten)]
    effort: Effort,
}

#[derive(clap::Args, Clone, Copy)]
struct Effort {
    /// How long each load runs
    #[arg(long, default_value_t = 2.5)]
    seconds: f64,
    /// How often loads that are compared take turns
    #[arg(long, default_value_t = 5)]
    rounds: usize,
    /// Multiplies the numbers of users, workers and conversations
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
}

#[derive(ValueEnum, Clone, Copy)]
enum Section {
    /// Turns a second over unary calls, the Batch stream and the Rust library; idle memory
    Throughput,
    /// Three sidecars on one etcd against one, and three etcd members against one
    Sidecars,
    /// From a new message to the end of CheckVersion, across sidecars
    Cancel,
    /// 1,000,000 idle conversations
    Idle,
    /// 100,000 active conversations
    Active,
    /// Arrive with 1,000 pending messages or remembered ids
    Backlog,
    /// Waiting workers, a hot conversation and message sizes
    Width,
}

impl Effort {
    fn count(self, full: usize) -> usize {
        (full as f64 * self.scale).ceil() as usize
    }

    fn load(self, users: usize) -> Load {
        Load {
            users: self.count(users),
            workers: self.count(users.div_ceil(2)),
            until: Until::Elapsed(Duration::from_secs_f64(self.seconds)),
            ..Load::default()
        }
    }
}

#[tokio::main]
async fn main() {
    let Args { sections, effort } = Args::parse();
    let all = Section::value_variants();
    for section in if sections.is_empty() { all } else { &sections } {
        match section {
            Section::Throughput => speed::throughput(effort).await,
            Section::Sidecars => speed::sidecars(effort).await,
            Section::Cancel => speed::cancel(effort).await,
            Section::Idle => size::idle(effort).await,
            Section::Active => size::active(effort).await,
            Section::Backlog => size::backlog(effort).await,
            Section::Width => width::all(effort).await,
        }
    }
    println!("\nThe checker passed on every load that took turns.");
}
