//! `yitu rules find` and `yitu rules show`.

use clap::Args;

use crate::base::error::Error;
use crate::base::layout::one_line;
use crate::cli::Exit;
use crate::cli::context::Context;
use crate::pack::text::problem::msg;
use crate::workbench::lookup::{Found, Mention};

#[derive(Debug, Args)]
pub(in crate::cli) struct FindArgs {
    /// A word, or several in a row
    word: String,
    /// Look only in this pack
    pack: Option<String>,
}

#[derive(Debug, Args)]
pub(in crate::cli) struct ShowArgs {
    /// A rule's id, or the name of a class, field, message or any other entry
    id: String,
    /// Look only in this pack
    pack: Option<String>,
}

pub(super) fn find(args: &FindArgs, context: &Context) -> Result<Exit, Error> {
    let found = Found::word(&context.rules, &args.word, args.pack.as_deref())?;
    let messages = context.messages();
    let lines = |it: &Mention| {
        let (id, source) = (&it.entry.id, &it.entry.source);
        let heading = one_line(&format!("{} {}: {id} ({source})", it.pack, it.key));
        format!(
            "{heading}\n  {}\n{}",
            one_line(&it.text),
            users(it, "  ", context)
        )
    };
    context.print(&found, || match &found.found[..] {
        [] => messages.text(msg!("workbench.find.none", word = args.word)),
        all => all.iter().map(lines).collect(),
    })?;
    Ok(Exit::Done)
}

pub(super) fn show(args: &ShowArgs, context: &Context) -> Result<Exit, Error> {
    let found = Found::name(&context.rules, &args.id, args.pack.as_deref())?;
    let table = |it: &Mention| {
        let source = one_line(&it.entry.source);
        format!("// {source}\n{}{}", users(it, "// ", context), it.text)
    };
    context.print(&found, || {
        Vec::from_iter(found.found.iter().map(table)).join("\n")
    })?;
    Ok(Exit::Done)
}

fn users(mention: &Mention, margin: &str, context: &Context) -> String {
    if mention.used_by.is_empty() {
        return String::new();
    }
    let messages = context.messages();
    let list = messages.join(&mention.used_by);
    let line = messages.text(msg!("workbench.used_by", list = list));
    format!("{margin}{}\n", one_line(&line))
}
