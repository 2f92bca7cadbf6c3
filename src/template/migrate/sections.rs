//! Writing drafts as a template's sections.

use std::collections::HashMap;

use super::tree::Draft;
use super::variables::Variables;
use crate::base::lang::Lang;
use crate::pack::text::problem::{Message, msg};
use crate::template::emit::{Field, Yaml};
use crate::template::findings::At;
use crate::template::markdown::trim_blank_lines;
use crate::template::model::DEEPEST_LEVEL;
use crate::template::text::{Text, is_identifier, words};

pub(super) struct Sections<'v, 'a> {
    variables: Variables<'v, 'a>,
    /// The language of the little that migration itself writes into the template.
    lang: Lang,
    /// How often each id has been wanted.
    ids: HashMap<String, usize>,
}

/// An id made of a text's first words.
pub(super) fn slug(text: &str, fallback: &str) -> String {
    let words: Vec<_> = words(text).take(8).collect();
    if words.is_empty() {
        fallback.to_owned()
    } else {
        words.join("-")
    }
}

/// What a title says apart from its variables.
pub(super) fn fixed_words(title: &str) -> Option<String> {
    let title = Text::new(title, At::default());
    let words = title.literals().flat_map(str::split_whitespace);
    let words: Vec<_> = words
        .filter(|it| it.contains(char::is_alphanumeric))
        .collect();
    let text = words.join(" ");
    Some(text.trim_end_matches(':').to_owned()).filter(|text| !text.is_empty())
}

impl<'v, 'a> Sections<'v, 'a> {
    pub fn new(variables: Variables<'v, 'a>) -> Self {
        Self {
            lang: Lang::of(&variables.findings.source.text),
            variables,
            ids: HashMap::new(),
        }
    }

    /// Siblings whose headings will be at `level`.
    pub fn list(&mut self, drafts: Vec<Draft>, level: usize) -> Yaml {
        let sections = drafts.into_iter().map(|draft| self.section(draft, level));
        Yaml::List(sections.collect())
    }

    fn warn(&mut self, draft: &Draft, message: Message) {
        self.variables.findings.warn(At::line(draft.line), message);
    }

    fn section(&mut self, mut draft: Draft, level: usize) -> Yaml {
        self.fit_heading(&mut draft, level);
        let elicits = self.elicits(&draft);
        let mut instructions = std::mem::take(&mut draft.instructions);
        instructions.extend(self.repeat_instruction(&draft));
        let mut convert = |text: &str| self.variables.convert(text, draft.line, &mut instructions);
        let title = draft.title.as_deref().map(&mut convert);
        let text = convert(trim_blank_lines(&draft.text));
        let id = self.id(&draft, title.as_deref());
        let condition = draft
            .condition
            .as_ref()
            .map(|it| if it.is_empty() { &id } else { it });

        let examples = draft.examples.iter().map(Yaml::from).collect();
        let below = level + usize::from(title.is_some());
        let has_children = !draft.children.is_empty();
        let fields = [
            Some(Field::new("id", &id)),
            title.map(|title| Field::new("title", &title)),
            condition.map(|condition| Field::new("condition", condition)),
            draft
                .repeat
                .is_some()
                .then(|| Field::new("repeatable", true)),
            elicits.then(|| Field::new("elicit", true)),
            long_text("instruction", instructions.join("\n\n").trim()),
            long_text("template", &text),
            (!draft.examples.is_empty()).then(|| Field::new("examples", Yaml::List(examples))),
            has_children.then(|| Field::new("sections", self.list(draft.children, below))),
        ];
        Yaml::Map(fields.into_iter().flatten().collect())
    }

    /// A heading's level now follows from its nesting, and there is none below the sixth.
    fn fit_heading(&mut self, draft: &mut Draft, level: usize) {
        if let Some(title) = draft.title.take_if(|_| level > DEEPEST_LEVEL) {
            draft.text = format!("**{title}**\n\n{}", trim_blank_lines(&draft.text));
            self.warn(draft, msg!("template.migrate.heading_as_text"));
        } else if draft.title.is_some() && draft.level != level {
            let message = msg!(
                "template.migrate.level_changed",
                old = draft.level,
                new = level
            );
            self.warn(draft, message);
        }
    }

    fn elicits(&mut self, draft: &Draft) -> bool {
        let cues = self.variables.findings.rules.list("template.elicit_cues");
        let asks = |instruction: &String| cues.iter().any(|cue| instruction.contains(cue));
        let elicits = draft.instructions.iter().any(asks);
        if elicits {
            self.warn(draft, msg!("template.migrate.elicit"));
        }
        elicits
    }

    /// What a repeat's marker says beyond a name, such as how many repeats to make.
    fn repeat_instruction(&self, draft: &Draft) -> Option<String> {
        let label = draft
            .repeat
            .as_ref()
            .filter(|label| !is_identifier(label))?;
        let messages = self.variables.findings.rules.messages(self.lang);
        Some(messages.text(msg!("template.migrate.repeat", how = label)))
    }

    fn id(&mut self, draft: &Draft, title: Option<&str>) -> String {
        let repeat = draft.repeat.as_deref().and_then(repeat_name);
        let id = match (repeat, title) {
            (Some(name), _) => name.to_lowercase().replace('_', "-"),
            (None, Some(title)) => slug(fixed_words(title).as_deref().unwrap_or(title), "section"),
            (None, None) => slug(draft.condition.as_deref().unwrap_or_default(), "text"),
        };
        self.unique(id)
    }

    fn unique(&mut self, wanted: String) -> String {
        let count = self.ids.entry(wanted.clone()).or_default();
        *count += 1;
        match *count {
            1 => wanted,
            count => self.unique(format!("{wanted}-{count}")),
        }
    }
}

/// The `x` of `<<REPEAT: x>>` or `<<REPEAT section="x">>`.
fn repeat_name(label: &str) -> Option<&str> {
    let name = match label.split_once("section=") {
        Some((_, rest)) => rest.split(['"', '\'']).nth(1)?,
        None => label,
    };
    Some(name).filter(|name| !name.is_empty() && is_identifier(name))
}

fn long_text(key: &str, text: &str) -> Option<Field> {
    let end = if text.contains('\n') { "\n" } else { "" };
    (!text.is_empty()).then(|| Field::new(key, &format!("{text}{end}")))
}
