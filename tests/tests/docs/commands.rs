//! The shell commands in the pages: all must exist, and the marked ones must work.

use std::{env, mem, os::unix::fs::symlink, path::Path};

use onereply_proto::connect::DEFAULT_ADDRESS;
use onereply_tests::harness::{Cluster, Process, Store, command, onereply_bin, repo_root};
use tempfile::TempDir;

use crate::{
    assert_none,
    help::{flags, help},
    markdown::{Marker, Page, read, spans},
};

const SHELLS: [&str; 4] = ["sh", "bash", "shell", "console"];

/// The words of each simple command, without quotes and comments.
fn split(script: &str) -> Vec<Vec<String>> {
    let script = script.replace("\\\n", " ") + "\n";
    let (mut commands, mut words, mut word) = (Vec::new(), Vec::new(), String::new());
    let mut rest = script.chars().peekable();
    while let Some(next) = rest.next() {
        match next {
            '\'' | '"' => word.extend(rest.by_ref().take_while(|&c| c != next)),
            '#' if word.is_empty() => while rest.next_if(|&c| c != '\n').is_some() {},
            ' ' | '\n' | ';' | '&' | '|' | '(' | ')' => {
                if !word.is_empty() {
                    words.push(mem::take(&mut word));
                }
                if next != ' ' {
                    commands.push(mem::take(&mut words));
                }
            }
            _ => word.push(next),
        }
    }
    commands
}

/// The arguments of each call of a program, in a page's inline code and shell blocks.
fn calls_of(program: &str, page: &Page) -> Vec<Vec<String>> {
    let mut scripts = Vec::from_iter(spans(&page.prose).map(|span| span.replace('\n', " ")));
    for block in &page.blocks {
        let is_excerpt = matches!(block.marker, Some(Marker::From(_)));
        if SHELLS.contains(&block.language.as_str()) && !is_excerpt {
            scripts.push(block.lines.join("\n"));
        }
    }
    let is_program = |word: &String| word.rsplit('/').next() == Some(program);
    let is_prelude = |word: &str| word.contains('=') || ["$", "sudo", "do", "then"].contains(&word);
    let arguments = |words: Vec<String>| {
        let first = words.iter().position(|word| !is_prelude(word.as_str()))?;
        let at = match words[first].as_str() {
            // The container can have the program's name too.
            "docker" | "kubectl" if words.iter().any(|word| word == "exec") => {
                words.iter().rposition(is_program)?
            }
            _ => is_program(&words[first]).then_some(first)?,
        };
        Some(words[at + 1..].to_vec())
    };
    let commands = scripts.iter().flat_map(|script| split(script));
    commands.filter_map(arguments).collect()
}

/// Unlike a flag, a `NAME=value` or a placeholder.
fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase()) && !word.contains('=')
}

fn has_target(makefile: &str, target: &str) -> bool {
    let lines = makefile.lines();
    let rules = lines.filter(|line| !line.starts_with(['\t', '#']));
    rules
        .filter_map(|line| line.split_once(':'))
        .filter(|(_, rest)| !rest.starts_with('='))
        .any(|(targets, _)| targets.split(' ').any(|name| name == target))
}

#[test]
fn make_targets_exist() {
    let mut faults = Vec::new();
    for page in Page::all() {
        for mut arguments in calls_of("make", &page) {
            let beside_page = page.directory().join("Makefile");
            let makefile = match arguments.iter().position(|word| word == "-C") {
                Some(at) => Path::new(&arguments.remove(at + 1)).join("Makefile"),
                None if repo_root().join(&beside_page).exists() => beside_page,
                None => "Makefile".into(),
            };
            let rules = read(&makefile);
            for target in &arguments {
                if is_name(target) && !has_target(&rules, target) {
                    let makefile = makefile.display();
                    faults.push(format!("{}: {makefile} has no {target}", page.path));
                }
            }
        }
    }
    assert_none(&faults);
}

/// Asks only for help, so nothing that a page shows is carried out.
fn unknown_word(arguments: &[String]) -> Option<&str> {
    let (mut subcommands, mut text) = (Vec::new(), help(&[]).unwrap());
    for word in arguments.iter().map(String::as_str) {
        if word == "help" || !is_name(word) || !text.contains("\nCommands:") {
            break;
        }
        subcommands.push(word);
        match help(&subcommands) {
            Some(deeper) => text = deeper,
            None => return Some(word),
        }
    }
    let known = flags(&text);
    arguments
        .iter()
        .take_while(|word| word.as_str() != "--")
        .filter_map(|word| word.trim_matches(['[', ']']).split('=').next())
        .find(|word| word.starts_with("--") && !known.contains_key(*word))
}

#[test]
fn onereply_commands_and_flags_exist() {
    let mut faults = Vec::new();
    for page in Page::all() {
        for arguments in calls_of("onereply", &page) {
            if let Some(word) = unknown_word(&arguments) {
                let (path, line) = (&page.path, arguments.join(" "));
                faults.push(format!("{path}: {word} is unknown in `onereply {line}`"));
            }
        }
    }
    assert_none(&faults);
}

/// Runs a page's marked blocks against a sidecar of their own, and returns what they print.
async fn run_marked(page: &Page) -> String {
    let blocks = page.blocks.iter();
    let marked = blocks.filter(|block| block.marker == Some(Marker::Run));
    let script = String::from_iter(marked.map(|block| block.lines.join("\n") + "\n"));
    if script.is_empty() {
        return String::new();
    }
    let cluster = Cluster::start(Store::Embedded, &[]).await;
    let address = cluster.sidecar(0).address();
    let script = script.replace(DEFAULT_ADDRESS, address);
    assert!(
        !script.contains(":7375"),
        "{}: write {DEFAULT_ADDRESS}, or the script would miss the test's sidecar",
        page.path
    );

    let bin = TempDir::new().unwrap();
    let binary = onereply_bin().canonicalize().unwrap();
    symlink(binary, bin.path().join("onereply")).unwrap();
    let mut path = vec![bin.path().to_owned()];
    path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    path.push(repo_root().join("target/tools/bin"));

    let mut bash = command("bash");
    bash.args(["-eu", "-c"]).arg(&script);
    bash.current_dir(repo_root());
    bash.env("PATH", env::join_paths(path).unwrap());
    bash.env("ONEREPLY_ADDR", address);
    let mut shell = Process::spawn(bash);
    let status = shell.exited().await;
    let output = shell.logs();
    assert!(status.success(), "{}: {status}\n{output}", page.path);
    output
}

#[tokio::test]
async fn the_readme_ends_in_a_committed_reply() {
    let output = run_marked(&Page::open("README.md")).await;
    assert!(output.contains("COMMIT_OUTCOME_COMMITTED"), "{output}");
}

#[tokio::test]
async fn the_other_pages_marked_commands_run() {
    for page in Page::all() {
        if page.path != "README.md" {
            run_marked(&page).await;
        }
    }
}
