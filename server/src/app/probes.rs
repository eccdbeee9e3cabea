//! What monitors ask: gRPC health, and over HTTP the metrics, liveness and readiness.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::Context;
use axum::{
    Router,
    extract::State,
    http::{StatusCode, header::CONTENT_TYPE},
    routing::get,
};
use onereply_proto::v1::{admin_service_server, coordinator_service_server};
use tokio::{net::TcpListener, time::sleep};
use tonic_health::{ServingStatus, server::HealthReporter};

use crate::runtime::Runtime;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const SERVICES: [&str; 3] = [
    "",
    coordinator_service_server::SERVICE_NAME,
    admin_service_server::SERVICE_NAME,
];

pub async fn report_health(reporter: HealthReporter, runtime: Arc<Runtime>) {
    let mut reported = None;
    loop {
        let ready = runtime.is_ready();
        if reported.replace(ready) != Some(ready) {
            let status = if ready {
                ServingStatus::Serving
            } else {
                ServingStatus::NotServing
            };
            for service in SERVICES {
                reporter.set_service_status(service, status).await;
            }
        }
        sleep(Duration::from_millis(if ready { 200 } else { 10 })).await;
    }
}

pub async fn bind_http(
    address: SocketAddr,
    runtime: Arc<Runtime>,
) -> anyhow::Result<impl Future<Output = ()>> {
    let binding = TcpListener::bind(address).await;
    let listener =
        binding.with_context(|| format!("cannot listen on {address} (--metrics-listen)"))?;
    tracing::info!(address = %listener.local_addr()?, "metrics and probes");
    type Shared = State<Arc<Runtime>>;
    let routes = Router::new()
        .route(
            "/metrics",
            get(async |runtime: Shared| ([(CONTENT_TYPE, OPEN_METRICS)], runtime.scrape())),
        )
        .route("/livez", get(async || "alive\n"))
        .route(
            "/readyz",
            get(async |runtime: Shared| match runtime.is_ready() {
                true => (StatusCode::OK, "ready\n"),
                false => (StatusCode::SERVICE_UNAVAILABLE, "not ready\n"),
            }),
        )
        .with_state(runtime);
    Ok(async move {
        if let Err(error) = axum::serve(listener, routes).await {
            tracing::error!(%error, "the metrics listener failed");
        }
    })
}
