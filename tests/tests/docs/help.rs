//! What the binary says of its own command line.

use std::collections::BTreeMap;

use onereply_tests::harness::{command, onereply_bin};

/// `None` if there is no such command.
pub fn help(subcommands: &[&str]) -> Option<String> {
    let mut onereply = command(onereply_bin());
    onereply.args(subcommands).arg("--help");
    let output = onereply.env("NO_COLOR", "1").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    output.status.success().then_some(text)
}

/// Each long flag, with its whole entry on one line.
pub fn flags(help: &str) -> BTreeMap<String, String> {
    let mut entries: Vec<Vec<&str>> = Vec::new();
    for line in help.lines() {
        if line.starts_with("      --") || line.starts_with("  -") {
            entries.push(Vec::new());
        }
        if let Some(entry) = entries.last_mut() {
            entry.extend(line.split_whitespace());
        }
    }
    let named = entries.iter().filter_map(|words| {
        let flag = words.iter().take(2).find(|word| word.starts_with("--"))?;
        Some((flag.to_string(), words.join(" ")))
    });
    named.collect()
}
