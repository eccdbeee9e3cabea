//! Prometheus metrics. Every label value is a constant, never a user's text.

use std::time::Duration;

use prometheus_client::{
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Metric, Registry},
};

use crate::rules::{EventKind, Micros};

type Labels<const N: usize> = [(&'static str, &'static str); N];
type Histograms = Family<Labels<1>, Histogram, fn() -> Histogram>;

pub struct Metrics {
    registry: Registry,
    calls: Family<Labels<2>, Counter>,
    writes: Family<Labels<1>, Counter>,
    batch_size: Histograms,
    store_latency: Histograms,
    time_to_reply: Histogram,
    timer_lateness: Histogram,
    stale_drafts: Counter,
    lapsed_leases: Counter,
    new_dead_letters: Counter,
    pub corrupt_records: Counter,
    conversations: Family<Labels<1>, Gauge>,
    pub oldest_due_seconds: Gauge,
    pub dead_letters: Gauge,
    pub store_up: Gauge,
    pub store_full: Gauge,
    pub store_upkeep_failing: Gauge,
}

fn seconds(from: f64) -> Histogram {
    Histogram::new(exponential_buckets(from, 2.0, 14))
}

fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Default for Metrics {
    fn default() -> Self {
        let mut registry = Registry::with_prefix("onereply");
        let r = &mut registry;
        let sizes =
            Histograms::new_with_constructor(|| Histogram::new(exponential_buckets(1.0, 2.0, 12)));
        let latencies = Histograms::new_with_constructor(|| seconds(0.000_25));
        Self {
            calls: add(r, "calls", "Calls by method and outcome", Family::default()),
            writes: add(
                r,
                "store_writes",
                "Conversation writes by outcome",
                Family::default(),
            ),
            batch_size: add(
                r,
                "store_batch_size",
                "Conversations per store request",
                sizes,
            ),
            store_latency: add(
                r,
                "store_latency_seconds",
                "Time per store request",
                latencies,
            ),
            time_to_reply: add(
                r,
                "time_to_reply_seconds",
                "From last message to commit",
                seconds(0.125),
            ),
            timer_lateness: add(
                r,
                "timer_lateness_seconds",
                "From due to acquired",
                seconds(0.001),
            ),
            stale_drafts: add(
                r,
                "stale_drafts",
                "Turns that went stale",
                Counter::default(),
            ),
            lapsed_leases: add(
                r,
                "lapsed_leases",
                "Leases that ran out",
                Counter::default(),
            ),
            new_dead_letters: add(
                r,
                "new_dead_letters",
                "Dead letters made",
                Counter::default(),
            ),
            corrupt_records: add(
                r,
                "corrupt_records",
                "Unreadable records met",
                Counter::default(),
            ),
            conversations: add(
                r,
                "conversations",
                "The cluster's, by state",
                Family::default(),
            ),
            oldest_due_seconds: add(
                r,
                "oldest_due_seconds",
                "Longest wait for a worker",
                Gauge::default(),
            ),
            dead_letters: add(
                r,
                "dead_letters",
                "Dead letters in the cluster",
                Gauge::default(),
            ),
            store_up: add(r, "store_up", "1 while calls can succeed", Gauge::default()),
            store_full: add(
                r,
                "store_full",
                "1 while new messages are refused",
                Gauge::default(),
            ),
            store_upkeep_failing: add(
                r,
                "store_upkeep_failing",
                "1 while etcd cannot be measured or compacted",
                Gauge::default(),
            ),
            registry,
        }
    }
}

impl Metrics {
    pub fn call(&self, method: &'static str, outcome: &'static str) {
        self.calls
            .get_or_create(&[("method", method), ("outcome", outcome)])
            .inc();
    }

    pub fn writes(&self, outcome: &'static str, count: usize) {
        self.writes
            .get_or_create(&[("outcome", outcome)])
            .inc_by(count as u64);
    }

    pub fn store_request(&self, op: &'static str, batch_size: usize, took: Duration) {
        self.batch_size
            .get_or_create(&[("op", op)])
            .observe(batch_size as f64);
        self.store_latency
            .get_or_create(&[("op", op)])
            .observe(took.as_secs_f64());
    }

    pub fn conversations(&self, state: &'static str, count: u64) {
        self.conversations
            .get_or_create(&[("state", state)])
            .set(count as i64);
    }

    pub fn event(&self, kind: EventKind, measure: Micros) {
        let seconds = Duration::from_micros(measure).as_secs_f64();
        match kind {
            EventKind::Acquired => self.timer_lateness.observe(seconds),
            EventKind::Committed => self.time_to_reply.observe(seconds),
            EventKind::Stale => _ = self.stale_drafts.inc(),
            EventKind::Lapsed => _ = self.lapsed_leases.inc(),
            EventKind::Dead => _ = self.new_dead_letters.inc(),
            _ => {}
        }
    }

    pub fn encode(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("writing to a String cannot fail");
        text
    }
}
