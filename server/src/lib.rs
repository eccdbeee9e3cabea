//! The onereply sidecar. Imports go one way:
//!
//! ```text
//! cli -> demo -> app -> grpc -> runtime -> engine -> layout -> { rules, store }
//! ```

pub mod app;
pub mod cli;
pub mod clock;
pub mod demo;
pub mod engine;
pub mod grpc;
pub mod layout;
pub mod metrics;
pub mod rules;
pub mod runtime;
pub mod store;
