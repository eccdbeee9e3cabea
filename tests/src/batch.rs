//! The plainest possible caller on one Batch stream. It does not reconnect.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use futures::StreamExt;
use onereply_proto::{
    connect::Connection,
    v1::{
        BatchRequest, Call, answer::Response, call::Request,
        coordinator_service_client::CoordinatorServiceClient,
    },
};
use prost::Message;
use tokio::sync::{mpsc, oneshot};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tokio_util::task::AbortOnDropHandle;
use tonic::Status;

const FRAME_BYTES: usize = 3 << 20;

#[derive(Default)]
struct Unanswered {
    last_id: u32,
    callers: HashMap<u32, oneshot::Sender<Response>>,
    ended: bool,
}

pub struct BatchStream {
    calls: mpsc::UnboundedSender<Call>,
    unanswered: Arc<Mutex<Unanswered>>,
    _reader: AbortOnDropHandle<()>,
}

impl BatchStream {
    pub fn open(mut client: CoordinatorServiceClient<Connection>) -> Self {
        let (calls, queued) = mpsc::unbounded_channel();
        let queued = UnboundedReceiverStream::new(queued).ready_chunks(4096);
        let frames = queued.flat_map(|calls| futures::stream::iter(pack(calls)));
        let unanswered = Arc::<Mutex<Unanswered>>::default();
        let shared = unanswered.clone();
        let reader = tokio::spawn(async move {
            if let Ok(mut answers) = client.batch(frames).await {
                while let Ok(Some(frame)) = answers.get_mut().message().await {
                    let callers = &mut shared.lock().unwrap().callers;
                    for answer in frame.answers {
                        let caller = callers.remove(&answer.id).expect("one answer to each call");
                        let _ = caller.send(answer.response.expect("an answer with a response"));
                    }
                }
            }
            *shared.lock().unwrap() = Unanswered {
                ended: true,
                ..Unanswered::default()
            };
        });
        Self {
            calls,
            unanswered,
            _reader: AbortOnDropHandle::new(reader),
        }
    }

    pub async fn call(&self, request: Request) -> Result<Response, Status> {
        let (caller, answer) = oneshot::channel();
        {
            let mut unanswered = self.unanswered.lock().unwrap();
            unanswered.last_id = unanswered.last_id.wrapping_add(1);
            let (id, request) = (unanswered.last_id, Some(request));
            if unanswered.ended || self.calls.send(Call { id, request }).is_err() {
                return Err(Status::unavailable("the stream has ended"));
            }
            unanswered.callers.insert(id, caller);
        }
        match answer.await {
            Ok(Response::Error(error)) => Err(Status::new(error.code.into(), error.message)),
            Ok(response) => Ok(response),
            Err(_) => Err(Status::unavailable("the stream broke")),
        }
    }
}

fn pack(calls: Vec<Call>) -> Vec<BatchRequest> {
    let mut frames = Vec::<BatchRequest>::new();
    let mut room = 0;
    for call in calls {
        let size = call.encoded_len();
        if size > room {
            frames.push(BatchRequest::default());
            room = FRAME_BYTES;
        }
        room = room.saturating_sub(size);
        frames.last_mut().unwrap().calls.push(call);
    }
    frames
}
