//! The Batch stream: many calls to a frame, each answered as it finishes.

use std::{collections::VecDeque, sync::Arc};

use foldhash::HashMap;
use futures::{FutureExt, StreamExt, future::BoxFuture, stream::FuturesUnordered};
use onereply_proto::v1::{self as api, answer::Response, call::Request};
use prost::Message;
use tokio::{
    sync::{mpsc, oneshot},
    task::coop::unconstrained,
};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Status, Streaming};

use super::Calls;

const MAX_OPEN_CALLS: usize = 16_384;
/// A larger answer gets a frame of its own.
const FRAME_BYTES: usize = 1024 * 1024;
/// A caller that leaves this much unread is given no more turns until it catches up.
const MAX_UNREAD_BYTES: usize = 16 * 1024 * 1024;

pub type Responses = ReceiverStream<Result<api::BatchResponse, Status>>;

pub fn serve(calls: Arc<Calls>, requests: Streaming<api::BatchRequest>) -> Responses {
    let (frames, responses) = mpsc::channel(1);
    tokio::spawn(async move {
        let session = Session {
            calls: &calls,
            unstarted: VecDeque::new(),
            running: FuturesUnordered::new(),
            stops: HashMap::default(),
            answers: VecDeque::new(),
            unread_bytes: 0,
        };
        if let Err(status) = session.run(requests, &frames).await {
            let _ = frames.send(Err(status)).await;
        }
    });
    ReceiverStream::new(responses)
}

struct Session<'a> {
    calls: &'a Calls,
    /// The rest of a frame that held more calls than there was room for.
    unstarted: VecDeque<api::Call>,
    running: FuturesUnordered<BoxFuture<'a, api::Answer>>,
    /// Dropping one ends its call's wait.
    stops: HashMap<u32, oneshot::Sender<()>>,
    answers: VecDeque<(api::Answer, usize)>,
    unread_bytes: usize,
}

impl<'a> Session<'a> {
    async fn run(
        mut self,
        mut requests: Streaming<api::BatchRequest>,
        frames: &mpsc::Sender<Result<api::BatchResponse, Status>>,
    ) -> Result<(), Status> {
        let mut ending = None;
        let mut draining = std::pin::pin!(self.calls.runtime.draining().cancelled());
        loop {
            while self.has_room()
                && let Some(call) = self.unstarted.pop_front()
            {
                self.start(call);
                // Runs it up to its first wait, so that the next cannot overtake it.
                self.finish_ready();
            }
            if self.running.is_empty()
                && self.answers.is_empty()
                && let Some(ending) = ending
            {
                return ending;
            }
            tokio::select! {
                biased;
                () = frames.closed() => return Ok(()),
                Ok(slot) = frames.reserve(), if !self.answers.is_empty() => slot.send(Ok(self.frame())),
                Some(answer) = self.running.next() => {
                    self.finish(answer);
                    // All that one write answered goes into one frame.
                    self.finish_ready();
                }
                () = &mut draining, if ending.is_none() => {
                    ending = Some(Err(Status::unavailable("the sidecar is stopping")));
                }
                frame = requests.message(), if ending.is_none() && self.has_room() => match frame? {
                    Some(frame) => self.unstarted.extend(frame.calls),
                    None => ending = Some(Ok(())),
                },
            }
        }
    }

    fn has_room(&self) -> bool {
        self.running.len() + self.answers.len() < MAX_OPEN_CALLS
            && self.unread_bytes < MAX_UNREAD_BYTES
    }

    fn start(&mut self, api::Call { id, request }: api::Call) {
        let calls = self.calls;
        match request {
            Some(Request::Arrive(request)) => {
                self.push(id, calls.arrive(request), Response::Arrive)
            }
            Some(Request::TryAcquire(request)) => {
                let call = calls.try_acquire(request, self.stop(id));
                self.push(id, call, Response::TryAcquire);
            }
            Some(Request::CheckVersion(request)) => {
                let call = calls.check_version(request, self.stop(id));
                self.push(id, call, Response::CheckVersion);
            }
            Some(Request::Commit(request)) => {
                self.push(id, calls.commit(request), Response::Commit)
            }
            Some(Request::Ack(request)) => self.push(id, calls.ack(request), Response::Ack),
            Some(Request::Release(request)) => {
                self.push(id, calls.release(request), Response::Release)
            }
            Some(Request::Control(request)) => {
                self.push(id, calls.control(request), Response::Control)
            }
            Some(Request::StopWaiting(_)) => drop(self.stops.remove(&id)),
            None => {
                let unknown =
                    Status::invalid_argument("request is required: one of the seven calls");
                self.push(id, async { Err(unknown) }, Response::Error);
            }
        }
    }

    fn stop(&mut self, id: u32) -> impl Future<Output = ()> + use<> {
        let (stop, stopped) = oneshot::channel();
        self.stops.insert(id, stop);
        stopped.map(drop)
    }

    fn push<T: 'a>(
        &mut self,
        id: u32,
        call: impl Future<Output = Result<T, Status>> + Send + 'a,
        wrap: fn(T) -> Response,
    ) {
        let error = |status: Status| {
            Response::Error(api::CallError {
                code: status.code().into(),
                message: status.message().to_owned(),
            })
        };
        self.running
            .push(Box::pin(call.map(move |result| api::Answer {
                id,
                response: Some(result.map_or_else(error, wrap)),
            })));
    }

    fn finish_ready(&mut self) {
        while let Some(Some(answer)) = unconstrained(self.running.next()).now_or_never() {
            self.finish(answer);
        }
    }

    fn finish(&mut self, answer: api::Answer) {
        self.stops.remove(&answer.id);
        let bytes = answer.encoded_len();
        self.answers.push_back((answer, bytes));
        self.unread_bytes += bytes;
        if self.unread_bytes >= MAX_UNREAD_BYTES {
            self.stops.clear();
        }
    }

    fn frame(&mut self) -> api::BatchResponse {
        let mut total = 0;
        let fitting = self.answers.iter().take_while(|(_, bytes)| {
            total += bytes;
            total <= FRAME_BYTES
        });
        let count = fitting.count().max(1);
        let answers = self.answers.drain(..count).map(|(answer, bytes)| {
            self.unread_bytes -= bytes;
            answer
        });
        api::BatchResponse {
            answers: answers.collect(),
        }
    }
}
