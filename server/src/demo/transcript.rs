//! What one bot's users see, and the judge of its replies. Both bots get the same judge.

use std::{
    collections::{HashMap, VecDeque},
    ops::RangeInclusive,
    sync::Arc,
};

use parking_lot::{Mutex, MutexGuard};

use super::script;

/// Older lines of a chat are forgotten.
const MAX_LINES: usize = 100;

#[derive(Clone, Default)]
pub struct Transcript(Arc<Mutex<Record>>);

#[derive(Default)]
pub struct Record {
    pub chats: HashMap<String, Chat>,
    pub score: Score,
}

#[derive(Clone, Copy, Default)]
pub struct Score {
    pub messages: u64,
    pub replies: u64,
    pub duplicate: u64,
    pub stale: u64,
    pub model_calls: u64,
}

/// Messages are numbered from 1.
#[derive(Default)]
pub struct Chat {
    pub lines: VecDeque<Line>,
    /// Model calls under way.
    pub drafts: u32,
    said: u64,
    answered: u64,
}

#[derive(Debug, PartialEq)]
pub enum Line {
    User(String),
    Bot {
        text: String,
        duplicate: bool,
        stale: bool,
    },
    Note(String),
}

impl Chat {
    fn push(&mut self, line: Line) {
        if self.lines.len() == MAX_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back(line);
    }
}

impl Transcript {
    pub fn read(&self) -> MutexGuard<'_, Record> {
        self.0.lock()
    }

    fn change<T>(&self, chat: &str, change: impl FnOnce(&mut Chat, &mut Score) -> T) -> T {
        let Record { chats, score } = &mut *self.0.lock();
        change(chats.entry(chat.to_owned()).or_default(), score)
    }

    /// Returns the message's number.
    pub fn said(&self, chat: &str, text: &str) -> u64 {
        self.change(chat, |chat, score| {
            chat.push(Line::User(text.to_owned()));
            score.messages += 1;
            chat.said += 1;
            chat.said
        })
    }

    /// A duplicate answers a message that was answered before. A stale reply missed a newer one.
    pub fn replied(&self, chat: &str, text: String, covers: RangeInclusive<u64>) {
        self.change(chat, |chat, score| {
            let (duplicate, stale) = (*covers.start() <= chat.answered, *covers.end() < chat.said);
            chat.answered = chat.answered.max(*covers.end());
            chat.push(Line::Bot {
                text,
                duplicate,
                stale,
            });
            score.replies += 1;
            score.duplicate += u64::from(duplicate);
            score.stale += u64::from(stale);
        });
    }

    pub fn note(&self, chat: &str, text: impl Into<String>) {
        self.change(chat, |chat, _| chat.push(Line::Note(text.into())));
    }

    /// Calls the model, and records it if the call is abandoned.
    pub async fn draft(&self, chat: &str, messages: &[String]) -> String {
        self.change(chat, |chat, score| {
            chat.drafts += 1;
            score.model_calls += 1;
        });
        let mut draft = Draft {
            transcript: self,
            chat,
            finished: false,
        };
        let text = script::model(messages).await;
        draft.finished = true;
        text
    }

    /// Every message has had a reply, and no further reply is on its way.
    pub fn is_settled(&self) -> bool {
        let record = self.read();
        record
            .chats
            .values()
            .all(|chat| chat.answered == chat.said && chat.drafts == 0)
    }
}

struct Draft<'a> {
    transcript: &'a Transcript,
    chat: &'a str,
    finished: bool,
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        self.transcript
            .change(self.chat, |chat, _| chat.drafts -= 1);
        if !self.finished {
            self.transcript.note(self.chat, "draft dropped");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_are_judged_by_the_messages_they_cover() {
        let transcript = Transcript::default();
        let faults = |covers| {
            transcript.replied("c", String::new(), covers);
            let score = transcript.read().score;
            (score.duplicate, score.stale)
        };
        transcript.said("c", "a");
        transcript.said("c", "b");
        assert_eq!(faults(1..=1), (0, 1));
        assert!(!transcript.is_settled());
        assert_eq!(faults(1..=2), (1, 1));
        transcript.said("c", "c");
        assert_eq!(faults(3..=3), (1, 1));
        assert!(transcript.is_settled());
    }
}
