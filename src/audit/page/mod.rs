//! The one page behind `audit report`, `rules diff --html` and the playground.
//!
//! Nothing is written into its markup but JSON, which its script puts into text nodes.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use jiff::Timestamp;
use serde_json::{Map, Value as Json, json};

use super::account::{Account, Logged, Phrases};
use super::diff::{Change, Diff};
use super::query::Searched;
use super::reading::Reading;
use super::setting::Setting;
use crate::base::lang::Lang;
use crate::base::limits::PAGE_REQUESTS;
use crate::pack::text::digest;
use crate::pack::text::problem::{Problem, msg};
use crate::rules::Rules;

/// Each after those that it imports, so that they are one module once the imports are left out.
const SCRIPTS: [&str; 9] = [
    include_str!("dom.js"),
    include_str!("words.js"),
    include_str!("account.js"),
    include_str!("charts.js"),
    include_str!("browser.js"),
    include_str!("report.js"),
    include_str!("diff.js"),
    include_str!("playground.js"),
    include_str!("main.js"),
];
/// The messages that the script may show, by the start of their keys.
const MESSAGES: [&str; 4] = ["page.", "explain.", "level.", "diff."];

/// The newest requests that fit on a page.
#[derive(Default)]
pub(crate) struct Newest {
    requests: BTreeMap<(Timestamp, usize), Packed>,
    seen: usize,
    bytes: usize,
}

/// A request as JSON, in parts. What its steps say of their rules is most of a log, and is written once for all.
struct Packed {
    rest: String,
    /// Each step without its words, and then their `start,end,text`.
    steps: Vec<[String; 2]>,
}

impl Packed {
    fn of(logged: &Logged) -> Self {
        let mut rest = json!(logged);
        let part = |step: &mut Json| {
            let words = ["start", "end", "text"].map(|key| step[key].take().to_string());
            [compact(step.take()), words.join(",")]
        };
        let steps = rest["trace"]
            .take()
            .as_array_mut()
            .into_iter()
            .flatten()
            .map(part)
            .collect();
        Self {
            rest: compact(rest),
            steps,
        }
    }

    fn bytes(&self) -> usize {
        self.rest.len() + self.steps.iter().flatten().map(String::len).sum::<usize>()
    }
}

impl Newest {
    pub fn add(&mut self, logged: &Logged) {
        let request = Packed::of(logged);
        (self.seen, self.bytes) = (self.seen + 1, self.bytes + request.bytes());
        self.requests.insert((logged.instant, self.seen), request);
        while !fits(self.len(), self.bytes)
            && let Some((_, oldest)) = self.requests.pop_first()
        {
            self.bytes -= oldest.bytes();
        }
    }

    pub fn len(&self) -> usize {
        self.requests.len()
    }

    /// The report, and a warning if it leaves anything out.
    pub fn page(
        &self,
        searched: &Searched,
        rules: &Rules,
        lang: Option<Lang>,
    ) -> (String, Option<Problem>) {
        let mut shared = IndexSet::new();
        let requests = self.requests.values().rev().map(|Packed { rest, steps }| {
            let steps = steps
                .iter()
                .map(|[step, words]| format!("[{},{words}]", shared.insert_full(step).0));
            format!("[{rest},[{}]]", Vec::from_iter(steps).join(","))
        });
        let requests: Vec<String> = requests.collect();
        let steps = shared
            .iter()
            .map(|step| serde_json::from_str(step).unwrap_or(Json::Null));
        let left_out = self.seen - self.len();
        let about = json!({
            "mode": "report",
            "left_out": left_out,
            "skipped": searched.skipped,
            "steps": Vec::from_iter(steps),
        });
        (html(about, &requests, rules, lang), warning(left_out))
    }
}

