//! Writing values back as a values file.

use super::{Entry, Item, Value};
use crate::template::emit::{Field, Yaml};

impl Entry {
    /// A file that reads back as this entry.
    pub fn to_file(&self, as_json: bool) -> String {
        match Yaml::Map(self.fields()) {
            map if as_json => format!("{:#}\n", map.into_json()),
            map => map.document(&[]),
        }
    }

    fn fields(&self) -> Vec<Field> {
        let text = |key, text: &Option<String>| text.as_ref().map(|text| Field::new(key, text));
        let items = |key, items: &Option<Vec<Item>>| Some(Field::new(key, list(items.as_ref()?)));
        let conditions = self.conditions.iter().map(|(it, on)| Field::new(it, *on));
        let choices = self.choices.iter().map(|(it, pick)| Field::new(it, pick));
        let each = self.each.as_ref().map(|repeats| {
            let repeats = repeats.iter().map(|repeat| Yaml::Map(repeat.fields()));
            Field::new("each", Yaml::List(repeats.collect()))
        });
        let sections = self.sections.iter();
        let sections = sections.filter_map(|(id, entry)| Field::group(id, entry.fields()));
        let fields = [
            self.include.map(|include| Field::new("include", include)),
            self.unfinished.then(|| Field::new("unfinished", true)),
            text("title", &self.title),
            Field::group("vars", self.var_fields()),
            Field::group("conditions", conditions.collect()),
            Field::group("choices", choices.collect()),
            text("choice", &self.choice),
            text("content", &self.content),
            items("items", &self.items),
            items("rows", &self.rows),
            each,
            Field::group("sections", sections.collect()),
        ];
        fields.into_iter().flatten().collect()
    }

    fn var_fields(&self) -> Vec<Field> {
        let or_blank = |value: &Option<String>| value.as_ref().map_or(Yaml::BLANK, Yaml::from);
        let fields = self.vars.iter().map(|(name, value)| match value {
            Value::One(text) => Field::new(name, text),
            Value::InTurn(values, _) => {
                Field::new(name, Yaml::List(values.iter().map(or_blank).collect()))
            }
        });
        fields.collect()
    }
}

fn list(items: &[Item]) -> Yaml {
    let members = items.iter().map(|item| match item {
        Item::Text(text) => text.into(),
        Item::List(items) => list(items),
        Item::Fields(entry) => Yaml::Map(entry.var_fields()),
    });
    Yaml::List(members.collect())
}
