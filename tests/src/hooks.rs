//! Records a history from a bot on the Rust client library, which shows only its hooks.

use std::{sync::Arc, time::Duration};

use onereply_checker::{Arrival, Call, Digest, Op, Part, Time};
use onereply_client::{Arrive, Bot, Failure, Turn, Worker};
use tokio::time::timeout;

use crate::{
    caller::{Recorder, now},
    harness::Sidecar,
};

/// Takes each call with its conversation.
#[derive(Clone)]
pub struct Journal(Arc<Sink>);

type Sink = dyn Fn(&str, Call) + Send + Sync;

pub fn bot(name: &str, sidecar: &Sidecar) -> onereply_client::Builder {
    Bot::builder(name).address(sidecar.address())
}

impl Journal {
    pub fn new(sink: impl Fn(&str, Call) + Send + Sync + 'static) -> Self {
        Self(Arc::new(sink))
    }

    pub fn into_history(recorder: &Recorder, bot: &str) -> Self {
        let (recorder, bot) = (recorder.clone(), bot.to_owned());
        Self::new(move |conversation, Call { start, end, op }| {
            recorder
                .history()
                .push(&bot, conversation, (start, end), op);
        })
    }

    /// Records a call that ends now.
    pub fn record(&self, conversation: &str, start: Time, op: Op) {
        self.0(
            conversation,
            Call {
                start,
                end: now(),
                op,
            },
        );
    }

    /// Makes the call, which must carry these ids. Returns whether the sidecar confirmed it.
    pub async fn arrive(
        &self,
        call: Arrive,
        (conversation, id, edit): (&str, &str, u64),
        limit: Duration,
    ) -> bool {
        let start = now();
        let arrived = timeout(limit, call.edit(edit))
            .await
            .ok()
            .and_then(Result::ok);
        let outcome = match &arrived {
            Some(arrived) if arrived.accepted => Arrival::Accepted,
            Some(_) => Arrival::Duplicate,
            None => Arrival::Unknown,
        };
        let version = arrived.map(|arrived| arrived.version);
        let op = Op::Arrive {
            id: id.into(),
            edit,
            outcome,
            version,
            max_restarts: None,
        };
        self.record(conversation, start, op);
        version.is_some()
    }

    /// A worker whose replies have as many parts as `model` says.
    pub fn worker<F>(&self, bot: &Bot, model: impl Fn(Turn) -> F + Send + Sync + 'static) -> Worker
    where
        F: Future<Output = Result<usize, Failure>> + Send + 'static,
    {
        let (replies, sends) = (self.clone(), self.clone());
        let reply = move |turn: Turn| {
            let mut draft = Draft {
                journal: replies.clone(),
                turn: turn.clone(),
                start: now(),
                parts: None,
            };
            let generation = model(turn);
            async move { Ok(draft.finish(generation.await?)) }
        };
        bot.reply(reply).send(move |part| {
            let sent = Part {
                index: part.index,
                content: Digest::of(&part.text),
                idempotency_key: Digest::of(&part.idempotency_key),
                maybe_sent: part.maybe_sent,
            };
            sends.record(&part.conversation, now(), Op::Send(sent));
            async { Ok(()) }
        })
    }
}

/// Recorded when dropped, since that is how the library cancels a reply.
struct Draft {
    journal: Journal,
    turn: Turn,
    start: Time,
    parts: Option<Vec<Digest>>,
}

impl Draft {
    fn finish(&mut self, parts: usize) -> Vec<String> {
        let fence = self.turn.fence;
        let texts = Vec::from_iter((0..parts).map(|index| format!("part {index} of turn {fence}")));
        self.parts = Some(texts.iter().map(Digest::of).collect());
        texts
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let turn = &self.turn;
        let op = Op::Reply {
            fence: turn.fence,
            key: turn.key.clone(),
            messages: turn
                .messages
                .iter()
                .map(|m| (m.id.clone(), m.edit))
                .collect(),
            sealed: turn.sealed(),
            parts: self.parts.take(),
        };
        self.journal.record(&turn.conversation, self.start, op);
    }
}
