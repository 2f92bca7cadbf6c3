//! A pattern is refused at load, or reads any request, in each version of the notation.
//!
//! The input is the pattern, `␞`, the request.

#![no_main]

use libfuzzer_sys::fuzz_target;
use yitu::parse::Parser;
use yitu::{Context, Lang, Layers, Name, Names, Rules};

/// A field of each kind and a slot list of each sort, for patterns to name.
const TABLE: &str = r#"(
    version: VERSION,
    common_rules: false,
    fields: {
        "hot": (kind: Bool),
        "cups": (kind: Int),
        "size": (kind: Enum(["small", "large"])),
        "seat": (kind: Id),
        "tables": (kind: List(Key)),
        "coupon": (kind: Shape("[a-z]{2}-[0-9]+")),
        "note": (kind: Text),
        "tip": (kind: Decimal),
        "wait": (kind: Duration),
        "day": (kind: Date),
        "at": (kind: Time),
        "guest": (kind: Name),
        "extra": (kind: Any),
    },
    classes: {"drink": ["tea|[iced] coffee", "茶|咖啡"]},
    slot_lists: {
        "milk": Words({"oat milk|燕麦奶": "oat"}),
        "sugar": Range(min: 0, max: 100, step: 25),
        "wish": Text,
        "regular": Given,
    },
    rules: [(id: "cafe.order", set: {"hot": true}, phrases: [PATTERN])],
)"#;

fuzz_target!(|text: &str| {
    let (pattern, request) = text.split_once('␞').unwrap_or((text, text));
    for version in ["1", "2"] {
        let table = TABLE.replace("VERSION", version);
        let table = table.replace("PATTERN", &format!("{pattern:?}"));
        match Rules::load(&Layers::new().table("cafe", table)) {
            Ok(rules) => read(&rules, request),
            Err(error) => {
                assert_ne!(pattern, "tea", "the table around the pattern is at fault");
                assert!(!error.diagnostics(&Rules::builtin(), Lang::En).is_empty());
            }
        }
    }
});

fn read(rules: &Rules, request: &str) {
    let names = || Names::new([Name::new("Ann Lee").alias("小李")]).unwrap();
    let context = Context::new().now("2024-02-29T09:30:00").unwrap();
    let mut parser = Parser::new(rules, "cafe").unwrap().explain(true);
    parser.set_context(context.list("guest", names()).list("regular", names()));
    serde_json::to_vec(&parser.parse(request)).unwrap();
}
