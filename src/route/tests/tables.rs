//! The rows of the routing tables, one by one.

use super::{assert_routes, route};
use crate::route::Intent::{self, *};
use crate::route::{ChatTag, Leaning};

#[test]
fn a_request_to_carry_on_is_resume_and_skips_the_questions() {
    for message in [
        "继续",
        "恢复",
        "继续库存盘点任务",
        "keep going",
        "resume where we left off",
    ] {
        let routed = route(message);
        assert_eq!(
            (routed.intent, routed.questions),
            (Resume, None),
            "{message}"
        );
        assert!(!routed.checks.resume.unwrap().verified);
    }
}

#[test]
fn continue_with_new_work_is_that_work() {
    assert_routes(
        Dev,
        &["继续，再加一个导出按钮", "add a button to resume an upload"],
    );
    assert_routes(Fix, &["点继续以后就闪退"]);
}

#[test]
fn a_pure_question_is_chat_with_no_questions_and_no_card() {
    for message in [
        "闭包是什么",
        "怎么删除一个分支",
        "how do I add an index",
        "Can you explain the header?",
        "谢谢",
    ] {
        let routed = route(message);
        assert_eq!((routed.intent, routed.chat_tag), (Chat, None), "{message}");
        assert_eq!((routed.questions, routed.card), (None, None));
    }
}

#[test]
fn a_chat_about_the_rules_is_tagged() {
    for (message, tag) in [
        ("这条规则的依据是什么", ChatTag::SpecExplanation),
        (
            "why does the workflow have three checkpoints?",
            ChatTag::SpecExplanation,
        ),
        ("这套规范还能怎么优化？", ChatTag::SpecImprovement),
        (
            "How could the workflow be improved?",
            ChatTag::SpecImprovement,
        ),
    ] {
        assert_eq!(route(message).chat_tag, Some(tag), "{message}");
    }
    let to_carry_out = route("把规范优化一下，加一条新规则");
    assert_eq!((to_carry_out.intent, to_carry_out.chat_tag), (Dev, None));
}

fn answers(message: &str) -> [(Leaning, Vec<String>); 3] {
    let questions = route(message).questions.unwrap();
    questions
        .each()
        .map(|(_, found)| (found.points_to, found.evidence.clone()))
}

#[test]
fn the_purpose_is_a_change_or_a_conclusion() {
    assert_eq!(
        answers("rename the flag")[0],
        (Leaning::Change, vec!["rename".into()])
    );
    assert_eq!(
        answers("评估这个方案")[0],
        (Leaning::Analysis, vec!["评估".into()])
    );
    assert_eq!(answers("restart the worker")[0].0, Leaning::Neither);
}

#[test]
fn analysis_is_a_means_or_an_end() {
    let analysis = |message| answers(message)[1].clone();
    assert_eq!(
        analysis("先分析瓶颈，然后优化"),
        (Leaning::Change, vec!["分析".into()])
    );
    assert_eq!(
        analysis("分析瓶颈"),
        (Leaning::Analysis, vec!["分析".into()])
    );
    assert_eq!(analysis("rename the flag"), (Leaning::Neither, vec![]));
}

#[test]
fn files_must_change_or_need_not() {
    assert_eq!(
        answers("tweak src/a.rs")[2],
        (Leaning::Change, vec!["tweak".into(), "src/a.rs".into()])
    );
    assert_eq!(
        answers("别改代码，分析原因")[2],
        (Leaning::Analysis, vec!["别改代码".into()])
    );
}

#[test]
fn dev_is_building_refactoring_optimising_migrating_or_writing_docs() {
    for (message, subtype) in [
        ("新增一个收藏夹", "feature"),
        ("Could you make the header sticky?", "feature"),
        ("重构用户模块", "refactor"),
        ("speed up the search", "optimize"),
        ("迁移到 Vue 3", "migrate"),
        ("write a user guide", "docs"),
    ] {
        let routed = route(message);
        assert_eq!(
            (routed.intent, routed.subtype.as_deref()),
            (Dev, Some(subtype)),
            "{message}"
        );
    }
}

#[test]
fn fix_is_a_bug_an_error_a_regression_or_a_bare_symptom() {
    assert_routes(
        Fix,
        &[
            "修复购物车的 bug",
            "启动就报错",
            "this used to work",
            "删除按钮没反应",
            "the modal won't close",
        ],
    );
    assert_routes(
        Fix,
        &["Traceback (most recent call last):\n  File \"a.py\", line 3, in add\nKeyError: 'x'"],
    );
}

