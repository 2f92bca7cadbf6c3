//! Migrating a legacy Markdown template to YAML, keeping all its text and warning of each guess.

mod marker;
mod scan;
mod sections;
#[cfg(test)]
mod tests;
mod tree;
mod variables;

pub(super) use marker::split_instructions;
use sections::Sections;
use tree::Draft;
use variables::Variables;

use super::emit::{Field, Yaml};
use super::findings::{At, Findings, quoted, refuse_over};
use super::markdown::front_matter;
use super::model::TOP_LEVEL;
use super::{Strictness, read};
use crate::base::limits::LEGACY_BYTES;
use crate::base::yaml;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;
use crate::rules::Rules;

/// The YAML template and the warnings, or else the errors.
pub(super) fn migrate(
    source: &Source,
    rules: &Rules,
) -> Result<(String, Vec<Problem>), Vec<Problem>> {
    let refusal = |message| Err(vec![Problem::error(message).in_file(&source.name)]);
    refuse_over(LEGACY_BYTES, source).map_err(|problem| vec![problem])?;
    if source.text.trim().is_empty() {
        return refusal(msg!("template.migrate.empty"));
    }
    if yaml::parse(source).is_ok_and(|root| {
        root.get("template")
            .is_some_and(|it| it.entries().is_some())
    }) {
        return refusal(msg!("template.migrate.already_yaml"));
    }
    let mut findings = Findings::new(source, rules);
    if let Some(offset) = source
        .text
        .find(|c: char| c.is_control() && !c.is_whitespace())
    {
        let (line, column) = source.position(offset);
        findings.warn(
            At { line, column },
            msg!("template.migrate.control_characters"),
        );
    }
    let (matter, start) = front_matter(&source.text).unwrap_or_default();
    let tokens = scan::scan(start, &mut findings);
    let mut root = tree::build(&tokens, &mut findings);
    if findings.has_errors() {
        return Err(findings.finish());
    }
    let matter = take_front_matter(matter, &mut root, &mut findings);
    let migrated = template(root, matter, &mut findings).document(&[]);

    // The result can still be past a template's limits.
    let unread = read::template(
        &Source::new(&source.name, &migrated),
        rules,
        Strictness::Lenient,
    );
    if let Some(problem) = unread.err().into_iter().flatten().find(Problem::is_error) {
        return refusal(problem.message);
    }
    Ok((migrated, findings.finish()))
}

#[derive(Default)]
struct FrontMatter {
    /// Where it says that the document goes.
    path: Option<String>,
    /// The lines that are the document's own, which BMAD routes on.
    kept: String,
}

/// Parts the front matter. What is addressed to an agent becomes an instruction.
fn take_front_matter(written: &str, root: &mut Draft, findings: &mut Findings<'_>) -> FrontMatter {
    let endings = findings.rules.list("template.front_matter_guidance");
    let (mut matter, mut guidance, mut is_guidance) =
        (FrontMatter::default(), String::new(), false);
    for line in written.split_inclusive('\n') {
        let entry = line
            .split_once(':')
            .filter(|_| line.starts_with(char::is_alphabetic));
        if let Some((key, _)) = entry {
            is_guidance = endings.iter().any(|ending| key.ends_with(ending));
        }
        match entry.map(|(key, value)| (key, value.trim())) {
            Some(("defaultOutput", path)) if matter.path.is_none() && !path.is_empty() => {
                let parsed = yaml::parse(&Source::new("", path)).ok();
                let text = parsed.as_ref().and_then(|node| node.text());
                matter.path = Some(text.unwrap_or(path).to_owned());
            }
            _ if is_guidance => guidance += line,
            _ => matter.kept += line,
        }
    }
    if !guidance.is_empty() {
        findings.warn(At::line(1), msg!("template.migrate.front_matter"));
        root.instructions.insert(0, guidance.trim_end().to_owned());
    }
    matter
}

/// A path such as `docs/prd.md`, in an opening instruction that says where the document goes.
fn path_in_prose(root: &Draft, rules: &Rules) -> Option<String> {
    let cues = rules.list("template.output_cues");
    let mut lines = root.instructions.iter().flat_map(|it| it.lines());
    lines.find_map(|line| {
        let lower = line.to_ascii_lowercase();
        let cue = cues.iter().find_map(|cue| lower.find(cue))?;
        let is_in_path = |c: char| c.is_ascii_alphanumeric() || "/._-{}".contains(c);
        let words = line[cue..].split(|c| !is_in_path(c));
        let mut words = words.map(|word| word.trim_end_matches('.'));
        words.find(|word| word.ends_with(".md")).map(str::to_owned)
    })
}

fn output_path(root: &Draft, id: &str, findings: &mut Findings<'_>) -> String {
    if let Some(path) = path_in_prose(root, findings.rules) {
        let message = msg!("template.migrate.path_from_prose", value = quoted(&path));
        findings.warn(findings.locate(At::line(1), &path), message);
        return path;
    }
    let path = format!("docs/{}.md", id.trim_end_matches("-tmpl"));
    findings.warn(At::line(1), msg!("template.migrate.no_path", value = path));
    path
}

fn template(mut root: Draft, matter: FrontMatter, findings: &mut Findings<'_>) -> Yaml {
    let stem = std::path::Path::new(&findings.source.name).file_stem();
    let id = sections::slug(&stem.unwrap_or_default().to_string_lossy(), "template");
    let path = matter
        .path
        .unwrap_or_else(|| output_path(&root, &id, findings));
    let mut variables = Variables::new(findings);
    let path = variables.convert(&path, 1, &mut root.instructions);
    let title = root.title.take();
    let title = title.map(|it| variables.convert(&it, root.line, &mut root.instructions));
    let name = title.as_deref().and_then(sections::fixed_words);
    let kept = variables.convert_braces(&matter.kept, &mut root.instructions);
    root.instructions.dedup();

    let output = [
        Some(Field::new("format", "markdown")),
        Some(Field::new("filename", &path)),
        title.map(|title| Field::new("title", &title)),
        (!kept.trim().is_empty()).then(|| Field::new("front_matter", &kept)),
    ];
    let about = vec![
        Field::new("id", &id),
        Field::new("name", name.as_ref().unwrap_or(&id)),
        Field::new("version", Yaml::Bare("1.0".into())),
        Field::new("output", Yaml::Map(output.into_iter().flatten().collect())),
    ];
    let workflow = vec![
        Field::new("mode", "interactive"),
        Field::new("elicitation", "advanced-elicitation"),
    ];
    // What stands above the first section becomes an untitled one.
    let mut drafts = std::mem::take(&mut root.children);
    let has_notes = !root.instructions.is_empty() || !root.examples.is_empty();
    if has_notes || !root.text.trim().is_empty() || drafts.is_empty() {
        drafts.insert(0, root);
    }
    Yaml::Map(vec![
        Field::new("template", Yaml::Map(about)),
        Field::new("workflow", Yaml::Map(workflow)),
        Field::new("sections", Sections::new(variables).list(drafts, TOP_LEVEL)),
    ])
}
