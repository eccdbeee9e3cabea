//! Plays traces of real message timing through real sidecars, and checks the six promises.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::{Context, ensure};
use clap::Parser;
use onereply_checker::{Report, Settings};
use onereply_proto::v1::{ArriveOutcome, ArriveRequest};
use onereply_tests::{
    caller::{Recorder, Transport},
    harness::{Cluster, Store},
    load::{Routes, Routing, Workers, persist},
    requests::{message, ms, text},
    row,
    table::{Latencies, heading},
};
use tokio::{
    task::JoinSet,
    time::{Instant, sleep, sleep_until},
};

/// Replays each trace through two sidecars on etcd and one on the embedded store, with default
/// settings, every call to any sidecar, and one message in ten delivered twice.
#[derive(Parser)]
struct Args {
    /// CSV files with the columns at_ms,conversation,bytes. Without any, a trace is generated
    traces: Vec<PathBuf>,
    /// Only this store
    #[arg(long)]
    store: Option<Store>,
    /// How long the simulated model takes
    #[arg(long, default_value_t = 4000)]
    model_ms: u64,
    /// The length of a generated trace
    #[arg(long, default_value_t = 45)]
    seconds: u64,
}

#[derive(Clone, Copy)]
struct Entry {
    at_ms: u64,
    conversation: u64,
    bytes: u64,
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let mut traces = Vec::new();
    for path in &args.traces {
        let trace = read(path).with_context(|| format!("cannot read {}", path.display()))?;
        traces.push((
            path.file_name().unwrap_or_default().display().to_string(),
            trace,
        ));
    }
    if traces.is_empty() {
        traces.push(("generated".into(), generate(args.seconds)));
    }
    heading(
        &format!("Replay with a model of {} ms", args.model_ms),
        "trace | store | messages | repeats dropped | replies | drafts dropped | overlapping | violations | last message to reply, p50 / p99",
    );
    for (name, trace) in &traces {
        let stores = Store::BOTH
            .into_iter()
            .filter(|store| args.store.is_none_or(|only| only == *store));
        let runs = stores.map(async |store| (store, replay(store, trace, ms(args.model_ms)).await));
        for (store, (report, repeats, waits)) in futures::future::join_all(runs).await {
            let Report {
                messages,
                commits,
                turns,
                overlaps,
                ..
            } = report;
            let [median, slow] = [50, 99].map(|percent| waits.percentile(percent).as_secs_f64());
            row!(
                "{name} | {store} | {messages} | {repeats} | {commits} | {} | {overlaps} | {} | {median:.2} / {slow:.2} s",
                turns - commits,
                report.violations.len(),
            );
            let complete = messages == trace.len() && report.dead_letters == 0;
            ensure!(report.is_ok() && overlaps == 0 && complete, "{report}");
        }
    }
    Ok(())
}

fn read(path: &Path) -> anyhow::Result<Vec<Entry>> {
    let parse = |line: &str| {
        let cells: Result<Vec<u64>, _> = line.split(',').map(str::parse).collect();
        match cells.as_deref() {
            Ok(&[at_ms, conversation, bytes]) => Ok(Entry {
                at_ms,
                conversation,
                bytes,
            }),
            _ => anyhow::bail!("{line:?} is not at_ms,conversation,bytes"),
        }
    };
    let trace: Vec<_> = fs::read_to_string(path)?
        .lines()
        .skip(1)
        .map(parse)
        .collect::<Result<_, _>>()?;
    ensure!(!trace.is_empty(), "it has no messages");
    Ok(trace)
}

/// 50 conversations a second, of one to four messages.
fn generate(seconds: u64) -> Vec<Entry> {
    let conversation = |conversation| {
        let start = rand::random_range(0..seconds * 500);
        (0..rand::random_range(1..=4)).map(move |_| Entry {
            at_ms: start + rand::random_range(0..seconds.min(20) * 500),
            conversation,
            bytes: rand::random_range(5..200),
        })
    };
    (0..seconds * 50).flat_map(conversation).collect()
}

/// Also returns how many calls were answered DUPLICATE, and how long each reply took.
async fn replay(store: Store, trace: &[Entry], model: Duration) -> (Report, usize, Latencies) {
    let (cluster, recorder) = (Cluster::start(store, &[]).await, Recorder::default());
    let routes = |tasks| {
        Routes::new(
            &cluster,
            &recorder,
            Transport::Unary,
            Routing::Random,
            tasks,
        )
    };
    let workers = Workers {
        count: 1024,
        model,
        ..Workers::default()
    };
    let answered = Arc::new(Mutex::new(HashMap::new()));
    let noted = answered.clone();
    let crew = workers.start_with(routes(workers.count), move |turn| {
        let newest: usize = turn.messages.last().unwrap().message_id.parse().unwrap();
        noted.lock().unwrap().insert(newest, Instant::now());
    });
    crew.all_waiting(&cluster).await;

    let (start, routes) = (Instant::now(), routes(1));
    let deliveries = trace.iter().enumerate().map(|(id, &entry)| {
        let routes = routes.clone();
        async move {
            let request = ArriveRequest {
                content: Some(text("x".repeat(entry.bytes as usize))),
                ..message(&entry.conversation.to_string(), &id.to_string())
            };
            let deliver = || persist(|| routes.pick(0).arrive(request.clone()));
            sleep_until(start + ms(entry.at_ms)).await;
            deliver().await;
            id % 10 == 0 && {
                // Before, during or after its turn.
                sleep((model + ms(2000)).mul_f64(rand::random())).await;
                deliver().await.outcome() == ArriveOutcome::Duplicate
            }
        }
    });
    let repeats = JoinSet::from_iter(deliveries).join_all().await;
    cluster.settled().await;
    crew.stop().await;
    let report = cluster.check(&recorder, &Settings::default()).await;
    let answered = answered.lock().unwrap();
    let waits = answered
        .iter()
        .map(|(id, at)| *at - (start + ms(trace[*id].at_ms)));
    let repeats = repeats.iter().filter(|dropped| **dropped).count();
    (report, repeats, Latencies(waits.collect()))
}
