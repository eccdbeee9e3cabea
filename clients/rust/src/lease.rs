//! The calls that carry a turn's token.

use std::{
    future::pending,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use onereply_proto::v1::{self, TurnStatus};
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;
use tonic::Code;

use crate::{Coordinator, Error, Failure, to_proto};

/// A turn that is over sooner than this costs no CheckVersion.
const FIRST_RENEWAL: Duration = Duration::from_millis(5);
/// The sidecar keeps no more of a failure's message.
const MAX_FAILURE_CHARS: usize = 1024;

pub(crate) struct Lease {
    calls: Coordinator,
    token: String,
    sealed: AtomicBool,
    /// Fires when the turn is stale or lost, or a drain runs out of time.
    pub cancel: CancellationToken,
}

impl Lease {
    pub fn new(calls: Coordinator, turn: &v1::Turn, cancel: CancellationToken) -> Self {
        Self {
            calls,
            token: turn.token.clone(),
            sealed: turn.sealed.into(),
            cancel,
        }
    }

    /// Renews until dropped. A stale turn is renewed too, so that the next one
    /// cannot start while its handler is still stopping.
    pub async fn keep(&self, ttl: Duration) -> ! {
        let mut next = Instant::now() + FIRST_RENEWAL;
        loop {
            sleep_until(next).await;
            let started = Instant::now();
            next = match self.check(ttl / 3, false).await {
                Ok(TurnStatus::Current) => started + FIRST_RENEWAL,
                Ok(TurnStatus::Stale) | Err(_) => started + ttl / 3,
                Ok(_) => pending().await,
            };
        }
    }

    pub async fn seal(&self) -> Result<(), Error> {
        if self.check(Duration::ZERO, true).await? != TurnStatus::Current {
            return Err(Error::new(Code::Aborted, "the turn is no longer current"));
        }
        self.sealed.store(true, Ordering::Relaxed);
        Ok(())
    }

    pub fn is_sealed(&self) -> bool {
        self.sealed.load(Ordering::Relaxed)
    }

    async fn check(&self, wait: Duration, seal: bool) -> Result<TurnStatus, Error> {
        let request = v1::CheckVersionRequest {
            token: self.token.clone(),
            wait: Some(to_proto(wait)),
            seal,
        };
        let status = self.calls.persist(request, None).await?.status();
        if matches!(status, TurnStatus::Stale | TurnStatus::Lost) {
            self.cancel.cancel();
        }
        Ok(status)
    }

    /// The parts to send: none if the reply is to be dropped.
    pub async fn commit(&self, outbox: Vec<v1::Content>) -> Result<Vec<v1::Part>, Error> {
        let token = self.token.clone();
        let request = v1::CommitRequest { token, outbox };
        Ok(self.calls.persist(request, None).await?.unsent)
    }

    /// Whether to send the next part.
    pub async fn ack(&self, part: &v1::Part) -> Result<bool, Error> {
        let request = v1::AckRequest {
            token: self.token.clone(),
            sent_count: part.index + 1,
        };
        Ok(self.calls.persist(request, None).await?.status() == TurnStatus::Current)
    }

    pub async fn release(&self, failure: Option<&Failure>, retry_after: Option<Duration>) {
        let request = v1::ReleaseRequest {
            token: self.token.clone(),
            retry_after: retry_after.map(to_proto),
            failure: failure.map(|failure| v1::Failure {
                message: failure.message.chars().take(MAX_FAILURE_CHARS).collect(),
                permanent: failure.permanent,
            }),
        };
        if let Err(error) = self.calls.persist(request, None).await {
            tracing::warn!(%error, "cannot release a turn; its lease will run out");
        }
    }
}
