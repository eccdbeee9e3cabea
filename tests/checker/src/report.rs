//! Runs the checks and says what they found.

use std::fmt;

use crate::{History, Time, facts::Facts, promises};

/// How the sidecars were set up, and how the run ended.
#[derive(Debug, Clone)]
pub struct Settings {
    pub max_restarts: u32,
    pub remembered_ids: usize,
    /// In the history's unit. Zero if the sidecars' clocks cannot be trusted.
    pub retention: Time,
    /// Workers ran until nothing was left. Otherwise unfinished work is no violation.
    pub settled: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_restarts: 3,
            remembered_ids: 1000,
            retention: Time::MAX,
            settled: true,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Promise {
    Kept,
    Once,
    Alone,
    Fresh,
    Bounded,
    Delivered,
}

#[derive(Debug, Clone)]
pub struct Violation {
    pub promise: Promise,
    pub bot: String,
    pub conversation: String,
    pub what: String,
}

#[derive(Debug, Clone, Default)]
pub struct Report {
    pub violations: Vec<Violation>,
    pub conversations: usize,
    /// Distinct ids that a sidecar confirmed.
    pub messages: usize,
    pub turns: usize,
    pub commits: usize,
    pub dead_letters: usize,
    /// Turns that began while an earlier holder was still generating. Only a lost lease allows it.
    pub overlaps: usize,
}

impl History {
    pub fn check(&self, settings: &Settings) -> Report {
        let last_time = self.calls().map(|(.., call)| call.end).max().unwrap_or(0);
        let mut report = Report::default();
        for ((bot, conversation), calls) in &self.conversations {
            let facts = Facts::gather(calls, settings, last_time);
            for (promise, check) in promises::ALL {
                check(&facts, &mut |what| {
                    report.violations.push(Violation {
                        promise,
                        bot: bot.clone(),
                        conversation: conversation.clone(),
                        what,
                    });
                });
            }
            report.count(&facts);
        }
        report
    }
}

impl Report {
    fn count(&mut self, facts: &Facts) {
        self.conversations += 1;
        self.messages += facts.ids.values().filter(|id| id.confirmed()).count();
        self.dead_letters += facts.dead_letters.len();
        let mut busy_until = 0;
        for turn in facts.generations() {
            self.turns += 1;
            self.commits += usize::from(turn.committed);
            self.overlaps += usize::from(turn.acquired.end < busy_until);
            busy_until = busy_until.max(turn.stopped_generating.unwrap_or(0));
        }
    }

    pub fn is_ok(&self) -> bool {
        self.violations.is_empty()
    }

    #[track_caller]
    pub fn assert_ok(&self) {
        assert!(self.is_ok(), "{self}");
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{} conversations, {} messages, {} turns, {} commits, {} dead letters, \
             {} overlaps: {} violations",
            self.conversations,
            self.messages,
            self.turns,
            self.commits,
            self.dead_letters,
            self.overlaps,
            self.violations.len()
        )?;
        self.violations.iter().take(20).try_for_each(|v| {
            let (promise, bot, name) = (v.promise, &v.bot, &v.conversation);
            write!(out, "\n  {promise:?} in {bot:?}/{name:?}: {}", v.what)
        })
    }
}
