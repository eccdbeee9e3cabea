//! An `onereply serve` process.

use std::{ffi::OsStr, process::Command};

use onereply_proto::{
    connect::{Connection, Target},
    v1::{
        admin_service_client::AdminServiceClient,
        coordinator_service_client::CoordinatorServiceClient,
    },
};
use tonic_health::pb::{
    HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient,
};

use super::{Metrics, Port, Process, command, eventually, onereply_bin};

/// Keeps its address across restarts.
pub struct Sidecar {
    pub process: Process,
    /// How `ready` and the clients connect. Set tokens and TLS here.
    pub target: Target,
    pub port: Port,
    pub metrics_port: Port,
}

impl Sidecar {
    /// Not yet started. `flags` must name the store, and may override the two addresses.
    pub fn new(flags: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        Self::run_by(command(onereply_bin()), flags)
    }

    /// The same, through a command that runs the binary with the arguments it is given.
    pub fn run_by(mut command: Command, flags: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        let (port, metrics_port) = (Port::reserve(), Port::reserve());
        command.arg("serve").args(flags);
        command.env("ONEREPLY_LISTEN", port.to_string());
        command.env("ONEREPLY_METRICS_LISTEN", metrics_port.to_string());
        let target = Target {
            address: port.to_string(),
            ..Target::default()
        };
        Self {
            process: Process::new(command),
            target,
            port,
            metrics_port,
        }
    }

    /// Started and serving.
    pub async fn start(flags: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        let mut sidecar = Self::new(flags);
        sidecar.restart().await;
        sidecar
    }

    /// SIGKILL if it runs, then starts it and waits until it serves.
    pub async fn restart(&mut self) {
        self.process.start();
        self.ready().await;
    }

    pub async fn ready(&mut self) {
        let serving = async || {
            self.process.assert_running();
            (self.health().await == Some(ServingStatus::Serving)).then_some(())
        };
        eventually("the sidecar to serve", serving).await;
    }

    /// `None` if it does not answer.
    pub async fn health(&self) -> Option<ServingStatus> {
        let mut health = HealthClient::new(self.connect());
        let response = health.check(HealthCheckRequest::default()).await.ok()?;
        Some(response.into_inner().status())
    }

    pub fn address(&self) -> &str {
        &self.target.address
    }

    /// A new connection.
    pub fn connect(&self) -> Connection {
        self.target.connect_lazy().unwrap()
    }

    pub fn coordinator(&self) -> CoordinatorServiceClient<Connection> {
        CoordinatorServiceClient::new(self.connect())
    }

    pub fn admin(&self) -> AdminServiceClient<Connection> {
        AdminServiceClient::new(self.connect())
    }

    pub async fn metrics(&self) -> Metrics {
        Metrics::scrape(self.metrics_port.address).await.unwrap()
    }
}
