//! The shapes of entry keys, and the ids inside them.

use crate::base::limits::EPIC_ID_BYTES;

const EPIC: &str = "epic-";
const STORY_PREFIXES: [&str; 2] = ["story-", "e-"];
const RETROSPECTIVE: [&str; 2] = ["retro", "retrospective"];

/// An entry key, ready to be compared.
#[derive(Debug)]
pub(super) struct Key<'a> {
    written: &'a str,
    /// The whole key, folded.
    folded: String,
    /// Where its id starts, past any prefix.
    start: usize,
}

impl<'a> Key<'a> {
    pub fn new(written: &'a str) -> Self {
        let mut folded = fold(written);
        let mut start = folded.len() - strip_prefixes(&folded).len();
        // Both letters of `e2-s4` go before the id, so that the characters still pair off with those written.
        if let Some((epic, rest)) = folded.strip_prefix('e').and_then(|id| id.split_once("-s"))
            && is_digits(epic)
            && starts_with_digit(rest)
        {
            (folded, start) = (format!("es{epic}-{rest}"), 2);
        }
        Self {
            written,
            folded,
            start,
        }
    }

    /// Folded, and without a prefix: `1-2-x` for `Story-01-2-X`.
    pub fn id(&self) -> &str {
        &self.folded[self.start..]
    }

    /// Whether it starts `N-M`, and not with a year.
    pub fn is_story_shaped(&self) -> bool {
        self.id().split_once('-').is_some_and(|(epic, rest)| {
            let numbered = starts_with_digit(rest) && story_number(rest).is_some();
            is_digits(epic) && epic.len() <= 3 && numbered
        })
    }

    pub fn is_retrospective(&self) -> bool {
        let id = self.id();
        let of_epic = self.folded.starts_with(EPIC) && !starts_with_digit(id);
        of_epic && id.split('-').any(|word| RETROSPECTIVE.contains(&word))
            || id.ends_with("-retrospective") && !self.is_story_shaped()
    }

    /// What a retrospective looks back on: `3` for `epic-3-retrospective`.
    pub fn looks_back_on(&self) -> Option<&str> {
        let (subject, word) = self.id().rsplit_once('-')?;
        RETROSPECTIVE.contains(&word).then(|| epic_id(subject))
    }

    /// The id of the epic, if the key is `epic-ID` or `WORD-epic-N`.
    pub fn epic(&self) -> Option<&str> {
        let id = self.id();
        let after_word = || {
            let (word, rest) = id.split_once('-')?;
            let numbered = is_epic_number(rest.strip_prefix(EPIC)?);
            (numbered && !starts_with_digit(word)).then_some(id)
        };
        let plain = id.strip_prefix(EPIC).filter(|epic| !epic.is_empty());
        plain.or_else(after_word)
    }

    /// What the key says after the first `length` bytes of its id, as written, in words.
    pub fn words_after(&self, length: usize) -> String {
        // Folding drops nothing but zeros, so the other characters pair off.
        let taken = self.folded.get(..self.start + length).unwrap_or_default();
        let mut rest = self.written.trim().chars();
        for _ in taken.chars().filter(|&c| c != '0') {
            rest.find(|&c| c != '0');
        }
        let mut rest = rest.as_str();
        if taken.ends_with('0') {
            rest = rest.trim_start_matches('0');
        }
        let words = rest.trim_start_matches(['.', ':']).replace(['-', '_'], " ");
        words.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// A story's number: `6-4a-1` has the epic `6`, the story `4a` and the part `1`.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Number {
    pub epic: String,
    pub story: String,
    pub part: Option<String>,
}

impl Number {
    /// Reads the start of an id, under the longest known epic that fits or else a plain number.
    pub fn read(id: &str, is_epic: impl Fn(&str) -> bool) -> Option<Self> {
        let mut fits = splits(id, &['-', '.']).rev();
        fits.find_map(|(epic, rest)| {
            let story = story_number(rest).filter(|_| is_epic(epic) || is_epic_number(epic))?;
            Some(Self {
                epic: epic.into(),
                story: story.into(),
                part: None,
            })
        })
    }

    pub fn key(&self) -> String {
        match &self.part {
            Some(part) => format!("{}-{}-{part}", self.epic, self.story),
            None => format!("{}-{}", self.epic, self.story),
        }
    }

