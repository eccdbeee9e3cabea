//! One Batch stream: frames calls, and matches answers to them.

use std::{
    collections::HashMap,
    error::Error as _,
    sync::Arc,
    task::{Poll, ready},
    time::Duration,
};

use onereply_proto::{
    connect::Connection,
    v1::{
        Answer, BatchRequest, Call, StopWaiting, answer::Response, call::Request,
        coordinator_service_client::CoordinatorServiceClient,
    },
};
use parking_lot::Mutex;
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, sleep},
};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};
use tonic::{Code, Status};

use crate::error::{Error, with_causes};

const MAX_FRAME_BYTES: usize = 4 << 20;
/// A call's id and the tags and lengths around it.
const CALL_OVERHEAD_BYTES: usize = 32;
/// The sidecar's bound.
const MAX_UNANSWERED: usize = 16_384;
/// Leaves room for running turns, however many messages pour in.
const MAX_UNANSWERED_FOR_NEW_WORK: usize = MAX_UNANSWERED / 2;
/// A stream that leaves a call unanswered for this long past its `wait` is dead.
const SILENCE: Duration = Duration::from_secs(10);
/// Calls share a failure for this long, instead of each dialling again.
const REOPEN_AFTER: Duration = Duration::from_millis(100);

pub(crate) struct Stream {
    outgoing: mpsc::UnboundedSender<Call>,
    state: Arc<Mutex<State>>,
    pump: AbortOnDropHandle<()>,
}

#[derive(Default)]
struct State {
    last_id: u32,
    unanswered: HashMap<u32, oneshot::Sender<Response>>,
    reached: bool,
    broken: Option<(Error, Instant)>,
}

impl State {
    fn fail(&mut self, error: Error) -> Error {
        self.unanswered.clear();
        self.broken.get_or_insert((error, Instant::now())).0.clone()
    }
}

impl Stream {
    pub fn open(connection: Connection, address: String) -> Self {
        let (outgoing, calls) = mpsc::unbounded_channel();
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let pump = tokio::spawn(async move {
            let status = pump(connection, calls, &shared).await.err();
            let status = status.unwrap_or_else(|| Status::unavailable("the stream ended"));
            shared.lock().fail(explain(&address, &status));
        });
        let pump = AbortOnDropHandle::new(pump);
        Self {
            outgoing,
            state,
            pump,
        }
    }

    pub fn reached_sidecar(&self) -> bool {
        self.state.lock().reached
    }

    pub fn needs_reopening(&self) -> bool {
        let state = self.state.lock();
        (state.broken.as_ref()).is_some_and(|(_, since)| since.elapsed() >= REOPEN_AFTER)
    }

    /// Makes one attempt. `stop_waiting`, like dropping the future, ends a long poll early.
    pub async fn call(
        &self,
        request: Request,
        stop_waiting: Option<&CancellationToken>,
    ) -> Result<Response, Error> {
        let wait = wait_of(&request);
        let (id, mut answer) = self.submit(request)?;
        let mut poll = LongPoll {
            stream: self,
            id: (!wait.is_zero()).then_some(id),
        };
        let silence = async {
            let mut left = wait;
            if let Some(stop) = stop_waiting {
                stop.run_until_cancelled(sleep(wait)).await;
                poll.stop();
                left = Duration::ZERO;
            }
            sleep(left.saturating_add(SILENCE)).await;
        };
        let answer = tokio::select! {
            biased;
            answer = &mut answer => answer.ok(),
            () = silence => None,
        };
        poll.id = None;
        match answer {
            Some(Response::Error(error)) => Err(Error::new(error.code.into(), error.message)),
            Some(response) => Ok(response),
            None => {
                self.pump.abort();
                let silent = Error::new(Code::Unavailable, "the sidecar stopped answering");
                Err(self.state.lock().fail(silent))
            }
        }
    }

    fn submit(&self, request: Request) -> Result<(u32, oneshot::Receiver<Response>), Error> {
        let size = request.encoded_len() + CALL_OVERHEAD_BYTES;
        if size > MAX_FRAME_BYTES {
            let message = format!("the call takes {size} bytes; the limit is {MAX_FRAME_BYTES}");
            return Err(Error::new(Code::InvalidArgument, message));
        }
        let limit = match request {
            Request::Arrive(_) | Request::Control(_) => MAX_UNANSWERED_FOR_NEW_WORK,
            _ => MAX_UNANSWERED,
        };
        let mut state = self.state.lock();
        if let Some((error, _)) = &state.broken {
            return Err(error.clone());
        }
        if state.unanswered.len() >= limit {
            let message = format!("{limit} calls are already waiting for the sidecar");
            return Err(Error::new(Code::ResourceExhausted, message));
        }
        state.last_id = state.last_id.wrapping_add(1);
        let id = state.last_id;
        let (sender, receiver) = oneshot::channel();
        state.unanswered.insert(id, sender);
        self.enqueue(id, request);
        Ok((id, receiver))
    }

