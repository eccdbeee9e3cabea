//! Requests that wait for the store: which go next, and which are turned away.

use std::{collections::VecDeque, time::Duration};

use tokio::{sync::oneshot, time::Instant};

use super::StoreError;

/// A queue that has not emptied for this long is no mere burst.
const OVERLOADED_AFTER: Duration = Duration::from_secs(2);
/// How long a request that is not urgent may then wait.
const OVERLOADED_WAIT: Duration = Duration::from_millis(500);

pub struct Request<Body, Answer> {
    pub body: Body,
    pub size: Size,
    pub urgent: bool,
    pub queued_at: Instant,
    pub reply: oneshot::Sender<Result<Answer, StoreError>>,
}

#[derive(Clone, Copy, Default)]
pub struct Size {
    pub count: usize,
    pub bytes: usize,
}

impl Size {
    fn plus(self, other: Size) -> Size {
        Size {
            count: self.count + other.count,
            bytes: self.bytes + other.bytes,
        }
    }

    fn fits(self, capacity: Size) -> bool {
        self.count <= capacity.count && self.bytes <= capacity.bytes
    }
}

pub struct Backlog<Body, Answer> {
    capacity: Size,
    /// Urgent requests, then the others.
    lanes: [VecDeque<Request<Body, Answer>>; 2],
    /// When the others' lane was last empty.
    empty_at: Instant,
    total: Size,
    batches: usize,
}

impl<Body, Answer> Backlog<Body, Answer> {
    pub fn new(capacity: Size) -> Self {
        Self {
            capacity,
            lanes: Default::default(),
            empty_at: Instant::now(),
            total: Size::default(),
            batches: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.total.count == 0
    }

    pub fn exceeds_a_batch(&self) -> bool {
        !self.total.fits(self.capacity)
    }

    pub fn push(&mut self, request: Request<Body, Answer>) {
        if self.lanes[1].is_empty() {
            self.empty_at = request.queued_at;
        }
        self.total.count += request.size.count;
        self.total.bytes += request.size.bytes;
        self.lanes[usize::from(!request.urgent)].push_back(request);
    }

    fn pop_if(
        &mut self,
        lane: usize,
        wanted: impl FnOnce(&Request<Body, Answer>) -> bool,
    ) -> Option<Request<Body, Answer>> {
        self.lanes[lane].front().filter(|request| wanted(request))?;
        let request = self.lanes[lane].pop_front()?;
        self.total.count -= request.size.count;
        self.total.bytes -= request.size.bytes;
        Some(request)
    }

    /// A quick refusal serves a caller better than a timeout of unknown outcome.
    pub fn shed(&mut self) {
        let now = Instant::now();
        while now > self.empty_at + OVERLOADED_AFTER
            && self.exceeds_a_batch()
            && let Some(request) =
                self.pop_if(1, |request| now > request.queued_at + OVERLOADED_WAIT)
        {
            let _ = request.reply.send(Err(StoreError::Overloaded));
        }
    }

    pub fn take(&mut self) -> Vec<Request<Body, Answer>> {
        // Every fourth batch favours the other lane, so that it never starves.
        self.batches += 1;
        let first = usize::from(self.batches.is_multiple_of(4));
        let (mut batch, mut size, capacity) = (Vec::new(), Size::default(), self.capacity);
        for lane in [first, 1 - first] {
            while let Some(request) = self.pop_if(lane, |next| {
                batch.is_empty() || size.plus(next.size).fits(capacity)
            }) {
                if !request.reply.is_closed() {
                    size = size.plus(request.size);
                    batch.push(request);
                }
            }
        }
        batch
    }
}
