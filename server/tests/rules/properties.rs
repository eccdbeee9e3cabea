//! Random scripts must keep the six promises, and come back from the store as they went in.

use std::collections::BTreeMap;

use onereply::{
    layout::{self, Keys, Stamp, Stored},
    rules::*,
    store::{Entry, Key, Op},
};
use onereply_checker::History;
use onereply_proto::v1::{self as api, control_request::Action as Asked};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::chat::*;

#[derive(Debug, Clone)]
enum Move {
    Wait(u64),
    Say {
        id: u8,
        edit: u64,
        bytes: usize,
    },
    Retract(u8),
    Pause(u64),
    Discard,
    Requeue,
    Acquire,
    /// By the newest turn, or by the one before it.
    Holder {
        zombie: bool,
        act: Act,
    },
}

#[derive(Debug, Clone)]
enum Act {
    Check { seal: bool },
    Commit { parts: usize },
    Ack,
    Release { permanent_failure: Option<bool> },
}

fn any_move() -> impl Strategy<Value = Move> {
    let act = prop_oneof![
        2 => any::<bool>().prop_map(|seal| Act::Check { seal }),
        5 => (0..4usize).prop_map(|parts| Act::Commit { parts }),
        6 => Just(Act::Ack),
        2 => any::<Option<bool>>().prop_map(|permanent_failure| Act::Release { permanent_failure }),
    ];
    let edit = prop_oneof![4 => Just(0), 1 => 1..4u64];
    prop_oneof![
        6 => (0..3000u64).prop_map(Move::Wait),
        8 => (0..60u8, edit, 0..16u32).prop_map(|(id, edit, size)| Move::Say { id, edit, bytes: 1 << size }),
        1 => (0..60u8).prop_map(Move::Retract),
        1 => prop_oneof![(0..4000u64).prop_map(Move::Pause), Just(Move::Discard), Just(Move::Requeue)],
        8 => Just(Move::Acquire),
        15 => (prop::bool::weighted(0.2), act).prop_map(|(zombie, act)| Move::Holder { zombie, act }),
    ]
}

/// A turn, and the parts that its holder still has to send.
type Held = (Turn, Vec<UnsentPart>);

struct Play {
    chat: Chat,
    history: History,
    moment: u64,
    turns: Vec<Held>,
    stored: Stored,
    entries: BTreeMap<Key, Vec<u8>>,
}

fn status(status: TurnStatus) -> i32 {
    api::TurnStatus::from(status).into()
}

impl Play {
    fn control(&mut self, action: Action, asked: Asked) {
        self.chat.control(action);
        let request = api::ControlRequest {
            bot: "bot".into(),
            conversation: "chat".into(),
            action: Some(asked),
            ..Default::default()
        };
        self.history
            .control((self.moment, self.moment), &request, true);
    }

    fn make(&mut self, step: Move) {
        self.moment += 1;
        let span = (self.moment, self.moment);
        match step {
            Move::Wait(milliseconds) => _ = self.chat.wait(milliseconds),
            Move::Say {
                id,
                edit: number,
                bytes,
            } => {
                let content = text(&"x".repeat(bytes));
                let arrived = self.chat.run(Arrive {
                    content,
                    ..edit(&id.to_string(), number)
                });
                let request = api::ArriveRequest {
                    bot: "bot".into(),
                    conversation: "chat".into(),
                    message_id: id.to_string(),
                    edit: number,
                    ..Default::default()
                };
                self.history.arrive(span, &request, Some(&arrived.into()));
            }
            Move::Retract(id) => self.control(
                Action::Retract { id: id.to_string() },
                Asked::Retract(api::RetractAction {
                    message_id: id.to_string(),
                }),
            ),
            Move::Pause(length) => self.control(
                Action::Pause {
                    duration: Some(ms(length)),
                },
                Asked::Pause(Default::default()),
            ),
            Move::Discard => self.control(
                Action::Discard {
                    through_version: None,
                },
                Asked::Discard(Default::default()),
            ),
            Move::Requeue => {
                self.chat.run(Requeue(None));
                self.history
                    .push("bot", "chat", span, onereply_checker::Op::Requeue);
            }
            Move::Acquire => {
                if let Acquired::Turn(turn) = self.chat.acquire() {
                    self.history.acquire(span, &(*turn).clone().into());
                    self.turns.insert(0, ((*turn).clone(), turn.unsent));
                    self.turns.truncate(2);
                }
            }
            Move::Holder { zombie, act } => self.act(zombie.into(), act),
        }
        self.store_and_reload();
    }

