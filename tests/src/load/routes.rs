//! Spreads many tasks' calls over sidecars and connections.

use std::{sync::Arc, time::Instant};

use tokio::time::sleep;
use tonic::{Code, Status};

use crate::{
    caller::{Caller, Recorder, Transport},
    harness::{Cluster, PATIENCE},
    requests::ms,
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Routing {
    /// Each task stays with one sidecar, as a bot does with the one beside it.
    Sticky,
    /// Each call goes to any sidecar, as behind a load balancer.
    Random,
}

#[derive(Clone)]
pub struct Routes {
    /// Each has one caller for every sidecar.
    lanes: Arc<Vec<Vec<Caller>>>,
    routing: Routing,
}

impl Routes {
    pub fn new(
        cluster: &Cluster,
        recorder: &Recorder,
        transport: Transport,
        routing: Routing,
        tasks: usize,
    ) -> Self {
        let tasks_per_connection = match transport {
            Transport::Unary => 128,
            Transport::Batch => 8192,
        };
        let lane = |_| {
            cluster
                .sidecars
                .iter()
                .map(|s| recorder.caller(s, transport))
                .collect()
        };
        let lanes = Arc::new(
            (0..tasks.div_ceil(tasks_per_connection))
                .map(lane)
                .collect(),
        );
        Self { lanes, routing }
    }

    pub fn pick(&self, task: usize) -> &Caller {
        let sidecars = self.lanes[0].len();
        let lane = &self.lanes[task / sidecars % self.lanes.len()];
        match self.routing {
            Routing::Sticky => &lane[task % sidecars],
            Routing::Random => &lane[rand::random_range(..sidecars)],
        }
    }
}

/// Repeats a call through outages and overload, as the API allows.
pub async fn persist<T, F: Future<Output = Result<T, Status>>>(mut call: impl FnMut() -> F) -> T {
    let mut failing_since = None;
    loop {
        let status = match call().await {
            Ok(response) => return response,
            Err(status) => status,
        };
        // A connection that breaks in mid-call surfaces as one of the last two.
        let passing = [
            Code::Unavailable,
            Code::ResourceExhausted,
            Code::Unknown,
            Code::Cancelled,
        ];
        let failing_for = failing_since.get_or_insert_with(Instant::now).elapsed();
        assert!(
            passing.contains(&status.code()) && failing_for < PATIENCE,
            "{status}"
        );
        sleep(ms(20)).await;
    }
}
