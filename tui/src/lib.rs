//! The terminal dashboard and the operator commands of onereply. They know only the admin API.

mod action;
mod admin;
mod columns;
mod commands;
mod report;
pub mod screen;
pub mod text;
mod time;
pub mod top;

pub use admin::Admin;
pub use commands::Command;
