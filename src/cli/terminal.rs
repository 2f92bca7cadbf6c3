//! Asking a person, with line editing.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use rustyline::{Behavior, Config, DefaultEditor, ExternalPrinter};

use super::context::Context;
use crate::base::error::Error;
use crate::base::layout::one_line;
use crate::parse::conversation::{Person, Prompt};
use crate::rules::Rules;

/// With no editor where the terminal cannot edit a line.
pub(super) struct Terminal(Option<DefaultEditor>);

/// Prints from another thread, above the line being typed.
pub(super) struct Printer(Option<Box<dyn ExternalPrinter + Send>>);

/// The person at a terminal, who may edit the rules between two answers.
pub(super) struct Attendant {
    terminal: Terminal,
    context: Context,
    /// The screen that they last saw.
    shown: String,
}

impl Context {
    /// The person, where one may be waited for.
    pub fn person(&self) -> Result<Option<Attendant>, Error> {
        let attend = |mut terminal| {
            Ok(Attendant {
                context: self.watching_at(&mut terminal)?,
                terminal,
                shown: String::new(),
            })
        };
        self.terminal().map(attend).transpose()
    }
}

impl Person for Attendant {
    fn ask(&mut self, prompt: &Prompt) -> Option<String> {
        if prompt.screen != self.shown {
            self.shown.clone_from(&prompt.screen);
            self.context.say_screen(&self.shown);
        }
        self.context.warn(&prompt.notices);
        self.context.say_screen(&prompt.question);
        self.terminal.ask(&prompt.line)
    }

    fn rules(&mut self) -> &Rules {
        self.context.refresh();
        &self.context.rules
    }

    fn acknowledge(&mut self, was_taken: bool) {
        if !was_taken {
            (self.context).say(&self.context.messages().label("live.asked_anew"));
        }
        self.context.say("\n");
    }
}

impl Terminal {
    pub fn open() -> Self {
        // The prompt goes to the terminal itself, since stdout may be a pipe for the result.
        let config = Config::builder()
            .behavior(Behavior::PreferTerm)
            .auto_add_history(true)
            .build();
        let mut editor = DefaultEditor::with_config(config).ok();
        // On a dumb terminal, or with none of its own, rustyline would prompt on stdout. Those
        // are the cases in which it has no printer.
        editor.take_if(|editor| editor.create_external_printer().is_err());
        Self(editor)
    }

    /// One line, or `None` on Ctrl-C, at the end of input, or once the terminal is closed.
    pub fn ask(&mut self, prompt: &str) -> Option<String> {
        let (mut lent, prompt) = (Self(self.0.take()), prompt.to_owned());
        let line;
        (line, *self) = super::hangup::unless_told_to_end(move || (lent.read(&prompt), lent))?;
        line
    }

    fn read(&mut self, prompt: &str) -> Option<String> {
        let prompt = one_line(prompt);
        match &mut self.0 {
            Some(editor) => editor.readline(&prompt).ok(),
            None => {
                io::stderr().write_all(prompt.as_bytes()).ok()?;
                io::stdin().lines().next()?.ok()
            }
        }
    }

    pub fn printer(&mut self) -> Printer {
        let printer = self
            .0
            .as_mut()
            .and_then(|it| it.create_external_printer().ok());
        Printer(printer.map(|printer| Box::new(printer) as _))
    }
}

impl Printer {
    /// Shows whole lines, in their colours where stderr takes colour.
    pub fn print(&mut self, styled: &str) {
        let text = match AutoStream::choice(&io::stderr()) {
            ColorChoice::Never => anstream::adapter::strip_str(styled).to_string(),
            _ => styled.to_owned(),
        };
        // A failure of the terminal has nowhere to be reported.
        match &mut self.0 {
            _ if text.is_empty() => {}
            Some(printer) => drop(printer.print(text)),
            None => drop(io::stderr().write_all(text.as_bytes())),
        }
    }
}
