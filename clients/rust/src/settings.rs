//! A bot's settings, from the environment and from code.

use std::{env, path::PathBuf, process, time::Duration};

use onereply_proto::connect::{DEFAULT_ADDRESS, Target};
use tonic::Code;

use crate::{Bot, Coordinator, Error};

/// A turn has at most three unanswered calls, and half of the stream is kept for turns.
const MAX_CONCURRENCY: usize = 2048;

pub(crate) struct Settings {
    pub name: String,
    pub holder: String,
    pub concurrency: usize,
    pub ttl: Duration,
    pub drain_timeout: Duration,
}

/// Made by [`Bot::builder`]. Connection settings start from the `ONEREPLY_*` variables.
#[must_use]
pub struct Builder {
    settings: Settings,
    target: Target,
}

impl Builder {
    pub(crate) fn new(name: String) -> Self {
        let var = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let path = |name| var(name).map(PathBuf::from);
        let host = gethostname::gethostname();
        Self {
            settings: Settings {
                name,
                holder: format!("{}:{}", host.display(), process::id()),
                concurrency: 64,
                ttl: Duration::from_secs(5),
                drain_timeout: Duration::from_secs(25),
            },
            target: Target {
                address: var("ONEREPLY_ADDR").unwrap_or_else(|| DEFAULT_ADDRESS.to_owned()),
                token: var("ONEREPLY_TOKEN"),
                token_file: path("ONEREPLY_TOKEN_FILE"),
                tls_ca: path("ONEREPLY_TLS_CA"),
                client_cert: path("ONEREPLY_CLIENT_CERT"),
                client_key: path("ONEREPLY_CLIENT_KEY"),
                encrypted_elsewhere: var("ONEREPLY_ENCRYPTED_ELSEWHERE")
                    .is_some_and(|word| is_yes(&word)),
            },
        }
    }

    /// Forgets the connection settings so far, and so those from the `ONEREPLY_*` variables.
    pub fn ignore_environment(mut self) -> Self {
        self.target = Target {
            address: DEFAULT_ADDRESS.to_owned(),
            ..Target::default()
        };
        self
    }

    /// `host:port`, `https://host:port` or `unix:/path`. Default: `127.0.0.1:7375`.
    pub fn address(mut self, address: impl Into<String>) -> Self {
        self.target.address = address.into();
        self
    }

    /// The sidecar's `--token`.
    pub fn token(mut self, token: impl Into<String>) -> Self {
        self.target.token = Some(token.into());
        self
    }

    /// A file that holds the token.
    pub fn token_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.target.token = None;
        self.target.token_file = Some(path.into());
        self
    }

    /// The authority that signed the sidecar's certificate. Turns TLS on.
    pub fn tls_ca(mut self, path: impl Into<PathBuf>) -> Self {
        self.target.tls_ca = Some(path.into());
        self
    }

    /// PEM files that prove this bot to a sidecar with `--tls-client-ca`.
    pub fn client_cert(mut self, cert: impl Into<PathBuf>, key: impl Into<PathBuf>) -> Self {
        self.target.client_cert = Some(cert.into());
        self.target.client_key = Some(key.into());
        self
    }

    /// Lets a token cross the network without TLS, as inside a service mesh.
    pub fn encrypted_elsewhere(mut self, encrypted: bool) -> Self {
        self.target.encrypted_elsewhere = encrypted;
        self
    }

    /// How many turns run at once, from 1 to 2,048. Default: 64.
    pub fn concurrency(mut self, turns: usize) -> Self {
        self.settings.concurrency = turns;
        self
    }

    /// How soon after this process dies its turns go to another. Default: 5 s.
    pub fn ttl(mut self, ttl: Duration) -> Self {
        self.settings.ttl = ttl;
        self
    }

    /// How long running turns may go on after a stop. Default: 25 s.
    pub fn drain_timeout(mut self, timeout: Duration) -> Self {
        self.settings.drain_timeout = timeout;
        self
    }

    /// The name that operators see on this process's leases. Default: `host:pid`.
    pub fn holder(mut self, holder: impl Into<String>) -> Self {
        self.settings.holder = holder.into();
        self
    }

    /// Checks the settings. The connection is made by the first call.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    pub fn build(self) -> Result<Bot, Error> {
        if !(1..=MAX_CONCURRENCY).contains(&self.settings.concurrency) {
            let message = format!("concurrency must be from 1 to {MAX_CONCURRENCY}");
            return Err(Error::new(Code::InvalidArgument, message));
        }
        Ok(Bot {
            calls: Coordinator::connect_lazy(&self.target)?,
            settings: self.settings.into(),
            stopping: Default::default(),
        })
    }
}

fn is_yes(word: &str) -> bool {
    matches!(&*word.to_ascii_lowercase(), "1" | "true" | "yes" | "on")
}

#[test]
fn a_switch_takes_the_same_words_as_in_the_other_libraries() {
    assert!(["1", "true", "True", "yes", "ON"].into_iter().all(is_yes));
    assert!(!["0", "false", "no", "off"].into_iter().any(is_yes));
}
