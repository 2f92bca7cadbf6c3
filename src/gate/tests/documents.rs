//! The gates over documents and replies.

use super::*;
use crate::base::limits::GATED_BYTES;
use crate::gate::audience::{Audience, Surface};
use crate::gate::{document, reply};

const CALLS: &str = "`open(path)` `read(file)` `close(file)`\n";

#[test]
fn drift_is_judged_by_the_audience() {
    let late_checklist = format!("# Install\n{}\n## Release checklist", "word ".repeat(80));
    for (audience, body, status) in [
        (
            Audience::PublicUser,
            "# 安装\n运行 pip install shop。\n# 参与贡献",
            "ok",
        ),
        (Audience::PublicUser, "A shop for small teams.", "ok"),
        (Audience::PublicUser, &late_checklist, "ok"),
        (
            Audience::PublicUser,
            "# 本地開發\ngit clone 之后安装依赖。",
            "drift-maintainer-on-user",
        ),
        (
            Audience::PublicUser,
            "# Shop\n## 1. Release checklist\n## Install",
            "drift-maintainer-on-user",
        ),
        (Audience::MaintainerDev, "git clone, then cargo test", "ok"),
        (
            Audience::MaintainerDev,
            "# 快速开始\n点击登录。",
            "drift-no-dev-path",
        ),
        (Audience::Ambiguous, "git clone", "not-applicable"),
        (Audience::MaintainerDev, " \n", "not-applicable"),
    ] {
        let verdict = document::drift(body, audience, &Rules::builtin(), Lang::En).unwrap();
        assert_eq!(id(&verdict.status), status, "{body}");
        assert_eq!(verdict.ok, !status.starts_with("drift"));
    }
}

#[test]
fn altitude_is_judged_by_the_opening() {
    let concepts = "系统采用分层架构，内核之上是编排层。".repeat(12);
    for (surface, body, status) in [
        (
            Surface::Guide,
            CALLS.to_owned(),
            "function-inventory-as-guide",
        ),
        (
            Surface::Readme,
            format!("# Quick start\n{CALLS}"),
            "function-inventory-as-guide",
        ),
        (
            Surface::Guide,
            format!("# Quick start\nnpm i shop\n{CALLS}"),
            "ok",
        ),
        (Surface::Guide, format!("如何读取一个文件：\n{CALLS}"), "ok"),
        (
            Surface::Guide,
            "Pick file(s), tag(s) and [user(s)](a.md) in the UI(界面).".to_owned(),
            "ok",
        ),
        (Surface::Guide, "word ".repeat(240) + CALLS, "ok"),
        (Surface::Guide, concepts.clone(), "concept-dump-no-task"),
        (Surface::Guide, concepts + "第一步：登录。", "ok"),
        (Surface::Reference, CALLS.repeat(2), "ok-reference-dense"),
        (
            Surface::Reference,
            CALLS.repeat(3),
            "function-inventory-as-guide",
        ),
        (
            Surface::Reference,
            CALLS.repeat(3) + "These are used to read files.",
            "ok-reference-dense",
        ),
        (Surface::Maintainer, CALLS.to_owned(), "not-applicable"),
    ] {
        let verdict = document::altitude(&body, surface, &Rules::builtin(), Lang::En).unwrap();
        assert_eq!(id(&verdict.status), status, "{body}");
    }
}

fn extension(message: &str, reply: &str) -> String {
    id(
        &reply::extension(message, reply, &Rules::builtin(), Lang::En)
            .unwrap()
            .status,
    )
}

