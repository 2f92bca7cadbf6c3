//! Telling whether a message asks to carry on, and with which task.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::limits::TASK_NAME_CHARS;
use crate::gate::signs::{Sign, Signs, clauses, has_words};
use crate::pack::text::problem::Problem;
use crate::rules::Rules;

/// Marks that may stand round a name.
const WRAPPING: &str = ".,!?:;~…。，！？：；～、\"'`“”‘’「」『』《》【】";
/// Words taken off each end of a name, at most.
const MOST_PEELED: usize = 5;
/// Room for the words round a name. No longer message is a request to resume and nothing else.
const MESSAGE_CHARS: usize = TASK_NAME_CHARS + 100;

/// How a request to carry on was put.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Form {
    /// It names no task: "继续", "pick up where we left off".
    Plain,
    /// It says that it names a task: "继续支付重构任务", "resume the billing task".
    ContinueNameTask,
    /// A name or new work follows a space: "继续 支付重构", "continue epic 4".
    ContinueSpaceName,
    /// The same with no space: "继续支付重构".
    ContinueName,
}

#[derive(Debug)]
pub(super) struct Request<'m> {
    pub form: Form,
    /// What the name may be, from all that was said to its core.
    pub names: Vec<&'m str>,
    /// More follows the first clause.
    pub runs_on: bool,
    /// A further order stands where the name would.
    pub brings_work: bool,
    /// It speaks of broken-off work first, so the rest need be no name: "where we stopped on Friday".
    pub points_back: bool,
}

impl<'m> Request<'m> {
    pub fn of(name: &'m str, form: Form) -> Self {
        Self {
            form,
            names: vec![name],
            runs_on: false,
            brings_work: false,
            points_back: false,
        }
    }
}

/// The clauses that each ask, by themselves, to carry on with something by name.
pub(super) fn in_clauses<'m>(message: &'m str, rules: &Rules) -> Result<Vec<Request<'m>>, Problem> {
    let mut requests = Vec::new();
    for clause in clauses(message, rules)? {
        requests.extend(read(clause, rules)?.filter(|it| it.form != Form::Plain));
    }
    Ok(requests)
}

/// Words of no other use that are called a task, anywhere: "the invoicing task, pick it up".
pub(super) fn called_a_task<'m>(
    message: &'m str,
    rules: &Rules,
) -> Result<Option<Request<'m>>, Problem> {
    let mut from = 0;
    for sign in Signs::read(message, "resume", rules)?.iter() {
        let before = message.get(from..sign.bytes.start).unwrap_or_default();
        let name = clauses(before, rules)?.pop().unwrap_or_default().trim();
        if sign.name == "task" && has_words(name) && name.chars().count() <= TASK_NAME_CHARS {
            return Ok(Some(Request::of(name, Form::ContinueNameTask)));
        }
        from = from.max(sign.bytes.end);
    }
    Ok(None)
}

pub(super) fn read<'m>(message: &'m str, rules: &Rules) -> Result<Option<Request<'m>>, Problem> {
    let message = message.trim();
    if message.chars().nth(MESSAGE_CHARS).is_some() {
        return Ok(None);
    }
    let signs = Signs::read(message, "resume", rules)?;
    let Some(verb) = signs
        .iter()
        .find(|sign| matches!(sign.name, "verb" | "loose_verb"))
    else {
        return Ok(None);
    };
    if is_plain(message, &signs) {
        // Some task may be named in just such words.
        let names = named(message, verb, &signs, rules).map(|request| request.names);
        return Ok(Some(Request {
            names: names.unwrap_or_default(),
            ..Request::of("", Form::Plain)
        }));
    }
    let is_opening = covers(&message[..verb.bytes.start], signs.named("courtesy"));
    Ok(is_opening
        .then(|| named(message, verb, &signs, rules))
        .flatten())
}

fn is_plain(message: &str, signs: &Signs<'_>) -> bool {
    // "Restore the earlier one" speaks of no work.
    let is_about_work =
        signs.has("verb") || !signs.has("earlier") || signs.has("task") || signs.has("unfinished");
    is_about_work && covers(message, signs.iter().filter(|sign| sign.name != "new_work"))
}

/// Whether the signs leave no word of `text` over.
fn covers<'s>(text: &str, signs: impl Iterator<Item = &'s Sign<'s>>) -> bool {
    let mut covered = 0;
    for sign in signs {
        if text.get(covered..sign.bytes.start).is_some_and(has_words) {
            return false;
        }
        if sign.bytes.start < text.len() {
            covered = covered.max(sign.bytes.end);
        }
    }
    !text.get(covered..).is_some_and(has_words)
}

fn named<'m>(
    message: &'m str,
    verb: &Sign<'_>,
    signs: &Signs<'_>,
    rules: &Rules,
) -> Option<Request<'m>> {
    let is_gap = |from: usize, to: usize| message.get(from..to).is_some_and(|gap| !has_words(gap));
    let around = || {
        signs.iter().filter(|sign| {
            matches!(
                sign.name,
                "courtesy" | "link" | "task" | "earlier" | "unfinished"
            )
        })
    };
    let next = |&at: &usize| {
        around()
            .find(|sign| is_gap(at, sign.bytes.start))
            .map(|sign| sign.bytes.end)
    };
    let previous = |&at: &usize| {
        around()
            .rfind(|sign| is_gap(sign.bytes.end, at))
            .map(|sign| sign.bytes.start)
    };
    let starts: Vec<_> = std::iter::successors(Some(verb.bytes.end), next)
        .take(MOST_PEELED + 1)
        .collect();
    let ends: Vec<_> = std::iter::successors(Some(message.len()), previous)
        .take(MOST_PEELED + 1)
        .collect();
    let core = *starts.last()?..*ends.last()?;

    let spans = starts
        .iter()
        .flat_map(|&start| ends.iter().filter_map(move |&end| message.get(start..end)));
    let unwrapped =
        |name: &'m str| name.trim_matches(|c: char| c.is_whitespace() || WRAPPING.contains(c));
    let mut names: Vec<_> = spans
        .flat_map(|name| [name.trim(), unwrapped(name)])
        .collect();
    names.retain(|name| has_words(name) && name.chars().count() <= TASK_NAME_CHARS);
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    names.dedup();

    let name = names.last()?;
    let runs_on = clauses(name, rules).ok()?.len() > 1;
    let in_core = |sign: &Sign<'_>| core.contains(&sign.bytes.start);
    let says_task = signs.named("task").any(|sign| !in_core(sign));
    let brings_work = signs.named("new_work").any(in_core);
    let form = if verb.name == "verb" && says_task && !runs_on && !brings_work {
        Form::ContinueNameTask
    } else if message[verb.bytes.end..].starts_with(char::is_whitespace) {
        Form::ContinueSpaceName
    } else {
        Form::ContinueName
    };
    Some(Request {
        form,
        names,
        runs_on,
        brings_work,
        points_back: core.is_empty()
            || signs
                .named("unfinished")
                .any(|sign| sign.bytes.end <= core.start),
    })
}
