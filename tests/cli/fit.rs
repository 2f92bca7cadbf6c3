//! `yitu rules fit`, and packs that run on fitted weights.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const FIT: [&str; 6] = [
    "rules",
    "fit",
    "shop",
    "examples.jsonl",
    "--out",
    ".yitu/rules",
];

fn examples() -> String {
    let intents = [
        (
            json!("track"),
            "track my parcel|where is my parcel|快递到哪了",
        ),
        (json!("refund"), "refund my order|i want a refund|我要退款"),
        (json!("hours"), "opening hours|when do you open|几点开门"),
        (json!(null), "tell me a joke|sing a song|讲个笑话"),
    ];
    let mut lines = String::new();
    for (intent, texts) in intents {
        for text in texts.split('|') {
            for around in ["_", "hi _", "_ please", "_ thanks", "hello, _", "你好 _"] {
                lines += &format!(
                    "{}\n",
                    json!({"text": around.replace('_', text), "intent": intent})
                );
            }
        }
    }
    lines
}

fn fit(lines: &str) -> (Sandbox, Run) {
    let sandbox = Sandbox::new();
    let run = sandbox.write("examples.jsonl", lines).run(&FIT);
    (sandbox, run)
}

fn parse(sandbox: &Sandbox, text: &str) -> Value {
    sandbox
        .run(&["parse", "shop", text, "--explain", "--format", "json"])
        .json()
}

#[test]
fn examples_alone_make_a_pack() {
    let (sandbox, run) = fit(&examples());
    assert!(
        run.stdout.contains("Held out: 72 of 72 right"),
        "{}",
        run.stdout
    );
    let parsed = parse(&sandbox, "Where is my parcel?");
    assert_eq!(parsed["intent"], "track");
    assert_eq!(parsed["confidence"]["level"], "high");
    let mut trace = parsed["trace"].as_array().unwrap().iter();
    assert!(trace.any(|entry| entry["kind"] == "weight" && entry["text"] == "parcel"));
    assert_eq!(parse(&sandbox, "請問幾點開門")["intent"], "hours");
    for outside in ["tell me a story", "zorbly quux", "hello"] {
        assert_eq!(parse(&sandbox, outside)["intent"], Value::Null, "{outside}");
    }
    for unsure in [
        "don't refund my order",
        "I don't want a refund",
        "不要退款",
        "refund my order if it is late",
        "refund my order, never mind",
        "why refund my order",
        "track my parcel and refund my order",
    ] {
        assert_ne!(
            parse(&sandbox, unsure)["confidence"]["level"],
            "high",
            "{unsure}"
        );
    }
    for tool in [
        &["rules", "check", "shop", "--strict"][..],
        &["rules", "fmt", "--check", ".yitu/rules"],
    ] {
        let run = sandbox.run(tool);
        assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
    }
}

#[test]
fn written_rules_add_slots_and_overrule_the_weights() {
    let (sandbox, _) = fit(&examples());
    let table = r#"(fields: {"order": (kind: Int)}, intents: {"refund": (required: ["order"])}, rules: [
        (id: "shop.order", phrases: ["order {order}"]),
        (id: "shop.lost", phrases: ["lost"], intent: "refund"),
    ])"#;
    sandbox.write(".yitu/rules/shop/slots.ron", table);
    let parsed = parse(&sandbox, "I want a refund on order 41");
    assert_eq!(
        (&parsed["intent"], &parsed["values"]),
        (&json!("refund"), &json!({"order": 41}))
    );
    assert_ne!(
        parse(&sandbox, "I want a refund")["confidence"]["level"],
        "high"
    );
    assert_eq!(
        parse(&sandbox, "where is my parcel, it is lost")["intent"],
        "refund"
    );
}

#[test]
fn bad_examples_are_named_and_nothing_is_written() {
    let line = |text: &str, intent: &str| format!("{}\n", json!({"text": text, "intent": intent}));
    let one_label = ["a", "b", "c"].map(|text| line(text, "x")).concat();
    for (lines, expected) in [
        (String::new(), "no example"),
        (one_label.clone(), "Every example is `x`"),
        (one_label.clone() + &line("d", "y"), "examples of `y`: 1"),
        (one_label.clone() + "{\"text\": ", "examples.jsonl:4"),
        (one_label.clone() + "{\"text\": \"d\"}", "no `intent`"),
        (one_label + &line("d", "two words"), "two words"),
    ] {
        let (sandbox, run) = fit(&lines);
        assert!(
            run.code == 1 && run.stderr.contains(expected),
            "{}",
            run.stderr
        );
        assert!(!sandbox.path(".yitu").exists());
    }
}