#[test]
fn three_numbered_or_tabled_scenarios_extend_a_reply() {
    for reply in [
        "改好了。\n\n相关场景：\n1. 导出\n2. 重试\n3. 并发",
        "相关風險：1）导出；2）重试；3）并发。",
        "类似情况\n一、导出\n二、重试\n三、并发",
        "还可能遇到：\n① 导出\n② 重试\n③ 并发",
        "**场景 1**：导出\n**场景 2**：重试\n**场景 3**：并发",
        "| 场景 | 后果 |\n|---|---|\n| 导出 | 中断 |\n| 重试 | 失败 |\n| 并发 | 覆盖 |",
        "## 2. Related risks\n- A1 Exports\n- A2 Retries\n- A3 Races",
        "This can also happen in:\n\n1. Exports\n   Details:\n2. Retries\n3. Races",
        "Other cases:\n### 1. Exports\nThey stop.\n### 2. Retries\nThey fail.\n### 3. Races",
    ] {
        assert_eq!(extension("文档看不懂", reply), "ok", "{reply}");
    }
}

#[test]
fn fewer_than_three_do_not() {
    for reply in [
        "这个场景和那个场景类似，还有同类问题。",
        "Related scenarios:\n1. Exports\n2. Retries",
        "Related scenarios:\n1. Exports\n2. exports\n3. Exports.",
        "Related scenarios:\n1. Exports\n   1. Large\n   2. Small",
        "Related scenarios:\n```\n1. x\n2. y\n3. z\n```",
        "There is a risk here. Do this:\n1. Stop\n2. Edit\n3. Start",
        "There is no risk.\n1. Stop\n2. Edit\n3. Start",
        "Risks\n1.5 seconds pass\n2.5 seconds more\n3.5 at last",
        "| 场景 | 后果 |\n|---|---|\n| 导出 | 中断 |",
    ] {
        assert_eq!(
            extension("Why does the upload fail?", reply),
            "missing-extension",
            "{reply}"
        );
    }
}

#[test]
fn only_a_pain_point_calls_for_extension() {
    for (message, reply) in [
        ("加一个按钮", "好"),
        ("没问题", "好"),
        ("no problem, thanks", "Done."),
        ("为什么失败", " "),
    ] {
        assert_eq!(extension(message, reply), "not-applicable", "{message}");
    }
}

#[test]
fn a_choice_needs_a_recommendation() {
    for (reply, status) in [
        ("推荐：面向用户。也可以面向维护者。", "ok"),
        ("写给用户还是维护者？", "preference-menu"),
        (
            "1. Users\n2. Maintainers\nI don't recommend either.",
            "preference-menu",
        ),
        (
            "A. Users (recommended)\nB. Maintainers\nI recommend A, for most readers.",
            "ok",
        ),
        ("1. 面向用户（推荐）\n2. 面向维护者：建议另开任务", "ok"),
        ("I recommend users over maintainers. Is that fine?", "ok"),
        (
            "Users or maintainers? I can't really recommend one.",
            "preference-menu",
        ),
        ("What would you recommend?", "preference-menu"),
        ("I recommend asking your team.", "preference-menu"),
        ("I'd suggest that you decide.", "preference-menu"),
        ("建议你先问问团队。", "preference-menu"),
        ("I recommend A. I also suggest asking your team.", "ok"),
        ("I recommend both.", "preference-menu"),
        ("两种都推荐。", "preference-menu"),
        ("我无法给出建议。", "preference-menu"),
        ("用户（推荐）或维护者（推荐）", "preference-menu"),
        (
            "- Users: recommended\n- Maintainers: recommended",
            "preference-menu",
        ),
        ("I recommend A or B.", "preference-menu"),
        (
            "I recommend users. I also recommend maintainers.",
            "preference-menu",
        ),
        ("The audience is unclear.", "missing-recommendation"),
    ] {
        let verdict = reply::disambiguation(reply, &Rules::builtin(), Lang::En).unwrap();
        assert_eq!(id(&verdict.status), status, "{reply}");
    }
}

#[test]
fn a_text_past_the_limit_is_refused() {
    let refusal = document::drift(
        &"x".repeat(GATED_BYTES + 1),
        Audience::PublicUser,
        &Rules::builtin(),
        Lang::En,
    );
    assert!(refusal.unwrap_err().to_string().contains("2048 KiB"));
}
