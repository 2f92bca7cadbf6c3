//! The phrases that people use and no rule knows, ranked, each with a rule to start from.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::account::Logged;
use super::corrections::{Corrected, Ranking};
use super::reader::Reader;
use super::reading::Reading;
use super::requests::{self, Input};
use super::secrets::Secrets;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::base::limits::GAP_BYTES;
use crate::engine::confidence::Level;
use crate::pack::format::pattern;
use crate::pack::text::digest;
use crate::pack::text::script::is_han;
use crate::pack::text::simplified::simplified;
use crate::pack::text::tokens::Tokens;
use crate::rules::Rules;

/// What the rules in force leave unmatched.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Gaps {
    /// How many requests were replayed.
    pub requests: usize,
    /// How many different phrases were unmatched, listed or not.
    pub phrases: usize,
    /// Those that most often kept a request from high confidence first.
    pub gaps: Vec<Gap>,
    /// What people corrected at the prompt and the rules still read as they did, the most often first.
    pub corrections: Vec<Corrected>,
    /// A case for each corrected request, by pack, as lines of a file of cases.
    #[serde(skip)]
    pub cases: BTreeMap<String, String>,
    /// How many lines held no request.
    pub skipped: usize,
    /// The first few of those lines.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Diagnostic>,
}

/// One unmatched phrase, however it was capitalised or written.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Gap {
    /// The pack that lacks it.
    pub pack: String,
    /// As it was first typed.
    pub phrase: String,
    /// How many requests held it.
    pub count: usize,
    /// How many of those fell short of high confidence.
    pub unsure: usize,
    /// The shortest of them.
    pub example: String,
    /// A rule for a table's `rules`. It loads as it is, and is not in force until given a meaning.
    pub stub: String,
    /// Those that it has had every time.
    #[serde(skip)]
    neighbours: Neighbours,
}

/// The characters before and after some unmatched words, where they may be of the same phrase.
///
/// Chinese has no spaces, so a rule for one character can bite the end off a word: 我 off 放飞自我.
type Neighbours = [Option<char>; 2];

/// Unmatched words in one request.
struct Sighting<'a> {
    words: &'a str,
    neighbours: Neighbours,
}

/// Replays the requests under `rules`, so that a phrase taught since they were made is no gap.
pub(crate) fn find(
    rules: &Rules,
    inputs: Vec<Input>,
    pack: Option<&str>,
    most: usize,
    lang: Lang,
) -> Result<Gaps, Error> {
    pack.map(|name| rules.pack(name)).transpose()?;
    let (mut reader, mut requests) = (Reader::new(rules), 0);
    let mut found: HashMap<(String, String), Gap> = HashMap::new();
    let (secrets, mut corrections) = (Secrets::of(rules)?, Ranking::default());
    let skipped = requests::for_each(inputs, pack, |entry| {
        let request = entry.key.unanswered().masked(&secrets);
        rules.pack(&request.pack)?;
        requests += 1;
        let reading = reader.read(&request);
        if !entry.key.answers.is_empty()
            && let Ok(logged) = Logged::of(&entry, &secrets)
        {
            corrections.add(&logged.account, &request.setting, &reading);
        }
        for (key, sighting) in sightings(&request.input, &reading) {
            let gap = found.entry((request.pack.clone(), key)).or_default();
            gap.add(&request.input, &sighting, reading.level);
        }
        Ok(())
    })?;
    let mut ranked: Vec<_> = found.into_iter().collect();
    ranked.sort_by_cached_key(|(key, gap)| (Reverse((gap.unsure, gap.count)), key.clone()));
    let finished = |((pack, key), gap): ((String, String), Gap)| {
        let [before, after] = gap.neighbours;
        let phrase = String::from_iter(before.into_iter().chain(gap.phrase.chars()).chain(after));
        Gap {
            pack,
            stub: stub(&key, &phrase),
            phrase,
            ..gap
        }
    };
    Ok(Gaps {
        requests,
        phrases: ranked.len(),
        gaps: ranked.into_iter().take(most).map(finished).collect(),
        cases: corrections.cases(),
        corrections: corrections.ranked(most),
        skipped: skipped.count,
        warnings: rules.messages(lang).diagnose_all(&skipped.problems),
    })
}

