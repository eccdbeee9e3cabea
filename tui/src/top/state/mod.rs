//! What the dashboard knows and where the operator is. No drawing, no calls, no clock of its own.

mod confirm;
mod input;
mod list;

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use onereply_proto::v1::*;

use super::poll::{Answer, Query};
use crate::{
    action::{Action, Outcome},
    admin::Failure,
    text::Tone,
    time::Now,
};
pub use confirm::Confirmation;
pub use input::{Prompt, Question};
use list::Page;
pub use list::{Cursor, List};

/// Data that has gone this long without a refresh is shown as old, and its countdowns stop.
const OLD_AFTER: Duration = Duration::from_secs(3);
const NOTICE_LASTS: Duration = Duration::from_secs(8);

#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
pub enum View {
    #[default]
    Conversations,
    Holders,
    Sidecars,
    DeadLetters,
    Doctor,
    Detail,
}

pub const TABS: [(View, &str); 5] = [
    (View::Conversations, "conversations"),
    (View::Holders, "holders"),
    (View::Sidecars, "sidecars"),
    (View::DeadLetters, "dead letters"),
    (View::Doctor, "doctor"),
];

/// When an answer came, by the sidecar's clock and by the viewer's.
#[derive(Clone, Copy)]
pub struct Stamp {
    now: Now,
    pub received: Instant,
}

pub struct Detail {
    pub request: GetConversationRequest,
    pub answer: Option<(Box<GetConversationResponse>, Stamp)>,
}

pub enum Overlay {
    Help,
    Prompt(Prompt),
    Confirm(Confirmation),
}

pub struct Notice {
    pub text: String,
    pub tone: Tone,
    since: Instant,
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    Quit,
    Perform(Action),
}

#[derive(Default)]
pub struct State {
    pub address: String,
    pub read_only: bool,
    pub tab: View,
    /// Covers the tab while open.
    pub detail: Option<Detail>,
    pub overlay: Option<Overlay>,
    pub frozen: Option<Instant>,
    pub sort: SortKey,
    pub descending: bool,
    pub overview: Option<GetOverviewResponse>,
    pub findings: Option<Vec<Finding>>,
    pub conversations: List<ConversationSummary>,
    pub holders: List<Holder>,
    /// Comes with the overview, so its stamp is the overview's too.
    pub sidecars: List<Sidecar>,
    pub dead_letters: List<DeadLetter>,
    /// How far the detail or the findings are scrolled, and how many lines the screen takes.
    pub scroll: usize,
    pub text_height: usize,
    pub connection_failure: Option<Failure>,
    page_failure: Option<(Query, Failure)>,
    /// For each view, the query whose answer it holds.
    answered: HashMap<View, Query>,
    notice: Option<Notice>,
    acting: bool,
    /// The bot last seen, to suggest when a conversation is opened by id.
    last_bot: Option<String>,
}

impl State {
    pub fn new(address: &str, read_only: bool) -> Self {
        Self {
            address: address.to_owned(),
            read_only,
            sort: SortKey::Due,
            ..Self::default()
        }
    }

    pub fn view(&self) -> View {
        if self.detail.is_some() {
            View::Detail
        } else {
            self.tab
        }
    }

    pub fn cursor(&mut self) -> Option<&mut Cursor> {
        match self.view() {
            View::Conversations => Some(&mut self.conversations.cursor),
            View::Holders => Some(&mut self.holders.cursor),
            View::Sidecars => Some(&mut self.sidecars.cursor),
            View::DeadLetters => Some(&mut self.dead_letters.cursor),
            View::Doctor | View::Detail => None,
        }
    }

    /// What the present view needs, beyond the overview and the findings.
    pub fn query(&self) -> Option<Query> {
        let page = |cursor: &Cursor| (cursor.filter.clone(), cursor.window());
        match self.view() {
            View::Detail => Some(Query::Conversation(self.detail.as_ref()?.request.clone())),
            View::Conversations => {
                let (filter, (offset, limit)) = page(&self.conversations.cursor);
                Some(Query::Conversations(ListConversationsRequest {
                    filter,
                    sort: self.sort.into(),
                    descending: self.descending,
                    offset,
                    limit,
                    ..Default::default()
                }))
            }
            View::Holders => {
                let (filter, (offset, limit)) = page(&self.holders.cursor);
                Some(Query::Holders(ListHoldersRequest {
                    filter,
                    offset,
                    limit,
                }))
            }
            View::DeadLetters => {
                let (filter, (offset, limit)) = page(&self.dead_letters.cursor);
                let bot = String::new();
                Some(Query::DeadLetters(ListDeadLettersRequest {
                    bot,
                    filter,
                    offset,
                    limit,
                }))
            }
            View::Sidecars | View::Doctor => None,
        }
    }

