//! Requests at and past the stated limits.

use crate::support::Sandbox;

#[test]
fn a_request_may_hold_a_hundred_ranges_and_no_more() {
    let sandbox = Sandbox::with_stories();
    let run = |ranges| {
        let request = "the first 2 epics. ".repeat(ranges);
        sandbox
            .run(&["sprint", "--format", "json", &request])
            .json()
    };
    assert_eq!(run(100)["status"], "pending");

    let error = &run(101)["errors"][0];
    assert_eq!(error["type"], "parameter_validation_error");
    assert_eq!(
        error["message"],
        "The request is past the limit of 100 ranges."
    );
}

#[test]
fn a_request_that_takes_too_many_steps_is_refused_and_the_next_is_read() {
    let lines = format!("{}\nepic 4", "1-1,".repeat(15_000));
    let run =
        Sandbox::with_stories().run_with_input(&["parse", "sprint", "--batch", "text"], &lines);
    let lines = run.stdout.lines().map(serde_json::from_str);
    let results: Vec<serde_json::Value> = lines.map(Result::unwrap).collect();
    assert_eq!(results[0]["errors"][0]["type"], "request_too_complex");
    assert_eq!(results[1]["values"], serde_json::json!({"epics": [4]}));
}
