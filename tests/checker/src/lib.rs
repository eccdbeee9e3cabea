//! Checks the six promises over a history of what callers saw.
//!
//! The checker reports only what no ordering of concurrent calls can explain. One call precedes
//! another only if it ended strictly before the other started, and a call of unknown outcome may
//! take effect at any later time, or never.

mod facts;
mod history;
mod promises;
mod record;
mod report;
mod timeline;
mod turn;

pub use history::{
    Arrival, Call, CommitResult, Digest, History, Message, Offer, Op, Part, Status, Steer, Time,
};
pub use report::{Promise, Report, Settings, Violation};
