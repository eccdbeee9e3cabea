//! The same bot on onereply, through the client library that any Rust bot would use.

use std::time::Duration;

use onereply_client::{Bot, Content, Error};
use serde_json::json;

use super::transcript::Transcript;

#[derive(Clone)]
pub struct Protected {
    pub transcript: Transcript,
    bot: Bot,
}

impl Protected {
    pub fn new(address: &str) -> Result<Self, Error> {
        // The environment's settings are meant for a real sidecar.
        let bot = Bot::builder("demo")
            .ignore_environment()
            .address(address)
            .holder("worker")
            .drain_timeout(Duration::ZERO)
            .build()?;
        Ok(Self {
            transcript: Transcript::default(),
            bot,
        })
    }

    /// Records the message at once. The future hands it to the sidecar.
    pub fn receive(&self, chat: &str, text: &str) -> impl Future<Output = ()> + use<> {
        let number = self.transcript.said(chat, text);
        let arrive = self.bot.arrive(chat, number, text).order(number as i64);
        let (transcript, chat) = (self.transcript.clone(), chat.to_owned());
        async move {
            if let Err(error) = arrive.await {
                transcript.note(&chat, format!("not delivered: {error}"));
            }
        }
    }

    pub async fn work(&self, until: impl Future) -> Result<(), Error> {
        let (drafting, sending) = (self.transcript.clone(), self.transcript.clone());
        let worker = self.bot.reply(move |turn| {
            let transcript = drafting.clone();
            async move {
                let (numbers, texts): (Vec<_>, Vec<_>) = turn
                    .messages
                    .iter()
                    .map(|m| (m.order, m.text.clone()))
                    .unzip();
                let text = transcript.draft(&turn.conversation, &texts).await;
                // Tells the judge which messages this reply was written for.
                Ok(Content {
                    text,
                    data: json!([numbers.first(), numbers.last()]),
                })
            }
        });
        let worker = worker.send(move |part| {
            let transcript = sending.clone();
            async move {
                let (first, last) = serde_json::from_value(part.data)?;
                transcript.replied(&part.conversation, part.text, first..=last);
                Ok(())
            }
        });
        worker.run_until(until).await
    }
}
