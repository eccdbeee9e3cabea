//! Takes one turn through a bot's handlers: reply, commit, hook, send, acknowledge.

use std::{backtrace::BacktraceStatus, mem, sync::Arc, time::Duration};

use futures::future::BoxFuture;
use onereply_proto::v1;
use tokio::time::sleep;
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use crate::{Bot, Failure, Part, Reply, Turn, lease::Lease};

/// How long a hook or a send may go on after its lease is lost. Cutting a send
/// short would leave it unknown whether the user got the part.
const GRACE_AFTER_COMMIT: Duration = Duration::from_secs(30);

pub(crate) type Handler<In, Out> =
    Arc<dyn Fn(In) -> BoxFuture<'static, Result<Out, Failure>> + Send + Sync>;

pub(crate) struct Handlers {
    pub reply: Handler<Turn, Reply>,
    pub committed: Option<Handler<(Turn, Vec<Part>), ()>>,
    pub send: Handler<Part, ()>,
}

/// Why a turn has to be released.
enum Unfinished {
    /// Costs no attempt, but a provider's request to wait still holds.
    Cancelled {
        retry_after: Option<Duration>,
    },
    Failed(Failure),
}

impl From<crate::Error> for Unfinished {
    fn from(error: crate::Error) -> Self {
        Self::Failed(error.into())
    }
}

impl Handlers {
    /// `abandon` fires when a drain runs out of time.
    pub async fn take(&self, bot: &Bot, mut granted: v1::Turn, abandon: &CancellationToken) {
        let lease = Lease::new(bot.calls.clone(), &granted, abandon.child_token());
        let lease = Arc::new(lease);
        let unsent = mem::take(&mut granted.unsent);
        let turn = Turn::new(granted, lease.clone());
        let result = tokio::select! {
            biased;
            result = self.finish(&turn, unsent, &lease, abandon) => result,
            never = lease.keep(bot.settings.ttl) => never,
        };
        match result {
            Ok(()) => {}
            Err(Unfinished::Cancelled { retry_after }) => lease.release(None, retry_after).await,
            Err(Unfinished::Failed(failure)) => {
                let traced = failure.backtrace.status() == BacktraceStatus::Captured;
                tracing::error!(
                    bot = ?bot.settings.name,
                    conversation = ?turn.conversation,
                    attempt = turn.attempt,
                    error = ?failure.message,
                    backtrace = traced.then(|| tracing::field::display(&failure.backtrace)),
                    "a turn failed",
                );
                lease.release(Some(&failure), failure.retry_after).await;
            }
        }
    }

    async fn finish(
        &self,
        turn: &Turn,
        mut unsent: Vec<v1::Part>,
        lease: &Lease,
        abandon: &CancellationToken,
    ) -> Result<(), Unfinished> {
        if unsent.is_empty() {
            let reply = call(&self.reply, turn.clone(), lease, lease.cancel.cancelled()).await?;
            let mut outbox: Vec<_> = reply.0.into_iter().map(Into::into).collect();
            if outbox.is_empty() && self.committed.is_some() {
                // Keeps the turn open, so that the hook runs even if this process dies now.
                outbox.push(v1::Content::default());
            }
            unsent = lease.commit(outbox).await?;
        }
        let grace_over = || {
            abandon.run_until_cancelled(async {
                lease.cancel.cancelled().await;
                sleep(GRACE_AFTER_COMMIT).await;
            })
        };
        let visible = |part| Part::new(&turn.conversation, part);
        if let Some(hook) = &self.committed
            && unsent.first().is_some_and(|part| part.index == 0)
        {
            let parts = unsent.iter().filter_map(visible).collect();
            call(hook, (turn.clone(), parts), lease, grace_over()).await?;
        }
        for part in &unsent {
            if let Some(part) = visible(part) {
                call(&self.send, part, lease, grace_over()).await?;
            }
            if !lease.ack(part).await? {
                break;
            }
        }
        Ok(())
    }
}

/// Runs a handler as a task of its own, so that neither a panic nor blocking code
/// in it reaches the lease. Returns only once the handler has stopped.
async fn call<In: Send + 'static, Out: Send + 'static>(
    handler: &Handler<In, Out>,
    input: In,
    lease: &Lease,
    interrupt: impl Future,
) -> Result<Out, Unfinished> {
    if lease.cancel.is_cancelled() {
        return Err(Unfinished::Cancelled { retry_after: None });
    }
    let handler = handler.clone();
    let mut task = AbortOnDropHandle::new(tokio::spawn(async move { handler(input).await }));
    let joined = tokio::select! {
        biased;
        joined = &mut task => joined,
        _ = interrupt => {
            task.abort();
            task.await
        }
    };
    match joined.unwrap_or_else(|panic| Err(panic.into())) {
        Ok(output) => Ok(output),
        Err(Failure { retry_after, .. }) if lease.cancel.is_cancelled() => {
            Err(Unfinished::Cancelled { retry_after })
        }
        Err(failure) => Err(Unfinished::Failed(failure)),
    }
}
