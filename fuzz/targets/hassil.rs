//! A hassil template is refused, or becomes tables that are already formatted.

#![no_main]

use libfuzzer_sys::fuzz_target;
use yitu::fuzzing::{format_table, import_hassil};
use yitu::{Layers, Rules};

fuzz_target!(|text: &str| {
    let (sentence, expansion) = text.split_once('␞').unwrap_or((text, "the"));
    let document = serde_json::json!({
        "language": "en",
        "intents": {"Order": {"data": [{"sentences": [sentence]}]}},
        "expansion_rules": {"x": expansion},
        "lists": {
            "drink": {"values": ["tea", {"in": expansion, "out": "coffee"}]},
            "cups": {"range": {"from": 1, "to": 9}},
            "note": {"wildcard": true},
        },
    });
    let mut layers = Layers::new();
    for table in import_hassil(&document.to_string(), "cafe").unwrap_or_default() {
        assert_eq!(format_table(&table).as_ref(), Some(&table));
        layers = layers.table("cafe", table);
    }
    // A pattern may still be past a limit of the compiler.
    let _ = Rules::load(&layers);
});
