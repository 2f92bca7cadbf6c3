//! Looking a word or a name up in the tables in force, which a user may have no files of.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::fmt::phrases::alternatives;
use super::fmt::syntax::{self, Item, Part, items};
use super::list::Entry;
use crate::base::layout::excerpt;
use crate::pack::format::located::Located;
use crate::pack::format::table::Kind;
use crate::pack::format::word::Word;
use crate::pack::format::{COMMON, File, pattern};
use crate::pack::text::problem::{Problem, Severity, msg};
use crate::pack::text::suggest::nearest;
use crate::rules::Rules;

/// What `rules find` or `rules show` found.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Found {
    /// Lowest layer first.
    pub found: Vec<Mention>,
}

/// One entry of a table.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Mention {
    /// The name of its folder.
    pub pack: String,
    /// The table's key that it stands under, such as `rules` or `classes`.
    pub key: String,
    #[serde(flatten)]
    pub entry: Entry,
    /// For `find`, the alternatives that hold the word. For `show`, a table with the entry alone.
    pub text: String,
    /// For a class, the rules, classes and fields that name it.
    pub used_by: BTreeSet<String>,
}

/// Each entry that has words: its key, its name and its phrases.
fn holders(file: &File) -> impl Iterator<Item = (&'static str, &Located, Vec<String>)> {
    let table = &file.table;
    let texts = |phrases: &[Located]| Vec::from_iter(phrases.iter().map(Located::to_string));
    let rules = table
        .rules
        .iter()
        .map(move |it| ("rules", &it.id, texts(&it.phrases)));
    let classes = table
        .classes
        .iter()
        .map(move |(name, it)| ("classes", name, texts(it)));
    let fields = table.fields.iter().map(move |(name, field)| {
        let kind = match &field.kind {
            Some(Kind::List(kind)) => Some(&**kind),
            kind => kind.as_ref(),
        };
        let mut words: Vec<String> = field.words.iter().flat_map(|it| texts(&it.1)).collect();
        if let Some(Kind::Enum(values)) = kind {
            words.extend(values.iter().map(|value| pattern::escape(value)));
        }
        ("fields", name, words)
    });
    let numerals = table.numerals.iter().map(|it| ("numerals", &it.0));
    let ordinals = table.ordinals.iter().map(|it| ("ordinals", &it.0));
    let plain = numerals
        .chain(ordinals)
        .chain(table.forget.iter().map(|it| ("forget", it)));
    let plain = plain.map(|(key, word)| (key, word, vec![pattern::escape(word)]));
    rules.chain(classes).chain(fields).chain(plain)
}

fn holding<'p>(word: &Word, phrases: &'p [String]) -> Vec<&'p str> {
    let all = phrases.iter().filter_map(|it| alternatives(it)).flatten();
    all.filter(|it| {
        pattern::parse(it)
            .iter()
            .flatten()
            .any(|it| word.is_in(&it.root))
    })
    .collect()
}

/// Whether two folders can be part of one pack.
fn meet(a: &str, b: &str) -> bool {
    a == b || a == COMMON || b == COMMON
}

impl Mention {
    fn new(file: &File, key: &str, entry: Entry, text: String, files: &[&File]) -> Self {
        let (named, is_class) = (
            format!("<{}>", entry.id),
            matches!(key, "classes" | "shapes"),
        );
        let near = files
            .iter()
            .filter(|other| is_class && meet(&other.pack, &file.pack));
        let users = near.flat_map(|file| holders(file));
        let users = users.filter(|(.., phrases)| phrases.iter().any(|it| it.contains(&named)));
        let used_by = users.map(|(_, name, _)| name.to_string()).collect();
        Self {
            pack: file.pack.clone(),
            key: key.into(),
            entry,
            text,
            used_by,
        }
    }
}

/// The tables of one pack with those of `common`, or all tables.
fn files<'r>(rules: &'r Rules, only: Option<&str>) -> Result<Vec<&'r File>, Problem> {
    only.filter(|&name| name != COMMON)
        .map(|name| rules.pack(name))
        .transpose()?;
    let mut files = rules.files();
    files.retain(|file| only.is_none_or(|name| [name, COMMON].contains(&&*file.pack)));
    Ok(files)
}

