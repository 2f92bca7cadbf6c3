//! Rules as they are written: the phrase behind a match, the lines of a rule, and what an edit touched.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::bench::Bench;
use super::fmt::phrases::alternatives;
use super::grammar::Grammar;
use super::why_not::naive::Naive;
use crate::base::error::Error;
use crate::base::layout::excerpt;
use crate::pack::compile::merge::{Draft, Written};
use crate::pack::format::table::RuleDraft;
use crate::pack::format::{COMMON, File};
use crate::parse::request::Request;
use crate::rules::Rules;

/// Longer matches are lists or free text, where the simple matcher is slow.
const MATCH_BYTES: usize = 120;
const PHRASE_CHARS: usize = 200;
const LISTED_LINES: usize = 60;

/// The rules of one pack, to look things up in.
pub(crate) struct Phrasebook<'r>(Bench<'r>);

/// The lines of a table that hold one rule.
#[derive(Debug, Serialize)]
pub(crate) struct Lines {
    pub file: String,
    /// The number of the first.
    pub line: usize,
    pub lines: Vec<String>,
    pub is_built_in: bool,
}

/// A rule that was added, changed or removed.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct EditedRule {
    /// The folder of its table.
    pub pack: String,
    /// Its id.
    pub rule: String,
    /// Where it is written, as `file:line`, if it is still in force.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

impl<'r> Phrasebook<'r> {
    pub fn of(rules: &'r Rules, pack: &str) -> Result<Self, Error> {
        Bench::of(rules, pack).map(Self)
    }

    /// The alternative of a rule's phrases that these words fit.
    pub fn phrase(&self, id: &str, words: &str) -> Option<String> {
        let rule = self.0.draft.rules.get(id)?;
        let phrases = &rule.value.phrases;
        let written: Vec<&str> = phrases
            .iter()
            .filter_map(|phrase| alternatives(phrase))
            .flatten()
            .collect();
        let plainly = match written[..] {
            [only] => Some(only),
            _ => written
                .iter()
                .copied()
                .find(|it| it.eq_ignore_ascii_case(words)),
        };
        let found = plainly.or_else(|| self.first_to_fit(rule.file, &written, words))?;
        Some(excerpt(found, PHRASE_CHARS))
    }

    fn first_to_fit<'p>(&self, file: &File, phrases: &[&'p str], words: &str) -> Option<&'p str> {
        let mut request = Request::new(self.0.pack.clone());
        request
            .read((words.len() <= MATCH_BYTES).then_some(words)?)
            .ok()?;
        let mut grammar = Grammar::new(&self.0);
        let forms = Vec::from_iter(phrases.iter().map(|phrase| grammar.phrase(file, phrase)));
        let (naive, end) = (
            Naive::new(&grammar, &request.reading),
            request.reading.tokens.list.len(),
        );
        let fits = |form| naive.ends(form, 0, &mut |_| {}).contains(&end);
        Some(phrases[forms.iter().position(|forms| forms.iter().any(fits))?])
    }

    /// The id of every rule, in force or switched off.
    pub fn ids(&self) -> Vec<&'r str> {
        let Draft {
            rules, disabled, ..
        } = &self.0.draft;
        rules.keys().chain(disabled.keys()).copied().collect()
    }

    /// From the line that opens a rule to the one before the next rule.
    pub fn lines(&self, id: &str) -> Option<Lines> {
        let Draft {
            rules, disabled, ..
        } = &self.0.draft;
        let Written { file, name, .. } = rules.get(id).or_else(|| disabled.get(id))?;
        let opening = |name| {
            let line = file.position(name).0;
            line - usize::from(
                file.source
                    .line(line - 1)
                    .is_some_and(|above| above.trim() == "("),
            )
        };
        let first = opening(name);
        let later = file.table.rules.iter().map(|rule| opening(&rule.id));
        let next = later
            .filter(|&line| line > first)
            .min()
            .unwrap_or(usize::MAX);
        let lines = (first..next)
            .take(LISTED_LINES)
            .map_while(|number| file.source.line(number));
        let mut lines: Vec<String> = lines.map(str::to_owned).collect();
        while lines
            .last()
            .is_some_and(|last| last.trim().is_empty() || last.trim().starts_with("//"))
        {
            lines.pop();
        }
        Some(Lines {
            file: file.source.name.clone(),
            line: first,
            lines,
            is_built_in: file.layer == 0,
        })
    }
}

/// The rules that act differently under `new` than under `old`, in every pack or in `only` one.
pub(crate) fn edited(old: &Rules, new: &Rules, only: Option<&str>) -> Vec<EditedRule> {
    if old.digest() == new.digest() {
        return Vec::new();
    }
    let acts = |rule: &Written<'_, RuleDraft>| {
        let rule = RuleDraft {
            reason: String::new(),
            examples: Vec::new(),
            counter_examples: Vec::new(),
            ..rule.value.clone()
        };
        format!("{rule:?}")
    };
    let sides = [old.files(), new.files()];
    let overlaid = sides.iter().flatten().filter(|file| file.layer > 0);
    let mut packs = BTreeSet::from_iter(overlaid.map(|file| file.pack.as_str()));
    packs.retain(|&pack| only.is_none_or(|only| [only, COMMON].contains(&pack)));
    let mut edited: Vec<EditedRule> = Vec::new();
    for pack in packs {
        // Both sets loaded, so merging finds no fault.
        let [before, after] = sides
            .each_ref()
            .map(|files| Draft::merge(pack, files, &mut Vec::new()).rules);
        for id in BTreeSet::from_iter(before.keys().chain(after.keys())) {
            let versions = [before.get(id), after.get(id)];
            let is_own = versions.iter().flatten().any(|rule| rule.file.pack == pack);
            if is_own && versions[0].map(acts) != versions[1].map(acts) {
                edited.push(EditedRule {
                    pack: pack.into(),
                    rule: (*id).into(),
                    source: versions[1].map(Written::place),
                });
            }
        }
    }
    edited
}
