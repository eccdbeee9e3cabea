//! The bot that most people write first. Its lock guards the database, but not the model call.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;

use super::transcript::Transcript;

/// Each chat's unanswered messages, with their numbers.
type Database = HashMap<String, Vec<(u64, String)>>;

#[derive(Clone, Default)]
pub struct Classic {
    pub transcript: Transcript,
    database: Arc<Mutex<Database>>,
}

impl Classic {
    /// Starts a handler for the message, as a web framework does for each webhook.
    pub fn receive(&self, chat: &str, text: &str) {
        let number = self.transcript.said(chat, text);
        tokio::spawn(
            self.clone()
                .handle(chat.to_owned(), number, text.to_owned()),
        );
    }

    async fn handle(self, chat: String, number: u64, text: String) {
        let (numbers, texts): (Vec<_>, Vec<_>) = {
            let mut locked = self.database.lock();
            let unanswered = locked.entry(chat.clone()).or_default();
            unanswered.push((number, text));
            unanswered.iter().cloned().unzip()
        };
        // The lock is free again, so the next message's handler gets this far too.
        let reply = self.transcript.draft(&chat, &texts).await;
        if let Some(unanswered) = self.database.lock().get_mut(&chat) {
            unanswered.retain(|(number, _)| !numbers.contains(number));
        }
        self.transcript.replied(&chat, reply, numbers[0]..=number);
    }
}
