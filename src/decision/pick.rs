//! Reading an answer: which option it names, if it clearly names one.

use unicode_normalization::UnicodeNormalization;

use super::object::{Choice, Decision};
use crate::engine::{Reading, check_length};
use crate::rules::Rules;

const PACK: &str = "decision";
/// Marks that change nothing at the end. In front they can mean "not".
const EMPHASIS: [char; 3] = ['!', '~', ' '];

impl Decision {
    /// The option that an answer names by id, number, `DECISION_ID=OPTION` or in words.
    ///
    /// Anything negated, double or not understood gives `None`, and should be asked again.
    pub(crate) fn pick(&self, answer: &str, rules: &Rules) -> Option<&Choice> {
        let menu = Menu {
            options: &self.options,
            recommended: &self.recommended_option_id,
        };
        let index = match by_name(answer) {
            Some((name, option)) if name == self.decision_id => menu.find_named(option, rules),
            _ => menu.find(answer, rules),
        };
        self.options.get(index?)
    }
}

/// The two sides of `ID=OPTION`.
pub(crate) fn by_name(answer: &str) -> Option<(&str, &str)> {
    let (name, option) = answer.split_once(['=', '＝'])?;
    Some((name.trim(), option.trim()))
}

/// The options that an answer may name.
#[derive(Debug, Clone, Copy)]
pub(super) struct Menu<'a> {
    pub options: &'a [Choice],
    pub recommended: &'a str,
}

impl Menu<'_> {
    /// The index of the option that an answer names. Digits are a position, never an id.
    pub fn find(self, answer: &str, rules: &Rules) -> Option<usize> {
        check_length(answer).ok()?;
        let folded = fold(answer);
        let words = folded.trim_end_matches(EMPHASIS);
        let as_written = self.index_of(answer.trim()).filter(|_| !is_number(&folded));
        as_written
            .or_else(|| self.by_id(&folded, rules))
            .or_else(|| only(self.named_in(words, rules)?)?)
    }

    /// The same after `ID=`, where an id comes first, so that one made of digits can be given too.
    pub fn find_named(self, option: &str, rules: &Rules) -> Option<usize> {
        self.index_of(option).or_else(|| self.find(option, rules))
    }

    fn index_of(self, id: &str) -> Option<usize> {
        self.options.iter().position(|o| o.option_id == id)
    }

    /// The one option whose id, case and width aside, is all that an answer holds but for fillers.
    fn by_id(self, folded: &str, rules: &Rules) -> Option<usize> {
        let ids = self.options.iter().map(|option| fold(&option.option_id));
        let said = ids.enumerate().filter_map(|(index, id)| {
            let rest = without(folded, &id).filter(|_| !is_number(&id))?;
            let others = self.named_in(rest.trim_end_matches(EMPHASIS), rules)?;
            others.is_empty().then_some((index, id.len()))
        });
        // "Yes" is a filler too, so "yes please" could be either of `yes` and `please`.
        let said: Vec<_> = said.collect();
        let whole = said.iter().filter(|(_, length)| *length == folded.len());
        only(whole).or(only(&said)).map(|(index, _)| *index)
    }

    /// Each option that some words name, or `None` for one that is not there. Nothing at all unless
    /// every word is read: the pack has no negator, so none can be passed over.
    fn named_in(self, words: &str, rules: &Rules) -> Option<Vec<Option<usize>>> {
        let (pack, mut reading) = (rules.pack(PACK).ok()?, Reading::default());
        reading.read(pack, words, Vec::new()).ok()?;
        let count = self.options.len();
        let named = reading.statements.iter().map(|said| {
            let number = || usize::try_from(said.item.value.as_int()?).ok();
            let index = match &*pack.field(said.field).name {
                "position" => number()?.checked_sub(1),
                "from_the_end" => count.checked_sub(number()?),
                _ => self.index_of(self.recommended),
            };
            index.filter(|&index| index < count)
        });
        reading.doubts.is_empty().then(|| named.collect())
    }
}

/// A text with a space in place of `word`, where that is no part of a longer word or number.
fn without(text: &str, word: &str) -> Option<String> {
    let joins = |left: &str, right: &str| {
        let pair = left.chars().next_back().zip(right.chars().next());
        pair.is_some_and(|(left, right)| {
            left.is_ascii_alphabetic() && right.is_ascii_alphabetic()
                || left.is_ascii_digit() && right.is_ascii_digit()
        })
    };
    let mut sides =
        (text.match_indices(word)).map(|(at, _)| (&text[..at], &text[at + word.len()..]));
    let (before, after) =
        sides.find(|(before, after)| !joins(before, word) && !joins(word, after))?;
    Some(format!("{before} {after}"))
}