/// The gravest changes that fit, and a warning if there are more.
pub(crate) fn of_diff(
    diff: &Diff,
    base: Option<&Rules>,
    rules: &Rules,
    lang: Option<Lang>,
) -> (String, Option<Problem>) {
    let (mut then, mut now) = (Phrases::default(), Phrases::default());
    let side = |change: &Change,
                reading: &Reading,
                rules: Option<&Rules>,
                phrases: &mut Phrases| {
        let rules = rules.filter(|_| change.key.setting == Setting::default());
        let read = rules.and_then(|rules| {
            Account::read(
                rules,
                &change.key.pack,
                &change.key.input,
                lang.unwrap_or_default(),
                phrases,
            )
            .ok()
        });
        read.unwrap_or_else(|| Account::of_reading(&change.key.pack, &change.key.input, reading))
    };
    let (mut changes, mut bytes) = (Vec::new(), 0);
    for change in diff.rereadings() {
        let differences = |lang| change.differences(rules.messages(lang));
        let shown = compact(json!({
            "kind": change.kind,
            "count": change.count,
            "answers": change.key.answers,
            "causes": change.causes,
            "differences": {"en": differences(Lang::En), "zh": differences(Lang::Zh)},
            "before": change.before.as_ref().map(|old| side(change, old, base, &mut then)),
            "after": side(change, &change.after, Some(rules), &mut now),
        }));
        bytes += shown.len();
        if !fits(changes.len() + 1, bytes) {
            break;
        }
        changes.push(shown);
    }
    let left_out = diff.rereadings().count() - changes.len();
    let about = json!({
        "mode": "diff",
        "left_out": left_out,
        "skipped": diff.skipped,
        "records": diff.requests,
        "changed": diff.changes.iter().map(|change| change.count).sum::<usize>(),
        "defaults": diff.defaults,
        "unexercised": diff.unexercised,
        "dropped": diff.dropped,
    });
    (html(about, &changes, rules, lang), warning(left_out))
}

/// The page that asks a server for everything.
#[cfg(feature = "web")]
pub(crate) fn playground(pack: &str, rules: &Rules, lang: Option<Lang>) -> String {
    html(
        json!({"mode": "playground", "pack": pack}),
        &[],
        rules,
        lang,
    )
}

fn fits(requests: usize, bytes: usize) -> bool {
    requests <= PAGE_REQUESTS.0 && bytes <= PAGE_REQUESTS.1
}

fn warning(left_out: usize) -> Option<Problem> {
    let (limit, size) = (PAGE_REQUESTS.0, PAGE_REQUESTS.1 >> 20);
    (left_out > 0).then(|| {
        Problem::warning(msg!(
            "audit.left_out",
            count = left_out,
            limit = limit,
            size = size
        ))
    })
}

/// JSON without its nulls, which are a fifth of a trace.
fn compact(mut json: Json) -> String {
    fn prune(json: &mut Json) {
        match json {
            Json::Array(items) => items.iter_mut().for_each(prune),
            Json::Object(entries) => entries.retain(|_, value| {
                prune(value);
                !value.is_null()
            }),
            _ => {}
        }
    }
    prune(&mut json);
    json.to_string()
}

/// With no `lang`, the page takes the browser's.
fn html(about: Json, items: &[String], rules: &Rules, lang: Option<Lang>) -> String {
    let words = |lang| {
        let all = MESSAGES
            .iter()
            .flat_map(|prefix| rules.messages(lang).under(prefix))
            .map(|(key, _, wording)| (key, wording));
        Map::from_iter(all.map(|(key, wording)| (key.into(), wording.into())))
    };
    let frame = json!({"lang": lang, "words": {"en": words(Lang::En), "zh": words(Lang::Zh)}});
    let data = format!(
        r#"{{"frame":{frame},"about":{about},"items":[{}]}}"#,
        items.join(",\n")
    );
    // These stand only inside strings, where an escape means the same and ends no element.
    let data = data.replace('<', r"\u003c").replace('/', r"\/");
    let lines = SCRIPTS.iter().flat_map(|script| script.lines());
    let script = Vec::from_iter(lines.filter(|line| !line.starts_with("import "))).join("\n");
    format!(
        include_str!("page.html"),
        nonce = digest::short([&data]),
        style = include_str!("page.css"),
        data = data,
        script = script,
    )
}
