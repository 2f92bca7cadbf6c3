//! Running the examples and counter-examples that stand beside each rule.

use std::collections::{BTreeMap, BTreeSet};

use super::Trial;
use super::expected::{self, Expected, FALSE_ALARM, MISS};
use crate::base::layout::excerpt;
use crate::engine::Polarity;
use crate::engine::context::{Context, Name, Names};
use crate::pack::Pack;
use crate::pack::compile::fields::placed;
use crate::pack::format::File;
use crate::pack::format::located::Located;
use crate::pack::format::table::{Kind, Literal};
use crate::pack::text::problem::{Problem, Severity, msg};
use crate::parse::request::Request;
use crate::parse::value::Value;
use crate::rules::Rules;
use crate::workbench::bench::{Bench, compiled};

/// What one example or counter-example says of its rule, or of its intent.
struct Claim<'r> {
    file: &'r File,
    /// The rule's id, or the intent's name.
    rule: &'r str,
    is_of_an_intent: bool,
    text: &'r Located,
    values: &'r [(Located, Literal)],
    applies: bool,
}

/// The claims of a pack's own tables, highest layer first. Those of replaced rules are among them.
fn claims<'r>(bench: &Bench<'r>) -> impl Iterator<Item = Claim<'r>> {
    let files = bench.files.iter().rev();
    let rules = files.flat_map(|&file| file.table.rules.iter().map(move |rule| (file, rule)));
    let of_intents = bench.files.iter().rev().flat_map(|&file| {
        file.table.intents.iter().flat_map(move |(name, intent)| {
            intent.examples.iter().map(move |example| Claim {
                file,
                rule: name,
                is_of_an_intent: true,
                text: &example.text,
                values: &example.values,
                applies: true,
            })
        })
    });
    let of_rules = rules.flat_map(|(file, rule)| {
        let examples = rule
            .examples
            .iter()
            .map(|example| (&example.text, &*example.values, true));
        let counter_examples = rule
            .counter_examples
            .iter()
            .map(|text| (text, &[][..], false));
        examples
            .chain(counter_examples)
            .map(move |(text, values, applies)| Claim {
                file,
                rule: &rule.id,
                is_of_an_intent: false,
                text,
                values,
                applies,
            })
    });
    of_rules.chain(of_intents)
}

/// Examples of the rules in force that expect a field or a value that does not exist.
pub(in crate::workbench) fn lint(bench: &Bench<'_>) -> Vec<Problem> {
    let top = bench.files.last().map(|file| file.layer);
    // A higher layer may have changed the field on purpose.
    let claims = claims(bench).filter(|claim| Some(claim.file.layer) == top);
    claims
        .filter_map(|claim| claim.expected(&bench.pack).err())
        .collect()
}

pub(super) fn run(bench: &Bench<'_>, rules: &Rules, trial: &mut Trial) {
    let mut request = Request::new(bench.pack.clone());
    let mut layer_of_first = BTreeMap::new();
    let mut beneath = BTreeMap::new();
    for claim in claims(bench) {
        let layer = claim.file.layer;
        // A copy of a table repeats its examples.
        if *layer_of_first
            .entry((claim.is_of_an_intent, claim.rule, claim.text.as_str()))
            .or_insert(layer)
            != layer
        {
            continue;
        }
        let mut faults = claim.faults(&mut request);
        trial.exercise(&request.reading, &bench.pack);
        if !faults.is_empty() {
            let as_written = beneath
                .entry(layer)
                .or_insert_with(|| up_to(layer, bench, rules));
            let as_written = as_written.as_mut();
            let pack = as_written.as_ref().map_or(&bench.pack, |lower| &lower.pack);
            if !claim.is_of_an_intent && pack.rule_named(claim.rule).is_none() {
                continue; // Its own layer switches it off.
            }
            if as_written.is_some_and(|lower| claim.faults(lower).is_empty()) {
                faults = vec![claim.overridden(&request)];
            }
        }
        trial.count(claim.rule, claim.text, faults);
    }
}

