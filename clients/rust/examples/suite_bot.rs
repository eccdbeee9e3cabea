//! The bot that the behaviour suite (tests/tests/clients) scripts over JSON lines.
//! Every handler prints an event, then waits for the suite to answer it.

use std::{
    collections::HashMap,
    env, io,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
    thread,
    time::Duration,
};

use anyhow::{Result, bail};
use onereply_client::{Bot, Control, Failure, Part, Turn};
use serde_json::{Value, json};
use tokio::{runtime::Handle, sync::mpsc, task::block_in_place};

#[derive(Default)]
struct Suite {
    last_call: AtomicU64,
    waiting: Mutex<HashMap<u64, mpsc::UnboundedSender<Value>>>,
}

/// Reports a handler whose future is dropped.
struct Running(Option<u64>);

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(call) = self.0 {
            println!("{}", json!({"event": "cancelled", "call": call}));
        }
    }
}

impl Suite {
    async fn ask(&self, mut event: Value, turn: Option<&Turn>) -> Result<Vec<String>, Failure> {
        let call = self.last_call.fetch_add(1, Ordering::Relaxed) + 1;
        let (sender, mut answers) = mpsc::unbounded_channel();
        self.waiting.lock().unwrap().insert(call, sender);
        let mut running = Running(Some(call));
        event["call"] = call.into();
        println!("{event}");
        let mut answer = answers.recv().await.unwrap_or_default();
        while let Some(turn) = turn.filter(|_| answer["seal"] == true) {
            turn.seal().await?;
            println!("{}", json!({"event": "sealed", "call": call}));
            answer = answers.recv().await.unwrap_or_default();
        }
        running.0 = None;
        if let Some(turn) = turn.filter(|_| answer["once_cancelled"] == true) {
            println!("{}", json!({"event": "waiting", "call": call}));
            // Blocks, because a future that yields would be dropped.
            block_in_place(|| Handle::current().block_on(turn.cancelled()));
        }
        if let Some(text) = answer["fail"].as_str() {
            Err(text.into())
        } else if let Some(text) = answer["permanent"].as_str() {
            Err(Failure::permanent(text))
        } else if let Some(delay) = answer["retry_after_ms"].as_u64() {
            Err(Failure::retry_after(Duration::from_millis(delay)))
        } else {
            Ok(serde_json::from_value(answer["parts"].take())?)
        }
    }

    async fn reply(self: Arc<Self>, turn: Turn) -> Result<Vec<String>, Failure> {
        let data: Vec<_> = turn.messages.iter().map(|m| &m.data).collect();
        let event = json!({
            "event": "reply", "conversation": turn.conversation, "texts": texts(&turn),
            "data": data, "key": turn.key, "attempt": turn.attempt,
            "last_attempt": turn.last_attempt,
        });
        self.ask(event, Some(&turn)).await
    }

    async fn committed(self: Arc<Self>, turn: Turn, parts: Vec<Part>) -> Result<(), Failure> {
        let parts: Vec<_> = parts.iter().map(|part| &part.text).collect();
        let event = json!({
            "event": "committed", "conversation": turn.conversation, "key": turn.key,
            "texts": texts(&turn), "parts": parts,
        });
        self.ask(event, None).await.map(drop)
    }

    async fn send(self: Arc<Self>, part: Part) -> Result<(), Failure> {
        let event = json!({
            "event": "send", "conversation": part.conversation, "index": part.index,
            "text": part.text, "idempotency_key": part.idempotency_key,
            "maybe_sent": part.maybe_sent,
        });
        self.ask(event, None).await.map(drop)
    }

    fn obey(&self, bot: &Bot, runtime: &Handle) -> Result<()> {
        println!("{}", json!({"event": "ready"}));
        for line in io::stdin().lines() {
            let command: Value = serde_json::from_str(&line?)?;
            if let Some(call) = command["call"].as_u64() {
                // A cancelled handler no longer listens.
                let _ = self.waiting.lock().unwrap()[&call].send(command);
                continue;
            }
            let bot = bot.clone();
            runtime.spawn(async move {
                match perform(&bot, &command).await {
                    Ok(event) => println!("{event}"),
                    Err(e) => println!("{}", json!({"event": "error", "message": e.to_string()})),
                }
            });
        }
        bot.stop();
        Ok(())
    }
}

fn texts(turn: &Turn) -> Vec<&str> {
    turn.messages.iter().map(|m| m.text.as_str()).collect()
}

async fn perform(bot: &Bot, command: &Value) -> Result<Value> {
    let field = |name: &str| command[name].as_str().unwrap_or_default();
    let conversation = field("conversation");
    let identified = |control: Control| control.request_id(field("request_id"));
    match field("do") {
        "arrive" => {
            let mut arrive = bot
                .arrive(conversation, field("id"), field("text"))
                .data(command["data"].clone())
                .edit(command["edit"].as_u64().unwrap_or_default());
            if let Some(debounce) = command["debounce_ms"].as_u64() {
                arrive = arrive.debounce(Duration::from_millis(debounce));
            }
            return Ok(json!({"event": "arrived", "accepted": arrive.await?.accepted}));
        }
        "retract" => bot.retract(conversation, field("id")).await?,
        "typing" => bot.typing(conversation).await?,
        "flush" => identified(bot.flush(conversation)).await?,
        "pause" => identified(bot.pause(conversation, None)).await?,
        "resume" => identified(bot.resume(conversation)).await?,
        "discard" => identified(bot.discard(conversation, None)).await?,
        other => bail!("unknown command {other:?}"),
    }
    Ok(json!({"event": "done"}))
}

#[tokio::main(worker_threads = 2)]
async fn main() -> Result<()> {
    tracing_subscriber::fmt().with_writer(io::stderr).init();
    let mut builder = Bot::builder("suite");
    if let Ok(ttl) = env::var("SUITE_TTL_MS") {
        builder = builder.ttl(Duration::from_millis(ttl.parse()?));
    }
    if let Ok(concurrency) = env::var("SUITE_CONCURRENCY") {
        builder = builder.concurrency(concurrency.parse()?);
    }
    if let Ok(drain) = env::var("SUITE_DRAIN_MS") {
        builder = builder.drain_timeout(Duration::from_millis(drain.parse()?));
    }
    let bot = builder.build()?;

    let suite = Arc::<Suite>::default();
    let [replies, sends, commits] = [(); 3].map(|()| suite.clone());
    let worker = bot
        .reply(move |turn| replies.clone().reply(turn))
        .send(move |part| sends.clone().send(part))
        .committed(move |turn, parts| commits.clone().committed(turn, parts));
    let runtime = Handle::current();
    thread::spawn(move || suite.obey(&bot, &runtime).expect("a command of the suite"));
    worker.run().await?;
    println!("{}", json!({"event": "stopped"}));
    Ok(())
}