    /// The segment that follows this number in `id`, if it could number a part.
    pub fn next_segment<'a>(&self, id: &'a str) -> Option<&'a str> {
        let rest = id.get(self.epic.len() + 1 + self.story.len()..)?;
        let segment = rest.strip_prefix('-')?.split('-').next()?;
        let lettered = matches!(segment.as_bytes(), [b'a'..=b'z']);
        (lettered || simple_number(segment) == Some(segment)).then_some(segment)
    }

    /// The numbers that this one is a part of: `6-4a` and `6-4` for `6-4a-1`.
    pub fn wholes(&self) -> Vec<String> {
        let simple = simple_number(&self.story).unwrap_or(&self.story);
        let mut stories = vec![self.story.as_str(), simple, without_letter(simple)];
        stories.dedup();
        let stories = stories.iter().skip(usize::from(self.part.is_none()));
        let mut wholes: Vec<_> = stories.map(|n| format!("{}-{n}", self.epic)).collect();
        // An epic `3-5` reads just like a story that was split into `3-5-1` and `3-5-2`.
        if starts_with_digit(&self.epic) && !is_epic_number(&self.epic) {
            wholes.push(self.epic.clone());
        }
        wholes
    }

    /// Text that sorts as the numbers do: `2-9`, `2-10`, `2-10a`, `2.5-1`, `3-1`.
    pub fn rank(&self) -> String {
        const RANKED_DIGITS: usize = 9;
        let part = self.part.as_deref().unwrap_or_default();
        let mut rank = String::new();
        for run in [&self.epic, " ", &self.story, " ", part]
            .into_iter()
            .flat_map(runs)
        {
            if is_digits(run) {
                rank.extend(std::iter::repeat_n(
                    '0',
                    RANKED_DIGITS.saturating_sub(run.len()),
                ));
            }
            rank += run;
        }
        rank
    }
}

/// Lower case, with no leading zeros in any number.
pub(super) fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for run in runs(text.trim()) {
        if is_digits(run) {
            let number = run.trim_start_matches('0');
            folded += if number.is_empty() { "0" } else { number };
        } else {
            folded.extend(run.chars().filter_map(|c| c.to_lowercase().next()));
        }
    }
    folded
}

/// Cuts text into runs of digits and runs of anything else.
fn runs(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let digits = text.chars().next()?.is_ascii_digit();
        let end = text.find(|c: char| c.is_ascii_digit() != digits);
        let run;
        (run, text) = text.split_at(end.unwrap_or(text.len()));
        Some(run)
    })
}

/// Each way to cut an id at a separator so that an epic's id could stand first, shortest first.
pub(super) fn splits<'a>(
    id: &'a str,
    separators: &[char],
) -> impl DoubleEndedIterator<Item = (&'a str, &'a str)> {
    let head = &id[..id.floor_char_boundary(EPIC_ID_BYTES + 1)];
    let cuts = head.match_indices(separators);
    cuts.map(|(at, separator)| (&id[..at], &id[at + separator.len()..]))
}

pub(super) fn epic_spec(id: &str) -> String {
    match starts_with_digit(id) {
        true => format!("epic{id}"),
        false => format!("{EPIC}{id}"),
    }
}

/// The id in a folded `epic3`, `epic-3` or `3`.
pub(super) fn epic_id(spec: &str) -> &str {
    let glued = || spec.strip_prefix("epic").filter(|id| starts_with_digit(id));
    spec.strip_prefix(EPIC).or_else(glued).unwrap_or(spec)
}

/// The 3 of `3`, `3a`, `3.5` and `3-5`.
pub(super) fn leading_number(id: &str) -> Option<u32> {
    runs(id).next().filter(|run| is_digits(run))?.parse().ok()
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn without_letter(number: &str) -> &str {
    let letter = |c: char| c.is_ascii_lowercase();
    number.strip_suffix(letter).unwrap_or(number)
}

/// `3` or `3a`.
fn is_epic_number(text: &str) -> bool {
    is_digits(without_letter(text))
}

/// The word that starts `text`, if it is digits with at most a letter on either side.
fn simple_number(text: &str) -> Option<&str> {
    let word = text.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
    let digits = word.strip_prefix(|c: char| c.is_ascii_lowercase());
    is_epic_number(digits.unwrap_or(word)).then_some(word)
}

/// A [`simple_number`] with any decimals: `6`, `6a`, `s1`, `6.1`.
fn story_number(text: &str) -> Option<&str> {
    let whole = simple_number(text)?.len();
    let decimals = text[whole..].strip_prefix('.').and_then(simple_number);
    let decimals = decimals.filter(|digits| is_digits(digits));
    text.get(..whole + decimals.map_or(0, |digits| digits.len() + 1))
}

/// Drops `epic-3/`, `story-` or `e-` before a digit, and the `epic-` of `epic-3-s1`.
fn strip_prefixes(key: &str) -> &str {
    let in_epic = key.strip_prefix(EPIC).filter(|id| starts_with_digit(id));
    let in_folder = in_epic.and_then(|rest| Some(rest.split_once('/')?.1));
    let with_s = in_epic.filter(|rest| {
        let numbers = rest.split_once("-s");
        numbers.is_some_and(|(epic, story)| is_epic_number(epic) && starts_with_digit(story))
    });
    let key = with_s.or(in_folder).unwrap_or(key);
    let mut stripped = STORY_PREFIXES.iter().filter_map(|p| key.strip_prefix(p));
    stripped.find(|id| starts_with_digit(id)).unwrap_or(key)
}
