//! Checking one decision object against the format's rules.

use serde::de::IgnoredAny;

use super::object::{HISTORY_HEADING, NEXT_AGENT};
use super::reader::{FEWEST_OPTIONS, Field, Reader, Typing, quoted};
use super::title;
use crate::base::lang::Lang;
use crate::base::report::Report;
use crate::base::yaml::{self, Kind};
use crate::pack::text::problem::{Problem, Severity, msg};
use crate::pack::text::source::Source;
use crate::rules::Rules;

/// The format's keys, then the two that yitu's own output adds.
const KEYS: [&str; 12] = [
    "next_agent",
    "decision_title",
    "question",
    "options",
    "recommended_option_id",
    "reason",
    "history_append",
    "remaining_decisions",
    "context",
    "impact",
    "decision_id",
    "warnings",
];

pub(crate) fn report(source: &Source, strict: bool, rules: &Rules, lang: Lang) -> Report {
    Report::of(
        rules
            .messages(lang)
            .diagnose_all(&findings(source, strict, rules)),
    )
}

#[cfg(test)]
impl super::Decision {
    /// What `yitu decide check --strict` finds in this decision.
    pub(crate) fn strict_findings(&self, rules: &Rules) -> Vec<crate::Diagnostic> {
        let json = serde_json::to_string_pretty(self).unwrap();
        super::check(&json, true, rules, Lang::En).errors
    }
}

fn findings(source: &Source, strict: bool, rules: &Rules) -> Vec<Problem> {
    if let Err(problem) = require_json(source) {
        return vec![problem];
    }
    let source = &as_yaml(source);
    let root = match yaml::parse(source) {
        Ok(root) => root,
        Err(problem) => return vec![problem],
    };
    let mut reader = Reader::new(source, rules, Typing::Exact, strict);
    let decision = Field::root(&root);
    if reader.object(&decision, &KEYS).is_some() {
        next_agent(&mut reader, &decision);
        decision_title(&mut reader, &decision);
        reader.required_text(&decision, "question");
        reader.menu(&decision, FEWEST_OPTIONS);
        reader.required_text(&decision, "reason");
        history_append(&mut reader, &decision);
        remaining_decisions(&mut reader, &decision);
        for key in ["context", "impact", "decision_id"] {
            reader.optional_text(&decision, key);
        }
    }
    reader.finish()
}

/// The YAML parser gives each value its line, but would accept what a JSON reader refuses.
fn require_json(source: &Source) -> Result<(), Problem> {
    let Err(error) = serde_json::from_str::<IgnoredAny>(&source.text) else {
        return Ok(());
    };
    let line = source.line(error.line()).unwrap_or_default();
    let characters = line.char_indices();
    let column = characters
        .take_while(|(at, _)| *at < error.column())
        .count();
    let cause = error.to_string();
    let cause = cause.split(" at line ").next().unwrap_or_default();
    Err(Problem::error(msg!("decision.not_json", cause = cause)).at(source, error.line(), column))
}

/// Escapes the few characters that a JSON string may hold raw and a YAML one may not.
fn as_yaml(json: &Source) -> Source {
    let mut text = String::with_capacity(json.text.len());
    for c in json.text.chars() {
        match c {
            '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => {
                text += &format!("\\u{:04x}", c as u32)
            }
            _ => text.push(c),
        }
    }
    Source::new(&json.name, text)
}

fn next_agent(reader: &mut Reader<'_>, decision: &Field<'_>) {
    if let Some((field, agent)) = reader.required_text(decision, "next_agent")
        && agent != NEXT_AGENT
    {
        reader.error(&field, msg!("decision.wrong_agent", value = quoted(agent)));
    }
}

fn decision_title(reader: &mut Reader<'_>, decision: &Field<'_>) {
    if let Some((field, text)) = reader.required_text(decision, "decision_title")
        && let length = title::length(text)
        && length > title::LONGEST
    {
        let message = msg!(
            "decision.long_title",
            length = length,
            most = title::LONGEST
        );
        reader.warn(&field, message);
    }
}

fn history_append(reader: &mut Reader<'_>, decision: &Field<'_>) {
    let Some(field) = decision.get("history_append") else {
        return reader.missing(Severity::Warning, decision, "history_append");
    };
    match reader.text(&field) {
        Some(text) if text.contains("{N}") => {
            reader.error(&field, msg!("decision.history_placeholder"));
        }
        Some(text) if iteration(text).is_none() => {
            reader.error(&field, msg!("decision.history_heading"));
        }
        _ => {}
    }
}

fn iteration(history: &str) -> Option<u64> {
    let (number, _) = history.strip_prefix(HISTORY_HEADING)?.split_once(':')?;
    number.parse().ok()
}

