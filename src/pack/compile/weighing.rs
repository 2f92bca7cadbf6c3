//! Checking scopes and verdicts against the kinds of evidence that a pack declares.

use super::merge::{Draft, Written};
use crate::pack::field::Field;
use crate::pack::format::File;
use crate::pack::format::located::Located;
use crate::pack::format::weighing::{Near, ScopeDraft, VerdictDraft};
use crate::pack::limits::EVIDENCE_KINDS;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::suggest::nearest;
use crate::pack::weighing::{Kinds, Scope, Verdict, Weighing};

pub(super) fn compile(
    draft: &Draft<'_>,
    fields: &[Field],
    problems: &mut Vec<Problem>,
) -> Weighing {
    if let Some(surplus) = draft.evidence.values().nth(EVIDENCE_KINDS) {
        problems.push(surplus.error(msg!("rules.too_much_evidence", limit = EVIDENCE_KINDS)));
        return Weighing::default();
    }
    let mut resolver = Resolver {
        weighing: Weighing {
            kinds: draft.evidence.keys().map(ToString::to_string).collect(),
            ..Weighing::default()
        },
        problems,
    };
    // A pack that declares no kinds leaves their names to whoever reads its evidence.
    for rule in draft.rules.values().filter(|_| !draft.evidence.is_empty()) {
        for (name, weight) in rule.value.evidence.iter() {
            resolver.kind(rule.file, name);
            resolver.check_fraction(rule.file, name, *weight);
        }
    }
    let scopes = draft.scopes.values().map(|scope| resolver.scope(scope));
    let mut scopes: Vec<Scope> = scopes.collect();
    scopes.sort_by_key(|scope| scope.stage);
    let verdicts = draft.verdicts.values();
    let verdicts = verdicts.map(|row| resolver.verdict(row, fields)).collect();
    Weighing {
        scopes,
        verdicts,
        ..resolver.weighing
    }
}

struct Resolver<'p> {
    weighing: Weighing,
    problems: &'p mut Vec<Problem>,
}

impl Resolver<'_> {
    fn scope(&mut self, written: &Written<'_, ScopeDraft>) -> Scope {
        let (file, scope) = (written.file, written.value);
        self.check_fraction(file, &scope.id, scope.times);
        Scope {
            id: scope.id.to_string(),
            stage: scope.stage,
            of: self.kinds(file, &scope.of),
            when: self.conditions(file, &scope.when),
            unless: self.conditions(file, &scope.unless),
            times: scope.times,
        }
    }

    fn conditions(&mut self, file: &File, written: &[Near<Vec<Located>>]) -> Vec<Near<Kinds>> {
        let resolve = |near: &Near<Vec<Located>>| near.map(|names| self.kinds(file, names));
        written.iter().map(resolve).collect()
    }

    fn verdict(&mut self, written: &Written<'_, VerdictDraft>, fields: &[Field]) -> Verdict {
        let (file, verdict) = (written.file, written.value);
        let outcomes = || fields.iter().flat_map(Field::choices).map(String::as_str);
        for (name, points) in verdict.adds.iter() {
            if !outcomes().any(|outcome| outcome == name.as_str()) {
                let problem = file.error(name, msg!("rules.unknown_outcome", name = name));
                self.problems
                    .push(problem.nearest(nearest(name, outcomes())));
            } else if !points.is_finite() {
                let message = msg!("rules.endless_points", name = name);
                self.problems.push(file.error(name, message));
            }
        }
        let adds = verdict.adds.iter();
        Verdict {
            id: verdict.id.to_string(),
            source: written.place(),
            reason: verdict.reason.clone(),
            when: self.kinds(file, &verdict.when),
            unless: self.kinds(file, &verdict.unless),
            adds: adds.map(|(name, n)| (name.to_string(), *n)).collect(),
        }
    }

    fn kinds(&mut self, file: &File, names: &[Located]) -> Kinds {
        let add = |set, name| set | self.kind(file, name);
        names.iter().fold(0, add)
    }

    fn kind(&mut self, file: &File, name: &Located) -> Kinds {
        let kind = self.weighing.kind(name);
        if kind == 0 {
            let known = nearest(name, self.weighing.kinds.iter().map(String::as_str));
            let problem = file.error(name, msg!("rules.unknown_evidence", name = name));
            self.problems.push(problem.nearest(known));
        }
        kind
    }

    fn check_fraction(&mut self, file: &File, name: &Located, value: f64) {
        if !(0.0..=1.0).contains(&value) {
            let message = msg!("rules.not_a_weight", name = name, value = value);
            self.problems.push(file.error(name, message));
        }
    }
}
