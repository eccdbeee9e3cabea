//! Everything the commands print goes through here, and is escaped on the way.

use std::{
    fmt::Write as _,
    io::{self, BufWriter, Write},
    process::ExitCode,
};

use anyhow::Context;
use serde_json::{Value, json};

use super::{json, options::Rows};
use crate::{
    action::Outcome,
    columns::{Column, Width},
    text::{escape, is_unsafe, width},
    time::Now,
};

/// A longer cell pushes its own row out of line instead of widening every row.
const MAX_ALIGNED: usize = 48;

pub fn print_lines(lines: impl IntoIterator<Item = String>) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let mut lines = lines.into_iter();
    let written =
        lines.try_for_each(|line| writeln!(out, "{}", escape(line.trim_end_matches(' '))));
    match written.and_then(|()| out.flush()) {
        // The reader has seen enough, as with `| head`.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("Cannot write to standard output"),
    }
}

pub fn print_json(value: &Value) -> anyhow::Result<()> {
    print_lines([terminal_safe_json(value)])
}

/// JSON needs only C0 controls escaped, but it is read in terminals too.
fn terminal_safe_json(value: &Value) -> String {
    let mut safe = String::new();
    for c in value.to_string().chars() {
        if is_unsafe(c) {
            for unit in c.encode_utf16(&mut [0; 2]) {
                let _ = write!(safe, "\\u{unit:04x}");
            }
        } else {
            safe.push(c);
        }
    }
    safe
}

/// Remarks go to standard error, so that standard output is the table alone.
pub fn print_table<T>(columns: &[Column<T>], list: &Rows<T>, if_none: &str) -> anyhow::Result<()> {
    if !list.rows.is_empty() {
        print_lines(table(columns, &list.rows, Now::at(list.now)))?;
    }
    let _ = match (list.rows.len(), list.total as usize) {
        (_, 0) => writeln!(io::stderr(), "{if_none}"),
        (shown, total) if shown < total => {
            writeln!(
                io::stderr(),
                "{shown} of {total}. Use --limit or --offset for more."
            )
        }
        _ => Ok(()),
    };
    Ok(())
}

pub fn print_rows_json<T>(name: &str, list: &Rows<T>, row: fn(&T) -> Value) -> anyhow::Result<()> {
    let mut value = json!({ "now": json::time(list.now), "total": list.total });
    value[name] = list.rows.iter().map(row).collect();
    print_json(&value)
}

fn table<T>(columns: &[Column<T>], rows: &[T], now: Now) -> Vec<String> {
    let mut lines = vec![String::new(); rows.len() + 1];
    for column in columns {
        let cells = rows.iter().map(|row| match (column.cell)(row, now) {
            cell if cell.is_empty() => "-".to_owned(),
            cell => escape(&cell),
        });
        let cells: Vec<_> = [column.title.to_owned()].into_iter().chain(cells).collect();
        let widths = cells.iter().map(|cell| width(cell));
        let widest = widths.filter(|&w| w <= MAX_ALIGNED).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(&cells) {
            let padding = " ".repeat(widest.saturating_sub(width(cell)));
            let _ = match column.width {
                Width::Figure(_) => write!(line, "{padding}{cell}  "),
                _ => write!(line, "{cell}{padding}  "),
            };
        }
    }
    lines
}

pub fn print_outcome(outcome: &Outcome, as_json: bool) -> anyhow::Result<ExitCode> {
    match as_json {
        true => print_json(&json::outcome(outcome))?,
        false => print_lines([outcome.sentence()])?,
    }
    Ok(exit_code(outcome.is_complete()))
}

pub fn exit_code(success: bool) -> ExitCode {
    if success {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_keeps_hostile_text_intact_without_printing_it() {
        let value = json!({ "id": "\x1b\u{7f}\u{9b}\u{202e}\u{e0041}注文" });
        let printed = terminal_safe_json(&value);
        assert_eq!(
            printed,
            r#"{"id":"\u001b\u007f\u009b\u202e\udb40\udc41注文"}"#
        );
        assert_eq!(serde_json::from_str::<Value>(&printed).unwrap(), value);
    }
}
