//! Joins whatever queued up during the last request into the next one. It never
//! waits to fill a batch. Its queues are bounded by their callers, who each wait
//! for one request at a time.

use std::{
    collections::VecDeque,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use futures::{StreamExt, stream::FuturesUnordered};
use tokio::{
    sync::{mpsc, oneshot},
    time::Instant,
};

use super::{
    Capacity, Lookup, Revision, Snapshot, Store, StoreError, Txn,
    health::{Access, Health},
};
use crate::metrics::Metrics;

/// Charged for a lookup of many keys, so that one response cannot grow without bound.
const PAGE_BYTES: usize = 64 * 1024;

struct Request<Body, Answer> {
    body: Body,
    size: Size,
    urgent: bool,
    reply: oneshot::Sender<Result<Answer, StoreError>>,
}

#[derive(Clone, Copy, Default)]
struct Size {
    count: usize,
    width: usize,
    bytes: usize,
}

type Read = Request<Vec<Lookup>, Snapshot>;
type Write = Request<Arc<Txn>, Option<Revision>>;

pub struct Batcher {
    sender: Arc<Sender>,
    reads: mpsc::UnboundedSender<Read>,
    writes: mpsc::UnboundedSender<Write>,
}

impl Batcher {
    /// Its tasks end when it is dropped.
    pub fn start(store: Arc<dyn Store>, metrics: Arc<Metrics>) -> Self {
        let capacity = store.capacity();
        let sender = Arc::new(Sender {
            store,
            metrics,
            health: Health::default(),
            revision: AtomicU64::new(0),
        });
        let (reads, read_queue) = mpsc::unbounded_channel();
        let (writes, write_queue) = mpsc::unbounded_channel();
        let (reader, writer) = (sender.clone(), sender.clone());
        tokio::spawn(pump(read_queue, capacity, move |b| reader.clone().read(b)));
        tokio::spawn(pump(write_queue, capacity, move |b| {
            writer.clone().write(b)
        }));
        Self {
            sender,
            reads,
            writes,
        }
    }

    pub fn store(&self) -> &dyn Store {
        &*self.sender.store
    }

    pub fn health(&self) -> &Health {
        &self.sender.health
    }

    /// That of the store's latest answer.
    pub fn revision(&self) -> Revision {
        self.sender.revision.load(Relaxed)
    }

    pub async fn read(&self, lookups: Vec<Lookup>, urgent: bool) -> Result<Snapshot, StoreError> {
        let pages = lookups.iter().filter(|l| matches!(l, Lookup::Page { .. }));
        let size = Size {
            count: lookups.len(),
            width: 0,
            bytes: pages.count() * PAGE_BYTES,
        };
        ask(&self.reads, lookups, size, urgent).await
    }

    /// The new revision, or `None` if a guard failed.
    pub async fn write(&self, txn: Arc<Txn>, urgent: bool) -> Result<Option<Revision>, StoreError> {
        let size = Size {
            count: 1,
            width: txn.ops.len().max(txn.guards.len()),
            bytes: txn.bytes(),
        };
        ask(&self.writes, txn, size, urgent).await
    }
}

async fn ask<Body, Answer>(
    queue: &mpsc::UnboundedSender<Request<Body, Answer>>,
    body: Body,
    size: Size,
    urgent: bool,
) -> Result<Answer, StoreError> {
    let (reply, answer) = oneshot::channel();
    let _ = queue.send(Request {
        body,
        size,
        urgent,
        reply,
    });
    let stopped = |_| StoreError::Unknown("the sidecar is stopping".into());
    answer.await.map_err(stopped)?
}

/// Keeps one request in flight, and more only while full batches are waiting.
async fn pump<Body, Answer, Sending: Future<Output = ()>>(
    mut queue: mpsc::UnboundedReceiver<Request<Body, Answer>>,
    capacity: Capacity,
    send: impl Fn(Vec<Request<Body, Answer>>) -> Sending,
) {
    let mut backlog = Backlog::default();
    let mut in_flight = FuturesUnordered::new();
    let mut received = Vec::new();
    loop {
        tokio::select! {
            biased;
            count = queue.recv_many(&mut received, usize::MAX) => {
                if count == 0 {
                    return;
                }
                received.drain(..).for_each(|request| backlog.push(request));
            }
            _ = in_flight.next(), if !in_flight.is_empty() => {}
        }
        while backlog.total.count > 0
            && in_flight.len() < capacity.in_flight
            && (in_flight.is_empty() || !backlog.total.fits(capacity))
        {
            let batch = backlog.take(capacity);
            if !batch.is_empty() {
                in_flight.push(send(batch));
            }
        }
    }
}

impl Size {
    fn plus(self, other: Size) -> Size {
        Size {
            count: self.count + other.count,
            width: self.width.max(other.width),
            bytes: self.bytes + other.bytes,
        }
    }

    fn fits(self, capacity: Capacity) -> bool {
        self.count + self.width <= capacity.ops && self.bytes <= capacity.bytes
    }
}

struct Backlog<Body, Answer> {
    /// Urgent requests, then the others.
    lanes: [VecDeque<Request<Body, Answer>>; 2],
    total: Size,
    batches: usize,
}

impl<Body, Answer> Default for Backlog<Body, Answer> {
    fn default() -> Self {
        Self {
            lanes: Default::default(),
            total: Size::default(),
            batches: 0,
        }
    }
}

impl<Body, Answer> Backlog<Body, Answer> {
    fn push(&mut self, request: Request<Body, Answer>) {
        self.total.count += request.size.count;
        self.total.bytes += request.size.bytes;
        self.lanes[usize::from(!request.urgent)].push_back(request);
    }

    fn take(&mut self, capacity: Capacity) -> Vec<Request<Body, Answer>> {
        // Every fourth batch favours the other lane, so that it never starves.
        self.batches += 1;
        let first = usize::from(self.batches.is_multiple_of(4));
        let (mut batch, mut size) = (Vec::new(), Size::default());
        for lane in [first, 1 - first] {
            while let Some(request) = self.lanes[lane].pop_front() {
                if !batch.is_empty() && !size.plus(request.size).fits(capacity) {
                    self.lanes[lane].push_front(request);
                    return batch;
                }
                self.total.count -= request.size.count;
                self.total.bytes -= request.size.bytes;
                if !request.reply.is_closed() {
                    size = size.plus(request.size);
                    batch.push(request);
                }
            }
        }
        batch
    }
}

struct Sender {
    store: Arc<dyn Store>,
    metrics: Arc<Metrics>,
    health: Health,
    revision: AtomicU64,
}

impl Sender {
    async fn read(self: Arc<Self>, mut batch: Vec<Read>) {
        let lookups = batch
            .iter_mut()
            .flat_map(|read| read.body.drain(..))
            .collect();
        let reading = self.store.read(lookups);
        match self.observed(Access::Read, batch.len(), reading).await {
            Err(error) => fail(batch, &error),
            Ok(Snapshot { revision, found }) => {
                self.revision.store(revision, Relaxed);
                let mut found = found.into_iter();
                for read in batch {
                    let found = found.by_ref().take(read.size.count).collect();
                    let _ = read.reply.send(Ok(Snapshot { revision, found }));
                }
            }
        }
    }

    async fn write(self: Arc<Self>, batch: Vec<Write>) {
        let txns = batch.iter().map(|write| write.body.clone()).collect();
        let writing = self.store.write(txns);
        match self.observed(Access::Write, batch.len(), writing).await {
            Err(error) => {
                self.metrics.writes("failed", batch.len());
                fail(batch, &error);
            }
            Ok(written) => {
                self.revision.store(written.revision, Relaxed);
                let applied = written.applied.iter().filter(|&&applied| applied).count();
                self.metrics.writes("applied", applied);
                self.metrics.writes("conflict", batch.len() - applied);
                for (write, applied) in batch.into_iter().zip(written.applied) {
                    let _ = write.reply.send(Ok(applied.then_some(written.revision)));
                }
            }
        }
    }

    async fn observed<T>(
        &self,
        access: Access,
        batch_size: usize,
        request: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        let started = Instant::now();
        let result = request.await;
        let label = if access == Access::Read {
            "read"
        } else {
            "write"
        };
        self.metrics
            .store_request(label, batch_size, started.elapsed());
        self.health.note(access, result.as_ref().err());
        result
    }
}

fn fail<Body, Answer>(batch: Vec<Request<Body, Answer>>, error: &StoreError) {
    for request in batch {
        let _ = request.reply.send(Err(error.clone()));
    }
}
