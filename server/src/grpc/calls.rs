//! The seven calls, as both the unary methods and the Batch stream serve them.

use std::{sync::Arc, time::Duration};

use futures::{FutureExt, TryFutureExt, future::ready};
use onereply_proto::v1 as api;
use tokio::sync::{Semaphore, SemaphorePermit};
use tonic::{Code, Status};

use super::convert::{self, duration, each, timestamp};
use crate::{
    engine::Error,
    rules::{Ack, Command, Commit, Failure, Name, Refusal, Release, Token},
    runtime::{Runtime, TurnRequest},
};

const MAX_WAITING_WORKERS: usize = 50_000;

pub trait Reply<T>: Future<Output = Result<T, Status>> + Send {}
impl<T, F: Future<Output = Result<T, Status>> + Send> Reply<T> for F {}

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

    pub fn arrive(&self, request: api::ArriveRequest) -> impl Reply<api::ArriveResponse> {
        let command = convert::arrive(request, self.runtime.limits());
        self.run("arrive", command, api::ArriveResponse::from, |r| {
            match r.outcome() {
                api::ArriveOutcome::Accepted => "accepted",
                _ => "duplicate",
            }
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

    pub fn commit(&self, request: api::CommitRequest) -> impl Reply<api::CommitResponse> {
        let outbox = each(request.outbox);
        let command = for_turn(&request.token, |token| Ok(Commit { token, outbox }));
        self.run("commit", command, api::CommitResponse::from, |r| {
            match r.outcome() {
                api::CommitOutcome::Committed => "committed",
                api::CommitOutcome::Stale => "stale",
                _ => "lost",
            }
        })
    }

    pub fn ack(&self, request: api::AckRequest) -> impl Reply<api::AckResponse> {
        let sent_count = request.sent_count;
        let command = for_turn(&request.token, |token| Ok(Ack { token, sent_count }));
        self.run("ack", command, api::AckResponse::from, |r| {
            status_label(r.status())
        })
    }

    pub fn release(&self, request: api::ReleaseRequest) -> impl Reply<api::ReleaseResponse> {
        let failure = request.failure;
        let command = for_turn(&request.token, |token| {
            Ok(Release {
                token,
                failure: failure.map(|f| Failure::new(&f.message, f.permanent)),
                retry_after: duration("retry_after", request.retry_after)?,
            })
        });
        self.run("release", command, |()| api::ReleaseResponse {}, |_| "ok")
    }

    pub fn control(&self, request: api::ControlRequest) -> impl Reply<api::ControlResponse> {
        let command = convert::control(request, self.runtime.limits());
        let respond = |version| api::ControlResponse { version };
        self.run("control", command, respond, |_| "ok")
    }

    /// Not `async`, which would keep a copy of the request for as long as the call waits.
    fn run<C: Command, T>(
        &self,
        method: &'static str,
        command: Result<(Name, C), Refusal>,
        respond: fn(C::Answer) -> T,
        label: fn(&T) -> &'static str,
    ) -> impl Reply<T> {
        let call = command.map(|(name, command)| self.runtime.call(&name, command));
        let answer = ready(call.map_err(Error::from)).try_flatten();
        answer.map(move |answer| {
            let response = answer.map(respond).map_err(Status::from);
            self.counted(method, response, label)
        })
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

fn for_turn<C>(
    token: &str,
    command: impl FnOnce(Token) -> Result<C, Refusal>,
) -> Result<(Name, C), Refusal> {
    let token = Token::decode(token)?;
    Ok((token.name.clone(), command(token)?))
}

fn status_label(status: api::TurnStatus) -> &'static str {
    match status {
        api::TurnStatus::Current => "current",
        api::TurnStatus::Stale => "stale",
        api::TurnStatus::Done => "done",
        _ => "lost",
    }
}
