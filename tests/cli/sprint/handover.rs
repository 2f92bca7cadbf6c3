//! `--emit` and `--previous`.

use super::*;

#[test]
fn only_the_commands_of_a_confirmed_request_reach_stdout() {
    let project = sample();
    let run = text(
        &project,
        &["3-4,3-5", "--runner", "bmad-loop", "--yes", "--emit"],
    );
    assert_eq!(
        (run.code, &*run.stdout),
        (0, "bmad-loop run --story 3-4\nbmad-loop run --story 3-5\n")
    );
    for (request, code) in [("3-4, maybe", 3), ("3-9", 3), ("epic9", 1)] {
        let run = text(&project, &[request, "--yes", "--emit"]);
        assert_eq!((run.code, &*run.stdout), (code, ""), "{request}");
        assert!(!run.stderr.is_empty());
    }
}

#[test]
fn an_earlier_result_is_read_in_either_format() {
    let project = sample();
    for format in ["json", "yaml"] {
        let earlier = text(&project, &["epic 4, lenient", "--yes", "--format", format]);
        project.write("earlier", earlier.stdout);
        let sprint = result(
            &project,
            &["same settings, epic 7", "--previous", "earlier", "--yes"],
        );
        assert_eq!(sprint["status"], "confirmed");
        assert_eq!(sprint["options"]["review_strictness"], "lenient");
    }
}
