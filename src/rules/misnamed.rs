//! Telling a new pack from an overlay in a mistyped folder, whose rules would never apply.

use super::Rules;
use crate::pack::format::{COMMON, File};
use crate::pack::text::problem::{Problem, Severity, msg};

/// A name this few slips from a built-in pack's may be meant for it.
const MOST_SLIPS: usize = 2;

/// What is suspect in the pack `name`, which has `compiled` or failed to.
pub(super) fn check(name: &str, overlays: &[File], compiled: bool) -> Option<Problem> {
    let builtin = Rules::builtin();
    if builtin.packs().any(|pack| pack == name) {
        return None;
    }
    let files = || overlays.iter().filter(|file| file.pack == name);
    let mut fields = files().flat_map(|file| file.table.fields.iter()).peekable();
    let slips = |pack| (strsim::osa_distance(&name.to_lowercase(), pack), pack);
    let nearest = builtin.packs().chain([COMMON]).map(slips).min();
    let nearest = nearest.filter(|(slips, _)| *slips <= MOST_SLIPS);

    let has_intents =
        files().any(|file| !file.table.intents.is_empty() || file.table.fitted.is_some());
    let problem = if fields.peek().is_none() && !has_intents {
        let severity = match nearest {
            None if compiled => Severity::Warning,
            _ => Severity::Error,
        };
        Problem::new(severity, msg!("rules.pack_without_fields", name = name))
    } else {
        let (slips, meant) = nearest?;
        let is_shared = |field: &str| {
            builtin
                .pack(meant)
                .is_ok_and(|it| it.field_id(field).is_some())
        };
        let is_suspect = slips == 0
            || has_intents
                && builtin
                    .pack(meant)
                    .is_ok_and(|it| it.intents.field.is_some())
            || fields.any(|(field, _)| is_shared(field));
        is_suspect.then(|| Problem::warning(msg!("rules.pack_nearly_named", name = name)))?
    };
    let problem = problem.nearest(nearest.map(|(_, meant)| meant));
    Some(problem.in_file(&files().next()?.source.name))
}
