//! Every decision about a conversation, as pure functions of its state, a command,
//! the time and fresh randomness. Nothing here reaches a clock, a store or a socket.

mod control;
mod dead_letters;
mod deadlines;
mod history;
mod inbox;
mod lease;
mod memory;
mod name;
mod outbox;
mod settings;
mod state;
mod summary;
mod token;
mod turn;
mod upkeep;

pub use control::{Action, Control};
pub use dead_letters::{DropDead, Requeue, Resolved};
pub use deadlines::{RENEWAL_SLACK, Vantage};
pub use history::{Event, EventKind};
pub use inbox::{Arrive, Arrived, PolicyRequest};
pub use lease::{Check, Checked, Failure, Release, Revoke, TurnStatus};
pub use name::Name;
pub use outbox::{Ack, Commit, Committed, UnsentPart};
pub use settings::{Limits, MIN_TTL, Settings};
pub use state::{
    Content, Conversation, Core, DeadLetter, Holding, Message, Part, Pause, Remembered,
};
pub use summary::{Phase, Summary};
pub use token::Token;
pub use turn::{Acquire, Acquired, Turn};
pub use upkeep::{Forget, Inspect, Inspected, Tick};

use std::time::Duration;

use rand::RngCore;

/// A span of microseconds, or a time in microseconds since the Unix epoch.
pub type Micros = u64;

pub fn micros(duration: Duration) -> Micros {
    duration.as_micros().try_into().unwrap_or(Micros::MAX)
}

/// Why a command was turned away. A refused command changes nothing.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    Full(String),
}

/// The most content that the commands of one write may add between them.
pub const WRITE_BUDGET: usize = 512 * 1024;

/// A conversation's version and fence rise by less than this in one write, so the
/// store's revision times this number is above all that it ever handed out.
pub const COUNTS_PER_WRITE: u64 = 1000;

pub trait Command: Send + 'static {
    type Answer: Send + 'static;

    /// Whether it brings new work, and so yields to running turns under overload.
    const BRINGS_WORK: bool = false;

    /// Checks what can be checked without the conversation.
    fn validate(&self, _limits: &Limits) -> Result<(), Refusal> {
        Ok(())
    }

    /// May run again on fresher state, when a write lost a race.
    fn apply(&self, step: &mut Step) -> Result<Self::Answer, Refusal>;

    /// The most content it can add, against [`WRITE_BUDGET`].
    fn weight(&self) -> usize {
        0
    }

    /// Whether it drops all work anyway, and so may replace a corrupt record.
    fn starts_afresh(&self) -> bool {
        false
    }
}

/// All that the rules know of the world outside the conversation.
pub struct Context<'a> {
    pub now: Micros,
    pub settings: &'a Settings,
    pub vantage: Vantage,
    /// The store's revision of the conversation, zero if it has no record.
    pub revision: u64,
    /// The store is nearly full, so only work that it already holds may go on.
    pub store_full: bool,
    pub random: &'a mut dyn RngCore,
}

/// What a step did, for the caller to make durable before anyone is answered.
#[derive(Debug, Default)]
pub struct Effects {
    pub changed: bool,
    /// The conversation's records are to be deleted.
    pub forgotten: bool,
    /// Each new event's kind and measure.
    pub events: Vec<(EventKind, Micros)>,
}

/// One moment in a conversation's life, in which any number of commands apply.
pub struct Step<'a> {
    state: &'a mut Conversation,
    context: Context<'a>,
    effects: Effects,
}

impl<'a> Step<'a> {
    /// Starts by applying whatever the passing of time has brought about.
    pub fn begin(state: &'a mut Conversation, context: Context<'a>) -> Self {
        let mut step = Self {
            state,
            context,
            effects: Effects::default(),
        };
        step.pass_time();
        step
    }

    pub fn finish(self) -> Effects {
        self.effects
    }

    fn touch(&mut self) {
        self.state.core.touched_at = self.context.now;
        self.effects.changed = true;
        self.effects.forgotten = false;
    }
}
