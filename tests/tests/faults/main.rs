//! A short round of each fault. The `faults` binary runs the long ones.

mod embedded;
mod months;
mod recovery;
mod tools;
mod under_load;

use std::path::Path;

fn worker() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_worker"))
}
