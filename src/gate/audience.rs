//! Who a piece of documentation is for, and what kind of page it is. Where that is unclear, it fails closed.

use schemars::JsonSchema;
use serde::Serialize;

use super::signs::{Sign, Signs};
use super::{headline, id, next_step_line, worded};
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::decision::{Choice, Decision};
use crate::engine::check_length;
use crate::pack::text::problem::{Problem, msg};
use crate::rules::{Messages, Rules};

const TOPIC: &str = "docs";
/// Of several surfaces that a request names, the first here wins.
const USER_SURFACES: [(&str, Surface); 5] = [
    ("operations", Surface::Operations),
    ("changelog", Surface::Changelog),
    ("migration", Surface::Migration),
    ("reference", Surface::Reference),
    ("readme", Surface::Readme),
];

/// Who reads a document.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Audience {
    PublicUser,
    MaintainerDev,
    Ambiguous,
    #[serde(rename = "multi-audience")]
    #[cfg_attr(feature = "cli", value(name = "multi-audience"))]
    Multi,
}

/// The kind of page.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Surface {
    Guide,
    Readme,
    Reference,
    Migration,
    Changelog,
    Operations,
    Maintainer,
    Other,
}

/// The audience and surface that a request for documentation settles, or fails to.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct DocsAudience {
    pub docs_audience: Audience,
    pub docs_surface: Surface,
    /// `ok`, `ambiguous` or `multi-audience`.
    pub status: String,
    /// Whether writing must wait for a person.
    pub fail_closed: bool,
    /// The one recommendation, where the audience is ambiguous.
    pub recommended_audience: Option<Audience>,
    /// The same, in words.
    pub recommended_label: Option<String>,
    /// The kinds of evidence found, such as `phrase:readme` and `path:user`.
    pub signals: Vec<&'static str>,
    /// The authoring skills to use. With two audiences, one for each task.
    pub skills: Vec<&'static str>,
    pub reason: String,
    pub next_step: Option<String>,
    /// The question to ask, with the recommendation first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
}

/// The audience of a message that asks for documentation to be written, or nothing for any other message.
pub(crate) fn of_message(
    message: &str,
    rules: &Rules,
    lang: Lang,
) -> Result<Option<DocsAudience>, Error> {
    let asks = asks_for_docs(message, rules)?;
    asks.then(|| classify(message, &[], rules, lang))
        .transpose()
}

/// Whether a message asks for documentation to be written or changed, rather than only mentioning some.
pub(crate) fn asks_for_docs(message: &str, rules: &Rules) -> Result<bool, Error> {
    check_length(message)?;
    let signs = Signs::read(message, TOPIC, rules)?.affirmed();
    let reach = rules.weight("gate.docs.verb_reach") as usize;
    let writes_a_document = |clause: &[Sign<'_>]| {
        let mut parts: Vec<_> = clause.iter().collect();
        parts.retain(|sign| matches!(sign.name, "write" | "document"));
        parts
            .array_windows()
            .any(|[a, b]| a.name != b.name && b.tokens.start.saturating_sub(a.tokens.end) <= reach)
    };
    let names_one = signs.has("document") || signs.has("source");
    let names_a_page = || Ok::<_, Problem>(!folders(pages(message), rules)?.is_empty());
    Ok(signs.has("documenting")
        || signs.clauses().any(writes_a_document)
        || signs.has("write_it") && names_one
        || signs.has("write") && names_a_page()?)
}

/// Settles the audience and surface of a request for documentation. `paths` are the files to be written.
pub(crate) fn classify(
    prompt: &str,
    paths: &[String],
    rules: &Rules,
    lang: Lang,
) -> Result<DocsAudience, Error> {
    check_length(prompt)?;
    let signs = Signs::read(prompt, TOPIC, rules)?.affirmed();
    let folders = folders(paths.iter().map(String::as_str).chain(pages(prompt)), rules)?;
    let for_users = signs.has("user") || folders.contains(&Audience::PublicUser);
    let for_maintainers = signs.has("maintainer") || folders.contains(&Audience::MaintainerDev);
    let (audience, surface) = match (for_users, for_maintainers) {
        (true, true) => (Audience::Multi, Surface::Other),
        (false, true) => (Audience::MaintainerDev, Surface::Maintainer),
        (true, false) => (Audience::PublicUser, surface(&signs, paths, rules)?),
        (false, false) => (Audience::Ambiguous, Surface::Other),
    };
    let messages = rules.messages(lang);
    let fail_closed = surface == Surface::Other;
    let is_ambiguous = audience == Audience::Ambiguous;
    let reason = msg!(
        format!("audience.{}", id(&audience)),
        surface = id(&surface)
    );
    let (reason, next_step) = worded(reason, messages);
    Ok(DocsAudience {
        docs_audience: audience,
        docs_surface: surface,
        status: if fail_closed {
            id(&audience)
        } else {
            "ok".into()
        },
        fail_closed,
        recommended_audience: is_ambiguous.then_some(Audience::PublicUser),
        recommended_label: is_ambiguous.then(|| messages.label("audience.option.public-user")),
        signals: signals(&signs, &folders),
        skills: skills(audience, surface),
        reason,
        next_step,
        decision: is_ambiguous.then(|| question(messages)),
    })
}

