//! Keeping the rules of a long-running command current.

use serde_json::{Value, json};

use super::context::Context;
use super::report;
use super::terminal::Terminal;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::pack::text::problem::{Problem, msg};
use crate::rules::{LiveRules, Rules};

impl Context {
    /// This context, with its rules watched. What is wrong with an edit goes to stderr at once.
    pub fn watching(&self) -> Result<Self, Error> {
        self.watching_with(|context, reload| context.report(&context.reload_findings(reload)))
    }

    /// As [`watching`](Self::watching), for a dialogue: findings appear above the line being typed.
    /// One that began under required rules ends under them.
    pub fn watching_at(&self, terminal: &mut Terminal) -> Result<Self, Error> {
        if self.args.require_rules.is_some() {
            return Ok(self.clone());
        }
        let mut printer = terminal.printer();
        self.watching_with(move |context, reload| {
            let findings = context.reload_findings(reload);
            printer.print(&report::render(&findings, context.messages()));
        })
    }

    /// This context, with its rules watched. `on_reload` runs on the watching thread.
    pub fn watching_with(
        &self,
        mut on_reload: impl FnMut(&Self, Result<&Rules, &Error>) + Send + 'static,
    ) -> Result<Self, Error> {
        let mut serving = self.clone();
        let live = LiveRules::starting_from(self.rules.clone(), self.layers(), move |reload| {
            if let Ok(rules) = reload {
                serving.rules = rules.clone();
            }
            on_reload(&serving, reload);
        })?;
        Ok(Self {
            live: Some(live),
            home: std::env::current_dir().ok(),
            ..self.clone()
        })
    }

    /// Gets ready for a request after a wait. Whether the rules are new.
    pub fn refresh(&mut self) -> bool {
        // A project that was cloned again is a new folder under the old name. While there is
        // none, each file that is needed reports itself missing.
        let _ = self.home.as_ref().map(std::env::set_current_dir);
        self.take_up_rules()
    }

    /// Takes up the newest good rules, if they are watched. Whether they are new.
    pub fn take_up_rules(&mut self) -> bool {
        let changed = self
            .live
            .as_ref()
            .and_then(|live| live.newer_than(&self.rules));
        changed.map(|rules| self.rules = rules).is_some()
    }

    /// Adds the warnings of the rules in force to a result of any command, unless it has them.
    pub fn with_rule_warnings(&self, mut result: Value) -> Value {
        for warning in self.rules.warnings(self.lang()) {
            let is_it = |other: &Value| {
                other["type"] == warning.kind && other["file"] == json!(warning.file)
            };
            let list = result
                .as_object_mut()
                .map(|it| it.entry("warnings").or_insert(json!([])));
            if let Some(Value::Array(list)) = list
                && !list.iter().any(is_it)
            {
                list.push(json!(warning));
            }
        }
        result
    }

    /// The warnings of new rules, or the errors of an edit and a word on what serves meanwhile.
    pub fn reload_findings(&self, reload: Result<&Rules, &Error>) -> Vec<Diagnostic> {
        match reload {
            Ok(rules) => rules.warnings(self.lang()),
            Err(error) => {
                let mut problems = error.problems();
                problems.push(Problem::note(msg!("live.kept")));
                self.messages().diagnose_all(&problems)
            }
        }
    }
}
