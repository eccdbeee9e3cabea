//! Long polls. Each lives in its request's future and is woken, never polled.

use std::{
    pin::{Pin, pin},
    sync::Arc,
    time::Duration,
};

use futures::{FutureExt, future::FusedFuture};
use tokio::{
    sync::oneshot,
    time::{Instant, sleep, sleep_until},
};

use super::{Board, Runtime};
use crate::{
    engine::{Engine, Error, Pending},
    rules::{Acquire, Acquired, Check, Checked, Name, Refusal, Release, Summary, Token},
};

pub struct TurnRequest {
    pub bot: String,
    /// Empty: any of the bot's.
    pub conversation: String,
    pub holder: String,
    pub ttl: Option<Duration>,
    pub wait: Duration,
}

impl TurnRequest {
    fn command(&self, name: &Name) -> Acquire {
        Acquire {
            name: name.clone(),
            holder: self.holder.clone(),
            ttl: self.ttl,
        }
    }
}

type Over<'a> = Pin<&'a mut (dyn FusedFuture<Output = ()> + Send)>;

impl Runtime {
    /// `stop` ends the wait early.
    pub async fn acquire(
        &self,
        request: TurnRequest,
        stop: impl Future<Output = ()> + Send,
    ) -> Result<Acquired, Error> {
        let limits = self.limits();
        limits.check_id("bot", &request.bot)?;
        limits.check_id("conversation", &request.conversation)?;
        Acquire::check(&request.holder, request.ttl, limits)?;
        self.await_startup().await?;
        let deadline = Instant::now() + request.wait.min(limits.poll);
        let over = pin!(self.wait_over(deadline, stop).fuse());
        match request.conversation.is_empty() {
            true => self.acquire_any(&request, over).await,
            false => Box::pin(self.acquire_named(&request, over)).await,
        }
    }

    async fn wait_over(&self, deadline: Instant, stop: impl Future<Output = ()>) {
        if deadline > Instant::now() {
            tokio::select! {
                biased;
                () = stop => {}
                () = self.draining.cancelled() => {}
                () = sleep_until(deadline) => {}
            }
        }
    }

    async fn acquire_any(
        &self,
        request: &TurnRequest,
        mut over: Over<'_>,
    ) -> Result<Acquired, Error> {
        let bot = Name::bot_or_default(&request.bot);
        loop {
            // The index cannot tell what is due while the store is out of reach.
            if let Some(problem) = self.engine.batcher.health().problem() {
                return Err(Error::Unavailable(problem));
            }
            let mut claim = Claim::seek(&self.board, bot);
            let Some(name) = claim.arrives(over.as_mut()).await else {
                return self
                    .problem()
                    .map_or(Ok(Acquired::Idle), |p| Err(Error::Unavailable(p)));
            };
            match self.grant(request.command(&name)).await {
                Ok(Acquired::Turn(turn)) => return Ok(Acquired::Turn(turn)),
                // Another conversation may do.
                Ok(_) | Err(Error::Unreadable(_)) => {}
                Err(Error::Refused(full @ Refusal::Full(_))) => {
                    self.board.rest(&name);
                    return Err(full.into());
                }
                Err(error) => return Err(error),
            }
        }
    }

    async fn acquire_named(
        &self,
        request: &TurnRequest,
        mut over: Over<'_>,
    ) -> Result<Acquired, Error> {
        let name = &Name::new(&request.bot, &request.conversation);
        loop {
            let answer = self.grant(request.command(name)).await?;
            let due_in = match answer {
                Acquired::NotDue { retry_after } => Some(retry_after),
                Acquired::Held { .. } => None,
                _ => return Ok(answer),
            };
            if over.is_terminated() || over.as_mut().now_or_never().is_some() {
                return Ok(answer);
            }
            let offer_at = self
                .board
                .read(|index| index.summary(name).and_then(Summary::offer_at));
            let changed = self.until(name, |summary| match (summary, due_in) {
                (None, _) => true,
                (Some(summary), None) => summary.holding.is_none(),
                (Some(summary), Some(_)) => offer_at.is_none() || summary.offer_at() < offer_at,
            });
            tokio::select! {
                biased;
                () = changed => {}
                () = sleep(Duration::from_micros(due_in.unwrap_or_default())), if due_in.is_some() => {}
                () = over.as_mut() => {}
            }
        }
    }

