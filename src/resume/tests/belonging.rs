//! Which of several active tasks a message belongs to.

use super::*;

fn placed(message: &str, root: &Path) -> Option<Belonging> {
    belonging(
        message,
        &Root::open(root).unwrap(),
        &Rules::builtin(),
        Lang::En,
    )
    .unwrap()
}

fn owner(message: &str, root: &Path) -> Option<String> {
    placed(message, root).unwrap().task.map(|task| task.place())
}

#[test]
fn a_name_or_its_own_words_place_a_message() {
    for (message, task) in [
        ("給支付重構加上退款", "shop/requirements/payments"),
        ("支付回调超时了", "shop/requirements/payments"),
        ("why is search so slow?", "shop/optimizations/search"),
    ] {
        assert_eq!(owner(message, &shop()).as_deref(), Some(task), "{message}");
    }
}

#[test]
fn no_lead_or_two_leads_bring_a_question() {
    for (message, recommended) in [
        ("重构一下这个函数", "new"),
        ("research the options", "new"),
        (
            "支付重构 and search speed both need tests",
            "shop/requirements/payments",
        ),
    ] {
        let found = placed(message, &shop()).unwrap();
        let decision = found.decision.unwrap();
        assert_eq!(
            (found.task, &*decision.recommended_option_id),
            (None, recommended)
        );
        let json = serde_json::to_string(&decision).unwrap();
        assert!(crate::decision::check(&json, true, &Rules::builtin(), Lang::En).valid);
    }
}

#[test]
fn a_longer_name_and_a_project_tell_tasks_apart() {
    let root = Scratch::new();
    root.write("layout.json", r#"{"mode": "workspace-namespace"}"#);
    root.task("web/bugs/a", 1, &["login"], "🔄")
        .task("web/bugs/b", 2, &["login form"], "🔄");
    root.task("kiosk/bugs/a", 3, &["login"], "🔄");
    assert_eq!(
        owner("the login form jumps", root.path()).unwrap(),
        "web/bugs/b"
    );
    assert_eq!(
        owner("login hangs in kiosk", root.path()).unwrap(),
        "kiosk/bugs/a"
    );
    assert_eq!(owner("login hangs", root.path()), None);
}

#[test]
fn one_active_task_raises_no_question() {
    let root = Scratch::new();
    root.task("bugs/a", 1, &["a"], "🔄")
        .task("bugs/b", 2, &["b"], "✅");
    assert_eq!(placed("add a button", root.path()), None);
}

#[test]
fn nothing_of_a_tasks_checkpoints_is_passed_on() {
    let json = serde_json::to_string(&placed("支付回调超时了", &shop())).unwrap();
    assert!(json.contains("支付重构") && !json.contains("CP1"), "{json}");
}
