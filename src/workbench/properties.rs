//! The engine against the naive matcher, and against itself with its tables in another order.

use std::collections::BTreeSet;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::bench::Bench;
use super::grammar::Grammar;
use super::why_not::naive::Naive;
use crate::Value;
use crate::engine::Reading;
use crate::pack::format::File;
use crate::pack::text::source::Source;
use crate::parse::Parser;
use crate::rules::Rules;

/// Few enough that phrases overlap, nest and share their beginnings.
const WORDS: &[&str] = &["red", "fox", "quick", "红", "狐", "红狐", ","];
const NAMES: &[&str] = &[
    "<pet>",
    "<chain>",
    "<code>",
    "{count}",
    "{count:nth}",
    "{ids}",
    "{ids:one}",
    "{keys}",
    "{tone}",
];
const OTHER_WORDS: &[&str] = &[
    "the", "的", "7", "二十", "2nd", "6a", "3-2", "and", "to", "ab-12", "dark", "深", "qiuck",
    "弧", "zebra", "not", "no wait",
];
const EFFECTS: &[&str] = &[
    r#"set: {"flag": true}"#,
    r#"set: {"flag": false}"#,
    r#"set: {"tone": "dark"}, priority: 5"#,
    r#"set: {"tone": "light"}, weak: true"#,
    r#"doubt: "question""#,
];
const DECLARATIONS: &str = r#"
    fields: {
        "flag": (kind: Bool), "count": (kind: Int), "ids": (kind: List(Id)), "keys": (kind: List(Key)),
        "tone": (kind: Enum(["dark", "light"]), words: {"dark": ["深 [红]"]}),
    },
    classes: {"pet": ["[quick] fox|狐 $"], "chain": ["red|<chain> <pet>|^ 红 <chain>"]},
    shapes: {"code": r"[a-z]+-\d+"},
    slips: {"quick": [], "狐": ["弧"]},
"#;

type Rule = (usize, Vec<String>, &'static str);

fn phrase() -> impl Strategy<Value = String> {
    let leaf = || prop_oneof![2 => select(WORDS), 1 => select(NAMES)].prop_map(String::from);
    let part = leaf().prop_recursive(3, 8, 2, |part| {
        (part.clone(), part, 0..3).prop_map(|(a, b, form)| match form {
            0 => format!("({a}|{b})"),
            1 => format!("[{a}] {b}"),
            _ => format!("{a} [{b}]"),
        })
    });
    let parts = prop::collection::vec(part, 1..3);
    (
        select(&["", "", "", "^"][..]),
        parts,
        select(&["", "", "", "$"][..]),
    )
        .prop_map(|(opening, parts, closing)| format!("{opening}{}{closing}", parts.join(" ")))
}

fn rules() -> impl Strategy<Value = Vec<Rule>> {
    let rule = (prop::collection::vec(phrase(), 1..4), select(EFFECTS));
    prop::collection::vec(rule, 2..8).prop_map(|rules| {
        let numbered = rules.into_iter().enumerate();
        numbered
            .map(|(id, (phrases, effect))| (id, phrases, effect))
            .collect()
    })
}

fn texts() -> impl Strategy<Value = Vec<String>> {
    let word = prop_oneof![select(WORDS), select(OTHER_WORDS)];
    let text = prop::collection::vec((word, select(&[" ", " ", " ", ""][..])), 1..12);
    let text = text.prop_map(|words| words.iter().flat_map(|(word, gap)| [*word, gap]).collect());
    prop::collection::vec(text, 20)
}

/// A pack with its rules dealt out over some files.
fn load(rules: &[Rule], files: usize, common_rules: bool) -> Rules {
    let table = |file: usize| {
        let own = rules.iter().skip(file).step_by(files);
        let own = own.map(|(id, phrases, effect)| {
            format!("(id: \"r{id}\", phrases: {phrases:?}, {effect}),")
        });
        let declarations = if file + 1 == files { DECLARATIONS } else { "" };
        let text = format!(
            "({declarations} common_rules: {common_rules}, rules: [{}])",
            String::from_iter(own)
        );
        File::parse("zoo", 1, Arc::new(Source::new(format!("{file}.ron"), text))).unwrap()
    };
    Rules::with_overlays((0..files).map(table).collect(), Vec::new()).unwrap()
}

/// Asserts that both matchers find the same rules over the same tokens. Gives how many they found.
fn compare_matchers<'t>(bench: &Bench<'_>, texts: impl Iterator<Item = &'t str>) -> usize {
    let mut grammar = Grammar::new(bench);
    let phrases = bench
        .rules()
        .flat_map(|(id, rule)| rule.value.phrases.iter().map(move |it| (id, rule.file, it)));
    let phrases: Vec<_> = phrases
        .map(|(id, file, phrase)| (id, grammar.phrase(file, phrase)))
        .collect();
    let (mut reading, mut count) = (Reading::default(), 0);
    for text in texts {
        reading.cut(&bench.pack, text).unwrap();
        let naive = Naive::new(&grammar, &reading);
        let mut expected = BTreeSet::new();
        for (rule, form) in phrases
            .iter()
            .flat_map(|(id, forms)| forms.iter().map(move |form| (*id, form)))
        {
            for start in 0..reading.tokens.list.len() {
                let ends = naive.ends(form, start, &mut |_| {});
                expected.extend(ends.into_iter().map(|end| (rule, start, end)));
            }
        }
        let found = reading.chart.matches.iter();
        let found: BTreeSet<_> = found
            .map(|found| (found.rule, found.tokens().start, found.tokens().end))
            .collect();
        assert_eq!(found, expected, "{text}");
        count += found.len();
    }
    count
}

