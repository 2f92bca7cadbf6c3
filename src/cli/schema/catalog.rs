//! Which schemas there are, and the type behind each.

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema};

use super::{Describe, Index, of_input, of_output, of_result, request, shapes};
use crate::audit::diff::Diff;
use crate::audit::gaps::Gaps;
use crate::audit::log::Record;
use crate::base::error::Error;
use crate::cli::output::Failure;
use crate::cli::rules::{Fitted, Formatted, Imported, Report, Update, Written};
use crate::cli::template::{Delivered, Documented, Pending, Shown, Skeleton};
use crate::cli::why_not::Annotated;
use crate::cli::{audit, batch, hook};
use crate::decision;
use crate::gate::audience::DocsAudience;
use crate::gate::{Verdict, consistency, document, record, reply};
use crate::pack::text::problem::{Message, msg};
use crate::parse::Parsed;
use crate::route::{self, Routed};
use crate::rules::Rules;
use crate::sprint::{Overview, Sprint};
use crate::template::{Migrated, Rendered};
use crate::workbench::list::Listing;
use crate::workbench::lookup::Found;
use crate::workbench::trial::Case;

/// What each command prints as JSON.
const RESULTS: &[(&str, Describe)] = &[
    ("sprint", Documented::<Annotated<Sprint>>::json_schema),
    ("board", Overview::json_schema),
    ("route", Documented::<Annotated<Routed>>::json_schema),
    ("parse", Annotated::<Parsed>::json_schema),
    ("rules list", Listing::json_schema),
    ("rules find", Found::json_schema),
    ("rules show", Found::json_schema),
    ("rules fmt", Formatted::json_schema),
    ("rules check", Report::json_schema),
    ("rules test", Report::json_schema),
    ("rules fit", Fitted::json_schema),
    ("rules watch", Update::json_schema),
    ("rules new", Written::json_schema),
    ("rules export", Written::json_schema),
    ("rules import", Imported::json_schema),
    ("rules diff", Diff::json_schema),
    ("rules gaps", Gaps::json_schema),
    ("audit show", audit::Shown::json_schema),
    ("audit report", audit::Reported::json_schema),
    ("gate consistency", consistency::Consistency::json_schema),
    ("gate audience", DocsAudience::json_schema),
    ("gate drift", Verdict::<document::Drift>::json_schema),
    ("gate altitude", Verdict::<document::Altitude>::json_schema),
    ("gate scenarios", Verdict::<reply::Extension>::json_schema),
    (
        "gate disambiguation",
        Verdict::<reply::Disambiguation>::json_schema,
    ),
    ("gate record", Verdict::<record::Closure>::json_schema),
    ("decide check", crate::Report::json_schema),
    ("decide plan", decision::Step::json_schema),
    ("template check", crate::Report::json_schema),
    ("template values", Delivered::<Skeleton>::json_schema),
    ("template render", Delivered::<Rendered>::json_schema),
    ("template fill", Delivered::<Rendered>::json_schema),
    ("template fill", Pending::json_schema),
    ("template guard", crate::Report::json_schema),
    ("template migrate", Delivered::<Migrated>::json_schema),
    ("template show", Delivered::<Shown>::json_schema),
    ("hook", hook::Reply::json_schema),
    ("schema", Index::json_schema),
];

/// What else is written. The message `schema.about.NAME` says what each is, here and below.
const OUTPUTS: &[(&str, Describe)] = &[
    ("failure", Failure::json_schema),
    ("decision", decision::Decision::json_schema),
    ("audit-record", Record::json_schema),
];

const INPUTS: &[(&str, Describe)] = &[
    ("batch-line", batch::Line::json_schema),
    ("hook-event", hook::Event::json_schema),
    ("case", Case::json_schema),
    ("problems", shapes::Problems::json_schema),
    ("profile", shapes::Profile::json_schema),
    ("consistency-input", shapes::Transition::json_schema),
    ("record-input", shapes::Governance::json_schema),
];

pub(super) struct Entry {
    pub name: String,
    pub about: Message,
    subject: Subject,
}

enum Subject {
    Results(Vec<Describe>),
    Output(Describe),
    Input(Describe),
    /// A request to the pack of this name.
    Request(String),
}

impl Entry {
    pub fn schema(&self, rules: &Rules) -> Result<Schema, Error> {
        Ok(match &self.subject {
            Subject::Results(results) => of_result(results),
            Subject::Output(describe) => of_output(describe),
            Subject::Input(describe) => of_input(describe),
            Subject::Request(pack) => request::of(rules.pack(pack)?),
        })
    }
}

pub(super) fn entries(rules: &Rules) -> Vec<Entry> {
    let named = |name: &str, subject| Entry {
        name: name.into(),
        about: msg!(format!("schema.about.{name}")),
        subject,
    };
    let outputs = OUTPUTS
        .iter()
        .map(|&(name, describe)| named(name, Subject::Output(describe)));
    let inputs = INPUTS
        .iter()
        .map(|&(name, describe)| named(name, Subject::Input(describe)));
    let has_fields = |pack: &&str| rules.pack(pack).is_ok_and(|pack| !pack.fields.is_empty());
    // A message to route is only ever prose.
    let packs = rules.packs().filter(|pack| *pack != route::PACK);
    let requests = packs.filter(has_fields).map(|pack| Entry {
        name: format!("{pack}-request"),
        about: msg!("schema.about.request", pack = pack),
        subject: Subject::Request(pack.into()),
    });
    let entries = results().chain(outputs).chain(inputs).chain(requests);
    #[cfg(feature = "mcp")]
    let entries = entries.chain(crate::cli::mcp::TOOLS.iter().map(|tool| Entry {
        name: format!("mcp-{}", tool.name.replace('_', "-")),
        about: msg!("schema.about.tool", tool = tool.name),
        subject: Subject::Input(tool.input),
    }));
    entries.collect()
}

/// An entry for each command. That of a group, such as `decide`, takes any result of its members.
fn results() -> impl Iterator<Item = Entry> {
    let mut commands: IndexMap<&str, Vec<Describe>> = IndexMap::new();
    for &(command, describe) in RESULTS {
        let group = command.split_once(' ').map(|(group, _)| group);
        for command in group.into_iter().chain([command]) {
            commands.entry(command).or_default().push(describe);
        }
    }
    commands.into_iter().map(|(command, results)| Entry {
        name: command.replace(' ', "-"),
        about: msg!("schema.about.result", command = command),
        subject: Subject::Results(results),
    })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_command_with_a_result_has_a_schema() {
        let names: Vec<String> = results().map(|entry| entry.name).collect();
        for command in Cli::command().get_subcommands() {
            let name = command.get_name();
            assert!(
                ["mcp", "completions"].contains(&name) || names.contains(&name.into()),
                "{name}"
            );
            for inner in command.get_subcommands() {
                let name = format!("{name}-{}", inner.get_name());
                assert!(names.contains(&name), "{name}");
            }
        }
    }
}
