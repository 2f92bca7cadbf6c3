//! Printing: results to stdout, everything else to stderr, and no control character raw on a terminal.

use std::io::{self, IsTerminal, Write};

use schemars::JsonSchema;
use serde::Serialize;

use super::context::{Context, Format};
use super::paint::paint;
use super::{Exit, report};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::layout::printable;

const STDOUT: &str = "<stdout>";

/// What any command prints as JSON or YAML when it cannot give its result.
#[derive(Serialize, JsonSchema)]
pub(super) struct Failure<'a> {
    #[schemars(extend("const" = Failure::STATUS))]
    status: &'static str,
    /// What went wrong, where, and how to mend it.
    errors: &'a [Diagnostic],
}

impl<'a> Failure<'a> {
    pub const STATUS: &'static str = "failure";

    pub fn new(errors: &'a [Diagnostic]) -> Self {
        Self {
            status: Self::STATUS,
            errors,
        }
    }
}

impl Context {
    /// Prints a result in the format asked for. `text` gives the form for people.
    pub fn print(
        &self,
        result: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<(), Error> {
        match self.format() {
            Format::Text => self.print_text(&text()),
            _ => self.print_data(serde_json::to_value(result)),
        }
    }

    /// Takes a tree and not each result's type, which would compile both writers once for each.
    fn print_data(&self, data: serde_json::Result<serde_json::Value>) -> Result<(), Error> {
        let printed = data
            .map_err(io::Error::other)
            .and_then(|data| match self.format() {
                Format::Yaml => serde_saphyr::to_string(&data).map_err(io::Error::other),
                _ => Ok(format!("{data:#}")),
            });
        self.print_text(&printed.map_err(stdout_error)?)
    }

    /// Prints lines for people on stdout.
    pub fn print_text(&self, text: &str) -> Result<(), Error> {
        write_lines(io::stdout().lock(), &printable(text)).map_err(stdout_error)
    }

    /// Prints a screen on stdout, in colour where that is a terminal.
    pub fn print_screen(&self, screen: &str) -> Result<(), Error> {
        write_lines(anstream::stdout(), &paint(screen, self.messages())).map_err(stdout_error)
    }

    /// Shows a screen on stderr, in colour where that is a terminal.
    pub fn say_screen(&self, screen: &str) {
        let _ = write_lines(anstream::stderr(), &paint(screen, self.messages()));
    }

    /// Prints a document on stdout: byte for byte, unless a terminal would act on its control characters.
    pub fn print_document(&self, text: &str) -> Result<(), Error> {
        if io::stdout().is_terminal() {
            return self.print_text(text);
        }
        write_lines(io::stdout().lock(), text).map_err(stdout_error)
    }

    /// Prints diagnostics on stdout, for a command whose result they are.
    pub fn print_diagnostics(&self, diagnostics: &[Diagnostic]) -> Result<(), Error> {
        write_lines(
            anstream::stdout(),
            &report::render(diagnostics, self.messages()),
        )
        .map_err(stdout_error)
    }

    /// Shows a prompt or progress on stderr.
    pub fn say(&self, text: &str) {
        // A failure of stderr has nowhere to be reported.
        let _ = write_lines(io::stderr().lock(), &printable(text));
    }

    /// Shows diagnostics on stderr.
    pub fn report(&self, diagnostics: &[Diagnostic]) {
        let _ = write_lines(
            anstream::stderr(),
            &report::render(diagnostics, self.messages()),
        );
    }

    /// Shows a result's warnings on stderr, less those of the rules, which were shown as they loaded.
    pub fn warn(&self, warnings: &[Diagnostic]) {
        let shown = self.rules.warnings(self.lang());
        let is_new = |it: &&Diagnostic| {
            !shown
                .iter()
                .any(|old| (&old.kind, &old.file) == (&it.kind, &it.file))
        };
        self.report(&Vec::from_iter(warnings.iter().filter(is_new).cloned()));
    }

    /// Reports an error in the format asked for.
    pub fn fail(&self, error: &Error) -> Exit {
        // A command that prints as it goes has only been told to stop, as by `head`.
        if let Error::Write { path, source } = error
            && path.as_os_str() == STDOUT
            && source.kind() == io::ErrorKind::BrokenPipe
        {
            return Exit::Done;
        }
        let errors = error.diagnostics(&self.rules, self.lang());
        if self.format() == Format::Text || self.print(&Failure::new(&errors), String::new).is_err()
        {
            self.report(&errors);
        }
        Exit::Failure
    }
}

pub(super) fn stdout_error(source: io::Error) -> Error {
    Error::Write {
        path: STDOUT.into(),
        source,
    }
}

/// A reader that has seen enough is no fault, and the command keeps its own exit code.
fn write_lines(mut stream: impl Write, text: &str) -> io::Result<()> {
    let end = if text.is_empty() || text.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    match write!(stream, "{text}{end}").and_then(|()| stream.flush()) {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
