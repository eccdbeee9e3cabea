//! One client per etcd member, and moving on from a member that fails. etcd-client's
//! own balancer would keep sending a share of the requests to a dead one.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use etcd_client::{Client, ConnectOptions, Error, KvClient, WatchClient};
use tokio::{sync::Mutex, time::timeout};
use tokio_util::sync::CancellationToken;
use tonic::Code;

use super::{EtcdOptions, StoreError};

/// Leaves a caller time to try a second member before its own call gives up.
const REQUEST_TIMEOUT: Duration = Duration::from_millis(1500);
/// A watch that catches up gets a thousand revisions in one response.
const MAX_RESPONSE_BYTES: usize = 256 * 1024 * 1024;

pub struct Link {
    pub client: Client,
    pub kv: KvClient,
    pub watch: WatchClient,
    pub abandoned: CancellationToken,
}

pub struct Members {
    urls: Vec<String>,
    options: ConnectOptions,
    current: AtomicUsize,
    link: Mutex<Option<Arc<Link>>>,
}

impl Members {
    pub fn new(etcd: &EtcdOptions) -> Self {
        // etcd hangs up on pings under 5 s apart, and on pings without a stream.
        let mut options = ConnectOptions::new()
            .with_connect_timeout(REQUEST_TIMEOUT)
            .with_keep_alive(Duration::from_secs(10), Duration::from_secs(3))
            .with_keep_alive_while_idle(false)
            .with_require_leader(true);
        if let Some(tls) = etcd.tls.clone() {
            options = options.with_tls(tls);
        }
        if let Some((user, password)) = etcd.user.clone() {
            options = options
                .with_user(user, password)
                .with_auto_token_refresh(true);
        }
        Self {
            urls: etcd.endpoints.clone(),
            options,
            current: AtomicUsize::new(0),
            link: Mutex::new(None),
        }
    }

    pub fn urls(&self) -> String {
        self.urls.join(",")
    }

    /// One attempt on the current member. After a failure, the next call starts afresh
    /// on the next member, which also renews a token that etcd no longer accepts.
    pub async fn call<T, Request: Future<Output = Result<T, Error>>>(
        &self,
        request: impl FnOnce(Arc<Link>) -> Request,
    ) -> Result<T, StoreError> {
        let turn = self.current.load(Relaxed);
        let url = &self.urls[turn % self.urls.len()];
        let attempt = async { request(self.link().await?).await };
        let (unsent, cause) = match timeout(REQUEST_TIMEOUT, attempt).await {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(error)) => (was_refused(&error), describe(&error)),
            Err(_) => (false, format!("no answer within {REQUEST_TIMEOUT:?}")),
        };
        if self
            .current
            .compare_exchange(turn, turn + 1, Relaxed, Relaxed)
            .is_ok()
            && let Some(link) = self.link.lock().await.take()
        {
            link.abandoned.cancel();
        }
        let problem = format!("etcd at {url}: {cause}");
        Err(match unsent {
            true => StoreError::NotApplied(problem),
            false => StoreError::Unknown(problem),
        })
    }

    pub async fn link(&self) -> Result<Arc<Link>, Error> {
        let mut link = self.link.lock().await;
        if let Some(link) = &*link {
            return Ok(link.clone());
        }
        let client = self.connect(self.current.load(Relaxed)).await?;
        let fresh = Link {
            kv: client
                .kv_client()
                .max_decoding_message_size(MAX_RESPONSE_BYTES),
            watch: client
                .watch_client()
                .max_decoding_message_size(MAX_RESPONSE_BYTES),
            abandoned: CancellationToken::new(),
            client,
        };
        Ok(link.insert(Arc::new(fresh)).clone())
    }

    pub fn count(&self) -> usize {
        self.urls.len()
    }

    pub async fn connect(&self, member: usize) -> Result<Client, Error> {
        let url = &self.urls[member % self.urls.len()];
        Client::connect([url], Some(self.options.clone())).await
    }
}

/// Whether etcd turned the request away before it could reach the log.
fn was_refused(error: &Error) -> bool {
    let Error::GRpcStatus(status) = error else {
        return false;
    };
    let by_code = [
        Code::InvalidArgument,
        Code::Unauthenticated,
        Code::PermissionDenied,
    ];
    let by_message = ["etcdserver: no leader", "etcdserver: too many requests"];
    by_code.contains(&status.code()) || by_message.contains(&status.message())
}

pub fn describe(error: &Error) -> String {
    let Error::GRpcStatus(status) = error else {
        return error.to_string();
    };
    match anyhow::Chain::new(status).skip(1).last() {
        Some(root) => format!("{} ({root})", status.message()),
        None => status.message().to_owned(),
    }
}