fn remaining_decisions(reader: &mut Reader<'_>, decision: &Field<'_>) {
    if let Some(field) = decision.get("remaining_decisions")
        && !matches!(&field.node.kind, Kind::Bare(count) if count.parse::<u64>().is_ok())
    {
        reader.error(&field, msg!("decision.not_a_count"));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::base::limits::DECISION_FINDINGS;
    use crate::decision::check;

    const VALID: &str = include_str!("../../fixtures/decisions/valid.json");

    fn checked(text: &str) -> Report {
        check(text, false, &Rules::builtin(), Lang::En)
    }

    fn with(pointer: &str, value: Value) -> String {
        let mut decision: Value = serde_json::from_str(VALID).unwrap();
        *decision.pointer_mut(pointer).unwrap() = value;
        format!("{decision:#}")
    }

    fn kinds(findings: &[crate::Diagnostic]) -> Vec<&str> {
        let kinds = findings.iter().map(|finding| finding.kind.as_str());
        kinds
            .map(|kind| kind.trim_start_matches("decision_"))
            .collect()
    }

    #[test]
    fn each_broken_rule_is_one_error_with_a_place_and_a_mend() {
        let cases = [
            ("", json!([]), "not_an_object"),
            ("/next_agent", json!("DEV"), "wrong_agent"),
            ("/question", json!(" \u{3000}"), "blank"),
            ("/reason", json!(7), "not_text"),
            ("/options", json!([]), "option_count"),
            ("/options", json!("a or b"), "not_a_list"),
            ("/options/1", json!("wait"), "not_an_object"),
            ("/options/1/option_id", json!("pin"), "repeated_id"),
            ("/recommended_option_id", json!(null), "missing_key"),
            (
                "/recommended_option_id",
                json!("pinn"),
                "unknown_recommendation",
            ),
            (
                "/history_append",
                json!("## Iteration {N}:"),
                "history_placeholder",
            ),
            ("/history_append", json!("Iteration 2"), "history_heading"),
            ("/remaining_decisions", json!(-1), "not_a_count"),
            ("/remaining_decisions", json!("2"), "not_a_count"),
        ];
        for (pointer, value, kind) in cases {
            let errors = checked(&with(pointer, value)).errors;
            assert_eq!(kinds(&errors), [kind], "{pointer}");
            assert!(errors[0].line.is_some() && errors[0].suggestion.is_some());
        }
    }

    #[test]
    fn warnings_fail_only_a_strict_check() {
        let described = |text| with("/options/0/description", json!(text));
        let cases = [
            (
                with("/decision_title", json!("一二三四五六七八九十 API")),
                "long_title",
            ),
            (with("/history_append", json!(null)), "missing_key"),
            (described("策略A：先修构建"), "abstract_option"),
            (described("Strategy 2 - both"), "abstract_option"),
            (
                VALID.replace("remaining_decisions", "remaining"),
                "unknown_key",
            ),
        ];
        for (text, kind) in cases {
            let report = checked(&text);
            assert!(report.valid);
            assert_eq!(kinds(&report.warnings), [kind]);
            let strict = check(&text, true, &Rules::builtin(), Lang::En);
            assert_eq!(kinds(&strict.errors), [kind]);
        }
        assert_eq!(checked(&described("Strategy docs move too")).warnings, []);
    }

    #[test]
    fn only_json_is_accepted() {
        let commented = VALID.replacen('\n', "\n// why\n", 1);
        let fenced = format!("```json\n{VALID}```");
        for (text, line) in [(&*commented, 2), (&fenced, 1), ("reason: x", 1), ("", 1)] {
            let errors = checked(text).errors;
            assert_eq!(
                (kinds(&errors), errors[0].line),
                (vec!["not_json"], Some(line))
            );
        }
    }

    #[test]
    fn any_json_is_accepted() {
        let asking = |question: &str| with("/question", json!("@")).replace('@', question);
        let texts = [
            format!("\u{feff}{}", VALID.replace('\n', "\r\n")),
            VALID.replace("  ", "\t").replace("\": ", "\":\t"),
            asking(r"\ud83d\ude00 \/ \u0000"),
            asking("\u{7f} \u{85} \u{9b} \u{2028} \u{feff} \u{ffff}"),
            asking("null"),
            asking("12"),
        ];
        for text in texts {
            assert_eq!(checked(&text).errors, [], "{text}");
        }
    }

    #[test]
    fn findings_hold_no_copy_of_a_huge_line() {
        let errors = checked(&json!({"question": "x".repeat(5000)}).to_string()).errors;
        assert_eq!((errors[0].line, &errors[0].excerpt), (Some(1), &None));
    }

    #[test]
    fn a_repeated_key_is_an_error() {
        let text = VALID.replacen('{', r#"{"reason": "x","#, 1);
        assert_eq!(kinds(&checked(&text).errors), ["repeated_key"]);
    }

    #[test]
    fn an_error_counts_even_when_there_is_no_room_to_list_it() {
        let keys: String = (0..200).map(|n| format!("\"k{n}\": 1,")).collect();
        let report = checked(&format!("{{{keys} \"reason\": 1}}"));
        assert_eq!(report.warnings.len(), DECISION_FINDINGS);
        assert_eq!(kinds(&report.errors), ["more_findings"]);
    }
}
