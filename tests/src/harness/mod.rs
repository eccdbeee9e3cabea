//! Processes on loopback that stop when dropped. Whatever cannot be set up panics.

mod cluster;
mod etcd;
mod http;
mod port;
mod process;
mod proxy;
mod sidecar;
mod wait;

pub use cluster::{Cluster, Store};
pub use etcd::{Etcd, EtcdOptions, Member};
pub use http::{Metrics, http_get};
pub use port::Port;
pub use process::{Process, command, onereply_bin, peak_rss, repo_root};
pub use proxy::{Link, Proxy};
pub use sidecar::Sidecar;
pub use wait::{PATIENCE, eventually, eventually_within, in_time};
