//! The loop: acquire a turn for each free slot, and drain on shutdown.

use std::{future::pending, io, sync::Arc, time::Duration};

use futures::{FutureExt, TryFutureExt};
use onereply_proto::v1;
use tokio::{
    task::JoinSet,
    time::{Instant, sleep, sleep_until, timeout},
};
use tokio_util::sync::CancellationToken;
use tonic::Code;

use crate::{
    Bot, Error, Failure, Part, Reply, Turn,
    coordinator::PATIENCE,
    handlers::{Handler, Handlers},
    lease::Lease,
    to_proto,
};

const ACQUIRE_WAIT: Duration = Duration::from_secs(30);
/// A sidecar that is shutting down ends each wait at once.
const MIN_POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long a drain that ran out of time still tries to release its turns.
const RELEASE_TIMEOUT: Duration = Duration::from_secs(2);

/// Made by [`Bot::reply`]. Becomes a [`Worker`] once it knows how to send.
#[must_use]
pub struct NeedsSend {
    bot: Bot,
    reply: Handler<Turn, Reply>,
}

/// A bot with its handlers, ready to run.
#[must_use = "a worker does nothing until it is run"]
pub struct Worker {
    bot: Bot,
    handlers: Handlers,
}

impl Bot {
    /// Sets what writes the reply. Its future is dropped the moment the user says
    /// more, so it must not send anything.
    pub fn reply<F, R>(&self, reply: impl Fn(Turn) -> F + Send + Sync + 'static) -> NeedsSend
    where
        F: Future<Output = Result<R, Failure>> + Send + 'static,
        R: Into<Reply> + 'static,
    {
        NeedsSend {
            bot: self.clone(),
            reply: Arc::new(move |turn| reply(turn).map_ok(Into::into).boxed()),
        }
    }
}

impl NeedsSend {
    /// Sets what sends one part to the user. It only ever sees committed replies.
    pub fn send<F>(self, send: impl Fn(Part) -> F + Send + Sync + 'static) -> Worker
    where
        F: Future<Output = Result<(), Failure>> + Send + 'static,
    {
        let handlers = Handlers {
            reply: self.reply,
            committed: None,
            send: Arc::new(move |part| send(part).boxed()),
        };
        let bot = self.bot;
        Worker { bot, handlers }
    }
}

impl Worker {
    /// Sets what saves history. It runs at least once for each committed reply,
    /// silence included, before the first part is sent, and never for a dropped draft.
    pub fn committed<F>(
        mut self,
        hook: impl Fn(Turn, Vec<Part>) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), Failure>> + Send + 'static,
    {
        self.handlers.committed = Some(Arc::new(move |(turn, parts)| hook(turn, parts).boxed()));
        self
    }

    /// Answers turns until [`Bot::stop`], SIGTERM or Ctrl-C, then drains.
    ///
    /// Fails if the credentials or settings are refused, or if no sidecar is
    /// reached in the first ten seconds. Later outages are waited out.
    pub async fn run(self) -> Result<(), Error> {
        let signal = shutdown_signal()
            .map_err(|error| Error::new(Code::Internal, format!("no signal handler: {error}")))?;
        self.run_until(signal).await
    }

    /// The same as [`Worker::run`], but drains when `shutdown` completes and leaves
    /// signals to the host program.
    pub async fn run_until(self, shutdown: impl Future) -> Result<(), Error> {
        let Self { bot, handlers } = self;
        let slot = Arc::new(Slot {
            bot: bot.clone(),
            handlers,
            stop: bot.stopping.child_token(),
            abandon: CancellationToken::new(),
        });
        let _cancel_turns = slot.abandon.drop_guard_ref();
        let slots = (0..bot.settings.concurrency).map(|_| slot.clone().serve());
        let mut slots: JoinSet<_> = slots.collect();
        let never_reached = async {
            sleep(PATIENCE).await;
            if bot.calls.ever_reached() {
                pending().await
            }
        };
        let result = tokio::select! {
            _ = shutdown => Ok(()),
            () = slot.stop.cancelled() => Ok(()),
            () = never_reached => Err(bot.calls.gave_up()),
            Some(ended) = slots.join_next() => {
                ended.unwrap_or_else(|panic| Err(Error::new(Code::Internal, panic.to_string())))
            }
        };
        slot.stop.cancel();
        if bot.calls.ever_reached() {
            join_within(bot.settings.drain_timeout, &mut slots).await;
            slot.abandon.cancel();
            join_within(RELEASE_TIMEOUT, &mut slots).await;
        }
        result
    }
}

async fn join_within(limit: Duration, slots: &mut JoinSet<Result<(), Error>>) {
    let all = async { while slots.join_next().await.is_some() {} };
    // Whatever is left stays in `slots`.
    let _ = timeout(limit, all).await;
}

struct Slot {
    bot: Bot,
    handlers: Handlers,
    /// Take no more turns.
    stop: CancellationToken,
    /// Cancel the running ones.
    abandon: CancellationToken,
}

impl Slot {
    async fn serve(self: Arc<Self>) -> Result<(), Error> {
        let (
            Bot {
                calls, settings, ..
            },
            stop,
        ) = (&self.bot, self.stop.child_token());
        while !stop.is_cancelled() {
            let request = v1::TryAcquireRequest {
                bot: settings.name.clone(),
                conversation: String::new(),
                holder: settings.holder.clone(),
                wait: Some(to_proto(ACQUIRE_WAIT)),
                ttl: Some(to_proto(settings.ttl)),
            };
            let started = Instant::now();
            let acquired = calls.persist(request, Some(&stop)).await;
            if stop.is_cancelled() {
                if let Some(turn) = acquired.ok().and_then(|response| response.turn) {
                    let lease = Lease::new(calls.clone(), &turn, stop);
                    lease.release(None, None).await;
                }
                break;
            }
            match acquired?.turn {
                Some(turn) => self.handlers.take(&self.bot, turn, &self.abandon).await,
                None => sleep_until(started + MIN_POLL_INTERVAL).await,
            }
        }
        Ok(())
    }
}

#[cfg(unix)]
fn shutdown_signal() -> io::Result<impl Future> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn shutdown_signal() -> io::Result<impl Future> {
    Ok(tokio::signal::ctrl_c())
}
