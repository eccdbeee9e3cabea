//! What the library adds to a turn at light load, over the same calls made by hand.
//! Starts the sidecar at ONEREPLY_BIN, and alternates between the two ways.

use std::{
    env,
    process::Stdio,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use onereply_client::{Bot, proto};
use onereply_proto::connect::{Connection, Target};
use proto::coordinator_service_client::CoordinatorServiceClient;
use tokio::{
    process::Command,
    sync::mpsc,
    time::{sleep, timeout},
};

type Client = CoordinatorServiceClient<Connection>;

const WARM_UP: usize = 50;
const TURNS: usize = 500;
/// Only the last message of a turn makes it due.
const DEBOUNCES: [Duration; 3] = [SECOND, SECOND, Duration::ZERO];
const SECOND: Duration = Duration::from_secs(1);

#[tokio::main]
async fn main() -> Result<()> {
    let dir = tempfile::tempdir()?;
    let address = format!("unix:{}", dir.path().join("socket").display());
    let mut sidecar = Command::new(env::var("ONEREPLY_BIN").context("set ONEREPLY_BIN")?)
        .env_clear()
        .args(["serve", "--listen", &address, "--data-dir"])
        .arg(dir.path().join("data"))
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()?;
    let result = timeout(300 * SECOND, compare(address)).await;
    sidecar.kill().await?;
    result?
}

async fn compare(address: String) -> Result<()> {
    let (sent, mut sends) = mpsc::unbounded_channel();
    let bot = Bot::builder("library").address(&address).build()?;
    bot.flush("waits for the sidecar to start").await?;
    let target = Target {
        address,
        ..Default::default()
    };
    let mut client = Client::new(target.connect_lazy()?);
    tokio::spawn(answer_by_hand(client.clone(), sent.clone()));
    let worker = bot.reply(|turn| async move { Ok(turn.text()) });
    let worker = worker.send(move |_| std::future::ready(sent.send(()).map_err(Into::into)));
    tokio::spawn(worker.run_until(std::future::pending::<()>()));

    let mut times = [Vec::new(), Vec::new()];
    for turn in 0..WARM_UP + TURNS {
        for (way, times) in times.iter_mut().enumerate() {
            let started = Instant::now();
            for (id, debounce) in DEBOUNCES.into_iter().enumerate() {
                match way {
                    0 => arrive_by_hand(&mut client, turn, id, debounce).await?,
                    _ => drop(bot.arrive(turn, id, "hello").debounce(debounce).await?),
                }
            }
            sends.recv().await;
            times.extend((turn >= WARM_UP).then(|| started.elapsed()));
            // Lets the Ack finish.
            sleep(Duration::from_millis(10)).await;
        }
    }
    let [by_hand, library] = times.map(|mut times| *times.select_nth_unstable(TURNS / 2).1);
    let added = (library.as_secs_f64() - by_hand.as_secs_f64()) * 1e3;
    println!("\n| Rust, median of {TURNS} turns | by hand | library | added |\n|---|---|---|---|");
    println!("| to the send | {by_hand:.2?} | {library:.2?} | {added:+.2} ms |");
    Ok(())
}

fn content(text: &str) -> proto::Content {
    proto::Content {
        text: text.to_owned(),
        ..Default::default()
    }
}

async fn arrive_by_hand(
    client: &mut Client,
    turn: usize,
    id: usize,
    debounce: Duration,
) -> Result<()> {
    let request = proto::ArriveRequest {
        conversation: turn.to_string(),
        message_id: id.to_string(),
        content: Some(content("hello")),
        policy: Some(proto::Policy {
            debounce: Some(debounce.try_into()?),
            ..Default::default()
        }),
        ..Default::default()
    };
    client.arrive(request).await?;
    Ok(())
}

async fn answer_by_hand(mut client: Client, sent: mpsc::UnboundedSender<()>) -> Result<()> {
    let acquire = proto::TryAcquireRequest {
        wait: Some((30 * SECOND).try_into()?),
        ..Default::default()
    };
    while let Some(turn) = client.try_acquire(acquire.clone()).await?.into_inner().turn {
        let token = turn.token;
        let commit = proto::CommitRequest {
            token: token.clone(),
            outbox: vec![content("hello\nhello\nhello")],
        };
        client.commit(commit).await?;
        sent.send(())?;
        let sent_count = 1;
        client.ack(proto::AckRequest { token, sent_count }).await?;
    }
    Ok(())
}
