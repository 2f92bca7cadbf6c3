//! `yitu sprint`, in a copy of the sample project.

mod errors;
mod handover;
mod programs;
mod replies;
mod requests;
mod screens;

use serde_json::Value;

use crate::support::{Run, Sandbox, repo};

const CONFIG: &str = "_bmad/bso/config.yaml";
const STATUS: &str = "_bmad-output/implementation-artifacts/sprint-status.yaml";

fn sample() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in [CONFIG, STATUS] {
        sandbox.write(
            file,
            std::fs::read(repo("fixtures/sample").join(file)).unwrap(),
        );
    }
    sandbox
}

fn text(project: &Sandbox, args: &[&str]) -> Run {
    project.run(&[&["sprint"], args].concat())
}

/// The result, whose status the exit code must agree with.
#[track_caller]
fn result(project: &Sandbox, args: &[&str]) -> Value {
    let run = text(project, &[&["--format", "json"], args].concat());
    let sprint = run.json();
    let statuses = [
        "confirmed",
        "failure",
        "",
        "pending",
        "rejected",
        "redirected",
    ];
    assert_eq!(sprint["status"], statuses[run.code as usize], "{args:?}");
    sprint
}

fn stories(sprint: &Value) -> String {
    let keys = sprint["stories"].as_array().unwrap().iter();
    keys.filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
}

/// The sample's status file, with story 4-3 done.
fn finish_refunds(project: &Sandbox) {
    let status = project
        .read(STATUS)
        .replace("refunds: backlog", "refunds: done");
    project.write(STATUS, status);
}
