//! What each key does to the state.

use std::time::Instant;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use onereply_proto::v1::GetConversationRequest;

use super::{Detail, Effect, Overlay, State, TABS, View};
use crate::{
    columns::CONVERSATIONS,
    text::Tone,
    top::keys::{self, Binding, Command},
};

/// The longest id that a sidecar accepts. A prompt takes no more.
const MAX_INPUT_BYTES: usize = 512;

pub struct Prompt {
    pub question: Question,
    pub text: String,
}

pub enum Question {
    Filter,
    View,
    Conversation,
    Bot {
        conversation: String,
        suggested: String,
    },
}

impl State {
    pub fn handle(&mut self, event: Event, at: Instant) -> Option<Effect> {
        let key = match event {
            Event::Key(key) if !key.is_release() => key,
            Event::Paste(text) => {
                self.edit(|typed| typed.push_str(text.trim_end_matches(['\r', '\n'])));
                return None;
            }
            _ => return None,
        };
        if (key.modifiers, key.code) == (KeyModifiers::CONTROL, KeyCode::Char('c')) {
            return Some(Effect::Quit);
        }
        if !self.acting {
            self.notice = None;
        }
        match self.overlay.take() {
            Some(Overlay::Help) => None,
            Some(Overlay::Prompt(prompt)) => self.type_into(prompt, key, at),
            Some(Overlay::Confirm(confirmation)) => match key.code {
                KeyCode::Char('y' | 'Y') if keys::is_plain(key) => {
                    self.acting = true;
                    self.say("Waiting for the sidecar...", Tone::Plain, at);
                    Some(Effect::Perform(confirmation.action))
                }
                _ => None,
            },
            None => {
                let binding =
                    keys::available(self.view(), self.read_only).find(|b| b.matches(key))?;
                self.run(binding, key, at)
            }
        }
    }

    fn run(&mut self, binding: &Binding, key: KeyEvent, at: Instant) -> Option<Effect> {
        match binding.command {
            Command::Quit => return Some(Effect::Quit),
            Command::Help => self.overlay = Some(Overlay::Help),
            Command::Move(rows) => self.step(rows),
            Command::Page(pages) => {
                let text_height = self.text_height;
                let height = self.cursor().map_or(text_height, |cursor| cursor.height());
                self.step(pages * height as isize);
            }
            Command::First => self.step(isize::MIN),
            Command::Last => self.step(isize::MAX),
            Command::Open => self.open_selected(),
            Command::Back => {
                if self.detail.take().is_none() {
                    self.set_filter(String::new());
                }
            }
            Command::Filter => {
                let filter = self.cursor()?.filter.clone();
                self.ask(Question::Filter, filter);
            }
            Command::OpenById => {
                // A filter that found nothing is likely the id of an idle conversation.
                let fruitless = self.cursor().filter(|cursor| cursor.total == 0);
                let id = fruitless.map(|cursor| cursor.filter.clone());
                self.ask(Question::Conversation, id.unwrap_or_default());
            }
            Command::GoTo => self.ask(Question::View, String::new()),
            Command::Sort => {
                let keys = CONVERSATIONS.iter().filter_map(|column| column.sort);
                self.sort = keys.cycle().skip_while(|&key| key != self.sort).nth(1)?;
                self.conversations.cursor.rewind();
            }
            Command::Invert => {
                self.descending = !self.descending;
                self.conversations.cursor.rewind();
            }
            Command::Bodies => {
                self.detail.as_mut()?.request.include_bodies ^= true;
                self.scroll = 0;
            }
            Command::Freeze => self.frozen = self.frozen.xor(Some(at)),
            Command::Tab => {
                let number = key.code.as_char()?.to_digit(10)?;
                self.switch(TABS.get(number as usize - 1)?.0);
            }
            Command::NextTab(step) => {
                let position = TABS.iter().position(|&(tab, _)| tab == self.tab)? as isize;
                self.switch(TABS[(position + step).rem_euclid(TABS.len() as isize) as usize].0);
            }
            Command::Act(..) if self.acting => {
                self.say("The last action has not finished yet.", Tone::Warning, at);
            }
            Command::Act(deed, consequence) => match self.propose(deed, binding.label, consequence)
            {
                Ok(confirmation) => {
                    self.step(0);
                    self.overlay = Some(Overlay::Confirm(confirmation));
                }
                Err(reason) => self.say(reason, Tone::Warning, at),
            },
        }
        None
    }

