use std::fs;
use std::path::Path;

use super::*;
use crate::base::lines;

fn fitted(pack: &str, text: String) -> Fit {
    let mut examples = Examples::default();
    let stream = lines::of(std::io::Cursor::new(text));
    examples.read(pack, Path::new("examples"), stream).unwrap();
    examples.fit(pack, &|| ()).unwrap()
}

fn fixtures(folder: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("fixtures")
        .join(folder);
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut paths = Vec::from_iter(paths.filter(|path| path.extension() == Some("jsonl".as_ref())));
    paths.sort();
    paths
        .iter()
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

#[test]
fn the_built_in_weights_are_those_of_the_fixtures() {
    for (pack, folder) in [(COMMON, "remarks"), ("route", "route")] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("rules")
            .join(pack)
            .join(FILE);
        let built_in = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        assert!(
            fitted(pack, fixtures(folder)).table == built_in,
            "run: yitu rules fit {pack} fixtures/{folder}/*.jsonl --out rules --force"
        );
    }
}

#[test]
fn the_order_of_the_examples_changes_nothing() {
    let line = |(intent, text)| format!("{{\"text\": \"{text}\", \"intent\": \"{intent}\"}}\n");
    let texts = [
        "lamp on",
        "light it",
        "more light",
        "play jazz",
        "a song",
        "play it",
    ];
    let lines = ["light", "light", "light", "play", "play", "play"]
        .into_iter()
        .zip(texts);
    let lines = Vec::from_iter(lines.map(line));
    let reversed = lines.iter().rev().cloned().collect();
    assert_eq!(
        fitted("home", lines.concat()).table,
        fitted("home", reversed).table
    );
}

#[test]
fn no_writer_is_tested_on_their_own_words() {
    // Each writer has a private word for each intent, which nobody else's examples can teach.
    let mut text = String::new();
    for writer in ["a", "b", "c", "d", "e"] {
        for intent in ["x", "y"] {
            for rest in ["one", "two", "six", "ten"] {
                let line = serde_json::json!({"text": format!("{writer}{intent} {rest}"), "intent": intent, "writer": writer});
                text += &format!("{line}\n");
            }
        }
    }
    assert_eq!(fitted("p", text.clone()).held_out.high.cases, 0);
    let unnamed = fitted("p", text.replace("writer", "note"));
    assert_eq!(unnamed.held_out.all.right, 40);
}
