//! Puts a sidecar together: configure, bind, serve, drain. Only this names a backend.

mod listener;
mod probes;

pub use listener::Listen;

use std::{net::SocketAddr, path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, anyhow};
use onereply_proto::{
    DESCRIPTORS,
    v1::{
        admin_service_server::AdminServiceServer,
        coordinator_service_server::CoordinatorServiceServer,
    },
};
use rand::{SeedableRng, rngs::StdRng};
use tokio::{task::JoinSet, time::timeout};
use tonic::transport::{Server, ServerTlsConfig, server::Router};

use self::listener::Listener;
use crate::{
    clock::Clock,
    grpc::{Admin, Calls, Coordinator, Gate},
    layout::Keys,
    rules::Settings,
    runtime::{Runtime, Setup},
    store::{
        Store,
        embedded::Embedded,
        etcd::{Etcd, EtcdOptions},
    },
};

pub const DEFAULT_PREFIX: &str = "/onereply";

/// Calls give up on the store before this.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_CALLS_PER_CONNECTION: u32 = 20_000;

pub enum Backend {
    Embedded(PathBuf),
    Etcd(Box<EtcdOptions>),
}

#[derive(Default)]
pub struct Security {
    pub token: Option<String>,
    pub admin_token: Option<String>,
    pub tls: Option<ServerTlsConfig>,
    pub client_certificates: bool,
}

pub struct Config {
    pub listen: Listen,
    pub metrics_listen: Option<SocketAddr>,
    pub backend: Backend,
    pub prefix: String,
    pub name: String,
    pub settings: Settings,
    pub security: Security,
}

/// A sidecar that is bound, and answers once it is served.
pub struct Sidecar {
    runtime: Arc<Runtime>,
    tasks: JoinSet<()>,
    listener: Listener,
    router: Router,
}

impl Sidecar {
    pub async fn bind(config: Config) -> anyhow::Result<Self> {
        let keys = Keys::new(&config.prefix);
        let store: Arc<dyn Store> = match config.backend {
            Backend::Embedded(directory) => Arc::new(Embedded::open(&directory)?),
            Backend::Etcd(options) => Arc::new(Etcd::start(*options, keys.scratch())),
        };
        let listener = Listener::bind(&config.listen).await?;
        let (runtime, mut tasks) = Runtime::start(Setup {
            settings: config.settings,
            keys,
            store,
            clock: Clock::system(),
            random: StdRng::from_os_rng(),
            name: config.name,
            address: listener.address().to_string(),
        });
        if let Some(address) = config.metrics_listen {
            tasks.spawn(probes::bind_http(address, runtime.clone()).await?);
        }
        let router = route(&runtime, config.security, &mut tasks)?;
        Ok(Self {
            runtime,
            tasks,
            listener,
            router,
        })
    }

    pub fn address(&self) -> &Listen {
        self.listener.address()
    }

    /// Serves until `stop`, then lets open calls finish. Running turns stay valid.
    pub async fn serve(mut self, stop: impl Future<Output = ()>) -> anyhow::Result<()> {
        let (runtime, report) = (&self.runtime, self.runtime.store().report());
        let store = format!("{} at {}", report.kind, report.location);
        tracing::info!(address = %self.listener.address(), store, "serving");

        let drained = runtime.draining().cancelled();
        let mut serving = std::pin::pin!(self.listener.serve(self.router, drained));
        let outcome = tokio::select! {
            outcome = &mut serving => return outcome,
            Err(bad) = runtime.started() => return Err(anyhow!("the data in the store ({store}) {bad}")),
            // A sidecar without its timers would look well and answer nobody.
            Some(Err(panic)) = self.tasks.join_next() => Err(panic).context("a background task failed"),
            () = stop => Ok(()),
        };
        tracing::info!("draining");
        runtime.drain();
        let _ = timeout(DRAIN_TIMEOUT, serving).await;
        self.tasks.shutdown().await;
        runtime.store().leave().await;
        outcome
    }
}

fn route(
    runtime: &Arc<Runtime>,
    security: Security,
    tasks: &mut JoinSet<()>,
) -> anyhow::Result<Router> {
    let (reporter, health) = tonic_health::server::health_reporter();
    tasks.spawn(probes::report_health(reporter, runtime.clone()));
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let (token, admin_token) = (security.token.as_deref(), security.admin_token.as_deref());
    let (bots, operators) = Gate::pair(token, admin_token, security.client_certificates);
    let coordinator = Coordinator(Calls::new(runtime.clone()));

    // Pings find a vanished worker, whose open TryAcquire would otherwise take turns.
    let mut server = Server::builder()
        .max_concurrent_streams(MAX_CALLS_PER_CONNECTION)
        .http2_max_pending_accept_reset_streams(Some(MAX_CALLS_PER_CONNECTION as usize))
        .http2_keepalive_interval(Some(Duration::from_secs(10)))
        .http2_keepalive_timeout(Some(Duration::from_secs(20)));
    if let Some(tls) = security.tls {
        server = server
            .tls_config(tls)
            .context("--tls-cert, --tls-key or --tls-client-ca is not usable")?;
    }
    Ok(server
        .add_service(health)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?)
        .add_service(CoordinatorServiceServer::with_interceptor(
            coordinator,
            bots,
        ))
        .add_service(AdminServiceServer::with_interceptor(
            Admin(runtime.clone()),
            operators,
        )))
}
