//! The operator commands, and through them the admin API.

pub mod operator;

use std::{fs, io, process::Stdio};

use onereply_proto::v1::{RevokeLeaseRequest, TurnStatus};
use onereply_tests::harness::*;
use operator::stage::*;
use serde_json::{Value, json};

/// Runs commands against one address. Arguments are separated by spaces.
struct Operator(String);

#[derive(Debug)]
struct Ran {
    code: i32,
    out: String,
    err: String,
}

impl Operator {
    fn command(&self, args: &str) -> tokio::process::Command {
        let mut onereply = command(onereply_bin());
        onereply.args(args.split(' ')).env("ONEREPLY_ADDR", &self.0);
        onereply.into()
    }

    async fn run(&self, args: &str) -> Ran {
        let output = in_time(args, self.command(args).output()).await.unwrap();
        Ran {
            code: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    async fn text(&self, args: &str) -> String {
        let ran = self.run(args).await;
        assert_eq!(ran.code, 0, "{args}: {ran:?}");
        ran.out
    }

    async fn json(&self, args: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{args} --json")).await).unwrap()
    }

    async fn fails(&self, args: &str, code: i32, naming: &[&str]) {
        let ran = self.run(args).await;
        assert_eq!((ran.code, &*ran.out), (code, ""), "{args}: {ran:?}");
        assert_has(&ran.err, naming);
    }

    /// Waits until a listing has exactly these conversations: it follows the store through a watch.
    async fn lists(&self, args: &str, expected: &[&str]) {
        let key = if args.starts_with("dead") {
            "dead_letters"
        } else {
            "conversations"
        };
        let matches = async || {
            let list = self.json(args).await;
            let ids = list[key]
                .as_array()
                .unwrap()
                .iter()
                .map(|row| &row["conversation"]);
            ids.eq(expected).then_some(())
        };
        eventually(&format!("`{args}` to list {expected:?}"), matches).await;
    }

    /// Waits for `doctor` to exit with `code` and a finding of this severity that has `text`.
    async fn finds(&self, code: i32, severity: &str, text: &str) -> Value {
        let found = async || {
            let ran = self.run("doctor --json").await;
            let report: Value = serde_json::from_str(&ran.out).unwrap();
            assert_eq!(report["healthy"], ran.code == 0);
            let mut findings = report["findings"].as_array().unwrap().iter();
            let finding =
                findings.find(|f| f["severity"] == severity && f.to_string().contains(text));
            finding.filter(|_| ran.code == code).cloned()
        };
        let finding = eventually(&format!("a finding with {text:?}"), found).await;
        assert_eq!(finding["fix"].is_null(), severity == "ok", "{finding}");
        finding
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// On etcd, the bot and the operator use different sidecars.
async fn start(store: Store) -> (Cluster, Stage, Operator) {
    let cluster = Cluster::start(store, FLAGS).await;
    let stage = Stage::new(cluster.sidecar(0));
    let operator = Operator(cluster.sidecar(1).address().to_owned());
    (cluster, stage, operator)
}

#[tokio::test]
async fn show_gives_a_verdict_for_every_state() {
    for store in Store::BOTH {
        let (_cluster, stage, operator) = start(store).await;
        stage.every_state().await;
        let cases = [
            ("waiting", "quiet", Some("arrived")),
            ("due", "no worker", Some("arrived")),
            ("generating", HOLDER, Some("acquired")),
            ("sending", "1 of 3", Some("sent")),
            ("backoff", ERROR, Some("failed")),
            ("paused", "paused", Some("paused")),
            ("dead", "dead letter", Some("dead")),
            ("idle", "answered", Some("sent")),
            ("never_seen", "no message", None),
        ];
        for (state, reason, last_event) in cases {
            let show = format!("show c-{state} --bot shop");
            let shown = operator.json(&show).await;
            assert_eq!(shown["summary"]["state"], state);
            assert_has(
                &shown["verdict"].as_str().unwrap().to_lowercase(),
                &[reason],
            );
            assert_ne!(shown["next_step"], "");
            let last = shown["events"].as_array().unwrap().last();
            assert_eq!(last.and_then(|event| event["kind"].as_str()), last_event);
            let text = operator.text(&show).await;
            assert_has(&text.to_lowercase(), &[reason, "next: "]);
            assert!(!text.contains(BODY) && !shown.to_string().contains(BODY));
        }
        assert_has(
            &operator.text("show c-due --bot shop --bodies").await,
            &[BODY],
        );
        let shown = operator.json("show c-sending --bot shop --bodies").await;
        assert_eq!(
            shown["unsent"][0]["content"],
            json!({ "text": "two", "data": "" })
        );
    }
}

#[tokio::test]
async fn ls_filters_sorts_and_pages() {
    let (cluster, stage, operator) = start(Store::Etcd).await;
    stage.every_state().await;
    stage.waiting("c-waiting").await;
    let mut other = Stage::new(cluster.sidecar(0));
    other.bot = "other";
    other.waiting("z").await;
    let all = [
        "c-backoff",
        "c-dead",
        "c-due",
        "c-generating",
        "c-paused",
        "c-sending",
        "c-waiting",
        "z",
    ];
    operator.lists("ls --sort conversation", &all).await;
    operator
        .lists("ls --sort conversation --offset 2 --limit 2", &all[2..4])
        .await;
    operator
        .lists("ls --sort pending --descending --limit 1", &["c-waiting"])
        .await;
    operator.lists("ls --bot other", &["z"]).await;
    operator
        .lists("ls --state due,paused", &["c-due", "c-paused"])
        .await;
    operator
        .lists(
            "ls --filter web-7 --sort state",
            &["c-generating", "c-sending"],
        )
        .await;
    let ran = operator
        .run("ls --filter web-7 --sort state --descending --limit 1")
        .await;
    assert_has(
        &ran.out,
        &["CONVERSATION", "c-sending", HOLDER, "1 of 3 sent"],
    );
    assert_has(&ran.err, &["1 of 2", "--limit"]);
}

#[tokio::test]
async fn a_listing_outgrows_one_page_and_outlives_its_reader() {
    let (_cluster, stage, operator) = start(Store::Embedded).await;
    let ids: Vec<_> = (0..1100).map(|n| format!("{n:04}")).collect();
    for ids in ids.chunks(100) {
        futures::future::join_all(ids.iter().map(|id| stage.waiting(id))).await;
    }
    let ids: Vec<_> = ids.iter().map(String::as_str).collect();
    operator
        .lists("ls --sort conversation --limit 5000", &ids)
        .await;
    operator
        .lists("ls --sort conversation --limit 1050", &ids[..1050])
        .await;
    for args in ["ls --limit 5000", "ls --json", "show 0001", "doctor"] {
        let (_, closed_pipe) = io::pipe().unwrap();
        let mut onereply = operator.command(args);
        let child = onereply
            .stdout(closed_pipe)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let output = child.wait_with_output().await.unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{args}: {output:?}"
        );
    }
}

#[tokio::test]
async fn a_conversation_is_paused_resumed_flushed_and_discarded() {
    let (_cluster, stage, operator) = start(Store::Etcd).await;
    let steer = async |verb: &str| {
        operator.json(&format!("{verb} -1007 --bot shop")).await["summary"].take()
    };
    stage.waiting("-1007").await;
    let paused = steer("pause --for 30m").await;
    assert!(
        paused["state"] == "paused" && paused["paused_until"].is_string(),
        "{paused}"
    );
    assert_eq!(steer("pause").await["paused_until"], Value::Null);
    assert_ne!(steer("resume").await["state"], "paused");
    stage.waiting("-1007").await;
    let flushed = steer("flush").await;
    assert_eq!(flushed["state"], "due");
    let turn = stage.take("-1007").await;
    stage.waiting("-1007").await;
    let discard = format!("discard --through-version {}", flushed["version"]);
    assert_eq!(steer(&discard).await["pending"], 1);
    assert_eq!(stage.status(&turn).await, TurnStatus::Lost);
    assert_has(
        &operator.text("discard -1007 --bot shop").await,
        &["shop/-1007", "idle"],
    );
    for verb in ["flush", "resume", "discard"] {
        operator
            .fails(&format!("{verb} -1007"), 1, &["default/-1007", "--bot"])
            .await;
    }
}

#[tokio::test]
async fn revoking_ends_only_the_turn_with_that_fence() {
    let (cluster, stage, _) = start(Store::Etcd).await;
    let revoke = async |fence| {
        let request = RevokeLeaseRequest {
            bot: BOT.into(),
            conversation: "c".into(),
            fence,
        };
        let answer = cluster.sidecar(1).admin().revoke_lease(request).await;
        answer.unwrap().into_inner().revoked
    };
    let first = stage.generating("c").await;
    assert!(revoke(first.fence).await);
    let second = stage.take("c").await;
    assert!(!revoke(first.fence).await);
    assert_eq!(stage.status(&first).await, TurnStatus::Lost);
    assert_eq!(stage.status(&second).await, TurnStatus::Current);
    assert_eq!((second.attempt, second.messages), (1, first.messages));
}

#[tokio::test]
async fn dead_letters_are_listed_requeued_and_dropped() {
    for store in Store::BOTH {
        let (_cluster, stage, operator) = start(store).await;
        for conversation in ["a", "a", "b-1", "b-2"] {
            stage.dead(conversation).await;
        }
        stage.fail(stage.sending("c", 1).await, true).await;
        operator.lists("dead", &["a", "a", "b-1", "b-2", "c"]).await;
        operator
            .lists("dead list --offset 1 --limit 2", &["a", "b-1"])
            .await;
        operator.lists("dead list --bot other", &[]).await;
        assert_has(
            &operator.text("dead").await,
            &[ERROR, "1 message", "2 parts"],
        );

        operator.fails("dead drop", 2, &["CONVERSATION"]).await;
        operator
            .fails("dead drop  --bot shop", 2, &["CONVERSATION"])
            .await;
        operator
            .fails("dead drop a", 1, &["no such dead letter"])
            .await;
        let id = operator.json("dead").await["dead_letters"][0]["id"].take();
        let dropped = operator
            .json(&format!("dead drop a --bot shop --id {id}"))
            .await;
        assert_eq!(dropped, json!({ "resolved": 1, "left": 0 }));
        assert_eq!(
            operator.text("dead drop --all --filter b-").await,
            "Dropped 2 dead letters.\n"
        );
        operator.lists("dead", &["a", "c"]).await;
        assert_eq!(operator.json("dead requeue --all").await["resolved"], 2);

        let turn = stage.take("a").await;
        assert_eq!((turn.attempt, turn.messages.len()), (1, 1));
        let unsent = stage.take("c").await.unsent;
        assert_eq!(Vec::from_iter(unsent.iter().map(|part| part.index)), [1, 2]);
        operator.lists("ls --sort conversation", &["a", "c"]).await;
    }
}

#[tokio::test]
async fn doctor_finds_missing_workers_a_dead_store_and_a_dead_sidecar() {
    let (mut cluster, stage, operator) = start(Store::Etcd).await;
    operator.finds(0, "ok", "etcd uses").await;
    assert_has(&operator.run("doctor").await.out, &["etcd version", " 3."]);
    operator.finds(0, "ok", "clocks").await;
    stage.due("c").await;
    assert_eq!(operator.finds(1, "problem", BOT).await["check"], "workers");
    assert_has(
        &operator.run("doctor").await.out,
        &["problem", BOT, "Fix: "],
    );
    stage.dead("c").await;
    operator.finds(0, "warning", "dead letter").await;
    cluster.etcd().members[0].process.kill();
    operator.finds(1, "problem", "\"store\"").await;
    cluster.sidecars[1].process.kill();
    operator.finds(1, "problem", "Cannot reach").await;
}

#[tokio::test]
async fn errors_name_the_cause_and_the_fix() {
    let unused = Port::reserve();
    let nobody = Operator(unused.to_string());
    for args in [
        "ls",
        "show c",
        "pause c",
        "dead",
        "dead requeue --all --json",
    ] {
        nobody
            .fails(args, 1, &[&nobody.0, "refused", "onereply serve"])
            .await;
    }
    nobody
        .fails("top", 1, &["needs a terminal", "onereply ls"])
        .await;
    nobody
        .fails("ls --admin-token-file /no/such/file", 1, &["/no/such/file"])
        .await;
    nobody.fails("ls --state asleep", 2, &["waiting"]).await;

    let cluster = Cluster::start(
        Store::Embedded,
        &["--token", "bots", "--admin-token", "s3cret"],
    )
    .await;
    let operator = Operator(cluster.sidecar(0).address().to_owned());
    operator.fails("ls", 1, &["--admin-token"]).await;
    operator
        .fails("pause c --admin-token bots", 1, &["--admin-token"])
        .await;
    let too_long = format!("show {} --admin-token s3cret", "x".repeat(513));
    operator.fails(&too_long, 1, &["conversation", "512"]).await;
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "s3cret\n").unwrap();
    operator
        .lists(
            &format!("ls --admin-token-file {}", file.path().display()),
            &[],
        )
        .await;
}

#[tokio::test]
async fn users_text_is_escaped_in_text_and_intact_in_json() {
    let (cluster, _, operator) = start(Store::Embedded).await;
    Stage::hostile(cluster.sidecar(0)).await;
    operator.lists("ls", &[HOSTILE]).await;
    let named = format!("{HOSTILE} --bot {HOSTILE}");
    for args in [
        "ls",
        "dead",
        &format!("show {named} --bodies"),
        &format!("pause {named}"),
    ] {
        for format in ["", " --json"] {
            let out = operator.text(&format!("{args}{format}")).await;
            assert_has(&out, &["owned"]);
            assert!(
                out.chars().all(|c| matches!(c, ' '..='~' | '\n')),
                "{out:?}"
            );
        }
    }
}

#[tokio::test]
async fn a_corrupt_conversation_is_named_and_can_be_discarded() {
    let (mut cluster, stage, operator) = start(Store::Etcd).await;
    stage.waiting("c").await;
    let keys = cluster.etcd().keys().await;
    let head = keys.into_iter().find(|key| key.contains("/head/")).unwrap();
    cluster
        .etcd()
        .client()
        .await
        .put(head, "junk", None)
        .await
        .unwrap();
    operator
        .fails("show c --bot shop", 1, &["corrupt", "discard"])
        .await;
    operator.json("discard c --bot shop").await;
    stage.generating("c").await;
}
