//! Findings before they are worded. The words live in the `messages` tables under `rules/`.

use serde::Serialize;

use super::source::Source;

/// Longer lines are not quoted: the place alone is clearer, and each finding would hold a copy.
pub(crate) const LONGEST_QUOTED_LINE: usize = 2000;

/// Builds a [`Message`]: `msg!("file.too_large", file = name, limit = 16)`.
macro_rules! msg {
    ($key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::pack::text::problem::Message {
            key: $key.into(),
            args: vec![$((stringify!($name), $value.to_string())),*],
        }
    };
}
pub(crate) use msg;

/// The key of a message, and the values of its `{placeholders}`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Message {
    pub key: std::borrow::Cow<'static, str>,
    pub args: Vec<(&'static str, String)>,
}

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// The work cannot go on.
    Error,
    /// The work goes on, but someone should look.
    Warning,
    /// Something was done on the user's behalf.
    Note,
}

impl Severity {
    /// The key of its name among the messages.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Error => "severity.error",
            Self::Warning => "severity.warning",
            Self::Note => "severity.note",
        }
    }
}

/// One finding: what, where, and how to mend it.
///
/// The mend is the message `KEY.help`, filled with the same values.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Problem {
    pub severity: Severity,
    pub message: Message,
    /// The `type` that programs see, where a spec names one. Otherwise the message's key.
    pub kind: Option<&'static str>,
    /// The known name that the user probably meant.
    pub nearest: Option<String>,
    pub place: Box<Place>,
}

/// Where a problem is. Lines and columns count from 1, columns in characters.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Place {
    pub file: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    /// The text of that line.
    pub excerpt: Option<String>,
    /// The field or key path at fault.
    pub field: Option<String>,
}

impl Problem {
    pub fn new(severity: Severity, message: Message) -> Self {
        Self {
            severity,
            message,
            kind: None,
            nearest: None,
            place: Box::default(),
        }
    }

    pub fn error(message: Message) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn warning(message: Message) -> Self {
        Self::new(Severity::Warning, message)
    }

    pub fn note(message: Message) -> Self {
        Self::new(Severity::Note, message)
    }

    pub fn kind(mut self, kind: &'static str) -> Self {
        self.kind = Some(kind);
        self
    }

    pub fn nearest(mut self, name: Option<&str>) -> Self {
        self.nearest = name.map(str::to_owned);
        self
    }

    pub fn field(mut self, field: impl Into<String>) -> Self {
        self.place.field = Some(field.into());
        self
    }

    pub fn in_file(mut self, file: impl Into<String>) -> Self {
        self.place.file = Some(file.into());
        self
    }

    /// Points at a line and column of `source`.
    pub fn at(mut self, source: &Source, line: usize, column: usize) -> Self {
        let line = line.max(1);
        self.place.line = Some(line);
        self.place.column = Some(column.max(1));
        let quoted = source
            .line(line)
            .filter(|text| text.len() <= LONGEST_QUOTED_LINE);
        self.place.excerpt = quoted.map(str::to_owned);
        self.in_file(&source.name)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