/// The paths of Markdown pages that a message names.
fn pages(message: &str) -> impl Iterator<Item = &str> {
    let words = message.split(|c: char| !c.is_ascii_alphanumeric() && !"/\\._-".contains(c));
    let words = words.map(|word| word.trim_end_matches('.'));
    words.filter(|word| {
        word.contains(['/', '\\']) && (word.ends_with(".md") || word.ends_with(".mdx"))
    })
}

/// The audience of each path that tells one. A guide in a maintainers' folder is for maintainers.
fn folders<'p>(
    paths: impl Iterator<Item = &'p str>,
    rules: &Rules,
) -> Result<Vec<Audience>, Problem> {
    let kinds = [
        ("maintainer", Audience::MaintainerDev),
        ("user", Audience::PublicUser),
    ];
    let mut audiences = Vec::new();
    for path in paths {
        let path = format!("/{}/", path.replace('\\', "/"));
        let signs = Signs::read(&path, "path", rules)?;
        audiences.extend(
            kinds
                .iter()
                .find(|kind| signs.has(kind.0))
                .map(|kind| kind.1),
        );
    }
    Ok(audiences)
}

/// What the words name, else what the paths do, else a guide.
fn surface(signs: &Signs<'_>, paths: &[String], rules: &Rules) -> Result<Surface, Problem> {
    let paths = paths.join("\n");
    let in_paths = Signs::read(&paths, TOPIC, rules)?;
    let named = |signs: &Signs<'_>| USER_SURFACES.into_iter().find(|(name, _)| signs.has(name));
    let named = named(signs).or_else(|| named(&in_paths));
    Ok(named.map_or(Surface::Guide, |(_, surface)| surface))
}

fn signals(signs: &Signs<'_>, folders: &[Audience]) -> Vec<&'static str> {
    let is_vague = !signs.has("user") && !signs.has("maintainer");
    let signals = [
        ("phrase:public-user", signs.has("user")),
        ("phrase:maintainer-dev", signs.has("maintainer")),
        ("phrase:readme", signs.has("readme")),
        ("phrase:reference", signs.has("reference")),
        ("phrase:vague-site", is_vague && signs.has("site")),
        (
            "phrase:vague-docs",
            is_vague && !signs.has("site") && signs.has("document"),
        ),
        ("path:user", folders.contains(&Audience::PublicUser)),
        (
            "path:maintainer",
            folders.contains(&Audience::MaintainerDev),
        ),
    ];
    let found: Vec<_> = signals
        .iter()
        .filter(|signal| signal.1)
        .map(|signal| signal.0)
        .collect();
    if found.is_empty() {
        vec!["none"]
    } else {
        found
    }
}

fn skills(audience: Audience, surface: Surface) -> Vec<&'static str> {
    const USERS: &str = "user-manual-authoring";
    const MAINTAINERS: &str = "maintainer-docs-site-authoring";
    match audience {
        Audience::PublicUser if surface == Surface::Readme => vec![USERS, "readme-authoring"],
        Audience::PublicUser => vec![USERS],
        Audience::MaintainerDev => vec![MAINTAINERS],
        Audience::Multi => vec![USERS, MAINTAINERS],
        Audience::Ambiguous => Vec::new(),
    }
}

fn question(messages: Messages<'_>) -> Decision {
    let option = |audience: Audience| {
        let name = id(&audience);
        Choice::new(&name, messages.label(&format!("audience.option.{name}")))
    };
    let options = [Audience::PublicUser, Audience::MaintainerDev].map(option);
    Decision::worded(
        "docs_audience",
        ["audience.ask", "reason"],
        options.into(),
        0,
        messages,
    )
}

impl DocsAudience {
    /// Takes the option that its decision was answered with.
    pub fn settle(&mut self, option: &str, messages: Messages<'_>) {
        (self.docs_audience, self.docs_surface) = if option == id(&Audience::PublicUser) {
            (Audience::PublicUser, Surface::Guide)
        } else {
            (Audience::MaintainerDev, Surface::Maintainer)
        };
        self.skills = skills(self.docs_audience, self.docs_surface);
        self.reason = messages.text(msg!("route.answered", option = option));
        (self.status, self.fail_closed) = ("ok".into(), false);
        (
            self.recommended_audience,
            self.recommended_label,
            self.next_step,
        ) = (None, None, None);
    }

    /// The result as people read it.
    pub fn text(&self, messages: Messages<'_>) -> String {
        let mut text = headline(&self.docs_audience, &self.reason);
        if !self.skills.is_empty() {
            let skills = msg!("audience.skills", skills = messages.join(&self.skills));
            text += &format!("  {}\n", messages.text(skills));
        }
        match &self.decision {
            Some(decision) => text + "\n" + &decision.screen(messages),
            None => text + &next_step_line(self.next_step.as_deref(), messages),
        }
    }
}
