//! Reading a template's YAML, and checking it on the way.

mod counters;
mod header;
mod kind;
mod section;
mod table;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::fields::Fields;
use super::findings::{At, Findings, quoted};
use super::markdown::{heading, trim_blank_lines};
use super::migrate::split_instructions;
use super::model::{Data, TOP_LEVEL};
use super::text::{self, Braces, Text};
use super::{Strictness, Template};
use crate::base::limits::{TEMPLATE_TEXT_BYTES, TEMPLATE_VARIABLES, TEMPLATE_WIDTH};
use crate::base::yaml::{Kind, Node};
use crate::pack::text::problem::{Message, Problem, Severity, msg};
use crate::pack::text::source::Source;
use crate::rules::Rules;

/// The top-level keys that describe a template, as against the body of a YAML document.
const TOP_FIELDS: [&str; 4] = ["template", "workflow", "sections", "agent_config"];

struct Reader<'a> {
    findings: Findings<'a>,
    strictness: Strictness,
    ids: HashSet<String>,
    named_prompts: HashMap<String, Arc<[String]>>,
    section_count: usize,
    variable_count: usize,
    text_bytes: usize,
    /// `[[LLM: …]]` found in the current section's text.
    stray_instructions: Vec<String>,
}

/// Reads a template. It is an error, with the warnings too, if anything is wrong.
pub(super) fn template(
    source: &Source,
    rules: &Rules,
    strictness: Strictness,
) -> Result<Template, Vec<Problem>> {
    let mut findings = Findings::new(source, rules);
    if strictness == Strictness::Strict {
        findings.doubt = Severity::Error;
    }
    let root = findings.parse();
    let about = root.as_ref().ok().and_then(|root| root.get("template"));
    if about.and_then(Node::entries).is_none() && is_markdown(source) {
        // A name in angle brackets stands for a stream.
        let file = if source.name.starts_with('<') {
            "-"
        } else {
            &source.name
        };
        let problem = Problem::error(msg!("template.is_markdown", file = file));
        return Err(vec![
            problem.kind("template_not_a_template").at(source, 1, 1),
        ]);
    }
    let root = root.map_err(|problem| vec![problem])?;
    if root.entries().is_none() {
        return Err(vec![root.error(source, msg!("template.not_a_template"))]);
    }
    let mut reader = Reader {
        findings,
        strictness,
        ids: HashSet::new(),
        named_prompts: HashMap::new(),
        section_count: 0,
        variable_count: 0,
        text_bytes: 0,
        stray_instructions: Vec::new(),
    };
    let top = reader.findings.map(Some(&root), "");
    let (header, is_yaml) = reader.header(&root, &top);
    let (sections, data) = if is_yaml {
        (Vec::new(), Some(reader.yaml_body(&root, &top)))
    } else {
        reader.known_fields(&top, &TOP_FIELDS[..3], &TOP_FIELDS[3..]);
        let listed = top.get("sections");
        if listed.is_none_or(|node| node.list().is_some_and(<[_]>::is_empty)) {
            let at = top.key("sections").unwrap_or(&root);
            reader.findings.error(at, msg!("template.no_sections"));
        }
        (reader.sections(listed, TOP_LEVEL), None)
    };
    if reader.findings.has_errors() {
        return Err(reader.findings.finish());
    }
    Ok(Template {
        warnings: reader.findings.finish(),
        source: source.clone(),
        rules: rules.clone(),
        header,
        sections,
        data,
    })
}

/// By its name, or else by having headings and neither of a template's own keys.
fn is_markdown(source: &Source) -> bool {
    let name = source.name.to_lowercase();
    let mut lines = source.text.lines();
    match name.rsplit_once('.').map(|(_, extension)| extension) {
        Some("md" | "markdown") => true,
        Some("yaml" | "yml" | "json") => false,
        _ => {
            let is_key =
                |line: &str| line.starts_with("template:") || line.starts_with("sections:");
            !lines.clone().any(is_key) && lines.any(|line| heading(line).is_some())
        }
    }
}

