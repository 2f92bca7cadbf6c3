//! `yitu rules watch --web`: what the page asks, and the answers. It reads the tables and writes nothing.

use std::sync::{Arc, Mutex, PoisonError};

use hyper::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::server::{self, Site};
use super::{Update, review};
use crate::audit::account::{Account, Phrases};
use crate::audit::{page, reader};
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::cli::Exit;
use crate::cli::context::Context;
use crate::pack::text::problem::{Problem, msg};
use crate::workbench::written::Phrasebook;

struct Playground {
    /// The pack to begin with.
    pack: String,
    saved: Arc<Mutex<Saved>>,
}

/// The tables as last saved.
#[derive(Clone)]
struct Saved {
    /// Counts the saves, for the page to notice one.
    revision: usize,
    /// With the last good rules.
    context: Context,
    /// Why the tables do not load.
    faults: Option<Vec<Problem>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Call {
    pack: String,
    text: String,
    rule: String,
    lang: Lang,
}

pub(super) fn run(
    pack: &str,
    port: Option<u16>,
    fault: Option<Error>,
    context: &Context,
) -> Result<Exit, Error> {
    let port = port.unwrap_or(0);
    let refusal = |cause: std::io::Error| {
        Problem::error(msg!("watch.cannot_serve", port = port, cause = cause))
    };
    let listener = server::listen(port).map_err(refusal)?;
    let saved = Arc::new(Mutex::new(Saved {
        revision: 0,
        context: context.clone(),
        faults: fault.map(|error| error.problems()),
    }));
    let latest = saved.clone();
    let _watching = context.watching_with(move |context, reload| {
        let mut latest = latest.lock().unwrap_or_else(PoisonError::into_inner);
        *latest = Saved {
            revision: latest.revision + 1,
            context: context.clone(),
            faults: reload.err().map(Error::problems),
        };
    })?;
    let url = Some(format!(
        "http://{}/",
        listener.local_addr().map_err(refusal)?
    ));
    Update {
        url,
        ..Update::default()
    }
    .print(context)?;
    let playground = Playground {
        pack: pack.into(),
        saved,
    };
    let Err(cause) = server::serve(listener, playground);
    Err(refusal(cause).into())
}

impl Playground {
    fn saved(&self) -> Saved {
        self.saved
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }
}

impl Site for Playground {
    fn page(&self) -> String {
        let context = self.saved().context;
        page::playground(&self.pack, &context.rules, context.args.lang)
    }

    fn call(&self, path: &str, body: &[u8]) -> Result<Value, StatusCode> {
        let Call {
            pack,
            text,
            rule,
            lang,
        } = serde_json::from_slice(body).map_err(|_| StatusCode::BAD_REQUEST)?;
        let Saved {
            revision,
            mut context,
            faults,
        } = self.saved();
        context.args.lang = Some(lang);
        let rules = &context.rules;
        let or_errors = |answer: Result<Value, Error>| {
            answer.unwrap_or_else(|error| json!({"errors": error.diagnostics(rules, lang)}))
        };
        Ok(match path {
            "/state" => {
                json!({"revision": revision, "packs": Vec::from_iter(rules.packs()), "rules": rules.digest()})
            }
            "/read" => {
                let account = Account::read(rules, &pack, &text, lang, &mut Phrases::default());
                or_errors(account.map(|account| json!({"account": account})))
            }
            "/rule" => or_errors(Phrasebook::of(rules, &pack).and_then(|book| {
                let why_not = reader::why_not(rules, &pack, &text, &rule, lang)?;
                Ok(json!({"why_not": why_not, "written": book.lines(&rule)}))
            })),
            "/review" => json!({
                "review": review(&pack, faults.map_or(Ok(rules), Err), &context),
                "ids": Phrasebook::of(rules, &pack).map(|book| book.ids()).unwrap_or_default(),
            }),
            _ => return Err(StatusCode::NOT_FOUND),
        })
    }
}
