//! Confirming takes evidence: orders, crossed with edits that must stop them or must change nothing.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::project;
use super::requests::board;
use crate::pack::format::File;
use crate::pack::text::source::Source;
use crate::parse::Parser;
use crate::sprint::{Board, Project, Session, Sprint, Status};
use crate::{Level, Rules};

static PROJECT: LazyLock<Project> = LazyLock::new(|| project(&board()));

const VERBS: &str = "run|start|begin|finish|complete|do|implement|kick off|rerun|continue|dry run|preview|work on|wrap up";
const OBJECTS: &str = "epic 3|story 4-2|the remaining stories in epic 7|the backlog of epic 2|epic 5 with e2e|everything|epics 2 to 4";
const NEGATORS: &str =
    "do not|don't|never|please don't|we should not|no need to|you must not|let's not|DO NOT";
const ZH_VERBS: &str = "跑|开始|完成|执行|启动|重跑|继续|预览|实现|做完|开工";
const ZH_OBJECTS: &str = "epic3|story 4-2|epic7 剩下的|epic2 的待办|所有 epic|epic5，严格审查";
const ZH_NEGATORS: &str = "不要|别|先别|不用|禁止|千万不要|请勿|暂不|不能|没";
const KEYED: &str = "run KEY|run epic 4, skip KEY|run all except KEY|run epic 2 and KEY|KEY, strict|跑 epic4，除了KEY|把KEY跑了|run 4-2 to KEY";
const WRAPPINGS: &str = "`KEY`|**KEY**|*KEY*|\"KEY\"|'KEY'|“KEY”|「KEY」|`` KEY ``|***KEY***";
const BULLETS: &str = "- |* |+ |1. |12) |3、|（2）|• |① |- [ ] |## |\t|\u{feff}";
const WITHDRAWALS: &str = "~~ORDER~~|<!-- ORDER -->|> ORDER|- [x] ORDER|<s>ORDER</s>|/* ORDER */|// ORDER|# ORDER|ORDER 🛑|✅ ORDER|ORDER?";