impl Gap {
    fn add(&mut self, input: &str, sighting: &Sighting<'_>, level: Level) {
        if self.count == 0 {
            (self.phrase, self.neighbours) = (sighting.words.into(), sighting.neighbours);
        }
        for (always, now) in self.neighbours.iter_mut().zip(sighting.neighbours) {
            always.take_if(|always| Some(simplified(*always)) != now.map(simplified));
        }
        if self.count == 0 || input.len() < self.example.len() {
            input.clone_into(&mut self.example);
        }
        self.count += 1;
        self.unsure += usize::from(level < Level::High);
    }
}

/// The first of each phrase in a request, by its folded form.
fn sightings<'a>(input: &str, reading: &'a Reading) -> HashMap<String, Sighting<'a>> {
    let texts = reading
        .matches
        .iter()
        .map(|found| found.text.parse::<char>());
    let bites: HashSet<char> = texts.flatten().filter(|&c| is_han(c)).collect();
    let (mut found, mut rest) = (HashMap::new(), input);
    for stretch in &reading.unmatched {
        let (before, after) = rest.split_once(stretch.as_str()).unwrap_or_default();
        rest = after;
        let Some((key, words)) = folded(stretch) else {
            continue;
        };
        let neighbours = [
            before
                .chars()
                .next_back()
                .filter(|_| words.starts_with(is_han)),
            after
                .chars()
                .next()
                .filter(|_| words == stretch && words.ends_with(is_han)),
        ];
        let neighbours = neighbours.map(|next| next.filter(|c| bites.contains(c)));
        found.entry(key).or_insert(Sighting { words, neighbours });
    }
    found
}

/// Unmatched words as the engine compares them, and as typed. Marks alone are no phrase.
fn folded(words: &str) -> Option<(String, &str)> {
    let ends = Tokens::of(words)
        .list
        .into_iter()
        .map(|token| token.end as usize);
    let phrase = words.get(..ends.take_while(|&end| end <= GAP_BYTES).last()?)?;
    let key = Tokens::of(phrase).literals().collect::<Vec<_>>().join("_");
    key.contains(char::is_alphanumeric).then_some((key, phrase))
}

fn stub(key: &str, phrase: &str) -> String {
    const ID_CHARS: usize = 24;
    let plain = key.chars().filter(|&c| c.is_alphanumeric() || c == '_');
    let mut id: String = plain.take(ID_CHARS).collect();
    if id != key {
        // What was left out of the id may be all that tells two phrases apart.
        id.extend(std::iter::once('_').chain(digest::short([key]).chars().take(6)));
    }
    let mut pattern = pattern::escape(phrase);
    if phrase.contains(char::is_alphanumeric) {
        // A request's markup is taken off before its words are matched.
        for mark in ["\"", "*", "`"] {
            pattern = pattern.replace(mark, &format!("[{mark}]"));
        }
        pattern = pattern.replace(" '", " [']");
    }
    // Rust and RON quote text alike.
    format!(r#"(id: "gap.{id}", phrases: [{pattern:?}], doubt: "unknown_words"),"#)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::pack::format::File;
    use crate::pack::text::source::Source;

    #[test]
    fn a_stub_matches_its_own_words_whatever_marks_they_hold() {
        let phrases = [
            "a (b|c) [d] <e> {f} ^g$ h\\",
            "q \"w\" \u{1b}",
            "x+y",
            "x*y",
        ];
        let stubs = phrases.map(|phrase| stub(&folded(phrase).unwrap().0, phrase));
        let taught = stubs
            .concat()
            .replace(r#"doubt: "unknown_words""#, "cue: Filler");
        let source = Source::new("gaps.ron", format!("(rules: [{taught}])"));
        let table = File::parse("sprint", 1, Arc::new(source)).unwrap();
        let mut reader = Reader::new(&Rules::with_overlays(vec![table], Vec::new()).unwrap());
        for phrase in phrases {
            let matches = reader.read(&requests::Key::new("sprint", phrase)).matches;
            assert!(matches[0].rule.starts_with("gap."), "{matches:?}");
            assert_eq!(matches[0].text, phrase);
        }
    }
}
