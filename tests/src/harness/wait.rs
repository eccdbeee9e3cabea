//! Waits for conditions, with bounds that only a real fault exceeds.

use std::time::{Duration, Instant};

use tokio::time::{sleep, timeout};

pub const PATIENCE: Duration = Duration::from_secs(60);

/// Probes until there is a value.
pub async fn eventually<T>(what: &str, probe: impl AsyncFnMut() -> Option<T>) -> T {
    eventually_within(PATIENCE, what, probe).await
}

pub async fn eventually_within<T>(
    limit: Duration,
    what: &str,
    mut probe: impl AsyncFnMut() -> Option<T>,
) -> T {
    let start = Instant::now();
    loop {
        if let Ok(Some(value)) = timeout(limit.saturating_sub(start.elapsed()), probe()).await {
            return value;
        }
        assert!(start.elapsed() < limit, "waited {limit:?} for {what}");
        sleep((start.elapsed() / 10).clamp(Duration::from_millis(5), Duration::from_millis(200)))
            .await;
    }
}

pub async fn in_time<T>(what: &str, future: impl Future<Output = T>) -> T {
    let result = timeout(PATIENCE, future).await;
    result.unwrap_or_else(|_| panic!("waited {PATIENCE:?} for {what}"))
}
