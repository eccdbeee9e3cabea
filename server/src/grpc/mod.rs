//! The gRPC services. They convert, call the runtime, and convert back.

mod admin;
mod auth;
mod batch;
mod calls;
mod convert;
mod coordinator;

pub use admin::Admin;
pub use auth::Gate;
pub use calls::Calls;
pub use coordinator::Coordinator;
