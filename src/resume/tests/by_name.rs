//! Resuming by a task's name: the match order, every outcome, and the bounds of the root.

use super::*;
use crate::pack::text::digest::sha256;

fn chosen(found: &Resumption) -> &str {
    &found
        .task
        .as_ref()
        .unwrap()
        .candidate
        .as_ref()
        .unwrap()
        .relative_task_path
}

fn code(found: &Resumption) -> &str {
    found.task.as_ref().unwrap().error_code.unwrap()
}

/// A root with one active task, `a`, that has these rows of checkpoints.
fn with_rows(rows: &[(&str, &str, &str)]) -> Scratch {
    let row = |(status, path, text): &(&str, &str, &str)| {
        format!(
            "| CP1 | {status} | {path} | v1 | {} | ok | |\n",
            sha256(text.as_bytes())
        )
    };
    let root = Scratch::new();
    root.write(
        ".devcodex/bugs/a/.memory/sessions.md",
        rows.iter().map(row).collect::<String>(),
    );
    root.write(".devcodex/bugs/a/plan.md", "plan");
    root
}

#[test]
fn an_active_task_resumes_in_every_form() {
    for message in [
        "继续支付重构任务",
        "继续 支付重构",
        "继续　支付重构任务。",
        "请继续“支付重构”任务吧",
        "恢复支付重构",
        "繼續支付重构",
        "Resume the ＢＩＬＬＩＮＧ  migration task",
        "Let's get back to the billing migration we were in the middle of.",
        &format!("继续 {}", uuid(1).to_uppercase()),
    ] {
        let found = asked(message, Some(&shop())).unwrap();
        assert_eq!(
            (found.outcome, found.verified),
            (Outcome::Resume, true),
            "{message}"
        );
        assert_eq!(chosen(&found), "requirements/payments");
    }
}

#[test]
fn the_project_and_its_state_folder_are_the_same_root() {
    let found = asked("继续 支付重构", Some(&shop()));
    assert_eq!(
        found,
        asked("继续 支付重构", Some(&shop().join(".devcodex")))
    );
    let files = [".memory/task.json", ".memory/sessions.md", "requirement.md"];
    assert_eq!(
        found.unwrap().task.unwrap().rehydration,
        files.map(|file| format!("requirements/payments/{file}"))
    );
}

#[test]
fn the_order_is_id_then_name_then_alias_then_finished() {
    let root = Scratch::new();
    root.task("bugs/finished", 4, &["x"], "✅");
    assert_eq!(chosen(&root.ask("继续 x")), "bugs/finished");
    root.task("bugs/alias", 3, &["other", "x"], "🔄");
    assert_eq!(chosen(&root.ask("继续 x")), "bugs/alias");
    root.task("bugs/name", 2, &["x"], "🔄");
    assert_eq!(chosen(&root.ask("继续 x")), "bugs/name");
    root.task("bugs/pretender", 1, &[&uuid(4)], "🔄");
    assert_eq!(
        chosen(&root.ask(&format!("继续 {}", uuid(4)))),
        "bugs/finished"
    );
}

#[test]
fn a_name_keeps_words_that_could_be_the_requests() {
    let root = Scratch::new();
    root.task("bugs/a", 1, &["定时任务"], "🔄")
        .task("bugs/b", 2, &["定时"], "🔄")
        .task("bugs/c", 3, &["完成度, v2"], "🔄");
    assert_eq!(chosen(&root.ask("继续 定时任务")), "bugs/a");
    assert_eq!(chosen(&root.ask("继续完成度, v2任务")), "bugs/c");
}

#[test]
fn finished_and_stale_tasks_are_held() {
    for (message, status, error) in [
        ("继续登录超时任务", Standing::Completed, "TASK_COMPLETED"),
        ("continue coupons", Standing::Rejected, "TASK_REJECTED"),
        (
            "resume search speed",
            Standing::StaleConfirmation,
            "TASK_CONFIRMATION_STALE",
        ),
        ("继续物流任务", Standing::NotFound, "TASK_NOT_FOUND"),
    ] {
        let found = asked(message, Some(&shop())).unwrap();
        assert_eq!(
            (found.outcome, found.status, code(&found)),
            (Outcome::Hold, status, error)
        );
    }
}

#[test]
fn an_unknown_name_that_is_not_called_a_task_falls_through() {
    assert_eq!(
        asked("继续 epic 4", Some(&shop())).unwrap().outcome,
        Outcome::FallThrough
    );
    assert_eq!(asked("继续批次四，另外把圆角改大", Some(&shop())), None);
}

