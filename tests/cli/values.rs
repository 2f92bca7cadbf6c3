//! Amounts, times, free text, and names given at run time.

use serde_json::{Value, json};

use crate::support::Sandbox;

const OPS: &str = r#"(
    version: 2,
    fields: {
        "replicas": (kind: Int), "ratio": (kind: Decimal), "pause": (kind: Duration), "day": (kind: Date), "at": (kind: Time),
        "title": (kind: Text), "from": (kind: Name, list: "env"), "to": (kind: Name, list: "env"), "room": (kind: Text),
    },
    rules: [
        (id: "scale", phrases: ["scale to {replicas} [replica[s]]", "扩容到{replicas}"]),
        (id: "ratio", phrases: ["(ratio|比例) {ratio}", "share {ratio:percent}"]),
        (id: "mute", phrases: ["(mute for|静音) {pause}", "nap {pause*60}"]),
        (id: "day", phrases: ["(due|截止) {day}", "logs since {day:past}"]),
        (id: "at", phrases: ["(wake at|叫我) {at}"]),
        (id: "title", phrases: ["(ticket|工单) {title}"]),
        (id: "promote", phrases: ["promote (from {from};to {to})"], excludes: {"frozen": ["yes"]}),
        (id: "here", phrases: ["lights here"], from_context: {"room": "area"}),
    ],
)"#;

fn ops() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".yitu/rules/ops/pack.ron", OPS);
    let envs = "env:\n  - staging\n  - {text: production, value: prod, aliases: [线上]}\n  - {text: vault, context: {frozen: 'yes'}}\n";
    sandbox.write("lists.yaml", envs);
    sandbox
}

/// One batch, on a Monday.
fn read(texts: &[&str]) -> Vec<Value> {
    let args =
        "parse ops --batch text --now 2026-11-09T10:00 --lists lists.yaml --context area=Hall";
    let run = ops().run_with_input(&Vec::from_iter(args.split(' ')), texts.join("\n"));
    let results = Vec::from_iter(
        run.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap()),
    );
    assert_eq!(results.len(), texts.len(), "{}", run.stderr);
    results
}

#[test]
fn each_kind_is_read_in_both_languages() {
    let cases = [
        ("scale to 2k replicas", json!({"replicas": 2000})),
        ("scale to two hundred and six", json!({"replicas": 206})),
        ("scale to 1,200", json!({"replicas": 1200})),
        ("扩容到3万", json!({"replicas": 30000})),
        ("ratio 1.5", json!({"ratio": 1.5})),
        ("比例负二点五", json!({"ratio": -2.5})),
        ("share 12.5%", json!({"ratio": 12.5})),
        ("mute for half an hour", json!({"pause": 1800})),
        ("静音一个半小时", json!({"pause": 5400})),
        ("nap 20", json!({"pause": 1200})),
        ("due tomorrow", json!({"day": "2026-11-10"})),
        ("截止下周三", json!({"day": "2026-11-18"})),
        ("logs since Friday", json!({"day": "2026-11-06"})),
        ("wake at 7:30pm", json!({"at": "19:30:00"})),
        ("叫我晚上七点半", json!({"at": "19:30:00"})),
        (
            "ticket Login does not work please help",
            json!({"title": "Login does not work please help"}),
        ),
        (
            "ticket \"scale to 3, or not\"",
            json!({"title": "scale to 3, or not"}),
        ),
        (
            "promote to 线上 from Staging",
            json!({"from": "staging", "to": "prod"}),
        ),
        ("lights here", json!({"room": "Hall"})),
    ];
    for ((text, values), got) in cases.iter().zip(read(&cases.clone().map(|case| case.0))) {
        assert_eq!(
            (&got["values"], &got["confidence"]["level"]),
            (values, &json!("high")),
            "{text}"
        );
    }
}

#[test]
fn what_is_vague_open_or_impossible_is_never_high() {
    let texts = [
        "扩容到两千多",
        "扩容到上百",
        "scale to a few",
        "scale to 50+",
        "scale to 1.5",
        "scale to 99999999999999999999",
        "due 3/4",
        "due 2026-02-30",
        "due 2026-13-01",
        "wake at 7",
        "wake at 25:00",
        "promote from staging to vault",
        "promote from staging to qa",
        "ticket disk is full, never mind",
        "工单 磁盘满了 算了",
        "工单了吗",
        "ticket disk is full but not yet",
        "ticket disk is full if it happens again",
        "工单 磁盘满了，如果再出现的话",
        "工单没用",
        "工单的权限怎么申请",
        "工单了，不用管",
    ];
    for (text, got) in texts.iter().zip(read(&texts)) {
        assert_ne!(got["confidence"]["level"], "high", "{text}");
    }
}

#[test]
fn a_missing_list_and_a_word_against_a_number_are_named() {
    let sandbox = ops();
    let table = r#"(fields: {"host": (kind: Name, required: true)}, rules: [(id: "ping", phrases: ["ping {host}"])])"#;
    sandbox.write(".yitu/rules/net/pack.ron", table);
    let run = sandbox.run(&["parse", "net", "ping alpha"]);
    assert!(run.stderr.contains("the list `host`"), "{}", run.stderr);

    let run = sandbox.run(&["parse", "ops", "scale to 5 dozenish", "--why-not", "scale"]);
    assert!(
        run.stdout.contains("“dozenish” stands against its number"),
        "{}",
        run.stdout
    );
}

