//! A command on its way through the engine, with its type erased.

use std::{
    pin::Pin,
    task::{Context, Poll},
};

use tokio::{sync::oneshot, time::Instant};

use super::Error;
use crate::rules::{Command, Refusal, Step};

pub struct Job {
    pub submitted: Instant,
    pub weight: usize,
    pub brings_work: bool,
    pub starts_afresh: bool,
    work: Box<dyn Work>,
}

pub fn new<C: Command>(command: C) -> (Job, Pending<C::Answer>) {
    let (reply, answer) = oneshot::channel();
    let job = Job {
        submitted: Instant::now(),
        weight: command.weight(),
        brings_work: C::BRINGS_WORK,
        starts_afresh: command.starts_afresh(),
        work: Box::new(Typed {
            command,
            reply,
            answer: None,
        }),
    };
    (job, Pending(answer))
}

impl Job {
    /// Holds the answer back, since a conflict may call for another run.
    pub fn apply(&mut self, step: &mut Step) {
        self.work.apply(step);
    }

    pub fn finish(self, failure: Option<&Error>) {
        self.work.finish(failure);
    }
}

trait Work: Send {
    fn apply(&mut self, step: &mut Step);
    fn finish(self: Box<Self>, failure: Option<&Error>);
}

struct Typed<C: Command> {
    command: C,
    reply: oneshot::Sender<Result<C::Answer, Error>>,
    answer: Option<Result<C::Answer, Refusal>>,
}

impl<C: Command> Work for Typed<C> {
    fn apply(&mut self, step: &mut Step) {
        self.answer = (!self.reply.is_closed()).then(|| self.command.apply(step));
    }

    fn finish(self: Box<Self>, failure: Option<&Error>) {
        let result = match (failure, self.answer) {
            (Some(error), _) => Err(error.clone()),
            (None, Some(answer)) => answer.map_err(Error::from),
            (None, None) => return,
        };
        let _ = self.reply.send(result);
    }
}

/// The answer to a submitted command.
pub struct Pending<T>(oneshot::Receiver<Result<T, Error>>);

impl<T> Future for Pending<T> {
    type Output = Result<T, Error>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Self::Output> {
        let stopped = |_| Err(Error::Unavailable("the sidecar is stopping".into()));
        Pin::new(&mut self.0)
            .poll(context)
            .map(|sent| sent.unwrap_or_else(stopped))
    }
}
