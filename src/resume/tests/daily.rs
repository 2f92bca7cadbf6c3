//! Resuming from the daily files.

use super::*;

fn is_active(lines: &str) -> bool {
    let root = Scratch::new();
    root.write(
        ".memory/clients/cursor/tasks/20260303.md",
        format!("## 会话 02a - 退款\r\n{lines}\r\n"),
    );
    root.ask("继续").verified
}

#[test]
fn a_session_resumes_on_its_day_and_the_next() {
    let root = Root::open(&shop()).unwrap();
    let rules = Rules::builtin();
    let on = |day| {
        let mut resumer = resumer(Some(&root), &rules);
        resumer.today = date(2026, 3, day);
        resumer.carry_on().unwrap()
    };
    assert_eq!(
        [2, 3, 4, 5].map(|day| on(day).verified),
        [false, true, true, false]
    );
    assert_eq!(
        on(4).text(Rules::builtin().messages(Lang::En)),
        "active-session: One session of today or yesterday is in progress.\n  \
         02  支付网关的退款接口  .devcodex/.memory/clients/codex/tasks/20260303.md:8\n\
         Next: Read it in its daily file, then go on.\n"
    );
}

#[test]
fn with_no_session_it_asks_and_ignores_the_summary_and_old_tasks() {
    let root = Scratch::new();
    root.task("bugs/a", 1, &["a"], "🔄")
        .write(".memory/clients/codex/SUMMARY.md", "## 会话 01\n状态：🔄\n");
    let found = root.ask("继续");
    assert_eq!(
        (found.outcome, found.status),
        (Outcome::Hold, Standing::NoActiveSession)
    );
    let decision = serde_json::to_string(&found.decision).unwrap();
    assert!(crate::decision::check(&decision, true, &Rules::builtin(), Lang::En).valid);
}

#[test]
fn the_last_state_line_decides() {
    for lines in [
        "状态：🔄",
        "- **状态**: ⏳",
        "**狀態：** 进行中",
        "状态：🔄 未完成",
        "状态：未完成",
        "Status: not done",
        "状态：🔄 CP1 已完成",
        "状态：✅\n状态：🔄",
        "状态：🔄\n状态：见下文",
        "### 小结\n状态：🔄",
    ] {
        assert!(is_active(lines), "{lines}");
    }
    for lines in [
        "状态：🔄\n状态：✅",
        "状态：⛔ 等待接口",
        "状态：已暂停",
        "| 状态： | 🔄 |",
        "退款的状态：🔄",
        "还在 🔄",
        "```\n状态：🔄\n```",
        "## 备注\n状态：🔄",
        "状态：🔄\n## 会话 02a\n状态：完成",
        "Status: inactive",
    ] {
        assert!(!is_active(lines), "{lines}");
    }
}

#[test]
fn the_latest_session_comes_first() {
    let root = Scratch::new();
    root.write(
        ".memory/clients/codex/tasks/20260302.md",
        "## 会话 07\n状态：🔄",
    );
    root.write(
        ".memory/clients/grok/tasks/20260303.md",
        "## Session 01\nStatus: 🔄\n## Session 02\nStatus: 🔄",
    );
    let ids: Vec<_> = root
        .ask("go on")
        .sessions
        .into_iter()
        .map(|session| session.session_id)
        .collect();
    assert_eq!(ids, ["02", "01", "07"]);
}

#[test]
fn an_unreadable_daily_file_is_reported() {
    let root = Scratch::new();
    let found = root
        .write(".memory/clients/codex/tasks/20260303.md", b"\xbb\xe1\xff")
        .ask("继续");
    assert_eq!(
        (found.outcome, &*found.warnings[0].kind),
        (Outcome::Hold, "file_undecodable")
    );
}

#[test]
fn a_session_never_stands_in_for_a_task_that_was_named() {
    let root = Scratch::new();
    root.task("bugs/a", 1, &["export"], "✅")
        .task("bugs/b", 2, &["search"], "🔄")
        .task("bugs/d", 4, &["进度"], "✅")
        .write(
            ".memory/clients/codex/tasks/20260303.md",
            "## Session 01 - dark theme\nStatus: 🔄",
        );
    let opened = Root::open(root.path()).unwrap();
    for (message, status) in [
        (
            "Hello again. Resume the export task, it is late",
            Standing::Completed,
        ),
        ("早，继续 search，谢谢啦", Standing::ResolvedActive),
        ("where were we with export?", Standing::Completed),
        ("keep going, the search one", Standing::Ambiguous),
        ("the invoice task, pick it back up", Standing::NotFound),
        ("resume invoices", Standing::NotFound),
        ("resume the dark theme", Standing::ActiveSession),
        (
            "pick up where we stopped on Friday",
            Standing::ActiveSession,
        ),
        (
            "proceed with the remaining endpoints",
            Standing::ActiveSession,
        ),
        ("回来了，接着改", Standing::ActiveSession),
        ("接着下午的做", Standing::ActiveSession),
        ("my laptop died, keep going", Standing::ActiveSession),
    ] {
        let found = resumer(Some(&opened), &Rules::builtin()).implied(message);
        assert_eq!(found.unwrap().status, status, "{message}");
    }
    assert_eq!(root.ask("继续进度任务").status, Standing::Completed);
}