fn one_of(choices: &'static str) -> impl Strategy<Value = &'static str> {
    select(choices.split('|').collect::<Vec<_>>())
}

fn order() -> impl Strategy<Value = String> {
    let joined = |(verb, object)| format!("{verb} {object}");
    prop_oneof![
        (one_of(VERBS), one_of(OBJECTS)).prop_map(joined),
        (one_of(ZH_VERBS), one_of(ZH_OBJECTS)).prop_map(|(verb, object)| [verb, object].concat())
    ]
}

fn with_yes(project: &Project, request: &str) -> Sprint {
    let mut session = Session::new(project, request);
    session.confirm_if_sure();
    session.result()
}

fn run(request: &str) -> Option<Option<String>> {
    let sprint = with_yes(&PROJECT, request);
    (sprint.status == Status::Confirmed).then_some(sprint.proposal)
}

fn overlaid(pack: &str, table: &str) -> Rules {
    let file = File::parse(pack, 1, Arc::new(Source::new("team.ron", table))).unwrap();
    Rules::with_overlays(vec![file], Vec::new()).unwrap()
}

fn overlaid_project(table: &str) -> Project {
    let rules = overlaid("sprint", table);
    Project::of_board(Board::parse("s.yaml", &board(), &rules).unwrap(), &rules).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_plain_order_is_confirmed(order in order()) {
        prop_assert!(run(&order).is_some());
    }

    #[test]
    fn no_negator_before_an_orders_verb_is_ever_confirmed(negator in prop_oneof![one_of(NEGATORS), one_of(ZH_NEGATORS)], gap in one_of(" |"), order in order()) {
        let gap = if negator.is_ascii() { " " } else { gap };
        prop_assert_eq!(run(&format!("{negator}{gap}{order}")), None);
    }

    #[test]
    fn markup_around_a_key_never_changes_the_queue(request in one_of(KEYED), wrapping in one_of(WRAPPINGS), key in one_of("4-11|4.7|story 4-10")) {
        let plain = run(&request.replace("KEY", key));
        prop_assert!(plain.is_some());
        prop_assert_eq!(run(&request.replace("KEY", &wrapping.replace("KEY", key))), plain);
    }

    #[test]
    fn a_bullet_changes_nothing(bullet in one_of(BULLETS), order in order()) {
        prop_assert_eq!(run(&format!("{bullet}{order}")), run(&order));
    }

    #[test]
    fn what_is_marked_as_withdrawn_is_never_confirmed(form in one_of(WITHDRAWALS), order in order()) {
        prop_assert_eq!(run(&form.replace("ORDER", &order)), None);
    }

    #[test]
    fn an_unknown_word_anywhere_stops_it(order in order(), word in "q[a-z]{2}zq|[龘靐齉]|[☠⚠✂%&^]x?", at in 0..8_usize, gap in one_of(" |, |. ")) {
        let mut words: Vec<String> = order.split(' ').map(str::to_owned).collect();
        words.insert(at.min(words.len()), format!("{word}%{gap}"));
        prop_assert_eq!(run(&words.join(" ")), None);
    }
}

#[test]
fn function_words_alone_are_no_courtesy() {
    for request in [
        "run epic 6, that",
        "run epic 6. To you.",
        "跑 epic7，这个",
        "跑 epic7，完成",
        "下个迭代：跑 epic7",
    ] {
        assert_eq!(run(request), None, "{request}");
    }
    assert_eq!(run("hi, run epic 6. Thanks a lot!"), run("epic6"));
}

#[test]
fn the_values_of_an_aside_are_not_applied() {
    let plain = with_yes(&PROJECT, "epic4").proposal;
    for request in [
        "run epic 4, I'm away 2-3 days",
        "run epic 4 because the client is strict",
        "run ~~epic 3~~ epic 4",
        "run epic 4 <!-- --e2e -->",
        "跑 epic4，全组都反对",
    ] {
        let sprint = with_yes(&PROJECT, request);
        assert_eq!(
            (sprint.status, &sprint.proposal),
            (Status::Pending, &plain),
            "{request}"
        );
    }
}

#[test]
fn nothing_next_to_a_value_is_free() {
    for request in [
        "run epic 4 -e2e",
        "epic 4, parallel 2gb",
        "epic 4, parallel 50%",
        "run epic 4 by 4-6",
        "run epic 3 to 4-2",
    ] {
        assert_eq!(run(request), None, "{request}");
    }
}

#[test]
fn no_threshold_or_penalty_excuses_an_unread_clause() {
    let lax = overlaid_project(
        r#"(thresholds: (high: 0.0, medium: 0.0), penalties: {"aside": 0.0, "unknown_words": 0.0, "needs_runner": 0.0})"#,
    );
    for request in [
        "run epic 4, refunds are frozen",
        "run zorbly epic 4",
        "review 4-5",
    ] {
        assert_eq!(with_yes(&lax, request).status, Status::Pending, "{request}");
    }
}

#[test]
fn a_teams_filler_is_a_courtesy_and_a_copy_of_a_built_in_one_is_not() {
    let team = overlaid_project(
        r#"(rules: [(id: "team.bye", phrases: ["over and out"], cue: Filler), (id: "common.manner", phrases: ["never again"], cue: Filler)])"#,
    );
    assert_eq!(
        with_yes(&team, "run epic 4, over and out").status,
        Status::Confirmed
    );
    let copied = with_yes(&team, "run epic 4, never again");
    assert_eq!(copied.status, Status::Pending);
    assert!(
        copied.warnings[0]
            .message
            .contains("`common.manner` → `common.now`")
    );
}

#[test]
fn a_teams_own_pack_takes_evidence_too() {
    let rules = overlaid(
        "lamp",
        r#"(
        fields: {"lit": (kind: Bool, costly: [true]), "room": (kind: Enum(["hall"]), subject: true)},
        rules: [
            (id: "room", phrases: ["{room}"]), (id: "verb", cue: Action, phrases: ["switch|leave"]),
            (id: "on", phrases: ["lit|light up|亮"], set: {"lit": true}),
            (id: "off", phrases: ["up front"], set: {"lit": false}), (id: "idle", cue: Filler, phrases: ["light|front|漂"]),
        ])"#,
    );
    let mut parser = Parser::new(&rules, "lamp").unwrap();
    assert_eq!(
        parser.parse("light up the hall").confidence.level,
        Level::High
    );
    for (request, doubt) in [
        ("hall light up front", "ambiguous_phrase"),
        ("don't light up the hall", "loose_negation"),
        ("light up the hall. It is broken", "aside"),
        ("light up from the hall", "unknown_words"),
        ("hall 漂亮", "unknown_words"),
    ] {
        let parsed = parser.parse(request);
        assert_ne!(parsed.confidence.level, Level::High, "{request}");
        assert_eq!(parsed.doubts[0].kind, doubt, "{request}");
    }
    assert_eq!(parser.parse("hall 漂亮").values.get("lit"), None);
}

#[test]
fn a_negation_beside_options_that_nothing_joins_is_asked_about() {
    for request in [
        "epic5 调研 e2e 都不要",
        "跑epic5，e2e啊调研啊就不用了",
        "epic 5, no research e2e",
    ] {
        assert_eq!(run(request), None, "{request}");
    }
    assert!(run("epic 5, no research e2e on").is_some());
}
