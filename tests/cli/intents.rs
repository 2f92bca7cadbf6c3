//! Intents in a team's own packs: named by phrases, ranked by evidence, and added to `route`.

use serde_json::{Value, json};

use crate::support::Sandbox;

const LAMP: &str = r#"(
    fields: {"room": (kind: Enum(["hall", "attic"]), words: {"attic": ["loft"]}), "level": (kind: Int), "slowly": (kind: Bool)},
    intents: {
        "dim": (required: ["room"], fields: ["level"], examples: [("dim the hall", {"room": "hall"})]),
        "check": (fields: ["room"], question: true),
        "reset": (fields: ["*"]),
    },
    rules: [
        (id: "dim", intent: "dim", phrases: ["dim|调暗"]),
        (id: "dark", intent: "dim", phrases: ["darken {room}"], set: {"level": 0}),
        (id: "check", intent: "check", phrases: ["state"]),
        (id: "reset", set: {"intent": "reset"}, phrases: ["reset", "what about resetting"]),
        (id: "room", phrases: ["{room}"]),
        (id: "level", phrases: ["level {level}"]),
        (id: "slowly", phrases: ["slowly|慢慢"], set: {"slowly": true}),
    ],
    thresholds: (high: 0.1, medium: 0.1),
)"#;

const INBOX: &str = r#"(
    fields: {"urgency": (kind: Enum(["urgent", "calm"]))},
    intents: {"refund": (fields: ["urgency"]), "praise": ()},
    evidence: {"money": "", "joy": "", "haste": ""},
    rules: [
        (id: "money", phrases: ["overcharged"], evidence: {"money": 1.0}),
        (id: "joy", phrases: ["delighted"], evidence: {"joy": 1.0}),
        (id: "haste", phrases: ["furious"], evidence: {"haste": 1.0}),
    ],
    verdicts: [
        (id: "money", when: ["money"], adds: {"refund": 4}),
        (id: "joy", when: ["joy"], adds: {"praise": 4}),
        (id: "haste", when: ["haste"], adds: {"urgent": 4}),
    ],
    thresholds: (high: 0.9, medium: 0.6),
)"#;

fn with(pack: &str, table: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(&format!(".yitu/rules/{pack}/pack.ron"), table);
    sandbox
}

fn run(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.run(&[args, &["--format", "json"]].concat()).json()
}

fn outcome(parsed: &Value) -> Value {
    let is_high = parsed["confidence"]["level"] == "high";
    json!([parsed["intent"], parsed["values"], is_high])
}

