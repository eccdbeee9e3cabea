//! The manual against what it describes: the sources, the proto and the binary.

mod commands;
mod help;
mod markdown;
mod pages;
mod reference;

/// Reports all of a test's findings at once.
#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}
