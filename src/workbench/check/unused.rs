//! Things that are declared and that nothing uses. Most are a mistyped name of something that is.

use std::collections::{BTreeMap, BTreeSet};

use crate::pack::format::located::{Entries, Located};
use crate::pack::format::{COMMON, File};
use crate::pack::lexicon::reserved;
use crate::pack::text::problem::{Problem, Severity, msg};
use crate::pack::text::suggest::nearest_at_first;
use crate::pack::text::tokens::folded;
use crate::pack::{Cause, Pack};
use crate::rules::Rules;
use crate::workbench::grammar::{Class, Grammar, LIST_CLASSES};

const IMPLIED: [&str; 5] = [
    "time.duration",
    "time.date",
    "time.time",
    "number.percent_after",
    "number.percent_before",
];

/// What each pack uses. Under `common` is what any of them does.
#[derive(Default)]
pub(super) struct Uses(BTreeMap<String, Used>);

#[derive(Default)]
struct Used {
    classes: BTreeSet<String>,
    penalties: BTreeSet<String>,
    /// The words with slips that some phrase holds.
    slips: BTreeSet<String>,
}

impl Uses {
    /// Records what a pack uses, given the grammar of all its rules.
    pub fn record(&mut self, grammar: &mut Grammar<'_>) {
        for name in reserved::CLASSES
            .map(|(name, _)| name)
            .iter()
            .chain(&LIST_CLASSES)
        {
            grammar.add(name);
        }
        // The compiler reads times and percentages through classes that no rule names.
        let implied = grammar
            .bench
            .draft
            .classes
            .keys()
            .filter(|name| IMPLIED.contains(name));
        for name in Vec::from_iter(implied) {
            grammar.add(name);
        }
        let (pack, draft) = (&grammar.bench.pack, &grammar.bench.draft);
        let classes = grammar.classes.keys().filter_map(|class| match class {
            Class::Named(name) => Some(name.clone()),
            _ => None,
        });
        let raised = pack.rules.iter().filter_map(|rule| rule.doubt);
        let penalties = raised
            .map(|cause| &*pack.penalty(cause).name)
            .chain(Cause::BUILT_IN);
        // A built-in pack's system may raise penalties of its own.
        let builtin = grammar.bench.files.iter().filter(|file| file.layer == 0);
        let builtin = builtin.flat_map(|file| names(&file.table.penalties));
        let penalties = penalties.chain(builtin.map(Located::as_str));
        let slips = draft.slips.keys().filter(|word| holds_word(pack, word));
        for owner in [&pack.name, COMMON] {
            let used = self.0.entry(owner.into()).or_default();
            used.classes.extend(classes.clone());
            used.penalties.extend(penalties.clone().map(str::to_owned));
            used.slips
                .extend(slips.clone().map(|word| (*word).to_owned()));
        }
    }

    pub fn lint(&self, rules: &Rules, only: Option<&str>) -> Vec<Problem> {
        let mut files = rules.files();
        // It takes every pack to show that something in `common` is unused.
        files.retain(|file| only.is_none() || file.pack != COMMON);
        // An overlay that switches a built-in rule off need not clear up after it.
        if files.iter().any(|file| file.layer > 0) {
            files.retain(|file| file.layer > 0);
        }
        let used = files
            .into_iter()
            .filter_map(|file| Some((file, self.0.get(&file.pack)?)));
        used.flat_map(|(file, used)| used.lint(file)).collect()
    }
}

impl Used {
    fn lint(&self, file: &File) -> Vec<Problem> {
        let table = &file.table;
        let declared = [
            (names(&table.classes), &self.classes, "lint.class_unused"),
            (names(&table.shapes), &self.classes, "lint.class_unused"),
            (
                names(&table.penalties),
                &self.penalties,
                "lint.penalty_unused",
            ),
            (names(&table.slips), &self.slips, "lint.slip_unused"),
        ];
        let warning = |name: &Located, key: &'static str| {
            file.problem(Severity::Warning, name, msg!(key, name = name))
        };
        let mut problems = Vec::new();
        for (names, used, key) in declared {
            let unused = names
                .into_iter()
                .filter(|name| !used.contains(name.as_str()));
            problems.extend(unused.enumerate().map(|(found, name)| {
                let known = used.iter().map(String::as_str);
                warning(name, key).nearest(nearest_at_first(found, name, known))
            }));
        }
        let idle = table.rules.iter().filter(|rule| {
            rule.doubt.is_none()
                && (rule.harmless_in_aside || rule.unless.len() + rule.only_with.len() > 0)
        });
        problems.extend(idle.map(|rule| warning(&rule.id, "lint.no_doubt_to_lift")));
        let mute = table
            .checks
            .iter()
            .filter(|check| check.says == Default::default());
        problems.extend(mute.map(|check| warning(&check.id, "lint.check_says_nothing")));
        problems
    }
}

fn names<V>(entries: &Entries<V>) -> Vec<&Located> {
    entries.iter().map(|(name, _)| name).collect()
}

fn holds_word(pack: &Pack, word: &str) -> bool {
    let word = folded(word);
    let mut han = pack.lexicon.han.literals();
    pack.lexicon.words.get(&word).is_some() || han.any(|(text, _)| text.contains(&word))
}
