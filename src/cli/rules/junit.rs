//! `yitu rules test --junit`: a test case for each example and case.

use std::io::{self, Read};
use std::path::Path;

use quick_xml::Writer;
use quick_xml::events::BytesText;

use crate::base::error::Error;
use crate::base::files;
use crate::base::layout::excerpt;
use crate::base::write::{self, Existing};
use crate::pack::text::problem::Severity;
use crate::rules::Messages;
use crate::workbench::trial::{Outcome, Trial};

const OPENING: &str =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"yitu rules test\">\n";
const TEXT_CHARS: usize = 1000;

/// Replaces an earlier report, and no other file. Tables that do not load are one failed case.
pub(super) fn write(
    path: &Path,
    trial: Result<&Trial, &Error>,
    messages: Messages<'_>,
) -> Result<(), Error> {
    let unloaded = trial.err().map(|error| Outcome {
        owner: "yitu".into(),
        text: messages.label("summary.load"),
        faults: error.problems(),
    });
    let outcomes = trial.map_or(unloaded.as_slice(), |trial| &trial.outcomes);
    let xml = document(outcomes, messages).map_err(Error::writing(path))?;
    let mut start = Vec::new();
    let is_report = path.is_file()
        && files::open(path)?
            .take(OPENING.len() as u64)
            .read_to_end(&mut start)
            .is_ok()
        && OPENING.as_bytes().starts_with(&start);
    write::whole(path, xml, Existing::of(is_report))
}

fn document(outcomes: &[Outcome], messages: Messages<'_>) -> io::Result<Vec<u8>> {
    let verdict = |outcome: &Outcome| {
        let is_overridden = outcome.faults.first()?.severity == Severity::Note;
        Some(if is_overridden { "skipped" } else { "failure" })
    };
    let count = |name| {
        outcomes
            .iter()
            .filter(|it| verdict(it) == Some(name))
            .count()
            .to_string()
    };
    let write_case = |xml: &mut Writer<Vec<u8>>, outcome: &Outcome| {
        let (owner, text) = (legal(&outcome.owner), legal(&outcome.text));
        let names = [("classname", &*owner), ("name", &*text)];
        let case = xml.create_element("testcase").with_attributes(names);
        let Some(verdict) = verdict(outcome) else {
            return case.write_empty().map(drop);
        };
        let faults = messages.diagnose_all(&outcome.faults);
        let text = Vec::from_iter(faults.iter().map(|fault| legal(&fault.to_string()))).join("\n");
        let write_faults = |xml: &mut Writer<Vec<u8>>| {
            let element = xml
                .create_element(verdict)
                .with_attribute(("message", &*legal(&faults[0].message)));
            element.write_text_content(BytesText::new(&text)).map(drop)
        };
        case.write_inner_content(write_faults).map(drop)
    };
    let mut xml = Writer::new_with_indent(Vec::from(OPENING), ' ', 2);
    xml.create_element("testsuite")
        .with_attributes([
            ("name", "rules"),
            ("tests", &*outcomes.len().to_string()),
            ("failures", &*count("failure")),
            ("errors", "0"),
            ("skipped", &*count("skipped")),
        ])
        .write_inner_content(|xml| {
            outcomes
                .iter()
                .try_for_each(|outcome| write_case(xml, outcome))
        })?;
    Ok([&xml.into_inner()[..], b"\n</testsuites>\n"].concat())
}

/// One line, of the characters that XML allows.
fn legal(text: &str) -> String {
    excerpt(text, TEXT_CHARS).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