    fn enqueue(&self, id: u32, request: Request) {
        let request = Some(request);
        // A closed queue means a broken stream, which fails every unanswered call.
        let _ = self.outgoing.send(Call { id, request });
    }
}

struct LongPoll<'a> {
    stream: &'a Stream,
    id: Option<u32>,
}

impl LongPoll<'_> {
    fn stop(&mut self) {
        if let Some(id) = self.id.take() {
            let stop = Request::StopWaiting(StopWaiting {});
            self.stream.enqueue(id, stop);
        }
    }
}

impl Drop for LongPoll<'_> {
    fn drop(&mut self) {
        self.stop();
    }
}

pub(crate) fn wait_of(request: &Request) -> Duration {
    let wait = match request {
        Request::TryAcquire(request) => request.wait,
        Request::CheckVersion(request) => request.wait,
        _ => None,
    };
    wait.and_then(|wait| wait.try_into().ok())
        .unwrap_or_default()
}

async fn pump(
    connection: Connection,
    calls: mpsc::UnboundedReceiver<Call>,
    state: &Mutex<State>,
) -> Result<(), Status> {
    let mut client = CoordinatorServiceClient::new(connection);
    let mut answers = client.batch(frames(calls)).await?.into_inner();
    state.lock().reached = true;
    while let Some(frame) = answers.message().await? {
        let mut state = state.lock();
        for Answer { id, response } in frame.answers {
            if let (Some(caller), Some(response)) = (state.unanswered.remove(&id), response) {
                // The caller may have gone.
                let _ = caller.send(response);
            }
        }
    }
    Ok(())
}

/// Packs whatever has queued up, never waiting for more.
fn frames(mut queue: mpsc::UnboundedReceiver<Call>) -> impl futures::Stream<Item = BatchRequest> {
    let mut next = None;
    futures::stream::poll_fn(move |context| {
        if next.is_none() {
            next = ready!(queue.poll_recv(context));
        }
        let (mut calls, mut bytes) = (Vec::new(), 0);
        while let Some(call) = next.take_if(|call| {
            bytes += prost::encoding::message::encoded_len(1, call);
            bytes <= MAX_FRAME_BYTES
        }) {
            calls.push(call);
            next = queue.try_recv().ok();
        }
        Poll::Ready((!calls.is_empty()).then_some(BatchRequest { calls }))
    })
}

/// Any end of the stream is an outage, unless the sidecar turned this caller away.
fn explain(address: &str, status: &Status) -> Error {
    let cause = (status.source()).map_or_else(|| status.message().to_owned(), with_causes);
    match status.code() {
        code @ (Code::Unauthenticated | Code::PermissionDenied) => Error::new(
            code,
            format!("the sidecar at {address} refused the credentials (ONEREPLY_TOKEN): {cause}"),
        ),
        _ => Error::new(Code::Unavailable, cause),
    }
}

#[cfg(test)]
mod tests {
    use futures::StreamExt;
    use onereply_proto::v1::{ArriveRequest, ReleaseRequest};

    use super::*;

    fn arrive(bytes: usize) -> Request {
        Request::Arrive(ArriveRequest {
            message_id: "x".repeat(bytes),
            ..Default::default()
        })
    }

    fn unconnected() -> (Stream, mpsc::UnboundedReceiver<Call>) {
        let (outgoing, calls) = mpsc::unbounded_channel();
        let stream = Stream {
            outgoing,
            state: Arc::default(),
            pump: AbortOnDropHandle::new(tokio::spawn(async {})),
        };
        (stream, calls)
    }

    #[tokio::test]
    async fn queued_calls_share_frames_in_order_and_an_oversized_one_fails_alone() {
        let (stream, calls) = unconnected();
        for bytes in [10, 3 << 20, 2 << 20, 10] {
            stream.submit(arrive(bytes)).unwrap();
        }
        let refused = stream.submit(arrive(MAX_FRAME_BYTES)).unwrap_err();
        assert_eq!(refused.code(), Code::InvalidArgument);
        drop(stream);

        let ids = frames(calls).map(|frame| frame.calls.iter().map(|call| call.id).collect());
        assert_eq!(ids.collect::<Vec<Vec<_>>>().await, [[1, 2], [3, 4]]);
    }

    #[tokio::test]
    async fn a_flood_of_messages_is_refused_while_turns_can_still_finish() {
        let (stream, _calls) = unconnected();
        for _ in 0..MAX_UNANSWERED_FOR_NEW_WORK {
            stream.submit(arrive(1)).unwrap();
        }
        let refused = stream.submit(arrive(1)).unwrap_err();
        assert_eq!(refused.code(), Code::ResourceExhausted);
        let release = Request::Release(ReleaseRequest::default());
        assert!(stream.submit(release).is_ok());
    }
}
