//! What the benchmarks read: the labelled requests, and generated logs, status files and phrases.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use tempfile::TempDir;

/// The text of every file with this extension in a folder of the repository, in order of name.
fn files_in(folder: &str, extension: &str) -> Vec<String> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths: BTreeSet<_> = entries.map(|entry| entry.unwrap().path()).collect();
    let wanted = paths
        .iter()
        .filter(|path| path.extension().is_some_and(|it| it == extension));
    wanted
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

/// Every request under `fixtures/requests`.
pub fn requests() -> Vec<String> {
    let files = files_in("fixtures/requests", "jsonl");
    let text_of = |line| {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        case["text"].as_str().unwrap().to_owned()
    };
    files
        .iter()
        .flat_map(|file| file.lines())
        .map(text_of)
        .collect()
}

/// The words in the phrases and classes of the sprint pack.
pub fn vocabulary() -> BTreeSet<String> {
    #[derive(Default, serde::Deserialize)]
    #[serde(default)]
    struct Table {
        classes: BTreeMap<String, Vec<String>>,
        rules: Vec<Rule>,
    }
    #[derive(Default, serde::Deserialize)]
    #[serde(default)]
    struct Rule {
        phrases: Vec<String>,
    }

    let references = regex::Regex::new(r"<[^>]*>|\{[^}]*\}").unwrap();
    let mut words = BTreeSet::new();
    for file in [
        files_in("rules/common", "ron"),
        files_in("rules/sprint", "ron"),
    ]
    .concat()
    {
        let table: Table = ron::from_str(&file).unwrap();
        let phrases = table.rules.into_iter().flat_map(|rule| rule.phrases);
        for pattern in table.classes.into_values().flatten().chain(phrases) {
            let literals = references.replace_all(&pattern, " ");
            let literals = literals.split(|c: char| !c.is_alphanumeric());
            words.extend(
                literals
                    .filter(|word| !word.is_empty())
                    .map(str::to_lowercase),
            );
        }
    }
    words
}

/// A server's log of exactly this many bytes.
pub fn log(bytes: usize) -> String {
    let line = |n: usize| {
        let (minute, second, worker) = (n / 60 % 60, n % 60, n % 7);
        format!(
            "2026-03-01T10:{minute:02}:{second:02}Z WARN pool[{worker}] socket reset by peer fd={n}\n"
        )
    };
    (0..)
        .map(line)
        .flat_map(String::into_bytes)
        .take(bytes)
        .map(char::from)
        .collect()
}

/// A status file with ten stories to an epic.
pub fn status_file(stories: usize) -> String {
    const STATES: [&str; 4] = ["done", "review", "ready-for-dev", "backlog"];
    let mut text = String::from("development_status:\n");
    for index in 0..stories {
        let (epic, story) = (index / 10 + 1, index % 10 + 1);
        if story == 1 {
            text += &format!("  epic-{epic}: in-progress\n");
        }
        text += &format!(
            "  {epic}-{story}-export-the-report: {}\n",
            STATES[index % STATES.len()]
        );
    }
    text
}

/// An overlay that adds this many distinct phrases to the sprint pack, half in each language.
pub fn overlay(phrases: usize) -> TempDir {
    const PHRASES_PER_RULE: usize = 100;
    let phrases: Vec<String> = (0..phrases).map(phrase).collect();
    let rule = |(id, phrases)| {
        format!("(id: \"bulk.{id}\", phrases: {phrases:?}, set: {{\"e2e\": true}}),\n")
    };
    let rules: String = phrases
        .chunks(PHRASES_PER_RULE)
        .enumerate()
        .map(rule)
        .collect();
    with_table("sprint", &format!("(rules: [\n{rules}])"))
}

/// A pack `crowd`, whose rules all share a wording, and which disables some that it does not have.
pub fn crowded_pack(rules: usize, disabled: usize) -> TempDir {
    let rule = |n| format!("(id: \"r.{n}\", phrases: [\"lamp [w{n}]\"], set: {{\"on\": true}}),\n");
    let rules: String = (0..rules).map(rule).collect();
    let disabled: String = (0..disabled).map(|n| format!("\"gone.{n}\",\n")).collect();
    let fields = r#"{"on": (kind: Bool)}"#;
    with_table(
        "crowd",
        &format!("(fields: {fields}, rules: [\n{rules}], disable: [\n{disabled}])"),
    )
}

fn with_table(pack: &str, table: &str) -> TempDir {
    let overlay = TempDir::new().unwrap();
    let pack = overlay.path().join(pack);
    fs::create_dir(&pack).unwrap();
    fs::write(pack.join("bulk.ron"), table).unwrap();
    overlay
}

/// A template whose titles all have a variable, and a document with a heading of its own after each.
pub fn guarded(sections: usize) -> (String, String) {
    let section = |n| format!("- {{id: s{n}, title: '{{{{name}}}} part {n}', owner: po}}\n");
    let part = |n| format!("## Export part {n}\n\nText\n\n## Notes on {n}\n\n");
    let list: String = (0..sections).map(section).collect();
    let template = format!("template: {{id: t, name: T, version: 1}}\nsections:\n{list}");
    (template, (0..sections).map(part).collect())
}

/// A number, spelt in made-up words or in Chinese characters.
fn phrase(number: usize) -> String {
    let spell = |first: char, base: usize, places: u32| -> String {
        let digit = |place| (number / base.pow(place) % base) as u32;
        (0..places)
            .filter_map(|place| char::from_u32(first as u32 + digit(place)))
            .collect()
    };
    match number % 2 {
        0 => format!("zq{} mode", spell('a', 26, 4)),
        _ => spell('\u{5100}', 101, 4),
    }
}
