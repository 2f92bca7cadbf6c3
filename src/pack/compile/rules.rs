//! Checking what rules and checks do, and resolving the names in them.

use super::fields;
use super::merge::{Draft, Written};
use crate::pack::field::{Field, FieldId};
use crate::pack::format::located::{Entries, Located};
use crate::pack::format::table::{Cue, Literal, RuleDraft};
use crate::pack::format::{COMMON, File};
use crate::pack::intent::Intents;
use crate::pack::item::{Item, Scalar};
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::suggest::{nearest, nearest_at_first};
use crate::pack::{Cause, Check, Penalty, Role, Roles, Rule, RuleId};

pub(super) struct Context<'c, 'a> {
    pub draft: &'c Draft<'a>,
    pub fields: &'c [Field],
    pub intents: &'c Intents,
    pub penalties: &'c [Penalty],
    pub problems: &'c mut Vec<Problem>,
}

impl Context<'_, '_> {
    /// `fills_slots` says of each rule whether its phrases capture a value.
    pub fn rules(&mut self, fills_slots: &[bool]) -> Vec<Rule> {
        self.draft
            .rules
            .values()
            .zip(fills_slots)
            .map(|(rule, &fills_slots)| self.rule(rule, fills_slots))
            .collect()
    }

    fn rule(&mut self, written: &Written<'_, RuleDraft>, fills_slots: bool) -> Rule {
        let (file, rule) = (written.file, written.value);
        let intents = self.intents;
        let mut sets = self.values(file, &rule.set);
        let mut intent = sets.iter().find_map(|(id, item)| intents.of(*id, item));
        if let Some(name) = &rule.intent
            && let Some(named) = self.kept(fields::intent(intents, file, name))
        {
            match intent.replace(named) {
                None => sets.extend(intents.field.map(|id| (id, intents.item(named)))),
                Some(other) if other == named => {}
                Some(_) => {
                    (self.problems).push(written.error(msg!("rules.intent_twice", name = rule.id)))
                }
            }
        }
        let has_values = !rule.set.is_empty()
            || !rule.negated.is_empty()
            || rule.intent.is_some()
            || !rule.from_context.is_empty();
        let id = rule.id.as_str();
        let is_a_teams_own = !self.draft.built_in.contains(id) && !self.draft.retired.contains(id);
        let role = match rule.cue {
            // A team lists words to say that they are harmless. A copy of a built-in rule says nothing new.
            Some(Cue::Filler) if is_a_teams_own => Role::Cue(Cue::Courtesy),
            Some(cue) => Role::Cue(cue),
            // What asks for an intent is the pack's verb. A weak phrase only hints at one.
            None if intent.is_some() && !rule.weak => Role::Cue(Cue::Action),
            None if has_values || fills_slots || !rule.evidence.is_empty() => Role::Value,
            None => Role::Doubt,
        };
        let mut roles = Roles::of(role);
        if rule.doubt.is_some() {
            roles.add(Role::Doubt);
        }
        let fault = match role {
            _ if rule.id.trim().is_empty() => Some(file.error(
                rule.phrases.first().unwrap_or(&rule.id),
                msg!("rules.no_id"),
            )),
            _ if rule.phrases.is_empty() => {
                Some(written.error(msg!("rules.no_phrases", name = rule.id)))
            }
            Role::Cue(cue) if has_values && cue != Cue::Action => {
                Some(written.error(msg!("rules.cue_with_values", name = rule.id)))
            }
            Role::Doubt if rule.doubt.is_none() => {
                Some(written.error(msg!("rules.no_effect", name = rule.id)))
            }
            _ => None,
        };
        self.problems.extend(fault);
        Rule {
            id: rule.id.to_string(),
            source: written.place(),
            reason: rule.reason.clone(),
            layer: file.layer,
            is_common: file.pack == COMMON,
            intent,
            role,
            roles,
            sets,
            negated: self.values(file, &rule.negated),
            doubt: rule.doubt.as_ref().and_then(|name| self.cause(file, name)),
            harmless_in_aside: rule.harmless_in_aside,
            unless: rule
                .unless
                .iter()
                .flat_map(|name| self.company(file, name, id))
                .collect(),
            only_with: rule
                .only_with
                .iter()
                .flat_map(|name| self.company(file, name, id))
                .collect(),
            evidence: rule
                .evidence
                .iter()
                .map(|(name, weight)| (name.to_string(), *weight))
                .collect(),
            requires: conditions(&rule.requires)
                .chain(
                    rule.from_context
                        .iter()
                        .map(|(_, key)| (key.clone(), Vec::new())),
                )
                .collect(),
            excludes: conditions(&rule.excludes).collect(),
            from_context: rule
                .from_context
                .iter()
                .filter_map(|(name, key)| {
                    Some((
                        self.kept(fields::find(self.fields, name, file, name))?,
                        key.clone(),
                    ))
                })
                .collect(),
            weak: rule.weak,
            inferred: rule.inferred,
            topic: rule.topic,
            priority: rule.priority.0,
        }
    }

