//! Slots that are filled from something other than a field's own words: lists, scales, free text and times.

use super::slots::{Derived, any_of, anywhere};
use super::{At, Patterns};
use crate::pack::automaton::{Moment, Outcome, Part, Scale, Slot};
use crate::pack::compile::fields;
use crate::pack::compile::index::Expr;
use crate::pack::field::{Field, FieldId};
use crate::pack::format::table::Kind;
use crate::pack::format::values::SlotList;
use crate::pack::lexicon::{Symbol, reserved};
use crate::pack::part::TimePart;
use crate::pack::text::problem::{Problem, msg};

impl Patterns<'_, '_> {
    pub(super) fn free_text(&mut self) -> Symbol {
        self.slots.has_text = true;
        reserved::TEXT
    }

    pub(super) fn given(&mut self, list: &str) -> Symbol {
        self.derive(Derived::Given(list.into()), |this, symbol| {
            this.slots.given.push((list.into(), symbol))
        })
    }

    pub(super) fn moment(&mut self, class: &'static str, moment: Moment) -> Symbol {
        self.slots.has_moments = true;
        self.derive(Derived::Moment(class), |this, symbol| {
            if let Some(forms) = this.class(class) {
                this.index.add(
                    &Expr::symbol(forms),
                    anywhere(Outcome::Moment(symbol, moment)),
                );
            }
        })
    }

    /// `{@part}`: a whole number, or any number for a count, or an ordinal, or a value of a list.
    pub(super) fn part(&mut self, name: &str, role: Option<&str>) -> Option<Expr> {
        let (_, part) = TimePart::BY_NAME
            .into_iter()
            .find(|(known, _)| *known == name)?;
        let members = match role {
            None if part == TimePart::Count => reserved::ANY_NUMBER.into(),
            None if part == TimePart::Year => reserved::WHOLE.into(),
            None => vec![reserved::NUMBER],
            Some("nth") => vec![reserved::ORDINAL],
            Some(list) => self.listed(list)?,
        };
        Some(any_of(
            &members,
            Some(Slot {
                field: None,
                part: Part::Of(part),
            }),
        ))
    }

    /// A number with a word for per cent on either side of it.
    pub(super) fn percent(&mut self, field: FieldId) -> Symbol {
        let is_whole = matches!(self.fields[usize::from(field)].kind, Kind::Int | Kind::Id);
        let percent = self.derive(Derived::Percent, |this, symbol| {
            let number = || any_of(&reserved::ANY_NUMBER, None);
            let after = this
                .class("number.percent_after")
                .map(|word| vec![number(), Expr::symbol(word)]);
            let before = this
                .class("number.percent_before")
                .map(|word| vec![Expr::symbol(word), number()]);
            for form in after.into_iter().chain(before) {
                this.index
                    .add(&Expr::Sequence(form), anywhere(Outcome::Class(symbol)));
            }
        });
        if !is_whole {
            return percent;
        }
        self.derive(Derived::Times(vec![percent], 0), |this, symbol| {
            this.add_scale(
                &[percent],
                symbol,
                Scale {
                    min: i32::MIN.into(),
                    step: Some(1.0),
                    ..UNBOUNDED
                },
            );
        })
    }

    pub(super) fn times(&mut self, members: &[Symbol], times: f64) -> Symbol {
        self.derive(
            Derived::Times(members.into(), times.to_bits()),
            |this, symbol| {
                this.add_scale(members, symbol, Scale { times, ..UNBOUNDED });
            },
        )
    }

    fn add_scale(&mut self, members: &[Symbol], symbol: Symbol, scale: Scale) {
        let outcome = Outcome::Scaled(symbol, self.index.scale(scale));
        self.index.add(&any_of(members, None), anywhere(outcome));
    }

    /// The symbols of an entry of `slot_lists`. Its words add up over the layers.
    pub(super) fn listed(&mut self, name: &str) -> Option<Vec<Symbol>> {
        let layers = self.draft.slot_lists.get(name)?;
        let symbol = match layers.last()?.value {
            SlotList::Text => self.free_text(),
            SlotList::Given => self.given(name),
            &SlotList::Range {
                min,
                max,
                step,
                times,
            } => self.derive(Derived::Listed(name.into()), |this, symbol| {
                let scale = Scale {
                    min,
                    max,
                    step: step.or(Some(1.0)),
                    times: times.unwrap_or(1.0),
                };
                this.add_scale(&reserved::ANY_NUMBER, symbol, scale);
            }),
            SlotList::Words(_) => self.derive(Derived::Listed(name.into()), |this, symbol| {
                for (rank, layer) in layers.iter().enumerate().rev() {
                    let SlotList::Words(words) = layer.value else {
                        continue;
                    };
                    for (phrase, value) in words.iter() {
                        match value.scalar() {
                            Some(value) => {
                                let outcome = Outcome::Constant(
                                    symbol,
                                    this.index.constant(None, value, rank),
                                );
                                this.add((layer.file, phrase), outcome);
                            }
                            None => this.problems.push(
                                layer
                                    .file
                                    .error(phrase, msg!("rules.listed_list", name = name)),
                            ),
                        }
                    }
                }
            }),
        };
        Some(vec![symbol])
    }

    /// Refuses a list that gives what the field cannot take.
    pub(super) fn check_listed(
        &self,
        list: &str,
        field: &Field,
        at: At<'_>,
    ) -> Result<(), Problem> {
        for layer in self.draft.slot_lists.get(list).into_iter().flatten() {
            let fits = match (layer.value, &field.kind) {
                (_, Kind::Any) | (SlotList::Text | SlotList::Given, Kind::Text | Kind::Name) => {
                    true
                }
                (SlotList::Range { .. }, Kind::Decimal | Kind::Duration) => true,
                (
                    &SlotList::Range {
                        min, step, times, ..
                    },
                    Kind::Int | Kind::Id,
                ) => [Some(min), step, times]
                    .into_iter()
                    .flatten()
                    .all(|number| number.fract() == 0.0),
                (SlotList::Words(words), _) => {
                    for (phrase, value) in words.iter() {
                        let checked = fields::items(field, value, layer.file, phrase)?;
                        if checked.first().map(|item| &item.value) != value.scalar().as_ref() {
                            return Err(layer.file.error(
                                phrase,
                                msg!("rules.slot_list_kind", name = field.name, list = list),
                            ));
                        }
                    }
                    true
                }
                _ => false,
            };
            if !fits {
                return Err(at.0.error(
                    at.1,
                    msg!("rules.slot_list_kind", name = field.name, list = list),
                ));
            }
        }
        Ok(())
    }
}

const UNBOUNDED: Scale = Scale {
    min: f64::MIN,
    max: f64::MAX,
    step: None,
    times: 1.0,
};