/// A reader with the pack as it is without the layers over `layer`, if there are any.
fn up_to(layer: u16, bench: &Bench<'_>, rules: &Rules) -> Option<Request> {
    let (lower, higher): (Vec<&File>, Vec<&File>) = rules
        .files()
        .into_iter()
        .partition(|file| file.layer <= layer);
    higher.first()?;
    compiled(&bench.pack.name, &lower).ok().map(Request::new)
}

impl Claim<'_> {
    /// An example has no caller, so the names that it expects are those that it is given.
    fn names(&self, pack: &Pack) -> Context {
        let given = self.values.iter().filter_map(|(name, literal)| {
            let field = pack.field(pack.field_id(name)?);
            let texts = match literal {
                Literal::List(members) => &members[..],
                one => std::slice::from_ref(one),
            };
            let names = texts.iter().filter_map(|text| match text {
                Literal::Text(text) if field.kind == Kind::Name => Some(Name::new(text)),
                _ => None,
            });
            Some((
                &field.list,
                Names::new(names)
                    .ok()
                    .filter(|names| !names.all().is_empty())?,
            ))
        });
        given.fold(Context::new(), |context, (list, names)| {
            context.list(list, names)
        })
    }

    fn expected(&self, pack: &Pack) -> Result<Vec<Expected>, Problem> {
        let read = |(name, literal): &(Located, Literal)| {
            expected::read(pack, name, Some(&expected::value_of(literal)))
                .map_err(|problem| placed(problem, self.file, name))
        };
        let intent = pack.intents.field.filter(|_| self.is_of_an_intent);
        let intent = intent.map(|field| Ok((field, Some(Value::Text(self.rule.into())))));
        intent
            .into_iter()
            .chain(self.values.iter().map(read))
            .collect()
    }

    fn faults(&self, request: &mut Request) -> Vec<Problem> {
        let pack = request.pack.clone();
        request.reading.chart.context = self.names(&pack);
        let faults = match (self.expected(&pack), request.read(self.text)) {
            (Err(problem), _) => return vec![problem],
            (_, Err(_)) if !self.applies => Vec::new(),
            (_, Err(problem)) => vec![problem],
            (Ok(expected), Ok(())) => match self.fault_of_rule(request) {
                Some(fault) => vec![fault],
                None => expected
                    .iter()
                    .filter_map(|one| expected::compare(request, one))
                    .collect(),
            },
        };
        let (line, column) = self.file.position(self.text);
        let place = |fault: Problem| fault.at(&self.file.source, line, column);
        faults.into_iter().map(place).collect()
    }

    fn fault_of_rule(&self, request: &Request) -> Option<Problem> {
        let (pack, reading) = (&request.pack, &request.reading);
        let rule = pack.rule_named(self.rule);
        let mut won = rule.into_iter().flat_map(|rule| reading.pieces_of(rule));
        let is_negated = |piece: usize| reading.pieces[piece].polarity == Polarity::Negated;
        let (key, kind) = match self.applies {
            _ if self.is_of_an_intent => return None,
            true if won.next().is_none() => ("test.missed_rule", MISS),
            false if won.any(|piece| !is_negated(piece) && reading.took_effect(piece, pack)) => {
                ("test.false_rule", FALSE_ALARM)
            }
            _ => return None,
        };
        let text = excerpt(self.text, 80);
        Some(Problem::error(msg!(key, rule = self.rule, text = text, pack = pack.name)).kind(kind))
    }

    fn overridden(&self, request: &Request) -> Problem {
        let pieces = request.reading.pieces.iter();
        let winners = pieces.filter_map(|piece| piece.rule(&request.pack));
        let higher = winners.filter(|rule| rule.layer > self.file.layer);
        let higher: BTreeSet<String> = higher
            .map(|rule| format!(" ({}, {})", rule.id, rule.source))
            .collect();
        let message = msg!(
            "test.overridden",
            rule = self.rule,
            text = excerpt(self.text, 80),
            cause = String::from_iter(higher)
        );
        self.file.problem(Severity::Note, self.text, message)
    }
}
