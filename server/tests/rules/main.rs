//! The rules on an injected clock: scripted cases, and properties over random scripts.

mod chat;
mod control;
mod failures;
mod inbox;
mod leases;
mod outbox;
mod properties;
mod timers;
