//! A bot on the Rust client library, for the fault tests to kill and freeze.

use std::{fs::File, io::Write, path::PathBuf, time::Duration};

use clap::Parser;
use onereply_client::{Bot, Failure, Turn};
use onereply_tests::{hooks::Journal, requests::ms};
use tokio::time::sleep;

/// Answers the default bot's turns, through the sidecar at ONEREPLY_ADDR.
#[derive(Parser)]
struct Args {
    /// Where to add a file with this run's history
    #[arg(long)]
    journals: PathBuf,
    #[arg(long, default_value_t = 5000)]
    ttl_ms: u64,
    #[arg(long, default_value_t = 64)]
    concurrency: usize,
    /// Never finish a reply
    #[arg(long)]
    hang: bool,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let file = File::create_new(
        args.journals
            .join(format!("{:x}.jsonl", rand::random::<u64>())),
    )?;
    // Unbuffered, so that the history holds all that the process did before it was killed.
    let journal = Journal::new(move |conversation, call| {
        (&file)
            .write_all(&call.to_line("", conversation))
            .expect("room for the history");
    });
    let bot = Bot::builder("default")
        .ttl(ms(args.ttl_ms))
        .concurrency(args.concurrency)
        .build()?;
    Ok(journal
        .worker(&bot, move |turn| model(turn, args.hang))
        .run()
        .await?)
}

/// Sometimes seals, sometimes fails, and writes one to three parts.
async fn model(turn: Turn, hang: bool) -> Result<usize, Failure> {
    if hang {
        println!("generating");
        sleep(Duration::from_secs(3600)).await;
    }
    if rand::random_ratio(1, 20) {
        turn.seal().await?;
    }
    sleep(ms(rand::random_range(0..100))).await;
    if rand::random_ratio(1, 100) {
        return Err("the model failed".into());
    }
    Ok(rand::random_range(1..=3))
}
