//! For each promise, histories that break it, next to near misses that do not.

use std::{fs, process::Command};

use onereply_checker::{
    Arrival, CommitResult, Digest, History, Offer, Op, Part, Promise, Promise::*, Settings, Status,
    Steer,
};

/// Writes one conversation's calls, each after the last unless told otherwise.
#[derive(Default, Clone)]
struct Script {
    history: History,
    now: u64,
    version: u64,
}

fn parts(texts: &[&str], first: usize) -> Vec<Part> {
    let all = (0..).zip(texts).map(|(index, text)| Part {
        index,
        content: Digest::of(text),
        idempotency_key: Digest::of(text),
        maybe_sent: false,
    });
    all.skip(first).collect()
}

impl Script {
    fn op(mut self, op: Op) -> Self {
        self.history.push("", "c", (self.now + 1, self.now + 2), op);
        self.now += 2;
        self
    }

    /// The next call starts at the very moment at which the last one ended.
    fn tied(mut self) -> Self {
        self.now -= 1;
        self
    }

    fn arrival(mut self, id: &str, edit: u64, outcome: Arrival) -> Self {
        self.version += u64::from(outcome == Arrival::Accepted);
        let (id, version) = (id.into(), Some(self.version));
        self.op(Op::Arrive {
            id,
            edit,
            outcome,
            version,
            max_restarts: None,
        })
    }

    fn arrive(self, id: &str) -> Self {
        self.arrival(id, 0, Arrival::Accepted)
    }

    fn offer(self, fence: u64, ids: &str, change: impl FnOnce(&mut Offer)) -> Self {
        let mut offer = Offer {
            fence,
            version: self.version,
            key: ids.into(),
            messages: ids.chars().map(|id| (id.into(), 0)).collect(),
            ..Offer::default()
        };
        change(&mut offer);
        self.op(Op::Acquire(offer))
    }

    fn acquire(self, fence: u64, ids: &str) -> Self {
        self.offer(fence, ids, |_| {})
    }

    fn reply(self, fence: u64, texts: &[&str], outcome: CommitResult) -> Self {
        let given = outcome == CommitResult::Committed;
        let unsent = parts(if given { texts } else { &[] }, 0);
        let outbox = texts.iter().map(Digest::of).collect();
        self.op(Op::Commit {
            fence,
            outbox,
            outcome,
            unsent,
        })
    }

    fn commit(self, fence: u64) -> Self {
        self.reply(fence, &[], CommitResult::Committed)
    }

    fn answer(self, fence: u64, ids: &str) -> Self {
        self.acquire(fence, ids).commit(fence)
    }

    fn ack(self, fence: u64, sent_count: u32, status: Status) -> Self {
        self.op(Op::Ack {
            fence,
            sent_count,
            status,
        })
    }

    fn steer(self, action: Steer, request_id: &str) -> Self {
        let request_id = request_id.into();
        self.op(Op::Control {
            action,
            request_id,
            answered: true,
        })
    }

    fn retract(self, id: &str) -> Self {
        self.steer(Steer::Retract { id: id.into() }, "")
    }

    fn discard(self, through_version: Option<u64>) -> Self {
        self.steer(Steer::Discard { through_version }, "")
    }

    fn dead(self, messages: u32, unsent_parts: u32) -> Self {
        self.op(Op::DeadLetter {
            letter: 1,
            messages,
            unsent_parts,
        })
    }

    #[track_caller]
    fn passes(self) {
        self.history.check(&Settings::default()).assert_ok();
    }

    #[track_caller]
    fn breaks(self, promise: Promise) {
        assert_breaks(&self.history, promise);
    }
}

#[track_caller]
fn assert_breaks(history: &History, promise: Promise) {
    let report = history.check(&Settings::default());
    let broken = report.violations.iter().any(|v| v.promise == promise);
    assert!(broken, "{promise:?} was not flagged: {report}");
}

fn a() -> Script {
    Script::default().arrive("a")
}

fn held() -> Script {
    a().acquire(1, "a")
}

#[test]
fn kept() {
    a().breaks(Kept);
    a().answer(1, "a").passes();
    a().retract("a").passes();
    a().discard(None).passes();
    a().discard(None).arrive("b").breaks(Kept);
    a().discard(None).tied().arrive("b").passes();
    a().arrive("b").discard(Some(1)).breaks(Kept);
    a().dead(1, 0).passes();
    a().arrive("b").dead(1, 0).breaks(Kept);
    a().answer(1, "a")
        .arrival("a", 1, Arrival::Accepted)
        .breaks(Kept);
    a().arrival("a", 1, Arrival::Accepted)
        .offer(1, "a", |o| o.messages[0].1 = 1)
        .commit(1)
        .passes();
}

