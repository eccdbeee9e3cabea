//! The reference pages against the flags, the proto and the metrics.

use std::collections::BTreeSet;

use onereply_proto::DESCRIPTORS;
use onereply_tests::{
    harness::{Cluster, Store},
    requests::message,
};
use prost::Message;
use prost_types::FileDescriptorSet;

use crate::{
    assert_none,
    help::{flags, help},
    markdown::{Page, read, spans},
};

/// A flag, its variable and its default.
type Setting<'a> = (&'a str, Option<&'a str>, Option<&'a str>);

/// A default that is not written as code is a description, such as "off".
fn setting_in_row(row: &str) -> Option<Setting<'_>> {
    let mut cells = row.strip_prefix('|')?.split('|');
    let mut code = || cells.next()?.trim().strip_prefix('`')?.strip_suffix('`');
    let flag = code().filter(|flag| flag.starts_with("--"))?;
    Some((flag, code(), code()))
}

fn noted<'a>(entry: &'a str, label: &str) -> Option<&'a str> {
    entry.split_once(label)?.1.split(['=', ']']).next()
}

#[test]
fn configuration_lists_exactly_the_flags_of_serve() {
    let mut entries = flags(&help(&["serve"]).unwrap());
    entries.remove("--help").unwrap();
    let mut real: BTreeSet<Setting> = BTreeSet::new();
    for (flag, entry) in &entries {
        let (variable, default) = (noted(entry, "[env: "), noted(entry, "[default: "));
        real.insert((flag.as_str(), variable, default));
    }
    let page = Page::open("docs/configuration.md");
    let listed = BTreeSet::from_iter(page.prose.lines().filter_map(setting_in_row));

    let mut faults = Vec::new();
    for setting in real.difference(&listed) {
        faults.push(format!("only --help has {setting:?}"));
    }
    for setting in listed.difference(&real) {
        faults.push(format!("only {} has {setting:?}", page.path));
    }
    assert_none(&faults);
}

#[test]
fn the_api_page_names_every_call_field_and_enum_value() {
    let page = Page::open("docs/api.md");
    let names_in = |section| BTreeSet::from_iter(spans(section));
    let sections = Vec::from_iter(page.prose.split("\n#").map(names_in));
    let mut wanted: Vec<Vec<&str>> = Vec::new();

    let files = FileDescriptorSet::decode(DESCRIPTORS).unwrap().file;
    for service in files.iter().flat_map(|file| &file.service) {
        wanted.extend(service.method.iter().map(|method| vec![method.name()]));
    }
    let name = "onereply/v1/coordinator.proto";
    let coordinator = files.iter().find(|file| file.name() == name).unwrap();
    for kind in &coordinator.enum_type {
        wanted.extend(kind.value.iter().map(|value| vec![value.name()]));
    }
    // Many messages have a `token`, so a field counts only beside its message's name.
    for kind in &coordinator.message_type {
        let fields = kind.field.iter();
        wanted.extend(fields.map(|field| vec![kind.name(), field.name()]));
    }

    let mut faults = Vec::new();
    for names in wanted {
        let together = |section: &BTreeSet<&str>| names.iter().all(|name| section.contains(name));
        if !sections.iter().any(together) {
            faults.push(format!("no section of {} names {names:?}", page.path));
        }
    }
    assert_none(&faults);
}

fn metrics_named_in(path: &str) -> BTreeSet<String> {
    let text = read(path);
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let metrics = words.filter(|word| word.starts_with("onereply_"));
    metrics.map(String::from).collect()
}

#[tokio::test]
async fn the_metrics_in_the_manual_are_those_that_a_sidecar_serves() {
    let cluster = Cluster::start(Store::Embedded, &[]).await;
    let sidecar = cluster.sidecar(0);
    // A metric with labels appears with its first sample.
    let mut calls = sidecar.coordinator();
    calls.arrive(message("chat", "a")).await.unwrap();
    let scrape = sidecar.metrics().await.0;

    let (mut served, mut series) = (BTreeSet::new(), BTreeSet::new());
    for line in scrape.lines() {
        match line.strip_prefix("# TYPE ").and_then(|t| t.split_once(' ')) {
            Some((name, "counter")) => served.insert(format!("{name}_total")),
            Some((name, _)) => served.insert(name.to_owned()),
            None => series.insert(line.split(['{', ' ']).next().unwrap().to_owned()),
        };
    }

    let mut faults = Vec::new();
    let listed = metrics_named_in("docs/operating.md");
    for metric in served.difference(&listed) {
        faults.push(format!("docs/operating.md lacks {metric}"));
    }
    for metric in listed.difference(&served) {
        if !series.contains(metric) {
            faults.push(format!("docs/operating.md: {metric} is not served"));
        }
    }
    // A rule needs a series: a histogram's bare name selects nothing.
    for metric in metrics_named_in("docs/deploy/alerts.yaml").difference(&series) {
        faults.push(format!("docs/deploy/alerts.yaml: {metric} is not served"));
    }
    assert_none(&faults);
}
