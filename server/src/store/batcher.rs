//! Joins whatever queued up during the last request into the next one. It never
//! waits to fill a batch. Its queues are bounded by their callers, who each wait
//! for one request at a time.

use std::{
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use futures::{StreamExt, stream::FuturesUnordered};
use parking_lot::Mutex;
use tokio::{
    sync::{mpsc, oneshot},
    time::Instant,
};

use super::{
    Capacity, Lookup, Revision, Snapshot, Store, StoreError, Txn,
    backlog::{Backlog, Request, Size},
    health::{Access, Health},
};
use crate::metrics::Metrics;

/// Charged for a lookup of many keys, so that one response cannot grow without bound.
const PAGE_BYTES: usize = 64 * 1024;
const RECENT: Duration = Duration::from_secs(2);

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
        let Capacity { lookups, ops, .. } = store.capacity();
        let sender = Arc::new(Sender {
            store,
            metrics,
            health: Health::default(),
            revision: AtomicU64::new(0),
            latest_write: Mutex::new(None),
        });
        let (reads, read_queue) = mpsc::unbounded_channel();
        let (writes, write_queue) = mpsc::unbounded_channel();
        tokio::spawn(pump(read_queue, lookups, sender.clone(), Sender::read));
        tokio::spawn(pump(write_queue, ops, sender.clone(), Sender::write));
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

    /// How long the latest batch took to be written, with its time in the queue. Zero if that
    /// was long ago.
    pub fn write_delay(&self, now: Instant) -> Duration {
        let latest = self.sender.latest_write.lock().clone();
        let recent = latest.filter(|write| now < write.end + RECENT);
        recent.map_or(Duration::ZERO, |write| write.end - write.start)
    }

    pub async fn read(&self, lookups: Vec<Lookup>, urgent: bool) -> Result<Snapshot, StoreError> {
        let pages = lookups.iter().filter(|l| matches!(l, Lookup::Page { .. }));
        let size = Size {
            count: lookups.len(),
            bytes: pages.count() * PAGE_BYTES,
        };
        ask(&self.reads, lookups, size, urgent).await
    }

    /// The new revision, or `None` if a guard failed.
    pub async fn write(&self, txn: Arc<Txn>, urgent: bool) -> Result<Option<Revision>, StoreError> {
        let Capacity { ops, width, .. } = self.store().capacity();
        let size = Size {
            count: if txn.width() > width {
                ops
            } else {
                txn.width()
            },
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
        queued_at: Instant::now(),
        reply,
    });
    let stopped = |_| StoreError::Unknown("the sidecar is stopping".into());
    answer.await.map_err(stopped)?
}

/// Keeps one request in flight, and more only while full batches are waiting.
async fn pump<Body, Answer, Sending: Future<Output = ()>>(
    mut queue: mpsc::UnboundedReceiver<Request<Body, Answer>>,
    count: usize,
    sender: Arc<Sender>,
    send: impl Fn(Arc<Sender>, Vec<Request<Body, Answer>>) -> Sending,
) {
    let (capacity, health) = (sender.store.capacity(), &sender.health);
    let bytes = capacity.bytes;
    let mut backlog = Backlog::new(Size { count, bytes });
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
        while !backlog.is_empty()
            && in_flight.len() < capacity.in_flight
            && (in_flight.is_empty() || backlog.exceeds_a_batch())
        {
            if health.problem().is_none() {
                backlog.shed();
            }
            let batch = backlog.take();
            if !batch.is_empty() {
                in_flight.push(send(sender.clone(), batch));
            }
        }
    }
}

struct Sender {
    store: Arc<dyn Store>,
    metrics: Arc<Metrics>,
    health: Health,
    revision: AtomicU64,
    /// From when its batch began to queue until it was answered.
    latest_write: Mutex<Option<Range<Instant>>>,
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
                let began = batch.iter().map(|write| write.queued_at).min();
                *self.latest_write.lock() = began.map(|began| began..Instant::now());
                let applied = written.applied.iter().flatten().count();
                self.metrics.writes("applied", applied);
                self.metrics.writes("conflict", batch.len() - applied);
                for (write, applied) in batch.into_iter().zip(written.applied) {
                    let _ = write.reply.send(Ok(applied));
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
