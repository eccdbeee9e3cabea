//! Makes the seven calls, unary or on a Batch stream, and records them for the checker.

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use onereply_checker::{History, Time};
use onereply_proto::{
    connect::Connection,
    v1::{
        answer::Response, call::Request, coordinator_service_client::CoordinatorServiceClient, *,
    },
};
use rustix::time::{ClockId, clock_gettime};
use tonic::{Code, Status};

use crate::{batch::BatchStream, harness::Sidecar, requests::wire};

/// Microseconds on the machine's monotonic clock, which all its processes share.
pub fn now() -> Time {
    let time = clock_gettime(ClockId::Monotonic);
    time.tv_sec as u64 * 1_000_000 + time.tv_nsec as u64 / 1000
}

/// Whether the call is known to have changed nothing.
pub fn refused(status: &Status) -> bool {
    matches!(
        status.code(),
        Code::InvalidArgument | Code::ResourceExhausted
    )
}

/// One history, shared by callers.
#[derive(Clone, Default)]
pub struct Recorder(Arc<Mutex<History>>);

impl Recorder {
    pub fn history(&self) -> MutexGuard<'_, History> {
        self.0.lock().unwrap()
    }

    pub fn caller(&self, sidecar: &Sidecar, transport: Transport) -> Caller {
        let unary = sidecar.coordinator();
        let open = || Arc::new(BatchStream::open(unary.clone()));
        let batch = (transport == Transport::Batch).then(open);
        Caller {
            unary,
            batch,
            recorder: self.clone(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Transport {
    Unary,
    Batch,
}

/// Clones share one connection. A call whose future is dropped goes unrecorded.
#[derive(Clone)]
pub struct Caller {
    unary: CoordinatorServiceClient<Connection>,
    batch: Option<Arc<BatchStream>>,
    recorder: Recorder,
}

macro_rules! call {
    ($caller:expr, $method:ident, $variant:ident, $request:expr) => {{
        let start = now();
        let result = match &$caller.batch {
            None => Box::pin($caller.unary.clone().$method($request))
                .await
                .map(tonic::Response::into_inner),
            Some(batch) => match batch.call(Request::$variant($request)).await {
                Ok(Response::$variant(response)) => Ok(response),
                Ok(other) => panic!("an answer of the wrong kind: {other:?}"),
                Err(status) => Err(status),
            },
        };
        Done {
            span: (start, now()),
            result,
        }
    }};
}

struct Done<T> {
    span: (Time, Time),
    result: Result<T, Status>,
}

impl<T> Done<T> {
    fn record(
        self,
        caller: &Caller,
        record: impl FnOnce(&mut History, (Time, Time), Option<&T>),
    ) -> Result<T, Status> {
        if !self.result.as_ref().is_err_and(refused) {
            record(
                &mut caller.recorder.history(),
                self.span,
                self.result.as_ref().ok(),
            );
        }
        self.result
    }
}

impl Caller {
    pub async fn arrive(&self, request: ArriveRequest) -> Result<ArriveResponse, Status> {
        let header = ArriveRequest {
            bot: request.bot.clone(),
            conversation: request.conversation.clone(),
            message_id: request.message_id.clone(),
            content: None,
            ..request
        };
        call!(self, arrive, Arrive, request).record(self, |history, span, response| {
            history.arrive(span, &header, response)
        })
    }

    pub async fn try_acquire(
        &self,
        request: TryAcquireRequest,
    ) -> Result<TryAcquireResponse, Status> {
        call!(self, try_acquire, TryAcquire, request).record(self, |history, span, response| {
            if let Some(turn) = response.and_then(|response| response.turn.as_ref()) {
                history.acquire(span, turn);
            }
        })
    }

    pub async fn check_version(
        &self,
        turn: &Turn,
        wait: Duration,
        seal: bool,
    ) -> Result<CheckVersionResponse, Status> {
        let request = CheckVersionRequest {
            token: turn.token.clone(),
            wait: wire(wait),
            seal,
        };
        call!(self, check_version, CheckVersion, request).record(self, |history, span, response| {
            history.check_version(span, turn, seal, response)
        })
    }

    pub async fn commit(&self, turn: &Turn, outbox: &[Content]) -> Result<CommitResponse, Status> {
        let request = CommitRequest {
            token: turn.token.clone(),
            outbox: outbox.to_vec(),
        };
        call!(self, commit, Commit, request).record(self, |history, span, response| {
            history.commit(span, turn, outbox, response)
        })
    }

    pub async fn ack(&self, turn: &Turn, sent_count: u32) -> Result<AckResponse, Status> {
        let request = AckRequest {
            token: turn.token.clone(),
            sent_count,
        };
        call!(self, ack, Ack, request).record(self, |history, span, response| {
            history.ack(span, turn, sent_count, response)
        })
    }

    pub async fn release(
        &self,
        turn: &Turn,
        failure: Option<Failure>,
        retry_after: Option<Duration>,
    ) -> Result<ReleaseResponse, Status> {
        let request = ReleaseRequest {
            token: turn.token.clone(),
            failure,
            retry_after: retry_after.and_then(wire),
        };
        call!(self, release, Release, request).record(self, |history, span, response| {
            if response.is_some() {
                history.release(span, turn);
            }
        })
    }

    pub async fn control(&self, request: ControlRequest) -> Result<ControlResponse, Status> {
        call!(self, control, Control, request.clone()).record(self, |history, span, response| {
            history.control(span, &request, response.is_some())
        })
    }
}
