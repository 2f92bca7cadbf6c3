//! A parsed request, for people.

use super::value::Value;
use super::{Parsed, Parser, explain};
use crate::base::layout::table;
use crate::engine::confidence::Score;

impl Parser {
    /// The values with their scores and, where there is a trace, all that led to them.
    pub(crate) fn screen(&self, parsed: &Parsed) -> String {
        let (request, messages) = (&self.request, self.messages());
        let mut rows = Vec::new();
        let mut fields: Vec<_> = request.pack.fields_by_id().collect();
        fields.sort_by_key(|(id, _)| Some(*id) != request.pack.intents.field);
        for (id, field) in fields {
            let name = field.name.to_string();
            if let Some(value) = Value::of(field, request.items(id)) {
                let origin = parsed
                    .trace
                    .as_ref()
                    .map(|trace| explain::origin(&name, trace, messages));
                let score = explain::score(request.field_score(id), messages);
                rows.push(vec![
                    name,
                    value.to_string(),
                    score,
                    request.penalties_of(id),
                    origin.unwrap_or_default(),
                ]);
            } else if let Some(value) = parsed.defaults.get(&name) {
                rows.push(vec![
                    name,
                    value.to_string(),
                    messages.label("parse.default"),
                ]);
            }
        }
        let spans = parsed
            .trace
            .as_ref()
            .map(|trace| explain::spans(&request.text, trace, messages) + "\n");
        let whole = Score {
            level: parsed.confidence.level,
            score: parsed.confidence.score,
        };
        let mut penalties: Vec<_> = request.penalty_rows(messages).collect();
        let lack = match &parsed.intended {
            Some(intended) => intended.intent.is_none().then_some("parse.no_intent"),
            None => parsed.values.is_empty().then_some("parse.nothing_stated"),
        };
        penalties.extend(lack.map(|key| vec![messages.label(key)]));
        format!(
            "{}{}\n{}",
            spans.unwrap_or_default(),
            table(&rows, 2),
            explain::verdict(whole, &penalties, messages)
        )
    }
}