    fn step(&mut self, rows: isize) {
        match self.cursor() {
            Some(cursor) => cursor.step(rows),
            None => self.scroll = self.scroll.saturating_add_signed(rows),
        }
    }

    fn switch(&mut self, tab: View) {
        (self.tab, self.detail, self.scroll) = (tab, None, 0);
    }

    fn open_selected(&mut self) {
        // Stays on this row, wherever it has moved by the time the operator is back.
        self.step(0);
        if let Some((bot, conversation)) = self.selected_conversation() {
            self.open(bot.to_owned(), conversation.to_owned());
        } else if let (View::Holders, Some(holder)) = (self.tab, self.holders.selected()) {
            let name = holder.holder.clone();
            self.switch(View::Conversations);
            self.set_filter(name);
        }
    }

    fn selected_conversation(&self) -> Option<(&str, &str)> {
        match self.view() {
            View::Detail => self
                .detail
                .as_ref()
                .map(|d| (&*d.request.bot, &*d.request.conversation)),
            View::Conversations => self
                .conversations
                .selected()
                .map(|c| (&*c.bot, &*c.conversation)),
            View::DeadLetters => self
                .dead_letters
                .selected()
                .map(|d| (&*d.bot, &*d.conversation)),
            _ => None,
        }
    }

    fn open(&mut self, bot: String, conversation: String) {
        let request = GetConversationRequest {
            bot,
            conversation,
            include_bodies: false,
        };
        self.detail = Some(Detail {
            request,
            answer: None,
        });
        self.scroll = 0;
        self.answered.remove(&View::Detail);
    }

    fn set_filter(&mut self, filter: String) {
        if let Some(cursor) = self.cursor().filter(|cursor| cursor.filter != filter) {
            cursor.filter = filter;
            cursor.rewind();
        }
    }

    fn ask(&mut self, question: Question, text: String) {
        self.overlay = Some(Overlay::Prompt(Prompt { question, text }));
    }

    /// Changes the open prompt's text. A filter applies as it is typed.
    fn edit(&mut self, change: impl FnOnce(&mut String)) {
        let Some(Overlay::Prompt(prompt)) = &mut self.overlay else {
            return;
        };
        let mut text = prompt.text.clone();
        change(&mut text);
        if text.len() <= MAX_INPUT_BYTES {
            prompt.text.clone_from(&text);
            if let Question::Filter = prompt.question {
                self.set_filter(text);
            }
        }
    }

    fn type_into(&mut self, prompt: Prompt, key: KeyEvent, at: Instant) -> Option<Effect> {
        match (key.code, &prompt.question) {
            (KeyCode::Enter, _) => return self.submit(prompt, at),
            (KeyCode::Esc, Question::Filter) => self.set_filter(String::new()),
            (KeyCode::Esc, _) => {}
            _ => {
                self.overlay = Some(Overlay::Prompt(prompt));
                self.edit(|text| match key.code {
                    KeyCode::Char(c) if keys::is_plain(key) => text.push(c),
                    KeyCode::Char('u') => text.clear(),
                    KeyCode::Backspace | KeyCode::Char('h') => drop(text.pop()),
                    _ => {}
                });
            }
        }
        None
    }

    fn submit(&mut self, Prompt { question, text }: Prompt, at: Instant) -> Option<Effect> {
        match question {
            Question::Bot {
                conversation,
                suggested,
            } => {
                self.open(if text.is_empty() { suggested } else { text }, conversation);
            }
            Question::Filter => {}
            _ if text.is_empty() => {}
            Question::Conversation => {
                let selected = self.selected_conversation().map(|(bot, _)| bot);
                let suggested = selected
                    .or(self.last_bot.as_deref())
                    .unwrap_or("default")
                    .to_owned();
                self.ask(
                    Question::Bot {
                        conversation: text,
                        suggested,
                    },
                    String::new(),
                );
            }
            Question::View if "quit".starts_with(&text) => return Some(Effect::Quit),
            Question::View => match TABS.iter().find(|(_, name)| name.starts_with(&text)) {
                Some(&(tab, _)) => self.switch(tab),
                None => self.say(format!("There is no view named {text}."), Tone::Warning, at),
            },
        }
        None
    }
}