#[test]
fn behaviour_that_is_correct_but_wanting_is_dev() {
    assert_routes(
        Dev,
        &[
            "add error handling to the importer",
            "如果上传失败，就显示重试按钮",
            "这不是 bug，我想让它默认倒序",
            "don't fix the bug, just add a test",
        ],
    );
}

#[test]
fn the_typical_wordings_of_analyze_and_audit() {
    assert_routes(
        Analyze,
        &[
            "分析一下这个模块",
            "看看这段代码的性能",
            "评估升级的成本",
            "对比这两个库",
            "解读这份日志",
        ],
    );
    assert_routes(
        Audit,
        &[
            "深度审查支付模块",
            "全面体检",
            "逐项检查配置",
            "走查下单流程",
        ],
    );
}

#[test]
fn the_boundary_words_lean_to_audit_but_coverage_decides() {
    assert_routes(
        Audit,
        &[
            "检查一下代码",
            "review this",
            "评审这个设计",
            "check every route, line by line",
        ],
    );
    assert_routes(Analyze, &["check whether the cache is used"]);
    assert_routes(Fix, &["检查一下，登录按钮点不动"]);
}

#[test]
fn each_end_condition_is_on_its_card() {
    let check = |message| route(message).card.unwrap().validation_route;
    assert!(check("compare the two queues").contains("2 in a row"));
    assert!(check("audit the gateway").contains("3 in a row"));
}

#[test]
fn self_fix_needs_a_rule_file_as_its_object() {
    for object in [
        "instructions/03.md",
        "skills/intent/SKILL.md",
        "prompts/plan.md",
        "agents/dev.md",
        "RULES.md",
    ] {
        assert_routes(SelfFix, &[&format!("修复 {object} 里的错误")]);
    }
    assert_routes(
        Fix,
        &[
            "修复 src/prompts/build.ts 里的错误",
            "fix the typo in docs/guide.md",
        ],
    );
}

#[test]
fn self_fix_needs_a_fault_as_its_motive() {
    assert_routes(
        SelfFix,
        &[
            "prompts/ 里两个文件不一致",
            "RULES.md 缺少 CP2 的说明，补上",
            "the link in RULES.md is wrong",
        ],
    );
    assert_routes(
        Dev,
        &[
            "在 RULES.md 里新增一条规则",
            "add a skill under skills/ for changelogs",
        ],
    );
}

#[test]
fn other_is_running_deploying_git_or_a_plan() {
    assert_routes(
        Other,
        &[
            "run the tests",
            "部署到生产环境",
            "commit and push",
            "帮我制定一个计划",
            "帮我订个会议室",
        ],
    );
}

#[test]
fn words_in_code_paths_and_quotes_order_nothing() {
    assert_routes(
        Chat,
        &[
            "what does `delete user.id` do",
            "src/fix/crash.rs 是干什么的",
            "“修复”这个词怎么翻译",
        ],
    );
    assert_routes(
        Dev,
        &[
            "rename it to \"why is it broken?\"",
            "add this:\n```\nif failed { crash() }\n```",
        ],
    );
}

fn tasks(message: &str) -> Vec<(Intent, String)> {
    let tasks = route(message).tasks.into_iter();
    tasks.map(|task| (task.intent, task.text)).collect()
}

#[test]
fn several_tasks_are_listed_in_order_and_each_routed_by_itself() {
    assert_eq!(
        tasks("Fix the login crash, add CSV export, and analyze the slow query."),
        [
            (Fix, "Fix the login crash".into()),
            (Dev, "add CSV export".into()),
            (Analyze, "analyze the slow query".into())
        ]
    );
    assert_eq!(
        tasks("加个搜索框。另外，头像加载不出来"),
        [(Dev, "加个搜索框".into()), (Fix, "头像加载不出来".into())]
    );
    assert_eq!(tasks("需要修改两处：1.标题加个图标 2.保存会报错").len(), 2);
}

#[test]
fn one_task_told_at_length_is_not_split() {
    for message in [
        "Study the importer, then build an exporter",
        "Add a retry and make it configurable",
        "移除轮询，改为推送",
        "commit and push",
    ] {
        assert_eq!(tasks(message), [], "{message}");
    }
}

#[test]
fn from_five_tasks_on_separate_sessions_are_advised() {
    let advice = |count| route(&"- add a page\n".repeat(count)).advice;
    assert_eq!(advice(1), None);
    assert!(advice(4).unwrap().contains("in order"));
    assert!(advice(5).unwrap().contains("several sessions"));
}
