//! What a call fails with, and what a handler fails with.

use std::{backtrace::Backtrace, error::Error as StdError, fmt, iter, time::Duration};

use onereply_proto::connect::TargetError;
use tonic::Code;

/// The sidecar would refuse a longer one, and the failure with it.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(30 * 24 * 3600);

/// A call failed, or the settings are not usable.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    code: Code,
    message: String,
}

impl Error {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { code, message }
    }

    /// After `Unavailable` the call may have taken effect, and is safe to repeat.
    pub fn code(&self) -> Code {
        self.code
    }
}

impl From<TargetError> for Error {
    fn from(error: TargetError) -> Self {
        Self::new(Code::InvalidArgument, with_causes(&error))
    }
}

/// Why a handler failed. `?` turns any error into one, and the turn is tried
/// again after a backoff.
pub struct Failure {
    pub(crate) message: String,
    pub(crate) permanent: bool,
    pub(crate) retry_after: Option<Duration>,
    pub(crate) backtrace: Box<Backtrace>,
}

type AnyError = Box<dyn StdError + Send + Sync>;

impl Failure {
    /// Retrying is pointless: the work goes to the dead letters now.
    pub fn permanent(cause: impl Into<AnyError>) -> Self {
        Self {
            permanent: true,
            ..Self::from(cause)
        }
    }

    /// Nothing is tried before `delay` has passed, as when a provider says how long to wait.
    /// At most 30 days.
    pub fn retry_after(delay: Duration) -> Self {
        Self {
            retry_after: Some(delay.min(MAX_RETRY_AFTER)),
            ..Self::from(format!("retry after {delay:?}"))
        }
    }
}

impl<E: Into<AnyError>> From<E> for Failure {
    fn from(cause: E) -> Self {
        Self {
            message: with_causes(&*cause.into()),
            permanent: false,
            retry_after: None,
            backtrace: Box::new(Backtrace::capture()),
        }
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

pub(crate) fn with_causes(error: &dyn StdError) -> String {
    let causes = iter::successors(Some(error), |&error| error.source());
    let mut causes: Vec<_> = causes.map(ToString::to_string).collect();
    causes.dedup();
    causes.join(": ")
}
