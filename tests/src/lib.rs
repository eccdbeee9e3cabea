//! Runs the `onereply` binary and real etcd, puts them under load, and records what callers see.

pub mod batch;
pub mod caller;
pub mod faults;
pub mod harness;
pub mod hooks;
pub mod load;
pub mod requests;
pub mod table;
