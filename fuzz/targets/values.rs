//! Any text is read for numbers, durations, dates, times, names and free text, with true spans.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use yitu::parse::Parser;
use yitu::{Context, Layers, Name, Names, Rules};

const TABLE: &str = r#"(
    fields: {
        "cups": (kind: Int),
        "tip": (kind: Decimal),
        "wait": (kind: Duration),
        "day": (kind: Date),
        "at": (kind: Time),
        "guest": (kind: Name),
        "note": (kind: Text),
    },
    rules: [
        (id: "cafe.cups", phrases: ["{cups} cups|杯"]),
        (id: "cafe.tip", phrases: ["{tip}"]),
        (id: "cafe.wait", phrases: ["{wait}"]),
        (id: "cafe.day", phrases: ["{day}"]),
        (id: "cafe.at", phrases: ["{at}"]),
        (id: "cafe.guest", phrases: ["for {guest}"]),
        (id: "cafe.note", phrases: ["note {note}"]),
    ],
)"#;

static RULES: LazyLock<Rules> =
    LazyLock::new(|| Rules::load(&Layers::new().table("cafe", TABLE)).unwrap());

fuzz_target!(|text: &str| {
    let guests = Names::new([Name::new("Ann Lee").alias("小李")]).unwrap();
    let context = Context::new().now("2024-02-29T09:30:00").unwrap();
    let mut parser = Parser::new(&RULES, "cafe").unwrap().explain(true);
    parser.set_context(context.list("guest", guests));
    let parsed = parser.parse(text);
    serde_json::to_vec(&parsed).unwrap();
    for entry in parsed.trace.iter().flatten() {
        assert_eq!(text.get(entry.start..entry.end), Some(&*entry.text));
    }
});
