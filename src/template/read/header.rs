//! The `template` and `workflow` blocks.

use std::sync::Arc;

use super::Reader;
use crate::base::yaml::Node;
use crate::pack::text::problem::msg;
use crate::template::fields::Fields;
use crate::template::findings::quoted;
use crate::template::model::Header;
use crate::template::render::leaves_folder;
use crate::template::text::Text;

impl Reader<'_> {
    /// The header, and whether the output is YAML.
    pub(super) fn header(&mut self, root: &Node, top: &Fields<'_>) -> (Header, bool) {
        let about = self.findings.map(top.get("template"), "template");
        let specified = ["id", "name", "version", "output"];
        self.known_fields(&about, &specified, &["description"]);
        let at = top.key("template").unwrap_or(root);
        let [id, name] = ["id", "name"].map(|field| {
            let word = self.findings.word(&about, field);
            if word.is_none() {
                let message = msg!("template.missing_field", name = format!("template.{field}"));
                self.findings.error(at, message);
            }
            word.unwrap_or_default()
        });
        if self.findings.word(&about, "version").is_none() {
            self.findings.doubt(at, msg!("template.no_version"));
        }

        let output = self.findings.map(about.get("output"), "output");
        self.known_fields(&output, &["format", "filename", "title"], &["front_matter"]);
        let format = self.one_of(&output, "format", &["markdown", "yaml"], &["md", "yml"]);
        let filename = self.text_field(&output, "filename");
        if let Some(name) = filename.as_ref().filter(|it| leaves_folder(&it.written)) {
            let value = quoted(&name.written);
            self.findings
                .doubt(name.at, msg!("template.filename_outside", value = value));
        }

        let workflow = self.findings.map(top.get("workflow"), "workflow");
        let customary = ["allow_skip", "custom_elicitation"];
        self.known_fields(&workflow, &["mode", "elicitation"], &customary);
        let modes = ["interactive", "yolo"];
        let mode = self.one_of(&workflow, "mode", &modes, &["non-interactive"]);
        self.findings.word(&workflow, "elicitation");

        let header = Header {
            id,
            name,
            title: self.text_field(&output, "title"),
            filename,
            front_matter: self.front_matter(&output),
            yolo: matches!(mode.as_deref(), Some("yolo" | "non-interactive")),
            review_prompts: self.review_prompts(&workflow),
        };
        (header, matches!(format.as_deref(), Some("yaml" | "yml")))
    }

    fn front_matter(&mut self, output: &Fields<'_>) -> Vec<Text> {
        let Some(whole) = self.text_field(output, "front_matter") else {
            return Vec::new();
        };
        let line = |line| Text::new(line, whole.at);
        whole.written.lines().map(line).collect()
    }

    /// A field that takes one of a few words, as it is spelled among them.
    pub(super) fn one_of(
        &mut self,
        fields: &Fields<'_>,
        field: &str,
        specified: &[&str],
        customary: &[&str],
    ) -> Option<String> {
        let (node, word) = (fields.get(field)?, self.findings.word(fields, field)?);
        let all = || specified.iter().chain(customary).copied();
        let (value, known) = (quoted(&word), specified.join(", "));
        let message = msg!(
            "template.unknown_value",
            name = field,
            value = value,
            known = known
        );
        let Some(found) = all().find(|known| known.eq_ignore_ascii_case(&word)) else {
            let severity = self.findings.doubt;
            self.findings.unknown(severity, node, message, all());
            return None;
        };
        if !specified.contains(&word.as_str()) {
            self.departure(node, message);
        }
        Some(found.to_owned())
    }

    /// The options of a `custom_elicitation`, which a section may take from the workflow's by name.
    pub(super) fn review_prompts(&mut self, fields: &Fields<'_>) -> Arc<[String]> {
        let field = "custom_elicitation";
        let node = fields.get(field);
        if let Some(name) = node.and_then(Node::text) {
            return self.named_prompts.get(name).cloned().unwrap_or_default();
        }
        let custom = self.findings.map(node, field);
        for set in self.findings.list(custom.get("sections"), "sections") {
            let set = self.findings.map(Some(set), "sections");
            let name = self.findings.word(&set, "id").unwrap_or_default();
            let options = self.findings.texts(set.get("options"), "options");
            self.named_prompts.insert(name, options.into());
        }
        self.findings.texts(custom.get("options"), "options").into()
    }
}
