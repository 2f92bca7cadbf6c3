//! The questions of one section: its variables, choices, text, items and rows.

use super::{Asked, Interview};
use crate::pack::text::problem::msg;
use crate::template::findings::{At, quoted};
use crate::template::model::Section;
use crate::template::text::{self, Text, braced};
use crate::template::values::{Entry, Item, Needs, Slot, Value, find_option};

/// Typed alone on a line, this stands for an empty line, which would end the text.
const EMPTY_LINE: &str = "\\";

impl<'a> Interview<'a> {
    pub(super) fn own_questions(&mut self, section: &'a Section) -> Asked {
        let needs = Needs::of(section, &self.above, &self.document);
        self.title(section)?;
        for (name, options) in &section.choices {
            if !self.entry().choices.contains_key(name)
                && let Some(pick) = self.pick(name, options)?
            {
                self.record(|entry| drop(entry.choices.insert(name.clone(), pick)))?;
            }
        }
        let is_answered = self.entry().has_body() && !self.entry().unfinished;
        let is_replaced = is_answered && needs.slot == Slot::Filled;
        for (name, uses) in &needs.vars {
            if !is_replaced || section.title_variables.contains(*name) {
                self.variable(name, uses)?;
            }
        }
        match &needs.slot {
            _ if is_answered => Ok(()),
            Slot::Filled => Ok(()),
            Slot::Content => self.content(),
            Slot::Choice => {
                let pick = self.pick(&section.id, &section.options)?;
                self.record(|entry| entry.choice = pick)
            }
            Slot::Items(fields) => self.members(fields, Shape::Item),
            Slot::Rows(fields) if fields.is_empty() => {
                let columns = section.table.iter().flat_map(|table| &table.columns);
                let columns: Vec<_> = columns.map(|column| column.written.clone()).collect();
                self.members(&columns, Shape::RowOfCells)
            }
            Slot::Rows(fields) => self.members(fields, Shape::RowOfFields),
        }
    }

    /// A heading that holds a `{A|B}` is settled by choosing.
    fn title(&mut self, section: &Section) -> Asked {
        let Some(title) = section.title.as_ref().filter(|it| !it.has_variables()) else {
            return Ok(());
        };
        if let Some(choice) = title.single_brace_choice()
            && self.entry().title.is_none()
            && let Some(pick) = self.value(&text::key(choice.trim_matches(['{', '}'])), None)?
        {
            self.record(|entry| entry.title = Some(title.written.replacen(choice, &pick, 1)))?;
        }
        Ok(())
    }

    /// Asks for each occurrence of a variable, since a name used twice often means two things.
    pub(super) fn variable(&mut self, name: &str, uses: &[&Text]) -> Asked {
        let mut given = match self.entry().vars.get(name).cloned() {
            Some(Value::InTurn(values, _)) => values,
            _ if self.is_given(name) => return Ok(()),
            _ => Vec::new(),
        };
        let mut texts = uses.to_vec();
        texts.dedup_by(|a, b| std::ptr::eq(*a, *b));
        let lines = texts.iter().flat_map(|text| text.written.lines());
        let placeholder = braced(name);
        let lines: Vec<_> = lines
            .flat_map(|line| line.matches(&placeholder).map(move |_| line))
            .collect();
        for turn in given.len()..uses.len().max(1) {
            if let Some(line) = lines.get(turn).filter(|line| line.trim() != placeholder) {
                self.tell(&format!("  {}", quoted(line.trim())));
            }
            let previous = given.last().cloned().flatten();
            let Some(answer) = self.value(name, previous)? else {
                return Ok(());
            };
            given.push(Some(answer.clone()));
            let is_uniform = given.len() >= uses.len() && given.iter().all(|it| *it == given[0]);
            let value = match is_uniform {
                true => Value::One(answer),
                false => Value::InTurn(given.clone(), At::default()),
            };
            self.record(|entry| drop(entry.vars.insert(name.to_owned(), value)))?;
        }
        Ok(())
    }

    /// Whether the document or this entry has the variable. A parent's may mean something else.
    fn is_given(&mut self, name: &str) -> bool {
        self.root.vars.contains_key(name) || self.entry().vars.contains_key(name)
    }

