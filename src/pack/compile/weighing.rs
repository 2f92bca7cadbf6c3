//! Checking scopes and verdicts against the kinds of evidence that a pack declares.

use std::collections::{BTreeMap, BTreeSet};

use super::fields;
use super::merge::{Draft, Written};
use crate::pack::field::Field;
use crate::pack::format::File;
use crate::pack::format::located::Located;
use crate::pack::format::weighing::{Near, ScopeDraft, VerdictDraft};
use crate::pack::intent::{Intent, Intents};
use crate::pack::limits::EVIDENCE_KINDS;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::suggest::nearest;
use crate::pack::weighing::{Kinds, SAID_POINTS, Scope, Tie, Verdict, Weighing};

/// As a kind of evidence it stands for a phrase that names any intent, and `said_NAME` for one.
const SAID: &str = "said";

pub(super) fn compile(
    draft: &Draft<'_>,
    fields: &[Field],
    intents: &Intents,
    problems: &mut Vec<Problem>,
) -> Weighing {
    let weighed: &[Intent] = if draft.verdicts.is_empty() {
        &[]
    } else {
        &intents.all
    };
    let said = |intent: &Intent| format!("{SAID}_{}", intent.name);
    let declared = draft.evidence.keys().map(ToString::to_string);
    let kinds: BTreeSet<String> = declared.chain(weighed.iter().map(said)).collect();
    if kinds.len() > EVIDENCE_KINDS {
        let message = msg!("rules.too_much_evidence", limit = EVIDENCE_KINDS);
        problems.push(match draft.evidence.values().next_back() {
            Some(last) => last.error(message),
            None => Problem::error(message),
        });
        return Weighing::default();
    }
    let has_evidence = draft
        .rules
        .values()
        .any(|rule| !rule.value.evidence.is_empty());
    let mut weighing = Weighing {
        applies: !draft.verdicts.is_empty() || has_evidence && fields.is_empty(),
        kinds: kinds.into_iter().collect(),
        tie_points: draft.tie_points,
        lists: draft.lists.clone(),
        ..Weighing::default()
    };
    weighing.said = weighed.iter().map(|it| weighing.kind(&said(it))).collect();
    let mut resolver = Resolver { weighing, problems };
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
    let mut verdicts: Vec<Verdict> = verdicts.map(|row| resolver.verdict(row, fields)).collect();
    let mut ties = Vec::new();
    for (winner, intent) in weighed.iter().enumerate() {
        let layers = draft
            .intents
            .get(&*intent.name)
            .map_or(&[][..], Vec::as_slice);
        let id = format!("{SAID}.{}", intent.name);
        // A table may write this row itself, to give it other points.
        if !draft.verdicts.contains_key(id.as_str()) && !draft.switched_off.contains(id.as_str()) {
            verdicts.push(Verdict {
                id,
                source: layers.last().map(Written::place).unwrap_or_default(),
                reason: String::new(),
                when: resolver.weighing.said[winner],
                unless: 0,
                adds: vec![(intent.name.to_string(), SAID_POINTS)],
            });
        }
        let mut written = layers.iter().rev();
        if let Some((file, tie)) =
            written.find_map(|it| Some((it.file, it.value.wins_ties.as_ref()?)))
        {
            let when = resolver.kinds(file, &tie.when);
            match fields::intent(intents, file, &tie.over) {
                Ok(over) => ties.push(Tie { winner, over, when }),
                Err(problem) => resolver.problems.push(problem),
            }
        }
    }
    let mut by_outcome = BTreeMap::<_, Vec<_>>::new();
    for (index, verdict) in verdicts.iter().enumerate() {
        for (outcome, points) in &verdict.adds {
            let rows = by_outcome.entry(outcome.clone()).or_default();
            rows.push((index, *points));
        }
    }
    Weighing {
        scopes,
        verdicts,
        by_outcome,
        ties,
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
        let kind = match self.weighing.kind(name) {
            0 if **name == *SAID => self.weighing.said.iter().fold(0, |all, one| all | one),
            kind => kind,
        };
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
