//! "把 FIELD 改成 VALUE" and "set FIELD to VALUE": any setting by its name or label, a team's own included.

use super::project::Loaded;
use crate::engine::Origin;
use crate::pack::field::FieldId;
use crate::pack::format::table::Kind;
use crate::pack::item::Scalar;
use crate::pack::text::tokens::folded;
use crate::precise::{Split, given};

const CLAUSE_ENDS: [char; 6] = [',', '，', ';', '；', '。', '\n'];

/// Takes each clause that is one assignment and nothing else, as if it were a key.
pub(super) fn take(split: &mut Split<'_>, project: &Loaded, is_answer: bool) {
    let (mut start, mut taken) = (0, Vec::new());
    for clause in split.prose.split_inclusive(CLAUSE_ENDS) {
        let words = clause.trim_end_matches(CLAUSE_ENDS);
        if let Some((field, value)) = assigned(&folded(words), project, is_answer) {
            let bytes =
                start + words.len() - words.trim_start().len()..start + words.trim_end().len();
            taken.push(given(field, value.into(), bytes, Origin::Key));
        }
        start += clause.len();
    }
    for said in &taken {
        split
            .prose
            .to_mut()
            .replace_range(said.bytes.clone(), &" ".repeat(said.bytes.len()));
    }
    split.given.splice(0..0, taken);
}

/// An answer needs no word to lead into it: "e2e = false".
fn assigned(clause: &str, project: &Loaded, is_answer: bool) -> Option<(FieldId, Scalar)> {
    let list = |name: &str| project.rules.list(&format!("sprint.assignment.{name}"));
    let after = |text: &'_ str, words: Vec<&str>| {
        words
            .into_iter()
            .filter_map(|word| text.strip_prefix(word))
            .min_by_key(|rest| rest.len())
            .map(str::to_owned)
    };
    let clause = after(clause, list("leads")).or_else(|| is_answer.then(|| clause.to_owned()))?;
    let mut switches = project
        .fields
        .settings(&project.pack)
        .filter(|(_, field)| matches!(field.kind, Kind::Bool | Kind::Int | Kind::Enum(_)));
    switches.find_map(|(id, field)| {
        let names = field
            .folded_names
            .iter()
            .map(String::as_str)
            .filter(|name| !name.is_empty());
        let value = after(&after(&clause, names.collect())?, list("joiners"))?;
        let switch = [("on", true), ("off", false)]
            .into_iter()
            .find(|(name, _)| field.kind == Kind::Bool && list(name).contains(&value.as_str()));
        let value = switch
            .map(|(_, value)| Scalar::Bool(value))
            .or_else(|| field.read(&value).ok())?;
        Some((id, value))
    })
}