    async fn grant(&self, command: Acquire) -> Result<Acquired, Error> {
        let pending = self.engine.submit(&command.name.clone(), command)?;
        let mut grant = Grant(&self.engine, Some(pending));
        let answer = grant.1.as_mut().expect("it was just set").await;
        grant.1 = None;
        answer
    }

    /// Renews the turn, then waits for it to stop being current.
    pub async fn check(
        &self,
        token: Token,
        seal: bool,
        wait: Duration,
        stop: impl Future<Output = ()>,
    ) -> Result<Checked, Error> {
        let (started, name) = (Instant::now(), &token.name);
        let check = |renew| Check {
            token: token.clone(),
            renew,
            seal,
        };
        let checked = self.call(name, check(true)).await?;
        let wait = wait
            .min(Duration::from_micros(checked.longest_wait))
            .min(self.limits().poll);
        let ended = |summary: Option<&Summary>| !summary.is_some_and(|s| s.is_current(token.fence));
        tokio::select! {
            biased;
            () = self.wait_over(started + wait, stop) => Ok(checked),
            () = self.until(name, ended) => self.call(name, check(false)).await,
        }
    }

    /// Ends once the index's view of the conversation meets the condition.
    async fn until(&self, name: &Name, met: impl Fn(Option<&Summary>) -> bool) {
        let _unwatch = Unwatch(&self.board, name);
        let watch = || {
            self.board
                .change(|index, _| (!met(index.summary(name))).then(|| index.watch(name)))
        };
        while let Some(changed) = watch() {
            let _ = changed.await;
        }
    }
}

struct Unwatch<'a>(&'a Board, &'a Name);

impl Drop for Unwatch<'_> {
    fn drop(&mut self) {
        self.0.change(|index, _| index.unwatch(self.1));
    }
}

/// A worker's sole right, on this sidecar, to try for one due conversation.
struct Claim<'a> {
    board: &'a Board,
    bot: &'a str,
    name: Option<Name>,
    waiting: Option<(u64, oneshot::Receiver<Name>)>,
}

impl<'a> Claim<'a> {
    fn seek(board: &'a Board, bot: &'a str) -> Self {
        let (name, waiting) =
            board.change(|index, moment| match index.claim_due(bot, moment.now) {
                Some(name) => (Some(name), None),
                None => (None, Some(index.offers.add_waiter(bot))),
            });
        Self {
            board,
            bot,
            name,
            waiting,
        }
    }

    async fn arrives(&mut self, over: Over<'_>) -> Option<Name> {
        if let Some((_, woken)) = &mut self.waiting {
            self.name = tokio::select! {
                biased;
                name = woken => name.ok(),
                () = over => return None,
            };
            self.waiting = None;
        }
        self.name.clone()
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.board.change(|index, moment| {
            if let Some((id, woken)) = &mut self.waiting {
                index.offers.remove_waiter(self.bot, *id, moment.now);
                self.name = woken.try_recv().ok();
            }
            if let Some(name) = &self.name {
                index.unclaim(name, moment);
            }
        });
    }
}

/// Gives a turn back at once, and at no cost, if its caller left while it was granted.
struct Grant<'a>(&'a Arc<Engine>, Option<Pending<Acquired>>);

impl Drop for Grant<'_> {
    fn drop(&mut self) {
        let (Some(pending), Ok(tokio)) = (self.1.take(), tokio::runtime::Handle::try_current())
        else {
            return;
        };
        let engine = self.0.clone();
        tokio.spawn(async move {
            if let Ok(Acquired::Turn(turn)) = pending.await {
                let release = Release {
                    token: turn.token.clone(),
                    failure: None,
                    retry_after: None,
                };
                // If this fails, the lease runs out by itself.
                if let Ok(releasing) = engine.submit(&turn.token.name, release) {
                    let _ = releasing.await;
                }
            }
        });
    }
}