#[test]
fn similar_names_are_suggested_five_at_most_and_never_taken() {
    let root = Scratch::new();
    root.task("bugs/a", 9, &["chekout"], "🔄")
        .task("bugs/far", 8, &["chart"], "🔄");
    let ratios = || {
        let found = root.ask("resume the checkout task");
        assert_eq!(
            (found.outcome, found.status),
            (Outcome::Hold, Standing::NotFound)
        );
        let suggestions = found.task.unwrap().suggestions;
        suggestions
            .iter()
            .map(|found| found.match_distance_ratio)
            .collect::<Vec<_>>()
    };
    assert_eq!(ratios(), [0.125]);
    for number in 0..6 {
        root.task(
            &format!("bugs/b{number}"),
            number,
            &[&format!("checkout {number}")],
            "🔄",
        );
    }
    assert_eq!(ratios(), [0.0; 5]);
}

#[test]
fn namesakes_in_a_workspace_are_ambiguous() {
    let root = Scratch::new();
    root.write(
        ".devcodex/layout.json",
        r#"{"mode": "workspace-namespace"}"#,
    );
    for number in 0..6 {
        root.task(
            &format!(".devcodex/app{number}/bugs/a"),
            number,
            &["登录"],
            "🔄",
        );
    }
    let found = root.ask("继续 登录");
    assert_eq!(
        (found.outcome, code(&found)),
        (Outcome::Hold, "TASK_AMBIGUOUS")
    );
    assert_eq!(found.task.unwrap().candidates.len(), 5);
    let decision = serde_json::to_string(&found.decision).unwrap();
    assert!(crate::decision::check(&decision, true, &Rules::builtin(), Lang::En).valid);
    assert!(
        asked("继续 登录", Some(&root.path().join(".devcodex/app2")))
            .unwrap()
            .verified
    );
}

#[test]
fn a_status_comes_from_the_first_line_that_gives_one() {
    for (sessions, status) in [
        ("", Standing::ResolvedActive),
        (
            "\u{feff}| CP | status |\r\n| CP1 | ✅ |\r\n**Status**: closed\r\n",
            Standing::Completed,
        ),
        (
            "Build the status page, done by Friday\n## 会话 01\n- 状态：✅\n",
            Standing::ResolvedActive,
        ),
        ("| 当前状态 | 已拒绝 |\nStatus: active", Standing::Rejected),
        ("当前状态：✅ 已完成 (rejected plan B)", Standing::Completed),
        ("当前状态：未完成", Standing::ResolvedActive),
        ("# 退款\n- 状态：✅", Standing::Completed),
        (
            "## Session 1\nStatus: wip\n## Status\n\nDone",
            Standing::Completed,
        ),
        (
            "Owner: Ann | Status: 100% complete | CI: pending",
            Standing::Completed,
        ),
        ("Status: done (was in progress)", Standing::Completed),
        ("当前状态：✅ 已完成，等待归档", Standing::Completed),
        ("Status: abandoned after CP2", Standing::Rejected),
        (
            "Deploy status: done\nStatus page: done",
            Standing::ResolvedActive,
        ),
        (
            "| Step | Status | Done |\n<!-- Status: done -->",
            Standing::ResolvedActive,
        ),
        ("Status: drafting\nStatus: done", Standing::ResolvedActive),
        ("Status: 80% done", Standing::ResolvedActive),
        ("Status: ✅ CP2", Standing::ResolvedActive),
        ("Status: CP3 ❌", Standing::ResolvedActive),
        ("当前状态：接口完成，页面开发中", Standing::ResolvedActive),
    ] {
        let root = Scratch::new();
        assert_eq!(
            root.write("bugs/a/.memory/sessions.md", sessions)
                .ask("继续 a")
                .status,
            status,
            "{sessions}"
        );
        assert_eq!(
            root.write("bugs/a/.archived", "").ask("继续 a").status,
            Standing::Completed
        );
    }
}

#[test]
fn a_faulty_identity_is_held_with_its_cause() {
    let root = Scratch::new();
    root.task("bugs/a", 1, &["a", "A"], "🔄")
        .write("bugs/b/.memory/task.json", "{\"taskId\": ");
    for name in ["a", "b"] {
        assert_eq!(
            code(&root.ask(&format!("继续 {name}"))),
            "TASK_IDENTITY_INVALID"
        );
    }
    let warning = &root.ask("继续 a").warnings[0];
    assert_eq!(
        warning.to_string().split(" is ").next(),
        Some("bugs/a/.memory/task.json:1: `aliases`")
    );
}

#[test]
fn only_confirmations_in_force_are_checked() {
    let is_fresh = |rows: &[_]| with_rows(rows).ask("继续 a").verified;
    for path in [
        "../plan.md",
        "`plan.md`",
        "[plan.md](../plan.md)",
        "bugs\\a\\plan.md",
    ] {
        assert!(is_fresh(&[("✅", path, "plan")]), "{path}");
        assert!(!is_fresh(&[("✅", path, "older")]), "{path}");
    }
    assert!(!is_fresh(&[("✅", "gone.md", "plan")]));
    assert!(is_fresh(&[("⏳", "gone.md", "plan")]));
    assert!(is_fresh(&[
        ("✅", "plan.md", "older"),
        ("✅", "plan.md", "plan")
    ]));
}

