//! `onereply serve`.

use std::{
    io::{self, IsTerminal},
    net::SocketAddr,
    process,
};

use clap::{Args, ValueEnum};
use onereply_proto::connect::DEFAULT_ADDRESS;
use tokio::signal::unix::{SignalKind, signal};
use tracing::Level;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

use super::{backend::BackendFlags, security::SecurityFlags, tuning::Tuning};
use crate::app::{Config, DEFAULT_PREFIX, Listen, Sidecar};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

#[derive(Args)]
pub struct Serve {
    /// host:port or unix:/path
    #[arg(long, env = "ONEREPLY_LISTEN", value_name = "ADDR", default_value = DEFAULT_ADDRESS)]
    listen: Listen,
    /// Serve /metrics, /livez and /readyz over HTTP at this ip:port
    #[arg(long, env = "ONEREPLY_METRICS_LISTEN", value_name = "ADDR")]
    metrics_listen: Option<SocketAddr>,
    /// How operators know this sidecar; by default host:pid
    #[arg(long, env = "ONEREPLY_NAME")]
    name: Option<String>,
    /// The form of the log on standard error
    #[arg(
        long,
        env = "ONEREPLY_LOG_FORMAT",
        value_name = "FORMAT",
        default_value = "text"
    )]
    log_format: LogFormat,
    /// error, warn, info, debug or trace
    #[arg(
        long,
        env = "ONEREPLY_LOG_LEVEL",
        value_name = "LEVEL",
        default_value = "info"
    )]
    log_level: Level,
    /// Every key starts with this; sidecars with the same prefix work together
    #[arg(long, env = "ONEREPLY_PREFIX", default_value = DEFAULT_PREFIX, help_heading = "Store")]
    prefix: String,
    #[command(flatten)]
    backend: BackendFlags,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    security: SecurityFlags,
}

impl Serve {
    pub async fn run(self) -> anyhow::Result<()> {
        start_log(self.log_format, self.log_level);
        let mut terminate = signal(SignalKind::terminate())?;
        let mut interrupt = signal(SignalKind::interrupt())?;
        let backend = self.backend.resolve(self.security.encrypted_elsewhere);
        let (security, backend) = match (self.security.resolve(&self.listen), backend) {
            (Ok(security), Ok(backend)) => (security, backend),
            (Err(first), Err(second)) => anyhow::bail!("{first:#}\nalso: {second:#}"),
            (Err(error), _) | (_, Err(error)) => return Err(error),
        };
        let host_and_pid = || format!("{}:{}", gethostname::gethostname().display(), process::id());
        let config = Config {
            listen: self.listen,
            metrics_listen: self.metrics_listen,
            backend,
            prefix: self.prefix,
            name: self.name.unwrap_or_else(host_and_pid),
            settings: self.tuning.into(),
            security,
        };
        let stop = async {
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            }
        };
        Sidecar::bind(config).await?.serve(stop).await
    }
}

fn start_log(format: LogFormat, level: Level) {
    // Below warnings, the HTTP/2 libraries log frames, and so bodies and tokens.
    let targets = Targets::new()
        .with_default(level.min(Level::WARN))
        .with_target("onereply", level);
    let lines = fmt::layer().with_writer(io::stderr).with_target(false);
    let lines = match format {
        LogFormat::Text => lines.with_ansi(io::stderr().is_terminal()).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    tracing_subscriber::registry()
        .with(lines)
        .with(targets)
        .init();
}