    pub fn receive(&mut self, query: Query, answer: Result<Answer, Failure>, at: Instant) {
        let (failure, answer) = (answer.as_ref().err().cloned(), answer.ok());
        let on_screen = match query {
            Query::Overview => {
                self.connection_failure = failure;
                self.overview.is_some()
            }
            Query::Findings => {
                if let Some(failure) = failure {
                    self.findings = Some(vec![unchecked(failure)]);
                }
                self.findings.is_some()
            }
            // The operator has moved on.
            _ if self.query().as_ref() != Some(&query) => return,
            _ => {
                self.page_failure = failure.map(|failure| (query.clone(), failure));
                answer.is_some() && self.answered.insert(self.view(), query.clone()) == Some(query)
            }
        };
        // Freezing stops refreshes, but a view opened meanwhile still loads.
        if let Some(answer) = answer.filter(|_| !(on_screen && self.frozen.is_some())) {
            self.store(answer, at);
        }
    }

    fn store(&mut self, answer: Answer, received: Instant) {
        let stamp = |now| Stamp {
            now: Now::at(now),
            received,
        };
        if let Some(selected) = self.conversations.selected() {
            self.last_bot = Some(selected.bot.clone());
        }
        let offset = self.cursor().map_or(0, |cursor| cursor.window().0);
        match answer {
            Answer::Overview(mut overview) => {
                let rows = std::mem::take(&mut overview.sidecars);
                let page = Page {
                    offset: 0,
                    total: rows.len() as u32,
                    rows,
                    stamp: stamp(overview.now),
                };
                self.sidecars.replace(page, |a, b| a.name == b.name);
                self.overview = Some(overview);
            }
            Answer::Findings(answer) => self.findings = Some(answer.findings),
            Answer::Conversation(answer) => {
                if let Some(detail) = &mut self.detail {
                    let stamp = stamp(answer.now);
                    detail.answer = Some((answer, stamp));
                }
            }
            Answer::Conversations(page) => self.conversations.replace(
                Page {
                    offset,
                    total: page.total,
                    rows: page.conversations,
                    stamp: stamp(page.now),
                },
                |a, b| a.bot == b.bot && a.conversation == b.conversation,
            ),
            Answer::Holders(page) => self.holders.replace(
                Page {
                    offset,
                    total: page.total,
                    rows: page.holders,
                    stamp: stamp(page.now),
                },
                |a, b| a.bot == b.bot && a.holder == b.holder,
            ),
            Answer::DeadLetters(page) => self.dead_letters.replace(
                Page {
                    offset,
                    total: page.total,
                    rows: page.dead_letters,
                    stamp: stamp(page.now),
                },
                |a, b| a.bot == b.bot && a.conversation == b.conversation && a.id == b.id,
            ),
        }
    }

    /// An action has ended.
    pub fn finish(&mut self, outcome: Result<Outcome, Failure>, at: Instant) {
        self.acting = false;
        // Lets its result through to a frozen screen.
        self.answered.clear();
        match outcome {
            Ok(outcome) if outcome.is_complete() => self.say(outcome.sentence(), Tone::Good, at),
            Ok(outcome) => self.say(outcome.sentence(), Tone::Warning, at),
            Err(failure) => self.say(failure.to_string(), Tone::Bad, at),
        }
    }

    fn say(&mut self, text: impl Into<String>, tone: Tone, since: Instant) {
        self.notice = Some(Notice {
            text: text.into(),
            tone,
            since,
        });
    }

    pub fn notice(&self, at: Instant) -> Option<&Notice> {
        // A failure stays until a key is pressed.
        let lasts = |n: &&Notice| self.acting || n.tone == Tone::Bad || at < n.since + NOTICE_LASTS;
        self.notice.as_ref().filter(lasts)
    }

    pub fn page_failure(&self) -> Option<&Failure> {
        let (query, failure) = self.page_failure.as_ref()?;
        (self.query().as_ref() == Some(query)).then_some(failure)
    }

    fn age(&self, stamp: Stamp, at: Instant) -> Duration {
        self.frozen
            .unwrap_or(at)
            .saturating_duration_since(stamp.received)
    }

    /// The sidecar's clock, run on from `stamp`.
    pub fn clock(&self, stamp: Stamp, at: Instant) -> Now {
        stamp.now.plus(self.age(stamp, at).min(OLD_AFTER))
    }

    pub fn is_old(&self, stamp: Option<Stamp>, at: Instant) -> bool {
        stamp.is_some_and(|s| self.connection_failure.is_some() || self.age(s, at) > OLD_AFTER)
    }
}

/// Replaces the findings when the checks fail, so that an old "ok" is never shown as current.
fn unchecked(failure: Failure) -> Finding {
    Finding {
        severity: Severity::Warning.into(),
        check: "sidecar".to_owned(),
        message: format!("The last checks did not run. {}", failure.cause),
        fix: failure.fix.to_owned(),
    }
}