impl Found {
    /// Every entry with a phrase that holds a word.
    pub fn word(rules: &Rules, text: &str, only: Option<&str>) -> Result<Self, Problem> {
        let (files, mut found) = (files(rules, only)?, Vec::new());
        let word = Word::of(text);
        for (file, word) in files.iter().filter_map(|file| Some((file, word.as_ref()?))) {
            for (key, name, phrases) in holders(file) {
                let text = holding(word, &phrases).join("|");
                if !text.is_empty() {
                    let entry = Entry {
                        id: name.to_string(),
                        source: file.place(name),
                        layer: file.layer,
                    };
                    found.push(Mention::new(file, key, entry, text, &files));
                }
            }
        }
        Ok(Self { found })
    }

    /// Every entry of this id or name, under any key, and then the classes that they name.
    pub fn name(rules: &Rules, name: &str, only: Option<&str>) -> Result<Self, Problem> {
        let files = files(rules, only)?;
        let bare = name.trim_start_matches('<').trim_end_matches('>');
        let mut found = named(bare, &files);
        if found.is_empty() {
            let known = files
                .iter()
                .flat_map(|file| holders(file))
                .map(|it| it.1.as_str());
            let unknown = Problem::error(msg!("workbench.show.unknown", name = excerpt(name, 80)));
            return Err(unknown.nearest(nearest(bare, known)));
        }
        let used: BTreeSet<(&str, &str)> = found
            .iter()
            .flat_map(|it| {
                let opened = it.text.split('<').skip(1);
                opened.filter_map(|rest| Some((rest.split_once('>')?.0, &*it.pack)))
            })
            .collect();
        let classes = used
            .into_iter()
            .filter(|it| it.0 != bare)
            .flat_map(|(class, pack)| {
                let all = named(class, &files).into_iter();
                all.filter(move |it| {
                    matches!(&*it.key, "classes" | "shapes") && meet(&it.pack, pack)
                })
            });
        let classes: Vec<Mention> = classes.collect();
        found.extend(classes);
        Ok(Self { found })
    }
}

fn named(name: &str, files: &[&File]) -> Vec<Mention> {
    let quoted = format!("{name:?}");
    let mut found = Vec::new();
    for file in files
        .iter()
        .filter(|file| file.source.text.contains(&quoted))
    {
        let tree = syntax::parse(&file.source).unwrap_or_default();
        for section in items(&tree).flat_map(|table| items(&table.parts)) {
            let has_id = |it: &Item| items(&it.parts).any(|id| id.key == "id" && id.head == quoted);
            let is_it = |it: &&Item| {
                it.key == quoted || has_id(it) || (section.key == "disable" && it.head == quoted)
            };
            for item in items(&section.parts).filter(is_it) {
                let around = |key: &str, head: &str, item| Item {
                    key: key.into(),
                    head: head.into(),
                    parts: vec![Part::Item(item)],
                    offset: 0,
                };
                let alone = around("", "(", around(&section.key, &section.head, item.clone()));
                let line = file.source.line_of(item.offset);
                let source = format!("{}:{line}", file.source.name);
                let entry = Entry {
                    id: name.into(),
                    source,
                    layer: file.layer,
                };
                let text = super::fmt::print(vec![Part::Item(alone)]);
                found.push(Mention::new(file, &section.key, entry, text, files));
            }
        }
    }
    found
}

/// Words that are forgotten and that no lower layer knows, which most often are mistyped.
pub(super) fn idle_forgets(rules: &Rules, only: Option<&str>) -> Result<Vec<Problem>, Problem> {
    let (all, mut problems) = (rules.files(), Vec::new());
    for file in files(rules, only)?
        .into_iter()
        .filter(|file| !file.table.forget.is_empty())
    {
        let lower = all
            .iter()
            .filter(|it| it.layer < file.layer && meet(&it.pack, &file.pack));
        let phrases = lower
            .flat_map(|it| holders(it))
            .filter(|it| it.0 != "forget")
            .flat_map(|it| it.2);
        let known: Vec<_> = phrases
            .filter_map(|it| pattern::parse(&it).ok())
            .flatten()
            .collect();
        let is_known = |word: Word| known.iter().any(|it| word.is_in(&it.root));
        let idle = file
            .table
            .forget
            .iter()
            .filter(|text| !Word::of(text).is_some_and(is_known));
        let warn = |text| {
            file.problem(
                Severity::Warning,
                text,
                msg!("lint.forget_unknown", name = text),
            )
        };
        problems.extend(idle.map(warn));
    }
    Ok(problems)
}
