//! Templates from end to end, through the library.

mod check;
mod guard;
mod markdown;
mod render;
mod result;
mod safety;

use proptest::test_runner::{Config, RngSeed};

use super::{Input, Mode, Rendered, Template};
use crate::{Diagnostic, Lang, Rules};

pub(super) const LAUNCH: &str = include_str!("../../../fixtures/templates/launch.yaml");

pub(super) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

pub(super) fn input(text: &str) -> Input {
    Input::text("a.yaml", text).unwrap()
}

pub(super) fn parsed(text: &str) -> Template {
    Template::parse(&input(text), &Rules::builtin()).unwrap()
}

/// A template named T with these sections, which are written in YAML's flow style.
pub(super) fn with_sections(sections: &str) -> String {
    format!("template: {{id: t, name: T, version: 1}}\nsections: [{sections}]\n")
}

pub(super) fn kinds(diagnostics: &[Diagnostic]) -> Vec<&str> {
    let kinds = diagnostics.iter().map(|it| it.kind.as_str());
    kinds
        .map(|kind| kind.trim_start_matches("template_"))
        .collect()
}

fn try_render(sections: &str, values: &str, mode: Mode) -> Result<Rendered, Vec<Diagnostic>> {
    parsed(&with_sections(sections))
        .render(Some(&input(values)), mode, Lang::En)
        .map_err(|error| error.diagnostics(&Rules::builtin(), Lang::En))
}

/// The document below its title.
fn body(rendered: &Rendered) -> &str {
    rendered.document.trim_start_matches("# T\n").trim()
}