#[test]
fn kept_under_unknown_outcomes() {
    let unknown = || Script::default().arrival("a", 0, Arrival::Unknown);
    unknown().passes();
    unknown().answer(1, "a").passes();
    unknown().arrival("a", 0, Arrival::Duplicate).breaks(Kept);
    let in_doubt = || held().reply(1, &[], CommitResult::Unknown);
    in_doubt().passes();
    in_doubt().answer(2, "a").passes();
    in_doubt().acquire(2, "a").breaks(Kept);
    in_doubt().reply(1, &[], CommitResult::Lost).breaks(Kept);
    held().reply(1, &["x"], CommitResult::Unknown).breaks(Kept);
}

#[test]
fn once() {
    let answered = || a().answer(1, "a");
    answered()
        .commit(1)
        .arrival("a", 0, Arrival::Duplicate)
        .passes();
    answered().answer(2, "a").breaks(Once);
    answered().arrive("a").breaks(Once);
    a().answer(1, "aa").breaks(Once);
    a().answer(1, "az").breaks(Once);
    a().retract("b").arrive("b").answer(1, "a").breaks(Once);
    let repeated = held().arrival("a", 0, Arrival::Duplicate);
    repeated
        .reply(1, &[], CommitResult::Stale)
        .answer(2, "a")
        .breaks(Once);

    let forgetful = Settings {
        retention: 5,
        ..Settings::default()
    };
    let again = answered().arrive("a").answer(2, "a");
    again.history.check(&forgetful).assert_ok();
    assert!(!again.answer(3, "a").history.check(&forgetful).is_ok());
}

#[test]
fn alone() {
    held().answer(2, "a").passes();
    held().acquire(2, "a").commit(1).breaks(Alone);
    held().answer(1, "a").breaks(Alone);
    a().acquire(2, "a").answer(1, "a").breaks(Alone);
    held().op(Op::Release { fence: 1 }).commit(1).breaks(Alone);
    held().steer(Steer::Pause, "").commit(1).breaks(Alone);
    held().steer(Steer::Pause, "").tied().commit(1).passes();
    held().discard(None).commit(1).breaks(Alone);
    a().steer(Steer::Pause, "r")
        .acquire(1, "a")
        .steer(Steer::Pause, "r")
        .commit(1)
        .passes();
    let renewal = Op::Check {
        fence: 1,
        seal: false,
        status: Status::Current,
    };
    held().acquire(2, "a").op(renewal).commit(2).breaks(Alone);
    Script { version: 0, ..a() }
        .arrive("b")
        .answer(1, "ab")
        .breaks(Alone);
}

#[test]
fn fresh() {
    let finish = |script: Script| script.commit(1).answer(2, "b");
    finish(held().arrive("b")).breaks(Fresh);
    finish(held().arrive("b").tied()).passes();
    finish(held().arrival("b", 0, Arrival::Unknown)).passes();
    finish(held().reply(1, &[], CommitResult::Unknown).arrive("b")).passes();
    finish(a().arrive("b").acquire(1, "a")).breaks(Fresh);
    finish(a().offer(1, "a", |o| o.sealed = true).arrive("b")).passes();
    let seal = || Op::Check {
        fence: 1,
        seal: true,
        status: Status::Current,
    };
    finish(held().op(seal()).arrive("b")).passes();
    finish(held().arrive("b").op(seal())).breaks(Fresh);
    held().retract("a").commit(1).breaks(Fresh);
    a().discard(None).answer(1, "a").breaks(Fresh);
}

#[test]
fn bounded() {
    let mut typist = a();
    for (fence, ids, next) in [(1, "a", "b"), (2, "ab", "c"), (3, "abc", "d")] {
        typist = typist
            .acquire(fence, ids)
            .arrive(next)
            .reply(fence, &[], CommitResult::Stale);
    }
    typist.clone().answer(4, "abcd").breaks(Bounded);
    typist
        .clone()
        .offer(4, "abcd", |o| o.sealed = true)
        .commit(4)
        .passes();
    typist.discard(None).arrive("e").answer(4, "e").passes();
}

