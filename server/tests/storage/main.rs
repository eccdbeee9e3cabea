//! What lies in the store: both backends' behaviour, and old, new and damaged records.

mod backends;
mod contract;
mod damage;
mod decoders;
mod fixture;
mod sidecar;
