//! Starts a library's suite bot, and scripts it in JSON lines.

use std::{
    env, fs,
    io::{self, PipeWriter, Write},
    process::Command,
};

use onereply_proto::v1::{
    ConversationState, ConversationSummary, GetConversationRequest, RevokeLeaseRequest,
};
use onereply_tests::harness::*;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

/// The bot's name, and the conversation of every case that needs only one.
pub const BOT: &str = "suite";
pub const CHAT: &str = "chat";

/// Longer than any test, so that no case depends on the machine's speed.
pub const NEVER_MS: u64 = 600_000;

#[derive(Clone, Copy)]
pub enum Library {
    PythonAsync,
    PythonSync,
    TypeScript,
    Rust,
}

impl Library {
    fn command(self) -> Command {
        let clients = repo_root().join("clients");
        let python = |flavour| {
            let mut python = command(clients.join("python/.venv/bin/python"));
            python.arg(clients.join("python/tests/suite_bot.py"));
            python.arg(flavour);
            python
        };
        match self {
            Self::PythonAsync => python("async"),
            Self::PythonSync => python("sync"),
            Self::TypeScript => {
                let mut node = command("node");
                node.arg(clients.join("typescript/tests/suite-bot.mjs"));
                node
            }
            Self::Rust => rust_example("suite_bot"),
        }
    }
}

pub fn rust_example(name: &str) -> Command {
    let test = env::current_exe().unwrap();
    command(test.ancestors().nth(2).unwrap().join("examples").join(name))
}

/// A sidecar on which turns are due at once and failures are retried at once.
pub async fn cluster(flags: &[&str]) -> Cluster {
    let base = ["--debounce=0s", "--max-wait=10m", "--backoff=10ms"];
    Cluster::start(Store::Embedded, &[&base, flags].concat()).await
}

pub async fn start(library: Library, flags: &[&str]) -> (Cluster, Bot) {
    let cluster = cluster(flags).await;
    let bot = Bot::start(library, &cluster, &[]);
    (cluster, bot)
}

pub struct Bot {
    pub process: Process,
    commands: PipeWriter,
    output: NamedTempFile,
    results_read: usize,
    events_read: usize,
}

impl Bot {
    pub fn start(library: Library, cluster: &Cluster, env: &[(&str, &str)]) -> Self {
        Self::at(library, cluster.sidecar(0).address(), env)
    }

    pub fn at(library: Library, address: &str, env: &[(&str, &str)]) -> Self {
        let (stdin, commands) = io::pipe().unwrap();
        let output = NamedTempFile::new().unwrap();
        let mut process = Process::new(library.command());
        (process.command)
            .envs([("ONEREPLY_ADDR", address), ("SUITE_TTL_MS", "120000")])
            .envs(env.iter().copied())
            .stdin(stdin)
            .stdout(output.reopen().unwrap());
        process.start();
        Self {
            process,
            commands,
            output,
            results_read: 0,
            events_read: 0,
        }
    }

    fn write(&mut self, command: &Value) {
        let line = format!("{command}\n");
        self.commands.write_all(line.as_bytes()).unwrap();
    }

    /// The results of commands, or else the events of handlers.
    fn printed(&self, results: bool) -> Vec<Value> {
        let output = fs::read(self.output.path()).unwrap();
        let lines = output.split_inclusive(|&byte| byte == b'\n');
        let whole = lines.filter(|line| line.ends_with(b"\n"));
        let events = whole.map(|line| serde_json::from_slice::<Value>(line).unwrap());
        let wanted = |event: &Value| match event["event"].as_str().unwrap() {
            "ready" => false,
            "arrived" | "done" | "error" => results,
            _ => !results,
        };
        events.filter(wanted).collect()
    }

    async fn nth_printed(&mut self, results: bool, n: usize, what: &Value) -> Value {
        let probe = async || {
            let exited = self.process.exit_status();
            let event = self.printed(results).into_iter().nth(n);
            assert!(event.is_some() || exited.is_none(), "exited before {what}");
            event
        };
        eventually(&what.to_string(), probe).await
    }

    /// Makes a call, and returns its result.
    pub async fn call(&mut self, mut command: Value) -> Value {
        let fields = command.as_object_mut().unwrap();
        fields.entry("conversation").or_insert(CHAT.into());
        self.write(&command);
        self.results_read += 1;
        (self.nth_printed(true, self.results_read - 1, &command["do"])).await
    }

