//! The seven calls, repeated across broken streams and sidecar restarts.

use std::{sync::Arc, time::Duration};

use backon::{BackoffBuilder, ExponentialBuilder};
use onereply_proto::{
    connect::{Connection, Target},
    v1::{self, answer::Response, call::Request, control_request::Action},
};
use parking_lot::Mutex;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tonic::Code;

use crate::{
    Error,
    stream::{Stream, wait_of},
};

/// How long a caller waits for a sidecar that does not answer.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(50))
    .with_max_delay(Duration::from_millis(500))
    .without_max_times()
    .with_jitter();

/// The seven calls of the API, for those who run the loop themselves. Each rides
/// out an outage of up to ten seconds. Clones share one stream.
#[derive(Clone)]
pub struct Coordinator(Arc<Link>);

struct Link {
    address: String,
    connection: Connection,
    state: Mutex<LinkState>,
}

#[derive(Default)]
struct LinkState {
    stream: Option<Arc<Stream>>,
    reached_earlier: bool,
    /// Set from the first failed attempt to the next successful one.
    outage: Option<Error>,
}

macro_rules! calls {
    ($($(#[$doc:meta])* $name:ident: $variant:ident($request:ident) -> $response:ident;)*) => {
        $(impl Rpc for v1::$request {
            type Response = v1::$response;

            fn wrap(self) -> Request {
                Request::$variant(self)
            }

            fn unwrap(response: Response) -> Option<Self::Response> {
                match response {
                    Response::$variant(response) => Some(response),
                    _ => None,
                }
            }
        })*

        impl Coordinator {
            $($(#[$doc])* pub async fn $name(
                &self,
                request: v1::$request,
            ) -> Result<v1::$response, Error> {
                self.within_patience(request).await
            })*
        }
    };
}

pub(crate) trait Rpc {
    type Response;
    fn wrap(self) -> Request;
    fn unwrap(response: Response) -> Option<Self::Response>;
}

calls! {
    /// Stores a message.
    arrive: Arrive(ArriveRequest) -> ArriveResponse;
    /// Takes the lease of a conversation that is due.
    try_acquire: TryAcquire(TryAcquireRequest) -> TryAcquireResponse;
    /// Tells whether a turn is still current, and renews its lease.
    check_version: CheckVersion(CheckVersionRequest) -> CheckVersionResponse;
    /// Marks a turn's messages answered, if it is still current.
    commit: Commit(CommitRequest) -> CommitResponse;
    /// Records that a part was sent.
    ack: Ack(AckRequest) -> AckResponse;
    /// Ends a turn without finishing it.
    release: Release(ReleaseRequest) -> ReleaseResponse;
    /// Steers a conversation. An empty `request_id` is filled in.
    control: Control(ControlRequest) -> ControlResponse;
}

impl Coordinator {
    pub(crate) fn connect_lazy(target: &Target) -> Result<Self, Error> {
        Ok(Self(Arc::new(Link {
            address: target.address.clone(),
            connection: target.connect_lazy()?,
            state: Mutex::default(),
        })))
    }

    async fn within_patience<R: Rpc>(&self, request: R) -> Result<R::Response, Error> {
        let mut request = request.wrap();
        if let Request::Control(control) = &mut request
            && control.request_id.is_empty()
            && !matches!(control.action, Some(Action::Typing(_)))
        {
            control.request_id = format!("{:032x}", rand::random::<u128>());
        }
        let patience = PATIENCE.saturating_add(wait_of(&request));
        let attempts = self.repeat::<R>(request, is_outage, None);
        (timeout(patience, attempts).await).unwrap_or_else(|_| Err(self.gave_up()))
    }

    /// Outlasts any outage or overload. Once `stop` is cancelled, the running
    /// attempt stops waiting and is the last.
    pub(crate) async fn persist<R: Rpc>(
        &self,
        request: R,
        stop: Option<&CancellationToken>,
    ) -> Result<R::Response, Error> {
        let passing = |code| is_outage(code) || code == Code::ResourceExhausted;
        self.repeat::<R>(request.wrap(), passing, stop).await
    }

    async fn repeat<R: Rpc>(
        &self,
        request: Request,
        passing: impl Fn(Code) -> bool,
        stop: Option<&CancellationToken>,
    ) -> Result<R::Response, Error> {
        let mut delays = None;
        loop {
            let result = self.stream().call(request.clone(), stop).await;
            self.note_outage(result.as_ref().err().filter(|e| is_outage(e.code())));
            let error = match result {
                Err(error) if passing(error.code()) => error,
                result => {
                    let mismatch = || Error::new(Code::Internal, "the answer fits another call");
                    return R::unwrap(result?).ok_or_else(mismatch);
                }
            };
            let delays = delays.get_or_insert_with(|| BACKOFF.build());
            let delay = sleep(delays.next().unwrap_or_default());
            match stop {
                Some(stop) => stop.run_until_cancelled(delay).await.ok_or(error)?,
                None => delay.await,
            }
        }
    }

    fn stream(&self) -> Arc<Stream> {
        let link = &*self.0;
        let mut state = link.state.lock();
        if let Some(broken) = state.stream.take_if(|stream| stream.needs_reopening()) {
            state.reached_earlier |= broken.reached_sidecar();
        }
        let open = || Arc::new(Stream::open(link.connection.clone(), link.address.clone()));
        state.stream.get_or_insert_with(open).clone()
    }

    fn note_outage(&self, error: Option<&Error>) {
        let before = std::mem::replace(&mut self.0.state.lock().outage, error.cloned());
        if let (None, Some(error)) = (before, error) {
            tracing::warn!(address = self.0.address, %error, "the sidecar is unavailable");
        }
    }

    pub(crate) fn ever_reached(&self) -> bool {
        let state = self.0.state.lock();
        state.reached_earlier || state.stream.as_ref().is_some_and(|s| s.reached_sidecar())
    }

    pub(crate) fn gave_up(&self) -> Error {
        let (address, state) = (&self.0.address, self.0.state.lock());
        let cause = (state.outage.as_ref()).map_or("no answer".to_owned(), Error::to_string);
        let message = match state.stream.as_ref().is_some_and(|s| s.reached_sidecar()) {
            true => format!("the onereply sidecar at {address} is unavailable: {cause}"),
            false => format!(
                "cannot reach a onereply sidecar at {address} ({cause}). \
                 Start one with `onereply serve`, or set ONEREPLY_ADDR"
            ),
        };
        Error::new(Code::Unavailable, message)
    }
}

fn is_outage(code: Code) -> bool {
    matches!(code, Code::Unavailable | Code::DeadlineExceeded)
}
