//! `doctor`: the sidecar's findings, after one of its own on whether it can be reached.

use std::process::ExitCode;

use onereply_proto::v1::{DiagnoseRequest, Finding, Severity};
use serde_json::{Value, json};

use super::{
    json::finding,
    options::Script,
    output::{exit_code, print_json, print_lines},
};
use crate::columns::severity_look;

pub async fn run(script: &Script) -> anyhow::Result<ExitCode> {
    let admin = script.connect.admin()?;
    let sidecar = |severity: Severity, message, fix: &str| Finding {
        severity: severity.into(),
        check: "sidecar".to_owned(),
        message,
        fix: fix.to_owned(),
    };
    let findings = match admin
        .read(admin.client().diagnose(DiagnoseRequest {}))
        .await
    {
        Ok(answer) => {
            let reached = format!("The sidecar at {} answers.", admin.address());
            [vec![sidecar(Severity::Ok, reached, "")], answer.findings].concat()
        }
        Err(failure) => vec![sidecar(Severity::Problem, failure.cause, failure.fix)],
    };
    let healthy = findings.iter().all(|f| f.severity() != Severity::Problem);
    if script.json {
        let findings: Value = findings.iter().map(finding).collect();
        print_json(&json!({ "healthy": healthy, "findings": findings }))?;
    } else {
        print_lines(findings.iter().flat_map(lines))?;
    }
    Ok(exit_code(healthy))
}

fn lines(finding: &Finding) -> Vec<String> {
    let (severity, _) = severity_look(finding.severity());
    let mut lines = vec![format!(
        "{severity:8} {:13} {}",
        finding.check, finding.message
    )];
    if !finding.fix.is_empty() {
        lines.push(format!("{:22} Fix: {}", "", finding.fix));
    }
    lines
}
