//! The pattern notation (`grammar/pattern.pest`), parsed into a tree of folded literals.

use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;

use crate::pack::limits::{PATTERN_CHARS, PATTERN_DEPTH};
use crate::pack::text::problem::{Message, msg};
use crate::pack::text::tokens::Tokens;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/pattern.pest"]
struct Grammar;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Pattern {
    /// `^`: nothing but a mark may come before it.
    pub opens_clause: bool,
    /// `$`: nothing but a mark may come after it.
    pub closes_clause: bool,
    pub root: Node,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Node {
    /// A folded word, number, mark or run of Han.
    Literal(String),
    Class(String),
    Slot {
        field: String,
        role: Option<String>,
    },
    Sequence(Vec<Node>),
    /// An optional part is a choice that includes the empty sequence.
    Choice(Vec<Node>),
}

impl Pattern {
    fn anywhere(root: Node) -> Self {
        Self {
            opens_clause: false,
            closes_clause: false,
            root,
        }
    }
}

impl Node {
    pub fn may_be_empty(&self) -> bool {
        match self {
            Self::Sequence(parts) => parts.iter().all(Self::may_be_empty),
            Self::Choice(options) => options.iter().any(Self::may_be_empty),
            _ => false,
        }
    }
}

/// One pattern for each alternative at the top of a phrase.
pub(crate) fn parse(text: &str) -> Result<Vec<Pattern>, Message> {
    if text.chars().count() > PATTERN_CHARS || depth(text) > PATTERN_DEPTH {
        return Err(msg!(
            "rules.pattern_too_big",
            length = PATTERN_CHARS,
            depth = PATTERN_DEPTH
        ));
    }
    // A long list of phrases is mostly plain words, and the grammar would be most of its cost.
    let patterns = if text.chars().all(|c| c.is_alphanumeric() || c == ' ') {
        vec![Pattern::anywhere(Node::Sequence(vec![words(text)]))]
    } else {
        by_grammar(text)?
    };
    if patterns.iter().any(|pattern| pattern.root.may_be_empty()) {
        return Err(msg!("rules.pattern_empty", pattern = text));
    }
    Ok(patterns)
}

fn by_grammar(text: &str) -> Result<Vec<Pattern>, Message> {
    let parsed = Grammar::parse(Rule::phrase, text).map_err(|error| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        msg!(
            "rules.pattern_syntax",
            pattern = text,
            position = text.get(..at).unwrap_or(text).chars().count() + 1
        )
    })?;
    Ok(parsed
        .filter(|pair| pair.as_rule() == Rule::pattern)
        .map(pattern)
        .collect())
}

fn pattern(pair: Pair<'_, Rule>) -> Pattern {
    let mut pattern = Pattern::anywhere(Node::Sequence(Vec::new()));
    for part in pair.into_inner() {
        match part.as_rule() {
            Rule::opening => pattern.opens_clause = true,
            Rule::closing => pattern.closes_clause = true,
            _ => pattern.root = node(part),
        }
    }
    pattern
}

/// Measured before parsing, because the parser recurses.
fn depth(text: &str) -> usize {
    let mut escaped = false;
    let levels = text.chars().scan(0usize, |level, c| {
        match c {
            '(' | '[' if !escaped => *level += 1,
            ')' | ']' if !escaped => *level = level.saturating_sub(1),
            _ => {}
        }
        escaped = c == '\\' && !escaped;
        Some(*level)
    });
    levels.max().unwrap_or(0)
}

fn node(pair: Pair<'_, Rule>) -> Node {
    let (rule, text) = (pair.as_rule(), pair.as_str());
    let mut inner = pair.into_inner();
    let mut name = || inner.next().map(|name| name.as_str().to_owned());
    match rule {
        Rule::words => words(&unescape(text)),
        Rule::class => Node::Class(name().unwrap_or_default()),
        Rule::slot => Node::Slot {
            field: name().unwrap_or_default(),
            role: name(),
        },
        Rule::optional => Node::Choice(
            inner
                .map(node)
                .chain([Node::Sequence(Vec::new())])
                .collect(),
        ),
        Rule::choice => Node::Choice(inner.map(node).collect()),
        _ => Node::Sequence(inner.map(node).collect()),
    }
}

fn words(text: &str) -> Node {
    let tokens = Tokens::of(text);
    Node::Sequence(
        tokens
            .literals()
            .map(|word| Node::Literal(word.into()))
            .collect(),
    )
}

/// The pattern that matches `text` and nothing else.
pub(crate) fn escape(text: &str) -> String {
    let is_mark = |c: char| Grammar::parse(Rule::reserved, c.encode_utf8(&mut [0; 4])).is_ok();
    text.chars()
        .flat_map(|c| is_mark(c).then_some('\\').into_iter().chain([c]))
        .collect()
}

fn unescape(text: &str) -> String {
    let mut chars = text.chars();
    std::iter::from_fn(|| {
        chars
            .next()
            .and_then(|c| if c == '\\' { chars.next() } else { Some(c) })
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: &str) -> String {
        parse(text).unwrap_err().key.into_owned()
    }

    #[test]
    fn anchors_and_escapes_are_read() {
        let pattern = parse("^ \\( a $|b").unwrap().remove(0);
        assert!(pattern.opens_clause && pattern.closes_clause);
        assert!(format!("{:?}", pattern.root).contains(r#"[Literal("("), Literal("a")]"#));
    }

    #[test]
    fn plain_words_read_as_the_grammar_reads_them() {
        for text in ["go", " Dry  run 2 ", "並行 三个e2e"] {
            assert_eq!(parse(text).unwrap(), by_grammar(text).unwrap());
        }
        assert_eq!(refusal(" "), "rules.pattern_empty");
    }

    #[test]
    fn faulty_patterns_are_told_apart() {
        assert_eq!(refusal("(a|b"), "rules.pattern_syntax");
        assert_eq!(refusal("[a] (b|)"), "rules.pattern_empty");
        assert_eq!(refusal(&"(".repeat(100)), "rules.pattern_too_big");
    }
}
