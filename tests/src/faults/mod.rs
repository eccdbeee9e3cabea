//! Real processes under load, and the ways to break them.

mod fault;
pub mod overload;
pub mod soak;
mod stage;
mod traffic;

pub use fault::{Fault, Injected};
pub use stage::{Stage, behind_proxies, worker_process};
