//! Finding a word in patterns, and taking out just the wordings that hold it.

use std::collections::BTreeMap;

use super::pattern::Node;
use crate::pack::limits::FORGETTING_STEPS;
use crate::pack::text::script::is_han;
use crate::pack::text::tokens::Tokens;

/// One word or several, as folded tokens. Each Chinese character is a token.
#[derive(Debug)]
pub(crate) struct Word(Vec<String>);

/// The wordings of a part of a pattern, by how many of the word's tokens they end with.
type Ways = BTreeMap<usize, Vec<Node>>;

impl Word {
    /// `None` for a text with no token.
    pub fn of(text: &str) -> Option<Self> {
        let tokens = Tokens::of(text);
        let each = (0..tokens.list.len()).map(|index| tokens.text(index).to_owned());
        Some(Self(each.collect())).filter(|word| !word.0.is_empty())
    }

    /// Whether a plain text holds it.
    pub fn is_in_text(&self, text: &str) -> bool {
        let tokens = Tokens::of(text);
        let mut literals = tokens.literals();
        literals
            .try_fold(0, |seen, it| self.pass(seen, it))
            .is_none()
    }

    /// Whether any wording of a pattern holds it. The pattern's classes are not looked into.
    pub fn is_in(&self, node: &Node) -> bool {
        let mut walk = Walk::new(self);
        self.may_be_in(node) && walk.ways(node, 0).is_some() && walk.found
    }

    /// The pattern less the wordings that hold it, if any are left. The outer `None` is past the limit.
    pub fn taken_from(&self, node: Node) -> Option<Option<Node>> {
        if !self.may_be_in(&node) {
            return Some(Some(node));
        }
        let ways = Walk::new(self).ways(&node, 0)?;
        Some((!ways.is_empty()).then(|| Node::Choice(ways.into_values().flatten().collect())))
    }

    fn may_be_in(&self, node: &Node) -> bool {
        match node {
            Node::Literal(text) => text.contains(&self.0[0]),
            Node::Sequence(nodes) | Node::Choice(nodes) => {
                nodes.iter().any(|it| self.may_be_in(it))
            }
            Node::Class(_) | Node::Slot { .. } => false,
        }
    }

    /// How much of the word has been seen after a literal, or `None` if it was all seen.
    fn pass(&self, seen: usize, literal: &str) -> Option<usize> {
        literal
            .split_inclusive(is_han)
            .try_fold(seen, |seen, token| {
                let fits =
                    |&n: &usize| self.0[n] == token && self.0[..seen].ends_with(&self.0[..n]);
                Some((0..=seen).rfind(fits).map_or(0, |n| n + 1)).filter(|&n| n < self.0.len())
            })
    }
}

struct Walk<'w> {
    word: &'w Word,
    found: bool,
    /// Parts are copied where the word may begin, and copies of copies could grow without end.
    steps_left: usize,
}

impl<'w> Walk<'w> {
    fn new(word: &'w Word) -> Self {
        Self {
            word,
            found: false,
            steps_left: FORGETTING_STEPS,
        }
    }

    fn ways(&mut self, node: &Node, seen: usize) -> Option<Ways> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        let mut ways = Ways::new();
        match node {
            Node::Class(_) | Node::Slot { .. } => ways.entry(0).or_default().push(node.clone()),
            Node::Literal(text) => match self.word.pass(seen, text) {
                Some(seen) => ways.entry(seen).or_default().push(node.clone()),
                None => self.found = true,
            },
            Node::Choice(options) => {
                for option in options {
                    for (seen, nodes) in self.ways(option, seen)? {
                        ways.entry(seen).or_default().extend(nodes);
                    }
                }
            }
            Node::Sequence(parts) => {
                ways.insert(seen, vec![Node::Sequence(Vec::new())]);
                for part in parts {
                    for (seen, heads) in std::mem::take(&mut ways) {
                        let head = match <[Node; 1]>::try_from(heads) {
                            Ok([Node::Sequence(head)]) => head,
                            Ok(head) => head.into(),
                            Err(heads) => vec![Node::Choice(heads)],
                        };
                        for (seen, tails) in self.ways(part, seen)? {
                            self.steps_left = self.steps_left.checked_sub(size(&head))?;
                            let whole = head.iter().cloned().chain([Node::Choice(tails)]);
                            ways.entry(seen)
                                .or_default()
                                .push(Node::Sequence(whole.collect()));
                        }
                    }
                }
            }
        }
        Some(ways)
    }
}

fn size(nodes: &[Node]) -> usize {
    let inner = nodes.iter().map(|node| match node {
        Node::Sequence(nodes) | Node::Choice(nodes) => size(nodes),
        _ => 0,
    });
    nodes.len() + inner.sum::<usize>()
}
