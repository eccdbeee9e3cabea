//! Calls to the admin API, with failures put in an operator's words.

use std::{error::Error, fmt, time::Duration};

use onereply_proto::{
    connect::{Connection, Target, TargetError},
    v1::admin_service_client::AdminServiceClient,
};
use tonic::{Code, Response, Status};

use crate::text::escape;

const READ_TIMEOUT: Duration = Duration::from_secs(10);
/// Requeueing in bulk writes to every conversation it matches.
const WRITE_TIMEOUT: Duration = Duration::from_secs(300);

type Client = AdminServiceClient<Connection>;

/// A sidecar's admin API. Connects on first use, and again after a failure.
#[derive(Clone)]
pub struct Admin {
    client: Client,
    address: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Failure {
    pub cause: String,
    pub fix: &'static str,
}

impl Admin {
    pub fn new(target: &Target) -> Result<Self, TargetError> {
        Ok(Self {
            client: Client::new(target.connect_lazy()?),
            address: target.address.clone(),
        })
    }

    pub(crate) fn address(&self) -> &str {
        &self.address
    }

    pub(crate) fn client(&self) -> Client {
        self.client.clone()
    }

    pub(crate) async fn read<T>(
        &self,
        call: impl Future<Output = Result<Response<T>, Status>>,
    ) -> Result<T, Failure> {
        let fix = "Check that it is running, and that it can reach its store.";
        self.finish(call, READ_TIMEOUT, fix).await
    }

    pub(crate) async fn write<T>(
        &self,
        call: impl Future<Output = Result<Response<T>, Status>>,
    ) -> Result<T, Failure> {
        let fix = "The action may have taken effect: look before repeating it.";
        self.finish(call, WRITE_TIMEOUT, fix).await
    }

    async fn finish<T>(
        &self,
        call: impl Future<Output = Result<Response<T>, Status>>,
        limit: Duration,
        fix: &'static str,
    ) -> Result<T, Failure> {
        match tokio::time::timeout(limit, call).await {
            Ok(Ok(response)) => Ok(response.into_inner()),
            Ok(Err(status)) => Err(self.explain(&status)),
            Err(_) => {
                let limit = humantime::format_duration(limit);
                let cause = format!("The sidecar at {} did not answer in {limit}.", self.address);
                Err(Failure { cause, fix })
            }
        }
    }

    fn explain(&self, status: &Status) -> Failure {
        let address = &self.address;
        // Only a status made by the transport has a source. The others are the sidecar's words.
        if let Some(root) = std::iter::successors(status.source(), |&e| e.source()).last() {
            return Failure {
                cause: format!("Cannot reach a sidecar at {address}: {root}."),
                fix: "Start one with `onereply serve`, or check --addr and the TLS flags.",
            };
        }
        let fix = match status.code() {
            Code::Unauthenticated | Code::PermissionDenied => {
                "Pass the sidecar's admin token with --admin-token or --admin-token-file."
            }
            Code::Unimplemented => "Check that --addr names a sidecar of this version.",
            Code::InvalidArgument => "Correct it and try again.",
            _ => "Run `onereply doctor`, then try again.",
        };
        let message = match status.message() {
            "" => status.code().description(),
            message => message.trim_end_matches('.'),
        };
        let cause = format!("The sidecar at {address} says: {message}.");
        Failure { cause, fix }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", escape(&self.cause), self.fix)
    }
}

impl Error for Failure {}