impl Reader<'_> {
    fn is_strict(&self) -> bool {
        self.strictness == Strictness::Strict
    }

    /// Something that real templates do and the specification forbids.
    fn departure(&mut self, at: impl Into<At>, message: Message) {
        if self.is_strict() {
            self.findings.error(at, message);
        }
    }

    /// Checks names against those `specified` and those `customary` in real templates.
    fn known_fields(&mut self, fields: &Fields<'_>, specified: &[&str], customary: &[&str]) {
        let known = [specified, customary].concat();
        self.findings.only(fields, &known, self.findings.doubt);
        if self.is_strict() {
            for (name, key, _) in fields.iter().filter(|(name, ..)| customary.contains(name)) {
                let message = msg!("template.unspecified_field", value = name);
                self.findings.warn(key, message);
            }
        }
    }

    /// A field whose text reaches the document.
    fn text_field(&mut self, fields: &Fields<'_>, name: &str) -> Option<Text> {
        let node = fields.get(name)?;
        let written = self.findings.text(Some(node), name)?;
        let text = self.text(trim_blank_lines(&written), node.into());
        (!text.written.is_empty()).then_some(text)
    }

    /// Checks a text's variables, and takes out any instruction left in it.
    fn text(&mut self, written: &str, at: At) -> Text {
        if !self.has_room_for(written, at) {
            return Text::new("", at);
        }
        let (written, instructions) = split_instructions(written);
        if !instructions.is_empty() {
            let at = self.findings.locate(at, "[[");
            self.findings.doubt(at, msg!("template.stray_instruction"));
            self.stray_instructions.extend(instructions);
        }
        for (range, braces) in text::braces(&written) {
            self.check_braces(braces, &written[range.start..], range.len(), at);
        }
        Text::new(written, at)
    }

    /// Refuses too many columns, options or editors.
    fn limit_width(&mut self, at: At, count: usize) {
        if count > TEMPLATE_WIDTH {
            self.findings
                .error(at, msg!("template.too_wide", limit = TEMPLATE_WIDTH));
        }
    }

    fn has_room_for(&mut self, written: &str, at: At) -> bool {
        let fits = |reader: &Self| {
            reader.text_bytes <= TEMPLATE_TEXT_BYTES && reader.variable_count <= TEMPLATE_VARIABLES
        };
        let did_fit = fits(self);
        self.text_bytes += written.len();
        self.variable_count += written.matches("{{").count();
        if did_fit && !fits(self) {
            let (size, variables) = (TEMPLATE_TEXT_BYTES >> 20, TEMPLATE_VARIABLES);
            let message = msg!("template.too_much_text", size = size, variables = variables);
            self.findings.error(at, message);
        }
        fits(self)
    }

    /// `rest` is the text from the braces on, of which they take `length` bytes.
    fn check_braces(&mut self, braces: Braces<'_>, rest: &str, length: usize, start: At) {
        let value = || quoted(&rest[..length]);
        let message = match braces {
            Braces::Literal => return,
            Braces::Variable(name) if text::is_identifier(name) => return,
            Braces::Variable(name) if name.contains('|') => {
                return self.limit_width(start, text::options(name).len());
            }
            Braces::Variable(name) if name.split('.').all(text::is_identifier) => {
                msg!("template.dotted_variable", value = value())
            }
            Braces::Variable(_) => msg!("template.free_text_variable", value = value()),
            Braces::Block => msg!("template.block_tag", value = value()),
            Braces::Unclosed => {
                let opening: String = rest.chars().take(12).collect();
                let at = self.findings.locate(start, &opening);
                return self.findings.error(at, msg!("template.unclosed_variable"));
            }
        };
        let at = self.findings.locate(start, &rest[..length]);
        self.findings.doubt(at, message);
    }

    /// The other top-level keys, without those that only guide whoever fills the template.
    fn yaml_body(&mut self, root: &Node, top: &Fields<'_>) -> Data {
        if let Some(key) = top.key("sections") {
            self.findings.doubt(key, msg!("template.sections_in_yaml"));
        }
        let guidance = self.findings.rules.list("template.guidance_keys");
        let is_guidance = |name: &str| {
            let last_word = name.rsplit(['_', '-']).next().unwrap_or(name);
            guidance.contains(&last_word)
        };
        let body: Vec<_> = top
            .iter()
            .filter(|(name, ..)| !TOP_FIELDS.contains(name) && !is_guidance(name))
            .map(|(name, _, value)| (name.to_owned(), self.data(value)))
            .collect();
        if body.is_empty() {
            self.findings.error(root, msg!("template.no_body"));
        }
        Data::Map(body)
    }

    fn data(&mut self, node: &Node) -> Data {
        match &node.kind {
            Kind::Null => Data::Bare("null".into()),
            Kind::Bare(bare) => Data::Bare(bare.clone()),
            Kind::Text(text) => Data::Text(self.text(text, node.into())),
            Kind::List(members) => Data::List(members.iter().map(|it| self.data(it)).collect()),
            Kind::Map(_) => {
                let fields = self.findings.map(Some(node), "");
                let entries = fields.iter();
                let entries = entries.map(|(name, _, value)| (name.to_owned(), self.data(value)));
                Data::Map(entries.collect())
            }
        }
    }
}
