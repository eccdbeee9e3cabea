//! One conversation and a clock that moves only when told. Times are in milliseconds.

use std::time::Duration;

use onereply::rules::*;
use rand::{SeedableRng, rngs::StdRng};

pub const START: Micros = 1_800_000_000_000_000;

pub fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

pub fn text(text: &str) -> Content {
    Content {
        text: text.into(),
        data: Vec::new(),
    }
}

pub fn message(id: &str) -> Arrive {
    Arrive {
        id: id.into(),
        content: text(id),
        ..Arrive::default()
    }
}

pub fn edit(id: &str, edit: u64) -> Arrive {
    Arrive {
        edit,
        ..message(id)
    }
}

/// Such as "A B:1", for A and the first edit of B.
pub fn listed(turn: &Turn) -> String {
    let ids = turn.messages.iter().map(|message| match message.edit {
        0 => message.id.clone(),
        edit => format!("{}:{edit}", message.id),
    });
    ids.collect::<Vec<_>>().join(" ")
}

pub struct Chat {
    pub name: Name,
    pub state: Conversation,
    pub settings: Settings,
    pub vantage: Vantage,
    pub store_full: bool,
    pub now: Micros,
    pub effects: Effects,
    revision: u64,
    random: StdRng,
}

impl Chat {
    pub fn new() -> Self {
        Self {
            name: Name::new("bot", "chat"),
            state: Conversation::default(),
            settings: Settings::DEFAULT,
            vantage: Vantage {
                sidecar: 1,
                keeper_present: true,
                renewal_seen_at: START,
                store_up_since: 0,
            },
            store_full: false,
            now: START,
            effects: Effects::default(),
            revision: 0,
            random: StdRng::seed_from_u64(1),
        }
    }

    /// With a running turn that holds these messages.
    pub fn answering(ids: &[&str]) -> (Self, Turn) {
        let mut chat = Self::new();
        ids.iter().for_each(|id| chat.say(id));
        let turn = chat.next_turn();
        (chat, turn)
    }

    pub fn wait(&mut self, milliseconds: u64) -> &mut Self {
        self.now += milliseconds * 1000;
        self
    }

    /// Also holds every command to the rule that only a reported change changes anything.
    pub fn try_run<C: Command>(&mut self, command: C) -> Result<C::Answer, Refusal> {
        command.validate(&self.settings.limits)?;
        let before = (self.state.core.clone(), self.state.messages.len());
        let context = Context {
            now: self.now,
            settings: &self.settings,
            vantage: self.vantage,
            revision: self.revision,
            store_full: self.store_full,
            random: &mut self.random,
        };
        let mut step = Step::begin(&mut self.state, context);
        let answer = command.apply(&mut step);
        self.effects = step.finish();
        match self.effects.changed {
            true => self.revision += 1,
            false => assert_eq!(before, (self.state.core.clone(), self.state.messages.len())),
        }
        let summary = self.state.summary();
        let owes = summary.pending > 0 || summary.parts > 0;
        assert!(
            !owes || summary.due_at.is_some() || summary.pause.is_some(),
            "work is stranded"
        );
        answer
    }

    pub fn run<C: Command>(&mut self, command: C) -> C::Answer {
        self.try_run(command).unwrap()
    }

    pub fn say(&mut self, id: &str) {
        assert!(
            self.run(message(id)).accepted,
            "{id} was called a duplicate"
        );
    }

    pub fn control(&mut self, action: Action) -> u64 {
        let request_id = String::new();
        self.run(Control { request_id, action })
    }

    pub fn retract(&mut self, id: &str) -> u64 {
        self.control(Action::Retract { id: id.into() })
    }

    pub fn summary(&mut self) -> Summary {
        self.run(Tick).unwrap_or_default()
    }

    pub fn due_in(&mut self) -> Option<u64> {
        Some(self.summary().due_at?.saturating_sub(self.now) / 1000)
    }

    pub fn acquire(&mut self) -> Acquired {
        self.run(Acquire {
            name: self.name.clone(),
            holder: "worker".into(),
            ttl: Some(ms(5000)),
        })
    }

    /// Waits until a turn is due, and takes it.
    pub fn next_turn(&mut self) -> Turn {
        self.now = self
            .summary()
            .due_at
            .expect("nothing is owed")
            .max(self.now);
        match self.acquire() {
            Acquired::Turn(turn) => *turn,
            other => panic!("expected a turn, got {other:?}"),
        }
    }

    pub fn check(&mut self, turn: &Turn, seal: bool) -> TurnStatus {
        let token = turn.token.clone();
        self.run(Check {
            token,
            renew: true,
            seal,
        })
        .status
    }

    pub fn commit(&mut self, turn: &Turn, parts: &[&str]) -> Committed {
        let (token, outbox) = (
            turn.token.clone(),
            parts.iter().map(|part| text(part)).collect(),
        );
        self.run(Commit { token, outbox })
    }

    pub fn finish(&mut self, turn: &Turn) {
        assert_eq!(self.commit(turn, &[]), Committed::Yes { unsent: vec![] });
    }

    pub fn ack(&mut self, turn: &Turn, sent_count: u32) -> TurnStatus {
        let token = turn.token.clone();
        self.run(Ack { token, sent_count })
    }

    pub fn release(&mut self, turn: &Turn, failure: Option<Failure>, retry_after: Option<u64>) {
        self.run(Release {
            token: turn.token.clone(),
            failure,
            retry_after: retry_after.map(ms),
        });
    }

    pub fn fail(&mut self, turn: &Turn, permanent: bool) {
        self.release(turn, Some(Failure::new("it broke", permanent)), None);
    }
}
