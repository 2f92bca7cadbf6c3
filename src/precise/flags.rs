//! Flags inside a request (`grammar/request.pest`). The pack's fields say which there are.

use std::iter::Peekable;

use pest::Parser;
use pest::iterators::{Pair, Pairs};

use super::{Split, given, read_items};
use crate::base::layout::excerpt;
use crate::engine::Origin;
use crate::pack::Pack;
use crate::pack::field::{FieldId, INVALID, read_bool};
use crate::pack::format::table::Kind;
use crate::pack::item::Scalar;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::suggest::nearest;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/request.pest"]
struct Grammar;

const INTERACTIVE: &str = "interactive";

/// Every flag of a pack: its name without dashes, its field, and whether it is a boolean's opposite.
pub(crate) fn flag_names(pack: &Pack) -> impl Iterator<Item = (String, FieldId, bool)> {
    pack.fields_by_id().flat_map(|(id, field)| {
        let opposite = |flag: &String| {
            flag.strip_prefix("no-")
                .map_or_else(|| format!("no-{flag}"), str::to_owned)
        };
        let opposite = field
            .flag
            .as_ref()
            .filter(|_| field.kind == Kind::Bool)
            .map(opposite);
        field
            .flag
            .clone()
            .map(|flag| (flag, id, false))
            .into_iter()
            .chain(opposite.map(|flag| (flag, id, true)))
    })
}

fn find(pack: &Pack, name: &str) -> Option<(FieldId, bool)> {
    let same = |flag: &str| {
        flag.replace('_', "-")
            .eq_ignore_ascii_case(&name.replace('_', "-"))
    };
    let found = flag_names(pack).filter(|(flag, ..)| same(flag));
    found
        .map(|(_, id, opposite)| (id, opposite))
        .min_by_key(|&(_, opposite)| opposite)
}

/// Whether an argument is a flag of the pack that the next argument belongs to.
pub(crate) fn takes_value(pack: &Pack, argument: &str) -> bool {
    argument
        .strip_prefix("--")
        .and_then(|name| find(pack, name))
        .is_some_and(|(id, _)| pack.field(id).kind != Kind::Bool)
}

pub(super) fn take(pack: &Pack, text: &str, split: &mut Split<'_>) -> Result<(), Problem> {
    let unreadable =
        || Problem::error(msg!("request.unclassified")).kind("input_classification_error");
    let request = Grammar::parse(Rule::request, text)
        .ok()
        .and_then(|mut parsed| parsed.next())
        .ok_or_else(unreadable)?;
    let mut parts = request.into_inner().peekable();
    let (mut prose, mut copied) = (String::with_capacity(text.len()), 0);
    while let Some(flag) = parts.find(|part| part.as_rule() == Rule::flag) {
        let start = flag.as_span().start();
        let end = take_flag(pack, flag, &mut parts, split)?;
        prose.push_str(&text[copied..start]);
        prose.extend(std::iter::repeat_n(' ', end - start));
        copied = end;
    }
    split.prose = (prose + &text[copied..]).into();
    Ok(())
}

/// Returns the byte at which the flag and its value end.
fn take_flag(
    pack: &Pack,
    flag: Pair<'_, Rule>,
    rest: &mut Peekable<Pairs<'_, Rule>>,
    split: &mut Split<'_>,
) -> Result<usize, Problem> {
    let span = flag.as_span();
    let mut inner = flag.into_inner();
    let name = inner.next().map_or("", |name| name.as_str());
    let Some((id, opposite)) = find(pack, name) else {
        split.interactive = name == INTERACTIVE;
        return if split.interactive {
            Ok(span.end())
        } else {
            Err(unknown(pack, name))
        };
    };
    let field = pack.field(id);
    let is_switch = field.kind == Kind::Bool;
    // A switch takes the next word only where that cannot be prose.
    let is_boolean = |word: &Pair<'_, Rule>| {
        let after = word.get_input()[word.as_span().end()..].trim_start();
        read_bool(word.as_str()).is_some()
            && (after.is_empty()
                || after.starts_with("--")
                || word.as_str().parse::<bool>().is_ok())
    };
    let belongs =
        |next: &Pair<'_, Rule>| next.as_rule() == Rule::word && (!is_switch || is_boolean(next));
    let value = inner
        .next()
        .or_else(|| rest.next_if(|next| !span.as_str().ends_with('=') && belongs(next)));
    let end = value
        .as_ref()
        .map_or(span.end(), |value| value.as_span().end());
    let items = match value.and_then(|word| word.into_inner().next()) {
        Some(value) => read_items(pack, id, value.as_str())?,
        None if is_switch && !span.as_str().ends_with('=') => vec![Scalar::Bool(true).into()],
        None => {
            return Err(
                Problem::error(msg!("request.flag_without_value", flag = name))
                    .kind(INVALID)
                    .field(&*field.name),
            );
        }
    };
    for mut item in items {
        if let Scalar::Bool(value) = &mut item.value {
            *value ^= opposite;
        }
        split
            .given
            .push(given(id, item, span.start()..end, Origin::Flag));
    }
    Ok(end)
}

fn unknown(pack: &Pack, name: &str) -> Problem {
    let known: Vec<String> = flag_names(pack).map(|(flag, ..)| flag).collect();
    // `--strict` is more likely a value without its flag than a mistyped flag.
    let as_value = pack
        .fields
        .iter()
        .find(|field| field.choices().iter().any(|choice| choice == name));
    let as_value = as_value.and_then(|field| Some(format!("{} {name}", field.flag.as_ref()?)));
    let meant =
        as_value.or_else(|| nearest(name, known.iter().map(String::as_str)).map(str::to_owned));
    let listed: Vec<String> = pack
        .fields
        .iter()
        .filter_map(|field| field.flag.as_ref())
        .map(|flag| format!("--{flag}"))
        .collect();
    let message = msg!(
        "request.unknown_flag",
        value = format!("--{}", excerpt(name, 60)),
        known = listed.join(" ")
    );
    Problem::error(message)
        .kind(INVALID)
        .nearest(meant.map(|flag| format!("--{flag}")).as_deref())
}