    fn act(&mut self, which: usize, act: Act) {
        let Some((turn, unsent)) = self.turns.get_mut(which) else {
            return;
        };
        let span = (self.moment, self.moment);
        let seen = &api::Turn::from(turn.clone());
        match act {
            Act::Check { seal } => {
                let status = status(self.chat.check(turn, seal));
                let response = api::CheckVersionResponse {
                    status,
                    ..Default::default()
                };
                self.history
                    .check_version(span, seen, seal, Some(&response));
            }
            Act::Commit { parts: count } if unsent.is_empty() => {
                let part = format!("{} {}", turn.token.fence, "y".repeat(600));
                let committed = self.chat.commit(turn, &vec![part.as_str(); count]);
                let outbox = vec![text(&part).into(); count];
                self.history
                    .commit(span, seen, &outbox, Some(&committed.clone().into()));
                if let Committed::Yes { unsent: parts } = committed {
                    *unsent = parts;
                }
            }
            Act::Ack if !unsent.is_empty() => {
                let sent_count = unsent.remove(0).index + 1;
                let answer = self.chat.ack(turn, sent_count);
                let response = api::AckResponse {
                    status: status(answer),
                };
                self.history.ack(span, seen, sent_count, Some(&response));
                unsent.retain(|_| answer == TurnStatus::Current);
            }
            Act::Release {
                permanent_failure: failure,
            } => {
                self.chat.release(
                    turn,
                    failure.map(|permanent| Failure::new("", permanent)),
                    None,
                );
                self.history.release(span, seen);
                unsent.clear();
            }
            _ => {}
        }
    }

    fn store_and_reload(&mut self) {
        let (keys, name, state) = (Keys::new("/p"), &self.chat.name, &self.chat.state);
        self.stored.state = state.clone();
        let (txn, _) = self
            .stored
            .save(&keys, name, &state.summary(), (Stamp::default(), true), 0);
        for op in txn.ops {
            match op {
                Op::Put(key, value) => drop(self.entries.insert(key, value)),
                Op::Delete(key) => drop(self.entries.remove(&key)),
                Op::DeleteRange(range) => self.entries.retain(|key, _| !range.contains(key)),
            }
        }
        let chunks = self
            .entries
            .iter()
            .filter(|(key, _)| key.starts_with(&keys.chunks(name)));
        let chunks: Vec<_> = chunks
            .map(|(key, value)| Entry {
                key: key.clone(),
                value: value.clone(),
                revision: 1,
            })
            .collect();
        let head = layout::decode(&self.entries[&keys.head(name)]).unwrap();
        let reloaded = Stored::assemble(head, 1, &chunks).unwrap();
        assert_eq!(&reloaded.state, state);
        assert_eq!(
            self.entries.contains_key(&keys.schedule(name)),
            !state.summary().is_idle()
        );
        // Writes follow both from a cached state and from one that was just read.
        if self.moment.is_multiple_of(3) {
            self.stored = reloaded;
        }
    }

    /// One well-behaved worker, and no further message.
    fn finish_the_work(&mut self) {
        for _ in 0..50 {
            self.make(Move::Wait(400_000));
            self.turns.clear();
            self.make(Move::Acquire);
            if self.turns.is_empty() {
                return;
            }
            for act in [Act::Commit { parts: 1 }, Act::Ack, Act::Ack, Act::Ack] {
                self.make(Move::Holder { zombie: false, act });
            }
        }
        panic!("the work never ends");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_script_keeps_the_promises(
        script in prop::collection::vec(any_move(), 1..200),
        max_restarts in 0..4u32,
        max_attempts in 1..5u32,
    ) {
        let mut play = Play {
            chat: Chat::new(),
            history: History::default(),
            moment: 0,
            turns: Vec::new(),
            stored: Stored::default(),
            entries: BTreeMap::new(),
        };
        play.chat.settings = Settings { max_restarts, max_attempts, ..Settings::DEFAULT };
        script.into_iter().for_each(|step| play.make(step));
        play.finish_the_work();

        let state = &play.chat.state;
        for letter in &state.dead_letters {
            let op = onereply_checker::Op::DeadLetter {
                letter: letter.serial,
                messages: state.messages_in(letter.messages).len() as u32,
                unsent_parts: letter.outbox.map_or(0, |outbox| outbox.part_count() - outbox.sent),
            };
            play.history.push("bot", "chat", (0, 0), op);
        }
        play.history.check(&onereply_checker::Settings { max_restarts, ..Default::default() }).assert_ok();
    }
}
