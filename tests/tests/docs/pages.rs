//! Every page's code excerpts and links.

use onereply_tests::harness::repo_root;

use crate::{
    assert_none,
    markdown::{Marker, Page, read},
};

const LANGUAGES: &str = "python py javascript js mjs typescript ts rust rs";

fn dedented<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let filled = lines.iter().filter(|line| !line.trim().is_empty());
    let indents = filled.map(|line| line.len() - line.trim_start().len());
    let indent = indents.min().unwrap_or(0);
    Vec::from_iter(lines.iter().map(|&line| line.get(indent..).unwrap_or("")))
}

fn is_excerpt(block: &[String], source: &str) -> bool {
    let lines = Vec::from_iter(source.lines());
    let block = Vec::from_iter(block.iter().map(String::as_str));
    !block.is_empty() && lines.windows(block.len()).any(|run| dedented(run) == block)
}

#[test]
fn code_is_an_excerpt_of_the_file_that_it_names() {
    let mut faults = Vec::new();
    for page in Page::all() {
        let is_manual = page.path == "README.md" || page.path.starts_with("docs/");
        for block in &page.blocks {
            let place = &block.place;
            if let Some(Marker::From(path)) = &block.marker {
                if !is_excerpt(&block.lines, &read(path)) {
                    faults.push(format!("{place}: not an excerpt of {path}"));
                }
            } else if is_manual && LANGUAGES.split(' ').any(|name| name == block.language) {
                faults.push(format!("{place}: code needs a <!-- from: path --> marker"));
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn relative_links_lead_to_files_and_headings() {
    let mut faults = Vec::new();
    for page in Page::all() {
        for link in page.links().iter().filter(|link| !link.contains(':')) {
            let (file, anchor) = link.split_once('#').unwrap_or((link.as_str(), ""));
            let target = match file {
                "" => page.path.clone(),
                _ => page.directory().join(file).display().to_string(),
            };
            if !repo_root().join(&target).exists() {
                faults.push(format!("{}: {link} leads to no file", page.path));
            } else if !anchor.is_empty()
                && target.ends_with(".md")
                && !Page::open(&target).anchors().contains(&anchor.to_owned())
            {
                faults.push(format!("{}: {link} leads to no heading", page.path));
            }
        }
    }
    assert_none(&faults);
}
