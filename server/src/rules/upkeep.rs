//! Commands that no bot sends: looking, letting time pass, and retention.

use super::{Command, Conversation, Micros, Refusal, Settings, Step, Summary, micros};

/// Does nothing beyond what time has brought about. `None`: there is no record.
#[derive(Debug, Clone)]
pub struct Tick;

impl Command for Tick {
    type Answer = Option<Summary>;

    fn apply(&self, step: &mut Step) -> Result<Self::Answer, Refusal> {
        Ok(step.exists().then(|| step.state.summary()))
    }
}

/// Like [`Tick`], but answers with what the function makes of the whole state.
pub struct Inspect<F>(pub F);

pub struct Inspected<'a> {
    pub now: Micros,
    /// `None`: there is no record.
    pub state: Option<&'a Conversation>,
}

impl<T: Send + 'static, F: Fn(Inspected) -> T + Send + 'static> Command for Inspect<F> {
    type Answer = T;
    const BRINGS_WORK: bool = true;

    fn apply(&self, step: &mut Step) -> Result<T, Refusal> {
        Ok(self.0(Inspected {
            now: step.context.now,
            state: step.exists().then_some(step.state),
        }))
    }
}

/// Deletes a conversation that has been idle for the retention, unless it was
/// written after `revision`.
#[derive(Debug, Clone)]
pub struct Forget {
    pub revision: u64,
}

impl Forget {
    pub fn is_old(touched_at: Micros, now: Micros, settings: &Settings) -> bool {
        now.saturating_sub(touched_at) >= micros(settings.retention)
    }
}

impl Command for Forget {
    type Answer = ();
    const BRINGS_WORK: bool = true;

    fn apply(&self, step: &mut Step) -> Result<(), Refusal> {
        let (core, context) = (&step.state.core, &step.context);
        if (1..=self.revision).contains(&context.revision)
            && !step.effects.changed
            && Self::is_old(core.touched_at, context.now, context.settings)
            && core.hold.is_none_or(|hold| hold.until <= context.now)
            && step.state.summary().is_idle()
        {
            step.effects.changed = true;
            step.effects.forgotten = true;
        }
        Ok(())
    }
}

impl Step<'_> {
    fn exists(&self) -> bool {
        self.context.revision > 0 || self.effects.changed
    }
}
