//! The words that a layer takes back from the layers under it.

use super::merge::Draft;
use crate::pack::field::FieldId;
use crate::pack::format::File;
use crate::pack::format::pattern::Pattern;
use crate::pack::format::word::Word;
use crate::pack::limits::FORGOTTEN_WORDS;
use crate::pack::text::problem::{Message, Problem, msg};

/// Each word, with the layer that forgets it.
#[derive(Debug, Default)]
pub(crate) struct Forgotten(Vec<(u16, Word)>);

impl Draft<'_> {
    /// Whether a value of an `Enum` is no longer said by its own name.
    pub fn forgets_value(&self, field: FieldId, value: &str) -> bool {
        let mut layers = self.fields[usize::from(field)].iter();
        let declared = layers.rfind(|layer| layer.value.kind.is_some());
        declared.is_some_and(|it| self.forgotten.covers(it.file.layer, value))
    }
}

impl Forgotten {
    pub(super) fn add(&mut self, file: &File, problems: &mut Vec<Problem>) {
        for text in &file.table.forget {
            if self.0.len() == FORGOTTEN_WORDS {
                let message = msg!("rules.forget_too_many", most = FORGOTTEN_WORDS);
                return problems.push(file.error(text, message));
            }
            match Word::of(text) {
                Some(word) => self.0.push((file.layer, word)),
                None => problems.push(file.error(text, msg!("rules.forget_nothing"))),
            }
        }
    }

    fn over(&self, layer: u16) -> impl Iterator<Item = &Word> {
        self.0.iter().filter(move |it| it.0 > layer).map(|it| &it.1)
    }

    /// Whether a plain text of this layer holds a forgotten word.
    pub fn covers(&self, layer: u16, text: &str) -> bool {
        self.over(layer).any(|word| word.is_in_text(text))
    }

    /// Whether any word is forgotten over this layer.
    pub fn reaches(&self, layer: u16) -> bool {
        self.over(layer).next().is_some()
    }

    /// What is left of a pattern of this layer.
    pub fn left_of(&self, layer: u16, mut pattern: Pattern) -> Result<Option<Pattern>, Message> {
        for word in self.over(layer) {
            match word.taken_from(pattern.root) {
                Some(Some(root)) => pattern.root = root,
                Some(None) => return Ok(None),
                None => return Err(msg!("rules.forget_too_tangled")),
            }
        }
        Ok(Some(pattern))
    }
}
