//! `yitu rules list`: what is in force, and where it is written.

use clap::Args;

use crate::base::error::Error;
use crate::base::layout::{excerpt, table};
use crate::cli::Exit;
use crate::cli::context::Context;
use crate::pack::text::problem::msg;
use crate::rules::Messages;
use crate::workbench::list::{Entry, FieldEntry, Listing, PackListing, RuleEntry};

const WIDEST_CELL: usize = 40;

#[derive(Debug, Args)]
pub(in crate::cli) struct ListArgs {
    /// List only this pack, with its word classes
    pack: Option<String>,
}

pub(super) fn run(args: &ListArgs, context: &Context) -> Result<Exit, Error> {
    let listing = Listing::of(&context.rules, args.pack.as_deref())?;
    context.print(&listing, || {
        let screen = |pack| screen(pack, args.pack.is_some(), context.messages());
        listing
            .packs
            .iter()
            .map(screen)
            .collect::<Vec<_>>()
            .join("\n")
    })?;
    Ok(Exit::Done)
}

fn screen(pack: &PackListing, with_classes: bool, messages: Messages<'_>) -> String {
    let row = |entry: &Entry, about: Vec<String>| {
        let layer = match entry.layer {
            0 => messages.label("workbench.list.builtin"),
            layer => messages.text(msg!("workbench.list.layer", layer = layer)),
        };
        let about = about.iter().map(|cell| excerpt(cell, WIDEST_CELL));
        [entry.id.clone()]
            .into_iter()
            .chain(about)
            .chain([layer, entry.source.clone()])
            .collect()
    };
    let plain = |entries: &[Entry]| entries.iter().map(|entry| row(entry, Vec::new())).collect();
    let fields = pack
        .fields
        .iter()
        .map(|field| row(&field.entry, about_field(field, messages)));
    let rules = pack
        .rules
        .iter()
        .map(|rule| row(&rule.entry, about_rule(rule)));
    let intents = pack.intents.iter().map(|intent| {
        let required = messages.label("workbench.list.required");
        let required = Some(format!("{required}: {}", intent.required.join(", ")));
        let required = required.filter(|_| !intent.required.is_empty());
        let about = vec![intent.fields.join(", "), required.unwrap_or_default()];
        row(&intent.entry, about)
    });
    let sections: [(&str, Vec<Vec<String>>); 6] = [
        ("workbench.list.intents", intents.collect()),
        ("workbench.list.fields", fields.collect()),
        ("workbench.list.rules", rules.collect()),
        ("workbench.list.disabled", plain(&pack.disabled)),
        ("workbench.list.checks", plain(&pack.checks)),
        (
            "workbench.list.classes",
            plain(if with_classes { &pack.classes } else { &[] }),
        ),
    ];
    let sections = sections.iter().filter(|(_, rows)| !rows.is_empty());
    sections.fold(format!("{}\n", pack.name), |screen, (heading, rows)| {
        format!("{screen}  {}\n{}", messages.label(heading), table(rows, 4))
    })
}

fn about_field(field: &FieldEntry, messages: Messages<'_>) -> Vec<String> {
    let unstated = match &field.default {
        Some(default) => format!("= {default}"),
        None if field.required => messages.label("workbench.list.required"),
        None => String::new(),
    };
    vec![
        field.kind.clone(),
        field.flag.clone().unwrap_or_default(),
        unstated,
    ]
}

/// A rule that only fills slots is best shown by its first phrase.
fn about_rule(rule: &RuleEntry) -> Vec<String> {
    let effect = Some(&rule.effect).filter(|effect| !effect.is_empty());
    effect
        .or(rule.phrases.first())
        .cloned()
        .into_iter()
        .collect()
}