/// Evens out width, case and spacing.
fn fold(text: &str) -> String {
    let text = text.nfkc().collect::<String>().to_lowercase();
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Lang;
    use crate::decision::{Draft, Round};

    /// Picks among `ids`, of which the first is recommended.
    fn picked(ids: &[&str], answer: &str) -> Option<String> {
        let rules = Rules::builtin();
        let draft = Draft {
            id: "build".into(),
            options: ids.iter().map(|id| Choice::new(*id, "")).collect(),
            recommended: ids[0].into(),
            ..Draft::default()
        };
        let decision = Decision::new(draft, Round::new(1, 0), rules.messages(Lang::En));
        decision.pick(answer, &rules).map(|o| o.option_id.clone())
    }

    fn assert_all(expected: Option<&str>, answers: &str) {
        for answer in answers.split('|') {
            let picked = picked(&["fix_now", "defer", "revert"], answer);
            assert_eq!(picked.as_deref(), expected, "{answer:?}");
        }
    }

    #[test]
    fn ids_and_numbers_pick() {
        assert_all(
            Some("defer"),
            "defer| DEFER |ｄｅｆｅｒ|2|２|②|2.|(2)|#2|defer please|选defer",
        );
        assert_all(Some("defer"), "build=defer|build = 2|build＝第二个");
    }

    #[test]
    fn words_pick() {
        assert_all(
            Some("fix_now"),
            "one|the first one|option one|一|第1个|选一",
        );
        assert_all(
            Some("fix_now"),
            "the recommended one|按推荐的来|按推薦的來|听你的",
        );
        assert_all(
            Some("fix_now"),
            "go with your recommendation|the one you recommend",
        );
        assert_all(
            Some("defer"),
            "第二个|第二個|第 2 个|选2吧|選２吧！|就第二种方案吧|方案二|2号",
        );
        assert_all(
            Some("defer"),
            "the second one please|I’ll take the 2nd.|option2|No. 2",
        );
        assert_all(
            Some("defer"),
            "second to last|倒数第二个|ok, let's go with two",
        );
        assert_all(Some("revert"), "the last one|最后一个|最後那個|倒数第一个");
    }

    #[test]
    fn a_negated_answer_picks_nothing() {
        assert_all(
            None,
            "not the second|no 2|2, no.|don't defer|anything but 1|!2|-1",
        );
        assert_all(None, "不要第一个|别选2|第二个不行|除了第一个|不按推荐的来");
    }

    #[test]
    fn a_double_answer_picks_nothing() {
        assert_all(
            None,
            "1 2|1. 2|1,2|1.2|12|1 or 2|first, second|第一个和第二个|一二|defer 1",
        );
    }

    #[test]
    fn an_unclear_answer_picks_nothing() {
        assert_all(
            None,
            "| |0|4|第四个|第二十个|99999999999999999999999|deferred|other=2|build=",
        );
        assert_all(
            None,
            "ok|好的|2?|第二个吗|maybe 2|pick one|the one|that one|选一个|2个|one second",
        );
        assert_all(None, "我想一想|帮我推荐|is the second one good|do I pick 2");
    }

    #[test]
    fn an_id_that_holds_a_word_of_the_pack_is_still_that_id() {
        let ids = ["keep", "use_default", "yes"];
        assert_eq!(picked(&ids, "use_default please").unwrap(), "use_default");
        assert_eq!(picked(&ids, "use the default").unwrap(), "keep");
        assert_eq!(picked(&ids, "yes, the first one").unwrap(), "keep");
        assert_eq!(picked(&ids, "not use_default"), None);
    }

    #[test]
    fn digits_are_a_position_except_by_name() {
        assert_eq!(picked(&["2", "8"], "2").unwrap(), "8");
        assert_eq!(picked(&["2", "8"], "8"), None);
        assert_eq!(picked(&["2", "8"], "build=2").unwrap(), "2");
    }

    #[test]
    fn an_id_beats_a_word_and_its_own_case_decides() {
        assert_eq!(picked(&["last", "x"], "Last").unwrap(), "last");
        assert_eq!(picked(&["ab", "AB"], "AB").unwrap(), "AB");
        assert_eq!(picked(&["ab", "AB"], "Ab"), None);
    }
}