    /// A new message whose id is its text.
    pub async fn say(&mut self, text: &str) {
        self.say_with(text, json!({})).await;
    }

    pub async fn say_with(&mut self, text: &str, options: Value) {
        let arrive = merged(json!({"do": "arrive", "id": text, "text": text}), options);
        let accepted = json!({"event": "arrived", "accepted": true});
        assert_eq!(self.call(arrive).await, accepted);
    }

    pub async fn control(&mut self, action: &str, options: Value) {
        let result = self.call(merged(json!({"do": action}), options)).await;
        assert_eq!(result, json!({"event": "done"}));
    }

    /// The very next event must be of this kind and have these fields.
    pub async fn expect(&mut self, kind: &str, fields: Value) -> Value {
        let expected = merged(json!({"event": kind}), fields);
        let event = self.nth_printed(false, self.events_read, &expected).await;
        self.events_read += 1;
        assert_eq!(event, merged(event.clone(), expected));
        event
    }

    pub async fn expect_reply(&mut self, texts: &[&str]) -> Value {
        self.expect("reply", json!({"texts": texts})).await
    }

    pub async fn expect_cancelled(&mut self, handler: &Value) {
        let call = json!({"call": handler["call"]});
        self.expect("cancelled", call).await;
    }

    pub fn answer(&mut self, handler: &Value, answer: Value) {
        let command = json!({"do": "answer", "call": handler["call"]});
        self.write(&merged(command, answer));
    }

    /// Expects a hook or a send, and lets it succeed.
    pub async fn pass(&mut self, kind: &str, fields: Value) -> Value {
        let event = self.expect(kind, fields).await;
        self.answer(&event, json!({"parts": []}));
        event
    }

    /// Answers a reply handler, and lets the hook that follows succeed.
    pub async fn commit(&mut self, reply: &Value, parts: &[&str]) {
        self.answer(reply, json!({"parts": parts}));
        let saved = json!({"key": reply["key"], "texts": reply["texts"], "parts": parts});
        self.pass("committed", saved).await;
    }

    /// Takes a turn from its reply handler to its last send.
    pub async fn finish(&mut self, reply: &Value, parts: &[&str]) {
        self.commit(reply, parts).await;
        for (index, text) in parts.iter().enumerate() {
            let part = json!({
                "conversation": reply["conversation"],
                "index": index, "text": text, "maybe_sent": false,
            });
            self.pass("send", part).await;
        }
    }

    /// Expects a turn with these texts, and answers it.
    pub async fn take_turn(&mut self, texts: &[&str]) {
        let reply = self.expect_reply(texts).await;
        self.finish(&reply, &["ok"]).await;
    }

    /// Once the conversation is in this state, the bot must have done nothing unexpected.
    pub async fn settle(&self, cluster: &Cluster, state: ConversationState) {
        wait_for(cluster, CHAT, state).await;
        assert_eq!(self.printed(false)[self.events_read..], [] as [Value; 0]);
    }

    /// Kills the bot, and saves the wait for its lease to run out.
    pub async fn die(mut self, cluster: &Cluster) {
        self.process.kill();
        let request = RevokeLeaseRequest {
            bot: BOT.into(),
            conversation: CHAT.into(),
            fence: summary(cluster, CHAT).await.lease.expect("a lease").fence,
        };
        let revoked = cluster.sidecar(0).admin().revoke_lease(request).await;
        assert!(revoked.unwrap().into_inner().revoked);
    }
}

fn merged(mut base: Value, extra: Value) -> Value {
    let extra = extra.as_object().unwrap().clone();
    base.as_object_mut().unwrap().extend(extra);
    base
}

pub async fn summary(cluster: &Cluster, conversation: &str) -> ConversationSummary {
    let request = GetConversationRequest {
        bot: BOT.into(),
        conversation: conversation.into(),
        ..Default::default()
    };
    let response = cluster.sidecar(0).admin().get_conversation(request).await;
    response.unwrap().into_inner().summary.unwrap()
}

pub async fn wait_for(
    cluster: &Cluster,
    conversation: &str,
    state: ConversationState,
) -> ConversationSummary {
    let probe = async || Some(summary(cluster, conversation).await).filter(|s| s.state() == state);
    eventually(&format!("{conversation} to be {state:?}"), probe).await
}
