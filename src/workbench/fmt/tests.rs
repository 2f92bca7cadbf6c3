use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::pack::compile::compile;
use crate::pack::format::File;
use crate::rules::builtin;

fn formatted(text: &str) -> String {
    let laid_out = |text: &str| print(syntax::parse(&Source::new("t.ron", text)).unwrap());
    let once = laid_out(text);
    assert_eq!(laid_out(&once), once);
    once
}

#[test]
fn vocabulary_is_sorted_within_its_groups_and_faulty_phrases_are_left() {
    let table = r#"( classes:{"a":["z|(y|b) c", "z | \\|", // why
        "q|p", "p",

        // more
        "n|m"], "bad": ["(b", "a)"]}, later_key : Some (r"a|\d"))"#;
    let expected = r#"(
    classes: {
        "a": [
            "(y|b) c|z",
            "z | \\|", // why
            "p|q",

            // more
            "m|n",
        ],
        "bad": ["(b", "a)"],
    },
    later_key: Some(r"a|\d"),
)
"#;
    assert_eq!(formatted(table), expected);
}

#[test]
fn a_long_phrase_is_wrapped_in_its_order() {
    let words: Vec<String> = (0..40).rev().map(|n| format!("(词{n};w)")).collect();
    let text = formatted(&format!("(rules: [(phrases: [{:?}])])", words.join("|")));
    assert!(text.lines().all(|line| width(line) <= LINE_WIDTH));
    let strings: Vec<&str> = text.split('"').skip(1).step_by(2).collect();
    assert_eq!(strings.join("|"), words.join("|"));
}

#[test]
fn what_is_not_ron_is_refused_at_its_line() {
    for text in [
        "\n(rules: [".to_owned(),
        format!("\n{}", "[".repeat(50_000)),
    ] {
        let refusal = format(&Source::new("t.ron", text)).unwrap_err();
        assert_eq!(refusal.place.line, Some(2));
    }
    assert_eq!(formatted("// nothing yet"), "// nothing yet\n");
}

#[test]
fn the_built_in_tables_still_compile_once_formatted() {
    let file = |(pack, source): (&str, Source)| {
        let source = Source::new(&source.name, format(&source).unwrap());
        File::parse(pack, 0, source.into()).unwrap()
    };
    let files: Vec<File> = builtin::sources().map(file).collect();
    compile("sprint", &files.iter().collect::<Vec<_>>()).unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn comments_and_values_survive_wherever_the_comments_stand(gaps in prop::collection::vec(0..9usize, 32)) {
        let tokens = r##"( a : [ -1.5 , "//,(" , ] , b : { "k" : ( en : r#"""# ) } , d : [ ] )"##;
        let gap = |n: usize| ["// c\n", "/* c /* , */ */", "\n\n", "\n// c\n\n"].get(n).copied().unwrap_or(" ");
        let text: String = tokens.split(' ').zip(gaps).flat_map(|(token, n)| [gap(n), token]).collect();
        let tidy = formatted(&text);
        prop_assert_eq!(tidy.matches(" c\n").count(), text.matches(" c\n").count());
        prop_assert_eq!(tidy.matches("/* c").count(), text.matches("/* c").count());
        prop_assert_eq!(ron::from_str::<ron::Value>(&tidy), ron::from_str::<ron::Value>(&text));
    }
}