#[test]
fn both_matchers_agree_on_the_sprint_examples() {
    let rules = Rules::builtin();
    let bench = Bench::of(&rules, "sprint").unwrap();
    let examples = bench
        .rules()
        .filter_map(|(_, rule)| rule.value.examples.first());
    let found = compare_matchers(&bench, examples.map(|example| example.text.as_str()));
    assert!(found > bench.pack.rules.len());
}

#[test]
fn a_class_of_many_words_that_many_rules_use_is_indexed_whole() {
    let name = |n: usize| {
        format!("{n:04}")
            .bytes()
            .map(|digit| char::from(digit + 49))
            .collect::<String>()
    };
    let words: Vec<String> = (0..1_500).map(|n| format!("noun{}", name(n))).collect();
    let rules = words.iter().enumerate().map(|(n, word)| {
        let phrases = format!(r#""verb{} <noun>", "again {word}""#, name(n));
        format!(r#"(id: "r{n}", phrases: [{phrases}], set: {{"n": {n}}}),"#)
    });
    let text = format!(
        r#"(fields: {{"n": (kind: Int)}}, classes: {{"noun": {words:?}}}, rules: [{}])"#,
        String::from_iter(rules)
    );
    let file = File::parse("wide", 1, Arc::new(Source::new("wide.ron", text))).unwrap();
    let rules = Rules::with_overlays(vec![file], Vec::new()).unwrap();
    let mut parser = Parser::new(&rules, "wide").unwrap();
    for n in [0, 700, 1_499] {
        let mut read = |text: String| parser.parse(&text).values.get("n").and_then(Value::as_int);
        assert_eq!(read(format!("verb{} {}", name(7), words[n])), Some(7));
        assert_eq!(read(format!("again {}", words[n])), Some(n as i64));
    }
}

#[test]
fn of_rules_that_tie_the_first_by_id_is_taken() {
    let tie = |first: &str, second: &str| {
        let rules = [
            (0, vec![first.into()], EFFECTS[0]),
            (1, vec![second.into()], EFFECTS[1]),
        ];
        let parsed = Parser::new(&load(&rules, 1, false), "zoo")
            .unwrap()
            .parse("fox");
        (
            parsed.values.get("flag").and_then(Value::as_bool),
            parsed.doubts[0].kind.clone(),
        )
    };
    for (first, second) in [("^fox", "<pet>"), ("<pet>", "^fox"), ("<pet>", "fox")] {
        assert_eq!(tie(first, second), (Some(true), "ambiguous_phrase".into()));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_index_finds_just_what_the_naive_matcher_does(rules in rules(), texts in texts()) {
        let rules = load(&rules, 1, false);
        let bench = Bench::of(&rules, "zoo").unwrap();
        compare_matchers(&bench, texts.iter().map(String::as_str));
    }

    #[test]
    fn the_order_of_rules_phrases_and_files_changes_no_result(
        (written, mut shuffled) in rules().prop_flat_map(|rules| (Just(rules.clone()), Just(rules).prop_shuffle())),
        texts in texts(),
    ) {
        shuffled.iter_mut().for_each(|(_, phrases, _)| phrases.reverse());
        let [mut one, mut other] =
            [load(&written, 1, true), load(&shuffled, 3, true)].map(|rules| Parser::new(&rules, "zoo").unwrap());
        for text in &texts {
            let [one, other] = [&mut one, &mut other].map(|parser| {
                let parsed = parser.parse(text);
                let pieces = parser.request().reading.pieces.iter();
                let winners: Vec<_> = pieces.map(|piece| (piece.tokens.clone(), piece.matched.map(|(rule, _)| rule))).collect();
                (parsed.status, parsed.values, parsed.confidence, parsed.doubts, winners)
            });
            prop_assert_eq!(one, other, "{}", text);
        }
    }
}