    pub fn checks(&mut self) -> Vec<Check> {
        let mut checks = Vec::new();
        for written in self.draft.checks.values() {
            let (file, check) = (written.file, written.value);
            if check.when.is_empty() && check.stated.is_empty() {
                self.problems
                    .push(written.error(msg!("rules.empty_check", name = check.id)));
            }
            let stated: Vec<FieldId> = check
                .stated
                .iter()
                .filter_map(|name| self.kept(fields::find(self.fields, name, file, name)))
                .collect();
            let when = self.values(file, &check.when);
            let is_default = |(field, item): &&(FieldId, Item)| {
                self.fields[usize::from(*field)].default.first() == Some(item)
            };
            let needed = when
                .iter()
                .filter(|wanted| !is_default(wanted))
                .map(|(field, _)| field)
                .chain(&stated);
            checks.push(Check {
                needs: needed.fold(0, |set, &field| set | 1u64.unbounded_shl(field.into())),
                id: check.id.to_string(),
                when,
                stated,
                ask: check.ask,
                says: check.says.clone(),
            });
        }
        checks
    }

    fn values(&mut self, file: &File, entries: &Entries<Literal>) -> Vec<(FieldId, Item)> {
        let mut values = Vec::new();
        for (name, literal) in entries.iter() {
            let Some(id) = self.kept(fields::find(self.fields, name, file, name)) else {
                continue;
            };
            let items = self.kept(fields::items(
                &self.fields[usize::from(id)],
                literal,
                file,
                name,
            ));
            values.extend(items.into_iter().flatten().map(|item| (id, item)));
        }
        values
    }

    fn cause(&mut self, file: &File, name: &Located) -> Option<Cause> {
        let names = || self.penalties.iter().map(|penalty| &*penalty.name);
        let unknown = || {
            file.error(name, msg!("rules.unknown_penalty", name = name))
                .nearest(nearest(name, names()))
        };
        let index = names()
            .position(|known| known == name.as_str())
            .ok_or_else(unknown);
        self.kept(index).map(|index| Cause(index as u16))
    }

    /// The rule of an id, or every rule but `own` that has a cue of this name. It is never empty,
    /// which would read as no condition at all.
    fn company(&mut self, file: &File, name: &Located, own: &str) -> Vec<RuleId> {
        const NO_RULE: RuleId = RuleId::MAX;
        let cue = ron::from_str::<Cue>(name.as_str()).ok();
        let has_cue = |rule: &RuleDraft| {
            let verb = rule
                .intent
                .as_ref()
                .filter(|_| !rule.weak)
                .map(|_| Cue::Action);
            rule.cue.or(verb) == cue && rule.id.as_str() != own
        };
        let mut found = match cue {
            Some(_) if !self.draft.rules.contains_key(name.as_str()) => {
                let rules = (0..).zip(self.draft.rules.values());
                Vec::from_iter(
                    rules
                        .filter(|(_, rule)| has_cue(rule.value))
                        .map(|(id, _)| id),
                )
            }
            _ => Vec::from_iter(self.rule_id(file, name)),
        };
        found.extend(found.is_empty().then_some(NO_RULE));
        found
    }

    fn rule_id(&mut self, file: &File, id: &Located) -> Option<RuleId> {
        let ids = || self.draft.rules.keys().copied();
        let index = ids().position(|known| known == id.as_str());
        if index.is_none()
            && !self.draft.disabled.contains_key(id.as_str())
            && !self.draft.retired.contains(id.as_str())
        {
            let known = nearest_at_first(self.problems.len(), id, ids());
            self.problems.push(
                file.error(id, msg!("rules.unknown_rule", name = id))
                    .nearest(known),
            );
        }
        index.map(|index| index as RuleId)
    }

    fn kept<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }
}

fn conditions(written: &Entries<Vec<Literal>>) -> impl Iterator<Item = (String, Vec<Scalar>)> {
    let values = |values: &[Literal]| values.iter().filter_map(Literal::scalar).collect();
    written
        .iter()
        .map(move |(key, written)| (key.to_string(), values(written)))
}