#[test]
fn an_artifact_outside_the_root_is_not_read() {
    let root = with_rows(&[("✅", "../notes.md", "notes")]);
    let stale = root
        .write("notes.md", "notes")
        .ask("继续 a")
        .task
        .unwrap()
        .stale_confirmations;
    assert_eq!(stale[0].actual_sha256, None);
}

#[cfg(unix)]
#[test]
fn links_out_of_the_root_are_reported_and_not_followed() {
    let (root, outside) = (with_rows(&[("✅", "link.md", "notes")]), Scratch::new());
    outside
        .write("notes.md", "notes")
        .task("b", 1, &["b"], "🔄");
    for (target, link) in [("notes.md", "a/link.md"), ("b", "b")] {
        std::os::unix::fs::symlink(
            outside.path().join(target),
            root.path().join(".devcodex/bugs").join(link),
        )
        .unwrap();
    }
    assert_eq!(root.ask("继续 a").status, Standing::StaleConfirmation);
    let found = root.ask("继续b任务");
    assert_eq!(
        (found.status, &*found.warnings[0].kind),
        (Standing::NotFound, "resume_outside_root")
    );
}

#[test]
fn too_much_to_read_blocks_the_search() {
    let (many, large) = (Scratch::new(), Scratch::new());
    (0..500)
        .for_each(|number| fs::create_dir_all(many.path().join(format!("bugs/{number}"))).unwrap());
    assert!(many.ask("继续 7").verified);
    many.write("bugs/last/notes.md", "");
    large.write("bugs/7/.memory/sessions.md", vec![b' '; (4 << 20) + 1]);
    for root in [many, large] {
        assert_eq!(code(&root.ask("继续 7")), "TASK_INDEX_SCALE_BLOCKED");
    }
}

#[test]
fn a_confirmed_row_is_checked_however_it_is_laid_out() {
    let root = with_rows(&[]);
    let ask = |row: &str, text: &str| {
        let row = row.replace("HASH", &sha256(text.as_bytes()));
        root.write(".devcodex/bugs/a/.memory/sessions.md", format!("\n{row}"))
            .ask("继续 a")
    };
    for row in [
        "| CP1 | ✅ | plan.md | SHA-256: `HASH` (second draft) |",
        "| 1 | **CP 2** | HASH | [the plan](plan.md) | approved |",
        "> CP4 | ✔️ | plan.md | HASH",
        "| CP1 | plan.md | HASH |",
        "- CP1: ✅ `plan.md` sha256=HASH",
    ] {
        assert!(
            ask(row, "plan").verified && !ask(row, "older").verified,
            "{row}"
        );
    }
    for row in [
        "| CP1 | ✅ | plan.md | 64879f7d… |",
        "| CP1 | ✅ | plan.md | |",
        "| CP1 | ✅ | | HASH |",
    ] {
        let found = ask(row, "plan");
        assert_eq!(code(&found), "TASK_CONFIRMATION_STALE", "{row}");
        assert!(found.message.starts_with("Line 2 "), "{}", found.message);
    }
    for row in [
        "| CP1 | ✅ | 10:30 |",
        "| CP2 | not confirmed | plan.md | HASH | 已确认 |",
    ] {
        assert!(ask(row, "older").verified, "{row}");
    }
}

#[test]
fn a_near_miss_is_asked_about_and_new_work_is_not() {
    let outcome = |message| asked(message, Some(&shop())).unwrap().outcome;
    for message in [
        "继续 支付重构二期",
        "继续支付重购",
        "resume biling migration",
    ] {
        assert_eq!(outcome(message), Outcome::Hold, "{message}");
    }
    assert_eq!(outcome("continue adding coupons"), Outcome::FallThrough);
}

#[test]
fn a_workspaces_projects_may_be_nested_and_find_it_from_their_own_folders() {
    let root = Scratch::new();
    root.write(
        ".devcodex/layout.json",
        r#"{"mode": "workspace-namespace"}"#,
    )
    .task(".devcodex/libs/ui/bugs/a", 1, &["icons"], "🔄")
    .write(".devcodex/libs/ui/reports/bugs/icons/notes.md", "")
    .write("libs/ui/src/main.ts", "");
    let found = root.ask("resume icons").task.unwrap();
    assert_eq!(found.candidate.unwrap().project, "libs/ui");
    let inner = Root::open(&root.path().join("libs/ui/src")).unwrap();
    assert!(!inner.is_in_use() && inner.in_workspace(None).is_in_use());
}