    /// One value. Enter gives the `default`, or skips.
    fn value(&mut self, name: &str, default: Option<String>) -> Asked<Option<String>> {
        let answer = self.ask(match &default {
            Some(default) => msg!(
                "template.fill.value_or",
                name = name,
                default = quoted(default)
            ),
            None => msg!("template.fill.value", name = name),
        })?;
        let answer = find_option(&text::options(name), &answer)
            .unwrap_or(answer.trim())
            .to_owned();
        Ok(Some(answer).filter(|answer| !answer.is_empty()).or(default))
    }

    /// One of the options, by its name or its number. Enter skips.
    fn pick(&mut self, name: &str, options: &[String]) -> Asked<Option<String>> {
        let numbered = options
            .iter()
            .zip(1..)
            .map(|(option, n)| format!("  {n}. {option}\n"));
        self.tell(&numbered.collect::<String>());
        while let Some(answer) = self.value(name, None)? {
            let by_number = || options.get(answer.parse::<usize>().ok()?.checked_sub(1)?);
            if let Some(option) = find_option(options, &answer).or(by_number().map(String::as_str))
            {
                return Ok(Some(option.to_owned()));
            }
            self.tell(
                &self
                    .messages
                    .text(msg!("template.fill.pick_again", count = options.len())),
            );
        }
        Ok(None)
    }

    fn content(&mut self) -> Asked {
        self.tell(&self.messages.label("template.fill.content"));
        if let Some(so_far) = self.entry().content.clone() {
            self.tell(&so_far);
        }
        loop {
            let line = self.ask(msg!("template.fill.line"))?;
            let line = match line.trim() {
                "" => return self.record(|entry| entry.unfinished = false),
                EMPTY_LINE => "",
                _ => &line,
            };
            self.record(|entry| {
                entry.content.get_or_insert_default().extend([line, "\n"]);
                entry.unfinished = true;
            })?;
        }
    }

    /// Items or rows, until one is left empty.
    fn members(&mut self, fields: &[String], shape: Shape) -> Asked {
        self.tell(&self.messages.label("template.fill.members"));
        let members = shape.list(self.entry()).clone().unwrap_or_default();
        // An interruption may have left the last one half answered.
        let mut answers = members
            .last()
            .map_or(Vec::new(), |last| answered(last, fields));
        if answers.len() >= fields.len() {
            answers.clear();
        }
        let mut index = members.len() - usize::from(!answers.is_empty());
        loop {
            let field = fields.get(answers.len()).map_or("", String::as_str);
            let answer = self.value(format!("[{}] {field}", index + 1).trim_end(), None)?;
            if answer.is_none() && answers.is_empty() {
                return self.record(|entry| {
                    shape.list(entry).get_or_insert_default();
                    entry.unfinished = false;
                });
            }
            answers.push(answer.unwrap_or_default());
            self.record(|entry| {
                let members = shape.list(entry).get_or_insert_default();
                members.truncate(index);
                members.push(shape.member(fields, &answers));
                entry.unfinished = true;
            })?;
            if answers.len() >= fields.len() {
                answers.clear();
                index += 1;
            }
        }
    }
}

/// What the answers for one member of a list become.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Item,
    RowOfFields,
    RowOfCells,
}

impl Shape {
    fn list(self, entry: &mut Entry) -> &mut Option<Vec<Item>> {
        match self {
            Self::Item => &mut entry.items,
            Self::RowOfFields | Self::RowOfCells => &mut entry.rows,
        }
    }

    fn member(self, fields: &[String], answers: &[String]) -> Item {
        let answers = answers.iter().cloned();
        if self == Self::RowOfCells {
            let cells = answers.chain(std::iter::repeat(String::new()));
            Item::List(cells.take(fields.len()).map(Item::Text).collect())
        } else if fields.is_empty() {
            Item::Text(answers.collect())
        } else {
            Item::fields(
                fields
                    .iter()
                    .cloned()
                    .zip(answers.map(Value::One))
                    .collect(),
            )
        }
    }
}

/// The answers that a member holds, up to the first that it lacks.
fn answered(member: &Item, fields: &[String]) -> Vec<String> {
    let answers: Vec<&str> = match member {
        Item::Fields(entry) => fields.iter().map_while(|field| entry.text(field)).collect(),
        Item::List(cells) => cells.iter().filter_map(Item::text).collect(),
        Item::Text(_) => Vec::new(),
    };
    let is_padding = |cell: &&&str| cell.is_empty() && matches!(member, Item::List(_));
    let given = answers.len() - answers.iter().rev().take_while(is_padding).count();
    answers.into_iter().take(given).map(str::to_owned).collect()
}