#[test]
fn a_line_gives_its_own_context_and_the_next_does_not_keep_it() {
    let lines = [
        json!({"text": "promote from a1 to b2", "lists": {"env": ["A1", "B2"]}}),
        json!({"text": "promote from a1 to b2"}),
        json!({"text": "due today", "now": "2020-02-29T23:00:00"}),
        json!({"text": "due today", "now": "soon"}),
    ];
    let run = ops().run_with_input(
        &["parse", "ops", "--batch", "jsonl"],
        lines.map(|it| it.to_string()).join("\n"),
    );
    let got: Vec<Value> = run
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(got[0]["values"], json!({"from": "A1", "to": "B2"}));
    assert_eq!(got[1]["values"], json!({}));
    assert_eq!(got[2]["values"]["day"], "2020-02-29");
    assert_eq!(got[3]["status"], "failure");
}

#[test]
fn why_not_names_the_key_of_the_context() {
    let run = ops().run(&["parse", "ops", "lights here", "--why-not", "here"]);
    assert!(
        run.stdout.contains("not in this context. `area`"),
        "{}",
        run.stdout
    );
}

#[test]
fn a_version_1_table_keeps_its_meaning_through_fmt() {
    let sandbox = Sandbox::new();
    let table = r#"(fields: {"go": (kind: Bool)}, rules: [(id: "go", phrases: ["go[now]"], set: {"go": true})])"#;
    sandbox.write(".yitu/rules/old/pack.ron", table);
    let level = |text| {
        sandbox
            .run(&["parse", "old", text, "--format", "json"])
            .json()["confidence"]["level"]
            .clone()
    };
    assert_eq!(
        (level("go now"), level("gonow")),
        (json!("high"), json!("low"))
    );
    assert!(
        sandbox
            .run(&["rules", "check", "old"])
            .stdout
            .contains("means `go [now]`")
    );

    sandbox.run(&["rules", "fmt", ".yitu/rules"]);
    assert!(
        sandbox
            .read(".yitu/rules/old/pack.ron")
            .contains("version: 2")
    );
    assert_eq!(
        (level("go now"), level("gonow")),
        (json!("high"), json!("low"))
    );
}

#[test]
fn a_slot_that_can_never_match_is_reported() {
    let sandbox = Sandbox::new();
    let table = r#"(fields: {"n": (kind: Int, max: 5)}, slot_lists: {"big": Range(min: 10, max: 20)}, rules: [(id: "n", phrases: ["take {n:big}"])])"#;
    sandbox.write(".yitu/rules/void/pack.ron", table);
    assert!(
        sandbox
            .run(&["rules", "check", "void"])
            .stdout
            .contains("{n:big} can never match")
    );
}

#[test]
fn words_with_two_values_are_a_question_that_offers_both() {
    let sandbox = Sandbox::new();
    let table = r#"(
        version: 2,
        fields: {"who": (kind: Text), "guest": (kind: Name)},
        slot_lists: {"staff": Words({"鍾先生": "zhong-1", "鐘先生": "zhong-2", "ann": "ann"})},
        rules: [(id: "call", phrases: ["call {who:staff}"]), (id: "invite", phrases: ["invite {guest}"])],
    )"#;
    sandbox.write(".yitu/rules/phone/pack.ron", table);
    sandbox.write(
        "lists.yaml",
        "guest: [{text: bo, value: b1}, {text: bo, value: b2}]",
    );
    let read = |args: &[&str]| {
        let command = [
            "parse",
            "phone",
            "--lists",
            "lists.yaml",
            "--format",
            "json",
        ];
        sandbox.run(&[&command, args].concat()).json()
    };
    for (text, field, second) in [
        ("call 鐘先生", "who", "zhong-2"),
        ("invite bo", "guest", "b2"),
    ] {
        assert_eq!(read(&[text])["status"], "pending", "{text}");
        assert_eq!(read(&[text, "--answer", "2"])["values"][field], second);
    }
    assert_eq!(read(&["call ann"])["confidence"]["level"], "high");
}

#[test]
fn a_date_and_a_time_are_read_together() {
    for (text, day, at, level) in [
        ("due Nov 20 22:00", "2026-11-20", None, "low"),
        ("截止明晚，叫我八点", "2026-11-10", Some("20:00:00"), "high"),
        (
            "截止今晚，叫我12点",
            "2026-11-10",
            Some("00:00:00"),
            "medium",
        ),
        (
            "due tonight, wake at 2am",
            "2026-11-10",
            Some("02:00:00"),
            "medium",
        ),
        (
            "due tomorrow, wake at 2am",
            "2026-11-10",
            Some("02:00:00"),
            "high",
        ),
    ] {
        let got = &read(&[text])[0];
        let values = &got["values"];
        let said = (values["day"].as_str(), values["at"].as_str());
        assert_eq!(said, (Some(day), at), "{text}");
        assert_eq!(got["confidence"]["level"], level, "{text}");
    }
}

#[test]
fn a_value_that_only_looks_plain_is_never_high() {
    let texts = [
        "mute for 30 minutes, actually 45",
        "mute for 1h, no mute for 2h",
        "mute for 10 minutes, 20 minutes",
        "due Jan 5, sorry, due the 6th",
        "叫我晚一点",
        "due Tuesday Nov 18",
        "叫我上午12点",
        "wake at one night",
        "ticket call mom, I mean dad",
        "比例千把",
        "静音百八十分钟",
        "ticket if the api goes down",
        "ticket login broken never mind",
    ];
    for (text, got) in texts.iter().zip(read(&texts)) {
        assert_ne!(got["confidence"]["level"], "high", "{text}");
    }
    let exact = read(&["mute for 1½ hours", "比例3千05"]);
    assert_eq!(exact[0]["values"]["pause"], 5400);
    assert_eq!(exact[1]["values"]["ratio"], 3005);
}
