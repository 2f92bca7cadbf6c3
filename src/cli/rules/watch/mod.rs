//! `yitu rules watch`: requests explained as they are typed, and everything tried again on each save.

#[cfg(feature = "web")]
mod playground;
#[cfg(feature = "web")]
mod server;
mod update;

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use clap::Args;
use update::Review;
pub(in crate::cli) use update::Update;

use super::check::own_flags;
use crate::audit::reader;
use crate::audit::requests::{DEFAULT_PACK, Input, Skipped};
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::cli::Exit;
use crate::cli::context::Context;
use crate::cli::terminal::{Printer, Terminal};
use crate::pack::text::problem::{Problem, msg};
use crate::rules::Rules;
use crate::workbench::check::lint;
use crate::workbench::report::Findings;
use crate::workbench::trial::{CaseFile, Trial};

#[derive(Debug, Args)]
pub(in crate::cli) struct WatchArgs {
    /// The pack to read requests with, and to test
    #[arg(default_value = DEFAULT_PACK)]
    pack: String,
    /// Serve the playground to a browser on this machine, until Ctrl-C
    #[cfg(feature = "web")]
    #[arg(long)]
    web: bool,
    /// Its port [default: any that is free]
    #[cfg(feature = "web")]
    #[arg(long, requires = "web")]
    port: Option<u16>,
}

/// What the typing thread and the watching thread share.
struct Desk {
    pack: String,
    last_request: Mutex<Option<String>>,
}

pub(super) fn run(args: &WatchArgs, context: &Context) -> Result<Exit, Error> {
    let desk = Arc::new(Desk {
        pack: args.pack.clone(),
        last_request: Mutex::default(),
    });
    // Broken tables are no reason to stop: mending them is what this is for.
    let loaded = Rules::load(&context.layers());
    let mut context = context.clone();
    if let Ok(rules) = &loaded {
        rules.pack(&args.pack)?;
        context.require(rules)?;
        context.rules = rules.clone();
    }
    #[cfg(feature = "web")]
    if args.web {
        return playground::run(&args.pack, args.port, loaded.err(), &context);
    }
    desk.after_save(&context, loaded.as_ref()).print(&context)?;

    let mut terminal = context.terminal();
    let shares_screen = terminal.as_mut().filter(|_| io::stdout().is_terminal());
    let printer = shares_screen.map(Terminal::printer);
    let shown = loaded.err().map(|error| error.problems());
    let context = &mut context.watching_with(on_reload(desk.clone(), printer, shown))?;
    match terminal {
        Some(terminal) => converse(&desk, terminal, context)?,
        None if io::stdin().is_terminal() => {}
        None => listen(&desk, context)?,
    }
    Ok(Exit::Done)
}

/// `shown` is what was wrong at the start, which the watcher will find too.
fn on_reload(
    desk: Arc<Desk>,
    mut printer: Option<Printer>,
    mut shown: Option<Vec<Problem>>,
) -> impl FnMut(&Context, Result<&Rules, &Error>) {
    move |context, reload| {
        let faults = reload.err().map(Error::problems);
        if shown.take().is_some_and(|shown| Some(shown) == faults) {
            return;
        }
        let update = desk.after_save(context, reload);
        match &mut printer {
            Some(printer) => printer.print(&update.render(context)),
            // If stdout is closed, the next request will find it so.
            None => drop(update.print(context)),
        }
    }
}

fn converse(desk: &Desk, mut terminal: Terminal, context: &mut Context) -> Result<(), Error> {
    context.say(
        &context
            .messages()
            .text(msg!("watch.welcome", pack = desk.pack)),
    );
    while let Some(line) = terminal.ask(&format!("{}> ", desk.pack)) {
        context.refresh();
        // A file of cases is no table, so saving it sets nothing off.
        let update = if line.trim().is_empty() {
            desk.after_save(context, Rules::load(&context.layers()).as_ref())
        } else {
            desk.after_request(context, line)
        };
        update.print(context)?;
    }
    Ok(())
}

fn listen(desk: &Desk, context: &mut Context) -> Result<(), Error> {
    let mut skipped = Skipped::default();
    Input::new("<stdin>", io::stdin()).read(&desk.pack, &mut skipped, |entry| {
        context.refresh();
        desk.after_request(context, entry.key.input).print(context)
    })?;
    context.report(&context.messages().diagnose_all(&skipped.problems));
    Ok(())
}

impl Desk {
    fn after_request(&self, context: &Context, request: String) -> Update {
        *self.last_request() = Some(request);
        self.explain(context)
    }

    fn after_save(&self, context: &Context, reload: Result<&Rules, &Error>) -> Update {
        let review = review(&self.pack, reload.map_err(Error::problems), context);
        // Under the same rules as before, the explanation would only push the error out of sight.
        let explained = review.loaded.then(|| self.explain(context));
        Update {
            review: Some(review),
            ..explained.unwrap_or_default()
        }
    }

    fn explain(&self, context: &Context) -> Update {
        let Some(request) = self.last_request().clone() else {
            return Update::default();
        };
        let lang = context.args.lang.unwrap_or_else(|| Lang::of(&request));
        let (result, errors) = match reader::explain(&context.rules, &self.pack, &request, lang) {
            Ok(explained) => (Some(explained), Vec::new()),
            Err(error) => (None, error.diagnostics(&context.rules, lang)),
        };
        Update {
            review: None,
            request: Some(request),
            result,
            errors,
            url: None,
        }
    }

    fn last_request(&self) -> MutexGuard<'_, Option<String>> {
        let locked = self.last_request.lock();
        locked.unwrap_or_else(PoisonError::into_inner)
    }
}

/// Checks and tests a pack, unless the tables did not load.
fn review(pack: &str, loaded: Result<&Rules, Vec<Problem>>, context: &Context) -> Review {
    let try_out = |rules: &Rules| {
        let cases = CaseFile::beside_tables(&context.layers(), Some(pack))?;
        let mut trial = Trial::run(rules, Some(pack), &cases)?;
        trial.problems.extend(lint(rules, Some(pack), own_flags)?);
        Ok::<_, Error>(trial)
    };
    let is_loaded = loaded.is_ok();
    let (problems, tally) = match loaded.map(try_out) {
        Ok(Ok(trial)) => (trial.problems, Some(trial.tally)),
        Ok(Err(error)) => (error.problems(), None),
        Err(problems) => (problems, None),
    };
    Review {
        loaded: is_loaded,
        tally,
        findings: Findings::new(problems, context.messages()),
    }
}
