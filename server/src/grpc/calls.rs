//! The seven calls, as both the unary methods and the Batch stream serve them.

use std::{sync::Arc, time::Duration};

use onereply_proto::v1 as api;
use tokio::sync::{Semaphore, SemaphorePermit};
use tonic::{Code, Status};

use super::convert::{self, duration, each, timestamp};
use crate::{
    rules::{Ack, Commit, Failure, Release, Token},
    runtime::{Runtime, TurnRequest},
};

const MAX_WAITING_WORKERS: usize = 50_000;

pub struct Calls {
    pub runtime: Arc<Runtime>,
    waiting_workers: Semaphore,
}

impl Calls {
    pub fn new(runtime: Arc<Runtime>) -> Arc<Self> {
        Arc::new(Self {
            runtime,
            waiting_workers: Semaphore::new(MAX_WAITING_WORKERS),
        })
    }

    pub async fn arrive(&self, request: api::ArriveRequest) -> Result<api::ArriveResponse, Status> {
        let result = async {
            let (name, arrive) = convert::arrive(request, self.runtime.limits())?;
            Ok(api::ArriveResponse::from(
                self.runtime.call(&name, arrive).await?,
            ))
        };
        self.counted("arrive", result.await, |r| match r.outcome() {
            api::ArriveOutcome::Accepted => "accepted",
            _ => "duplicate",
        })
    }

    pub async fn try_acquire(
        &self,
        request: api::TryAcquireRequest,
        stop: impl Future<Output = ()> + Send,
    ) -> Result<api::TryAcquireResponse, Status> {
        let result = async {
            let request = TurnRequest {
                wait: duration("wait", request.wait)?.unwrap_or_default(),
                ttl: duration("ttl", request.ttl)?,
                bot: request.bot,
                conversation: request.conversation,
                holder: request.holder,
            };
            let _seat = self.seat(request.wait)?;
            Ok(api::TryAcquireResponse::from(
                self.runtime.acquire(request, stop).await?,
            ))
        };
        self.counted("try_acquire", result.await, |r| match r.outcome() {
            api::AcquireOutcome::Acquired => "acquired",
            api::AcquireOutcome::NotDue => "not_due",
            api::AcquireOutcome::Held => "held",
            api::AcquireOutcome::Paused => "paused",
            _ => "idle",
        })
    }

    fn seat(&self, wait: Duration) -> Result<Option<SemaphorePermit<'_>>, Status> {
        let seat = (!wait.is_zero()).then(|| self.waiting_workers.try_acquire());
        seat.transpose().map_err(|_| {
            Status::resource_exhausted(format!(
                "the limit is {MAX_WAITING_WORKERS} waiting TryAcquire calls on one sidecar"
            ))
        })
    }

    pub async fn check_version(
        &self,
        request: api::CheckVersionRequest,
        stop: impl Future<Output = ()>,
    ) -> Result<api::CheckVersionResponse, Status> {
        let result = async {
            let token = Token::decode(&request.token)?;
            let wait = duration("wait", request.wait)?.unwrap_or_default();
            let checked = self.runtime.check(token, request.seal, wait, stop).await?;
            Ok(api::CheckVersionResponse {
                status: api::TurnStatus::from(checked.status).into(),
                version: checked.version,
                expires_at: checked.expires_at.map(timestamp),
            })
        };
        self.counted("check_version", result.await, |r| status_label(r.status()))
    }

    pub async fn commit(&self, request: api::CommitRequest) -> Result<api::CommitResponse, Status> {
        let result = async {
            let token = Token::decode(&request.token)?;
            let (name, outbox) = (token.name.clone(), each(request.outbox));
            let committed = self.runtime.call(&name, Commit { token, outbox }).await?;
            Ok(api::CommitResponse::from(committed))
        };
        self.counted("commit", result.await, |r| match r.outcome() {
            api::CommitOutcome::Committed => "committed",
            api::CommitOutcome::Stale => "stale",
            _ => "lost",
        })
    }

    pub async fn ack(&self, request: api::AckRequest) -> Result<api::AckResponse, Status> {
        let result = async {
            let token = Token::decode(&request.token)?;
            let (name, sent_count) = (token.name.clone(), request.sent_count);
            let status = self.runtime.call(&name, Ack { token, sent_count }).await?;
            let status = api::TurnStatus::from(status).into();
            Ok(api::AckResponse { status })
        };
        self.counted("ack", result.await, |r| status_label(r.status()))
    }

    pub async fn release(
        &self,
        request: api::ReleaseRequest,
    ) -> Result<api::ReleaseResponse, Status> {
        let result = async {
            let release = Release {
                token: Token::decode(&request.token)?,
                failure: request
                    .failure
                    .map(|f| Failure::new(&f.message, f.permanent)),
                retry_after: duration("retry_after", request.retry_after)?,
            };
            self.runtime
                .call(&release.token.name.clone(), release)
                .await?;
            Ok(api::ReleaseResponse {})
        };
        self.counted("release", result.await, |_| "ok")
    }

    pub async fn control(
        &self,
        request: api::ControlRequest,
    ) -> Result<api::ControlResponse, Status> {
        let result = async {
            let (name, control) = convert::control(request, self.runtime.limits())?;
            let version = self.runtime.call(&name, control).await?;
            Ok(api::ControlResponse { version })
        };
        self.counted("control", result.await, |_| "ok")
    }

    fn counted<T>(
        &self,
        method: &'static str,
        result: Result<T, Status>,
        label: impl FnOnce(&T) -> &'static str,
    ) -> Result<T, Status> {
        let outcome = match result.as_ref().map_err(Status::code) {
            Ok(response) => label(response),
            Err(Code::InvalidArgument) => "invalid_argument",
            Err(Code::ResourceExhausted) => "resource_exhausted",
            Err(Code::DataLoss) => "data_loss",
            Err(_) => "unavailable",
        };
        self.runtime.metrics.call(method, outcome);
        result
    }
}

fn status_label(status: api::TurnStatus) -> &'static str {
    match status {
        api::TurnStatus::Current => "current",
        api::TurnStatus::Stale => "stale",
        api::TurnStatus::Done => "done",
        _ => "lost",
    }
}