#[test]
fn delivered() {
    let committed = || held().reply(1, &["x", "y"], CommitResult::Committed);
    let half = || committed().ack(1, 1, Status::Current);
    let resend = |script: Script, unsent| {
        script
            .offer(2, "a", |o| o.unsent = unsent)
            .ack(2, 2, Status::Done)
    };
    half().ack(1, 2, Status::Unknown).passes();
    half().breaks(Delivered);
    half().discard(None).passes();
    half().dead(1, 1).passes();
    half()
        .arrive("b")
        .answer(2, "b")
        .ack(1, 2, Status::Lost)
        .breaks(Delivered);
    resend(half(), parts(&["x", "y"], 1)).passes();
    resend(half(), parts(&["x", "y"], 0)).breaks(Delivered);
    resend(half(), parts(&["x", "z"], 1)).breaks(Delivered);
    resend(committed(), parts(&["x", "y"], 1)).breaks(Delivered);
    resend(
        held().reply(1, &["x", "y"], CommitResult::Unknown),
        parts(&["x", "y"], 0),
    )
    .passes();
    resend(held(), parts(&["x", "y"], 0)).breaks(Delivered);
    let mut rekeyed = parts(&["x", "y"], 1);
    rekeyed[0].idempotency_key = Digest::of("other");
    resend(half(), rekeyed).breaks(Delivered);
}

/// The first worker dies after committing, and another one sends.
const HOOKS: &str = r#"{"op":"arrive","conversation":"c","start":1,"end":2,"id":"a","outcome":"accepted"}
{"op":"reply","conversation":"c","start":10,"end":20,"fence":1,"key":"k","messages":[["a",0]],"parts":["x","y"]}
{"op":"committed","conversation":"c","start":30,"fence":2,"key":"k"}
{"op":"send","conversation":"c","start":31,"index":0,"content":"x","idempotency_key":"k0","maybe_sent":true}
{"op":"send","conversation":"c","start":32,"index":1,"content":"y","idempotency_key":"k1","maybe_sent":false}
"#;

fn parse(text: &str) -> History {
    let mut history = History::default();
    history.read(text.as_bytes()).unwrap();
    history
}

#[test]
fn hooks_alone_are_enough() {
    let report = parse(&format!("{HOOKS}{{\"op\":\"se")).check(&Settings::default());
    report.assert_ok();
    assert_eq!((report.messages, report.commits), (1, 1));

    let lines = Vec::from_iter(HOOKS.lines());
    assert_breaks(&parse(&lines[..2].join("\n")), Kept);
    assert_breaks(&parse(&lines[..4].join("\n")), Delivered);
    assert_breaks(&parse(&HOOKS.replace("32", "29")), Delivered);
    assert_breaks(&parse(&format!("{HOOKS}{}", lines[4])), Delivered);
    let during =
        r#"{"op":"arrive","conversation":"c","start":12,"end":14,"id":"b","outcome":"accepted"}"#;
    assert_breaks(&parse(&format!("{HOOKS}{during}")), Fresh);
    let again =
        r#"{"op":"reply","conversation":"c","start":40,"fence":3,"key":"l","messages":[["a",0]]}"#;
    assert_breaks(&parse(&format!("{HOOKS}{again}")), Once);
}

#[test]
fn the_command_exits_by_what_it_finds() {
    let path = format!("{}/history.jsonl", env!("CARGO_TARGET_TMPDIR"));
    let mut lost = Vec::new();
    a().history.write(&mut lost).unwrap();
    for (text, code) in [(HOOKS.as_bytes(), 0), (&lost, 1), (b"", 2), (b"{}\n", 2)] {
        fs::write(&path, text).unwrap();
        let run = Command::new(env!("CARGO_BIN_EXE_check-history"))
            .arg(&path)
            .output();
        assert_eq!(run.unwrap().status.code(), Some(code));
    }
}

#[test]
fn one_fault_is_found_in_a_huge_conversation() {
    let mut script = Script::default();
    for fence in 1..=100_000u64 {
        let id = fence.to_string();
        script = script
            .arrive(&id)
            .offer(fence, "", |o| o.messages = vec![(id.clone(), 0)]);
        if fence != 70_000 {
            script =
                script
                    .reply(fence, &[&id], CommitResult::Committed)
                    .ack(fence, 1, Status::Done);
        }
    }
    let report = script.history.check(&Settings::default());
    assert_eq!(report.violations.len(), 1, "{report}");
    assert!(report.violations[0].what.contains("70000"), "{report}");
}
