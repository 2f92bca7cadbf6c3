//! Sections and their fields.

use std::collections::HashMap;

use super::{Reader, counters};
use crate::base::limits::TEMPLATE_SECTIONS;
use crate::base::yaml::Node;
use crate::pack::text::problem::msg;
use crate::template::fields::Fields;
use crate::template::findings::quoted;
use crate::template::model::{Access, DEEPEST_LEVEL, Kind, Section};
use crate::template::text::{self, Text};

const SPECIFIED_FIELDS: [&str; 19] = [
    "id",
    "title",
    "instruction",
    "type",
    "template",
    "item_template",
    "prefix",
    "elicit",
    "repeatable",
    "condition",
    "owner",
    "editors",
    "readonly",
    "examples",
    "choices",
    "placeholder",
    "sections",
    "mermaid_type",
    "details",
];
const CUSTOMARY_FIELDS: [&str; 7] = [
    "language",
    "items",
    "columns",
    "content",
    "rows",
    "custom_elicitation",
    "subsections",
];

impl Reader<'_> {
    /// Sibling sections whose headings are at `level`.
    pub(super) fn sections(&mut self, list: Option<&Node>, level: usize) -> Vec<Section> {
        let mut sections = Vec::new();
        let mut lines = HashMap::new();
        for node in self.findings.list(list, "sections") {
            self.section_count += 1;
            if self.section_count > TEMPLATE_SECTIONS {
                let message = msg!("template.too_many_sections", limit = TEMPLATE_SECTIONS);
                self.findings.error(node, message);
                break;
            }
            if node.entries().is_none() {
                self.findings.error(node, msg!("template.expected_section"));
                continue;
            }
            let section = self.section(node, level);
            let (at, id) = (section.at, quoted(&section.id));
            let is_new = self.ids.insert(section.id.clone());
            match lines.insert(section.id.clone(), at.line) {
                _ if section.id.is_empty() => {}
                Some(line) => {
                    let message = msg!("template.duplicate_id", value = id, line = line);
                    self.findings.error(at, message);
                }
                None if !is_new => self.departure(at, msg!("template.reused_id", value = id)),
                None => {}
            }
            sections.push(section);
        }
        sections
    }

    fn section(&mut self, node: &Node, level: usize) -> Section {
        let fields = self.findings.map(Some(node), "sections");
        self.known_fields(&fields, &SPECIFIED_FIELDS, &CUSTOMARY_FIELDS);
        let stated_type = self.stated_type(&fields);
        self.stray_instructions.clear();
        let mut section = Section {
            id: self.findings.word(&fields, "id").unwrap_or_default(),
            at: fields.get("id").unwrap_or(node).into(),
            title: self.title(&fields, level),
            kind: self.kind(&fields, stated_type.as_deref()),
            condition: self.findings.word(&fields, "condition"),
            repeatable: self.findings.flag(fields.get("repeatable"), "repeatable") == Some(true),
            elicit: self.findings.flag(fields.get("elicit"), "elicit") == Some(true),
            access: self.access(&fields),
            ..Section::default()
        };
        self.require(&fields, &section);
        self.content(&fields, &mut section);
        self.choices(fields.get("choices"), &mut section);
        self.guidance(&fields, &mut section);
        self.special_type(stated_type.as_deref(), &mut section);
        let below = level + usize::from(section.title.is_some());
        section.sections = self.children(&fields, below);
        counters::assign(&mut section, self.findings.rules);
        section.title_variables = text::variables(&section.title);
        section.item_fields = text::variables(section.item_pattern());
        let mut variables = text::variables(section.texts());
        variables.extend(section.sections.iter().flat_map(|it| it.variables.clone()));
        section.variables = variables;
        section
    }

    fn require(&mut self, fields: &Fields<'_>, section: &Section) {
        let missing = |name: &str| msg!("template.missing_field", name = name);
        if section.id.is_empty() {
            self.findings.error(section.at, missing("id"));
        }
        for name in ["title", "instruction"] {
            if fields.get(name).is_none() {
                self.departure(section.at, missing(name));
            }
        }
    }

    fn title(&mut self, fields: &Fields<'_>, level: usize) -> Option<Text> {
        let title = self.text_field(fields, "title")?;
        if level == DEEPEST_LEVEL + 1 {
            self.findings.error(title.at, msg!("template.too_deep"));
        }
        if let Some(choice) = title.single_brace_choice() {
            let message = msg!("template.single_brace_choice", value = quoted(choice));
            self.findings
                .doubt(self.findings.locate(title.at, choice), message);
        }
        Some(title)
    }

    fn access(&mut self, fields: &Fields<'_>) -> Access {
        let editors = fields.get("editors");
        Access {
            owner: self.findings.word(fields, "owner"),
            editors: editors.map(|_| self.options(editors, "editors")),
            readonly: self.findings.flag(fields.get("readonly"), "readonly"),
        }
    }

    /// The fields whose text reaches the document.
    fn content(&mut self, fields: &Fields<'_>, section: &mut Section) {
        section.prefix = self.findings.word(fields, "prefix");
        section.placeholder = self.text_field(fields, "placeholder");
        section.item_template = self.text_field(fields, "item_template");
        let items = self.findings.list(fields.get("items"), "items");
        section.items = items.iter().filter_map(|item| self.item(item)).collect();
        let content = self.text_field(fields, "content");
        section.body = self.text_field(fields, "template");
        let content_introduces = matches!(section.kind, Kind::List(_) | Kind::Table);
        if section.body.is_some() || content_introduces {
            section.lead.extend(content);
        } else {
            section.body = content;
        }
        if section.item_template.is_some() && matches!(section.kind, Kind::List(_)) {
            section.lead.extend(section.body.take());
        }
        self.table(fields, section);
    }

    fn item(&mut self, node: &Node) -> Option<Text> {
        if node.get("template").is_some() {
            let fields = self.findings.map(Some(node), "items");
            self.known_fields(&fields, &["id", "template"], &[]);
            return self.text_field(&fields, "template");
        }
        let written = self.findings.member(node, "items")?;
        Some(self.text(written.trim(), node.into()))
    }

    fn options(&mut self, list: Option<&Node>, field: &str) -> Vec<String> {
        let options = self.findings.texts(list, field);
        if let Some(list) = list {
            self.limit_width(list.into(), options.len());
        }
        options
    }

    fn choices(&mut self, node: Option<&Node>, section: &mut Section) {
        if node.is_some_and(|node| node.list().is_some()) {
            section.options = self.options(node, "choices");
            return;
        }
        for (name, key, options) in self.findings.map(node, "choices").iter() {
            let options = self.options(Some(options), "choices");
            if options.is_empty() {
                self.findings.doubt(key, msg!("template.no_choices"));
            } else {
                section.choices.insert(text::key(name), options);
            }
        }
    }

    /// The fields that guide whoever fills the section, and never reach the document.
    fn guidance(&mut self, fields: &Fields<'_>, section: &mut Section) {
        let written = ["instruction", "details"].map(|name| self.findings.word(fields, name));
        let stray = self.stray_instructions.drain(..);
        section.instruction = written.into_iter().flatten().chain(stray).collect();
        section.examples = self.findings.texts(fields.get("examples"), "examples");
        section.review_prompts = self.review_prompts(fields);
    }

    fn special_type(&mut self, stated: Option<&str>, section: &mut Section) {
        let has_choices = !section.options.is_empty() || !section.choices.is_empty();
        match stated {
            Some("repeatable-container") => section.repeatable = true,
            Some("conditional-block") if section.condition.is_none() => {
                let message = msg!("template.no_condition", name = quoted(&section.id));
                self.findings.doubt(section.at, message);
                section.condition = Some(section.id.clone());
            }
            Some("choice" | "choice-selector") if !has_choices => {
                self.findings.doubt(section.at, msg!("template.no_choices"));
            }
            _ => {}
        }
    }

    fn children(&mut self, fields: &Fields<'_>, level: usize) -> Vec<Section> {
        let (sections, subsections) = (fields.get("sections"), fields.get("subsections"));
        match fields.key("subsections") {
            Some(key) if sections.is_some() => {
                self.findings.error(key, msg!("template.both_sections"));
            }
            Some(key) => self.findings.doubt(key, msg!("template.subsections")),
            None => {}
        }
        self.sections(sections.or(subsections), level)
    }
}