#[test]
fn phrases_flags_keys_and_answers_give_an_intent() {
    let lamp = with("lamp", LAMP);
    let hall = json!({"room": "hall"});
    for (request, intent, values) in [
        (&["dim the hall"][..], "dim", &hall),
        (&["--intent", "dim", "--room", "hall"], "dim", &hall),
        (&[r#"{"intent": "dim", "room": "hall"}"#], "dim", &hall),
        (
            &["darken the hall"],
            "dim",
            &json!({"room": "hall", "level": 0}),
        ),
        (
            &["dim", "--answer", "the loft"],
            "dim",
            &json!({"room": "attic"}),
        ),
        (&["the hall", "--answer", "check"], "check", &hall),
        (&["dim the hall and reset", "--answer", "dim"], "dim", &hall),
        (&["dim the hall, no wait, reset"], "reset", &hall),
        (&["the hall state?"], "check", &hall),
        (&["what about resetting the hall?"], "reset", &hall),
        (
            &["reset level 3 slowly"],
            "reset",
            &json!({"level": 3, "slowly": true}),
        ),
    ] {
        let parsed = run(&lamp, &[&["parse", "lamp"], request].concat());
        assert_eq!(
            outcome(&parsed),
            json!([intent, values, true]),
            "{request:?}"
        );
        assert_eq!(parsed["intents"][0]["intent"], intent);
    }
}

#[test]
fn no_threshold_makes_a_doubtful_intent_high() {
    let lamp = with("lamp", LAMP);
    for (request, intent) in [
        (&["dim"][..], Some("dim")),
        (&["state, level 3"], Some("check")),
        (
            &["dim the hall level 3 and state", "--answer", "check"],
            Some("check"),
        ),
        (&["dim the hall, reset"], Some("reset")),
        (&["don't slowly dim the hall"], Some("dim")),
        (&["dim the hall, don't reset"], Some("dim")),
        (&["don't dim the hall"], None),
        (&["hall 慢慢调暗不用了"], None),
        (&["lovely weather"], None),
    ] {
        let parsed = run(&lamp, &[&["parse", "lamp"], request].concat());
        assert_eq!(parsed.get("intent"), Some(&json!(intent)), "{request:?}");
        assert_ne!(parsed["confidence"]["level"], "high", "{request:?}");
    }
}

#[test]
fn evidence_ranks_intents_and_a_close_call_is_asked() {
    let inbox = with("inbox", INBOX);
    let parse = |args: &[&str]| run(&inbox, &[&["parse", "inbox"], args].concat());
    assert_eq!(
        outcome(&parse(&["why was I overcharged? I am furious"])),
        json!(["refund", {"urgency": "urgent"}, true])
    );
    assert_eq!(
        outcome(&parse(&["not delighted"])),
        json!([null, {}, false])
    );
    let mixed = "delighted, though overcharged";
    assert_eq!(parse(&[mixed])["decision"]["decision_id"], "intent");
    assert_eq!(
        outcome(&parse(&[mixed, "--answer", "praise"])),
        json!(["praise", {}, true])
    );
}

#[test]
fn a_team_adds_a_route() {
    let table = r#"(
        intents: {"triage": (label: (en: "sort the queue"))},
        rules: [(id: "a", intent: "triage", phrases: ["sift"]), (id: "b", set: {"intent": "triage"}, phrases: ["winnow"])],
    )"#;
    let team = with("route", table);
    let route = |message| run(&team, &["route", message]);
    let routed = route("sift the new tickets");
    assert_eq!(routed["intent"], "triage");
    assert_eq!(
        routed["confidence"],
        route("winnow the new tickets")["confidence"]
    );
    assert_eq!(route("don't sift, fix the crash")["intent"], "fix");
    assert!(
        team.run(&["route", "sift them"])
            .stdout
            .contains("sort the queue")
    );
    let parsed = run(&team, &["parse", "route", "sift the new tickets"]);
    assert_eq!(parsed["intent"], "triage");
}

#[test]
fn the_workbench_knows_intents() {
    let lamp = with("lamp", LAMP);
    let listed = run(&lamp, &["rules", "list", "lamp"]);
    assert_eq!(
        listed["packs"][0]["intents"][0]["required"],
        json!(["room"])
    );
    let asked = run(&lamp, &["parse", "lamp", "don't dim", "--why-not", "dim"]);
    assert_eq!(asked["why_not"]["attempts"][0]["verdict"], "negated");
    let cases = ".yitu/rules/lamp/cases.jsonl";
    for (intent, code) in [("\"dim\"", 0), ("\"check\"", 1), ("null", 1)] {
        lamp.write(
            cases,
            format!(r#"{{"text": "dim the hall", "intent": {intent}}}"#),
        );
        assert_eq!(lamp.run(&["rules", "test", "lamp"]).code, code, "{intent}");
    }
    let wrong = with(
        "lamp",
        &LAMP.replace("(\"dim the hall\"", "(\"reset the hall\""),
    );
    assert_eq!(wrong.run(&["rules", "test", "lamp"]).code, 1);
}

#[test]
fn a_pack_needs_no_fields_and_its_mistakes_are_named() {
    let bare =
        r#"(intents: {"greet": ()}, rules: [(id: "a", intent: "greet", phrases: ["wave"])])"#;
    let parsed = run(&with("hail", bare), &["parse", "hail", "wave"]);
    assert_eq!(outcome(&parsed), json!(["greet", {}, true]));
    assert_eq!(parsed.get("warnings"), None);
    for (from, to, said) in [
        (
            "intent: \"greet\"",
            "intent: \"great\"",
            "no intent `great`",
        ),
        ("()}", "(required: [\"who\"])}", "no field `who`"),
        ("()}", "(), \"Greet\": ()}", "cannot name an intent"),
        (
            "()}",
            "(default: true), \"b\": (default: true)}",
            "default intent",
        ),
    ] {
        let failed = with("hail", &bare.replace(from, to)).run(&["parse", "hail", "wave"]);
        assert!(failed.stderr.contains(said), "{}", failed.stderr);
    }
}
