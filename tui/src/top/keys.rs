//! The one table of keys. Dispatch, hints, help and confirmations all read it.

use crossterm::event::{KeyCode, KeyCode::*, KeyEvent, KeyModifiers};

use super::state::View::{self, *};

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Move(isize),
    Page(isize),
    First,
    Last,
    Open,
    Back,
    OpenById,
    Filter,
    Sort,
    Invert,
    Bodies,
    Freeze,
    /// To the tab that the pressed digit names.
    Tab,
    NextTab(isize),
    GoTo,
    Help,
    Quit,
    /// Asks first, saying what will follow. Absent in read-only mode.
    Act(Deed, &'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Deed {
    Flush,
    Pause,
    Resume,
    Discard,
    Revoke,
    Requeue,
    Drop,
    RequeueAll,
    DropAll,
}

pub struct Binding {
    keys: &'static [KeyCode],
    /// The keys, as help and hints spell them.
    pub name: &'static str,
    pub label: &'static str,
    /// Shown at the foot of the screen, not only in the help.
    pub hinted: bool,
    views: &'static [View],
    pub command: Command,
}

const ALL: &[View] = &[
    Conversations,
    Holders,
    Sidecars,
    DeadLetters,
    Doctor,
    Detail,
];
const PAGED: &[View] = &[Conversations, Holders, DeadLetters];
const STEERED: &[View] = &[Conversations, Detail];
const WITH_LETTERS: &[View] = &[DeadLetters, Detail];
const REQUEUED: &str = "The work is offered again, with fresh attempts.";
const DROPPED: &str = "The work is deleted and gets no reply. This cannot be undone.";

const fn key(
    keys: &'static [KeyCode],
    name: &'static str,
    label: &'static str,
    views: &'static [View],
    command: Command,
) -> Binding {
    Binding {
        keys,
        name,
        label,
        hinted: true,
        views,
        command,
    }
}

impl Binding {
    const fn help_only(mut self) -> Self {
        self.hinted = false;
        self
    }

    pub fn acts(&self) -> bool {
        matches!(self.command, Command::Act(..))
    }

    pub fn matches(&self, key: KeyEvent) -> bool {
        is_plain(key) && self.keys.contains(&key.code)
    }
}

#[rustfmt::skip]
const BINDINGS: &[Binding] = &[
    key(&[Char('?')], "?", "help", ALL, Command::Help),
    key(&[Char('q')], "q", "quit", ALL, Command::Quit),
    key(&[Enter], "enter", "open", PAGED, Command::Open),
    key(&[Esc], "esc", "back", &[Detail], Command::Back),
    key(&[Char('/')], "/", "filter", PAGED, Command::Filter),
    key(&[Esc], "esc", "clear filter", PAGED, Command::Back).help_only(),
    key(&[Char('o')], "o", "open by id", ALL, Command::OpenById),
    key(&[Char('b')], "b", "bodies", &[Detail], Command::Bodies),
    key(&[Char(' ')], "space", "freeze", ALL, Command::Freeze),
    key(&[Char('s')], "s", "sort", &[Conversations], Command::Sort),
    key(&[Char('i')], "i", "invert", &[Conversations], Command::Invert),
    key(&[Char('j'), Down], "j ↓", "down", ALL, Command::Move(1)).help_only(),
    key(&[Char('k'), Up], "k ↑", "up", ALL, Command::Move(-1)).help_only(),
    key(&[PageDown], "pgdn", "page down", ALL, Command::Page(1)).help_only(),
    key(&[PageUp], "pgup", "page up", ALL, Command::Page(-1)).help_only(),
    key(&[Char('g'), Home], "g home", "first", ALL, Command::First).help_only(),
    key(&[Char('G'), End], "G end", "last", ALL, Command::Last).help_only(),
    key(&[Char('1'), Char('2'), Char('3'), Char('4'), Char('5')], "1-5", "view by number", ALL, Command::Tab).help_only(),
    key(&[Tab, Right], "tab →", "next view", ALL, Command::NextTab(1)).help_only(),
    key(&[BackTab, Left], "←", "previous view", ALL, Command::NextTab(-1)).help_only(),
    key(&[Char(':')], ":", "view by name", ALL, Command::GoTo).help_only(),
    key(&[Char('f')], "f", "flush", STEERED, Command::Act(Deed::Flush,
        "Its work becomes due now, whatever timer or backoff is running.")),
    key(&[Char('p')], "p", "pause", STEERED, Command::Act(Deed::Pause,
        "The bot stays silent until resumed. A running turn is lost; messages are kept.")),
    key(&[Char('r')], "r", "resume", STEERED, Command::Act(Deed::Resume,
        "The bot answers again, starting with whatever is pending.")),
    key(&[Char('d')], "d", "discard", STEERED, Command::Act(Deed::Discard,
        "The pending messages and unsent parts are deleted. This cannot be undone.")),
    key(&[Char('x')], "x", "revoke", STEERED, Command::Act(Deed::Revoke,
        "The holder loses its lease, and the work is offered again.")),
    key(&[Char('r')], "r", "requeue", &[DeadLetters], Command::Act(Deed::Requeue, REQUEUED)),
    key(&[Char('d')], "d", "drop", &[DeadLetters], Command::Act(Deed::Drop, DROPPED)),
    key(&[Char('R')], "R", "requeue all", WITH_LETTERS, Command::Act(Deed::RequeueAll, REQUEUED)),
    key(&[Char('D')], "D", "drop all", WITH_LETTERS, Command::Act(Deed::DropAll, DROPPED)),
];

pub fn available(view: View, read_only: bool) -> impl Iterator<Item = &'static Binding> {
    BINDINGS
        .iter()
        .filter(move |b| b.views.contains(&view) && !(read_only && b.acts()))
}

/// Pressed without Ctrl or Alt.
pub fn is_plain(key: KeyEvent) -> bool {
    key.modifiers.difference(KeyModifiers::SHIFT).is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings_in_one_view() {
        for &view in ALL {
            let mut seen = std::collections::HashSet::new();
            for key in available(view, false).flat_map(|binding| binding.keys) {
                assert!(seen.insert(key), "{key} in {view:?}");
            }
        }
    }

    #[test]
    fn the_manual_lists_every_key() {
        let manual = include_str!("../../../docs/dashboard.md");
        for binding in BINDINGS {
            for key in binding.name.split(' ') {
                assert!(manual.contains(&format!("`{key}`")), "{key}");
            }
        }
    }
}