#[test]
fn an_earlier_fit_is_replaced_only_by_force() {
    let (sandbox, _) = fit(&examples());
    let first = sandbox.read(".yitu/rules/shop/weights.ron");
    sandbox.write(
        "examples.jsonl",
        format!("\u{feff}{}", examples().replace('\n', "\r\n")),
    );
    assert_eq!(sandbox.run(&FIT).code, 1);
    assert_eq!(sandbox.run(&[&FIT[..], &["--force"]].concat()).code, 0);
    assert_eq!(sandbox.read(".yitu/rules/shop/weights.ron"), first);
}

#[test]
fn an_answer_in_a_log_teaches_the_next_fit() {
    let sandbox = Sandbox::new();
    for (word, answer) in [("zorbly", "intent=audit"), ("quux", "intent=chat")] {
        for rest in ["one", "two", "six"] {
            let text = format!("{word} {rest}");
            sandbox.run(&["route", &text, "--answer", answer, "--audit", "log.jsonl"]);
        }
    }
    sandbox.run(&["route", "blorp", "--audit", "log.jsonl"]);
    let fit = sandbox
        .run(&[
            "rules",
            "fit",
            "route",
            "log.jsonl",
            "--out",
            "new",
            "--format",
            "json",
        ])
        .json();
    assert_eq!((&fit["intents"], &fit["unsettled"]), (&json!(2), &json!(1)));
    let table = sandbox.read("new/route/weights.ron");
    assert!(table.contains("\"audit\"") && table.contains("\"zorbly\""));
}

#[test]
fn a_test_scores_each_level() {
    let (sandbox, _) = fit(&examples());
    let cases = r#"{"text": "track my parcel", "intent": "track"}
        {"text": "refund my order", "intent": "track"}
        {"text": "sing a song", "intent": null}"#;
    sandbox.write(".yitu/rules/shop/cases.jsonl", cases);
    let report = sandbox
        .run(&["rules", "test", "shop", "--format", "json"])
        .json();
    let score = &report["scores"]["shop"];
    assert_eq!(score["high"], json!({"cases": 2, "right": 1}));
    assert_eq!(
        score["confusions"],
        json!([{"expected": "track", "found": "refund", "count": 1}])
    );
}

#[test]
fn a_route_is_high_only_where_the_weights_back_it_or_a_rule_names_it() {
    let sandbox = Sandbox::new();
    let route = || {
        let routed = sandbox
            .run(&["route", "fix the login crash", "--format", "json"])
            .json();
        json!([routed["intent"], routed["confidence"]["level"]])
    };
    assert_eq!(route(), json!(["fix", "high"]));
    let weights = r#"(fitted: (weights: {"fix": {}, "chat": {"login": 30.0}}))"#;
    sandbox.write(".yitu/rules/route/weights.ron", weights);
    assert_eq!(route(), json!(["fix", "medium"]));
    let rule = r#"(rules: [(id: "team.login", phrases: ["login"], intent: "fix")])"#;
    sandbox.write(".yitu/rules/route/team.ron", rule);
    assert_eq!(route(), json!(["fix", "high"]));
}

#[test]
fn only_a_harmless_remark_is_excused() {
    let sandbox = Sandbox::new();
    let stories = "development_status:\n  epic-4: backlog\n  4-1-dinner-menu: backlog\n";
    sandbox.write("sprint-status.yaml", stories);
    let code = |remark: &str| {
        sandbox
            .run(&["sprint", "--yes", &format!("run epic 4, {remark}")])
            .code
    };
    for remark in ["I'm off to lunch", "我去吃饭了"] {
        assert_eq!(code(remark), 0, "{remark}");
    }
    for remark in [
        "refunds are frozen",
        "the client said no",
        "I'm off to lunch, hold your horses",
        "I'm off to lunch 🛑",
        "I'm off to lunch with epic 5",
        "I'm off to dinner",
    ] {
        assert_eq!(code(remark), 3, "{remark}");
    }
    sandbox.write(".yitu/rules/common/weights.ron", "(fitted: ())");
    assert_eq!(code("I'm off to lunch"), 3);
}
