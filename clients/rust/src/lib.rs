//! Gives a chat bot one up-to-date reply to a burst of messages.
//!
//! Hand each incoming message to [`Bot::arrive`], and start a [`Worker`] with
//! [`Bot::reply`]:
//!
//! ```no_run
#![doc = include_str!("../examples/quickstart.rs")]
//! ```

mod arrive;
mod bot;
mod control;
mod coordinator;
mod error;
mod handlers;
mod lease;
mod reply;
mod settings;
mod split;
mod stream;
mod turn;
mod worker;

pub use arrive::{Arrive, Arrived};
pub use bot::Bot;
pub use control::Control;
pub use coordinator::Coordinator;
pub use error::{Error, Failure};
pub use onereply_proto::v1 as proto;
pub use reply::{Content, Reply};
pub use settings::Builder;
pub use split::split;
pub use tonic::Code;
pub use turn::{Message, Part, Turn};
pub use worker::{NeedsSend, Worker};

/// Saturates, which leaves the refusal of an absurd duration to the sidecar.
fn to_proto(duration: std::time::Duration) -> prost_types::Duration {
    prost_types::Duration {
        seconds: duration.as_secs().try_into().unwrap_or(i64::MAX),
        nanos: duration.subsec_nanos().cast_signed(),
    }
}
