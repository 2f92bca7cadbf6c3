//! The steps from a message to its route.

use std::path::{Path, PathBuf};

use super::card::Facts;
use super::checks::{Checker, Checks};
use super::dialogue::Dialogue;
use super::judge::{Judged, Ranking};
use super::{Intent, PACK, Profile, Questions, Risk, Routed, Task, ask, explain, tasks};
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::engine::confidence::{Level, Score};
use crate::engine::pasted;
use crate::engine::weigh::{APPLIES, Weighed};
use crate::gate::handoff::{Circumstances, hand_off};
use crate::gate::id;
use crate::pack::text::problem::msg;
use crate::parse::request::Request;
use crate::resume::{Outcome, Resumption, Root};
use crate::rules::{Messages, Rules};

/// Routes messages. Keeping it between them spares their allocations.
#[derive(Debug, Clone)]
pub struct Router {
    rules: Rules,
    request: Request,
    profile: Profile,
    /// As it was named, and opened.
    root: Option<(PathBuf, Root)>,
    host: Option<String>,
    auto_authority: Option<String>,
    lang: Option<Lang>,
    explain: bool,
}

/// The final route, and how it was come by.
struct Choice {
    intent: Intent,
    confidence: Score,
    ranking: Ranking,
    /// What overruled the evidence, if anything did.
    decided_by: Option<String>,
}

impl Router {
    /// A router that reads with the `route` pack of `rules`.
    pub fn new(rules: &Rules) -> Result<Self, Error> {
        Ok(Self {
            rules: rules.clone(),
            request: Request::new(rules.pack(PACK)?.clone()),
            profile: Profile::default(),
            root: None,
            host: None,
            auto_authority: None,
            lang: None,
            explain: false,
        })
    }

    /// Words its texts in `lang`, and not in each message's own language.
    pub fn lang(mut self, lang: Lang) -> Self {
        self.lang = Some(lang);
        self
    }

    /// Adds the trace and the tally to each result.
    pub fn explain(mut self, explain: bool) -> Self {
        self.explain = explain;
        self
    }

    /// Checks each first reading against what is known of the project.
    pub fn profile(mut self, profile: Profile) -> Self {
        self.profile = profile;
        self
    }

    /// Looks for tasks and daily files in this folder, or where its workspace keeps them. They are only ever read.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] unless it is a folder that can be read.
    pub fn root(self, folder: impl AsRef<Path>) -> Result<Self, Error> {
        self.root_within(folder.as_ref(), None)
    }

    /// As [`root`](Self::root), where no workspace above `ceiling` is looked for.
    pub(crate) fn root_within(
        mut self,
        folder: &Path,
        ceiling: Option<&Path>,
    ) -> Result<Self, Error> {
        self.root = Some((folder.into(), Root::open(folder)?.in_workspace(ceiling)));
        Ok(self)
    }

    /// Forgets a root that keeps neither tasks nor daily files.
    pub(crate) fn without_unused_root(mut self) -> Self {
        self.root.take_if(|(_, root)| !root.is_in_use());
        self
    }

    /// Names the host that work is handed to, such as `claude-code`.
    pub fn host(mut self, variant: impl Into<String>) -> Self {
        self.host = Some(variant.into());
        self
    }

    /// Names an authority to work unattended that was granted earlier. No message can grant one.
    pub fn auto_authority(mut self, reference: impl Into<String>) -> Self {
        self.auto_authority = Some(reference.into());
        self
    }

    /// Routes a message.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for a message past the size limit.
    pub fn route(&mut self, message: &str) -> Result<Routed, Error> {
        self.route_answered(message, &[""; 0])
    }

    /// Routes a message, given every reply so far to its decisions. An unclear one is asked again.
    ///
    /// # Errors
    ///
    /// As for [`route`](Self::route).
    pub fn route_answered(
        &mut self,
        message: &str,
        answers: &[impl AsRef<str>],
    ) -> Result<Routed, Error> {
        self.request.read_prose(message)?;
        let Request { pack, reading, .. } = &self.request;
        let messages = (self.rules).messages(self.lang.unwrap_or_else(|| Lang::of(message)));
        let mut judged = Judged::new(message, &reading.weighed, pack, &self.rules);
        let first_reading = judged.ranking().winner();
        let named = self.profile.named_in(message);
        let known = named.inform(&mut judged);
        let tasks = self.tasks(&judged);

        let mut dialogue = Dialogue::new(answers.iter().map(AsRef::as_ref), &self.rules);
        let is_broad = tasks.len() + named.all("modules").count() > 1
            || named.all("services").next().is_some();
        let checker = Checker {
            message: &pasted::in_force(message, &reading.pasted),
            orders_a_change: tasks.iter().any(|task| task.intent == Intent::Dev)
                || judged.totals.strongest(judged.kind("change")) >= APPLIES,
            root: self.root.as_ref().map(|(_, root)| root),
            rules: &self.rules,
            lang: messages.lang,
        };
        let (choice, mut checks) =
            self.choose(&judged, &checker, is_broad, &mut dialogue, messages)?;
        let Choice {
            intent,
            confidence,
            ranking,
            decided_by,
        } = choice;
        let decision = dialogue.close(messages);
        let facts = Facts {
            judged: &judged,
            ranking: &ranking,
            first_reading,
            intent,
            confidence: confidence.level,
            profile: &self.profile,
            named: &named,
            checks: &checks,
            root: self.root.as_ref().map(|(path, _)| path.as_path()),
            messages,
        };
        let mut rerouted_by = decided_by.map_or(known, |cause| vec![cause]);
        rerouted_by.retain(|_| intent != first_reading);
        Ok(Routed {
            intent,
            meaning: intent.worded("meaning", pack, messages),
            confidence,
            runner_up: ranking
                .rivals(intent)
                .next()
                .filter(|_| confidence.level != Level::High),
            first_reading,
            rerouted_by,
            evidence: judged.grounds(intent),
            subtype: judged.subtype(intent).map(str::to_owned),
            chat_tag: judged.tag().filter(|_| intent == Intent::Chat),
            questions: Questions::of(intent, &judged),
            advice: self.advice(tasks.len(), messages),
            tasks,
            card: (intent != Intent::Chat).then(|| facts.card()),
            ready: decision.is_none() && checks.allow_work(),
            warnings: [
                self.rules.warnings(messages.lang),
                checks.take_warnings(),
                messages.diagnose_all(&dialogue.problems),
            ]
            .concat(),
            checks,
            answers: dialogue.settled,
            decision,
            lang: messages.lang,
            rules: self.rules.shared_digest(),
            trace: self.explain.then(|| {
                self.request
                    .trace_clues(&judged.totals, Some(intent.as_str()))
            }),
            tally: self.explain.then(|| explain::tally(&judged, &ranking)),
        })
    }

    /// The last message, as the engine read it.
    pub(crate) fn request(&self) -> &Request {
        &self.request
    }

    /// Resuming is settled first, then the intent, then whatever follows from that.
    fn choose(
        &self,
        judged: &Judged<'_>,
        checker: &Checker<'_>,
        is_broad: bool,
        dialogue: &mut Dialogue<'_>,
        messages: Messages<'_>,
    ) -> Result<(Choice, Checks), Error> {
        let mut resume = checker.resume(judged.ranking().is_sure_of(Intent::Resume), dialogue)?;
        let mut choice = Choice::new(judged, resume.as_ref());
        let question = (choice.confidence.level == Level::Low)
            .then(|| ask::decision(judged, &choice.ranking, messages));
        let ids = Vec::from_iter(judged.pack.intents.all.iter().map(|it| &*it.name));
        let answer = dialogue.put_with(question, &ids);
        if let Some(intent) = answer.as_deref().map(Intent::of) {
            if intent == Intent::Resume {
                resume = checker.resume(true, dialogue)?;
                choice = Choice::new(judged, resume.as_ref());
            }
            choice.confidence = Score::CERTAIN;
            if resume
                .as_ref()
                .is_none_or(|resume| resume.outcome == Outcome::FallThrough)
            {
                (choice.intent, choice.decided_by) = (intent, Some(format!("answer: {intent}")));
            }
        }
        let mut checks = checker.after(choice.intent, resume, dialogue)?;
        let circumstances = Circumstances {
            host: self.host.as_deref(),
            auto_authority_ref: self.auto_authority.as_deref(),
            risky: Risk::of(judged) != Risk::Normal
                && !matches!(choice.intent, Intent::Analyze | Intent::Audit),
            broad: is_broad,
        };
        // Work that a check holds back is never handed over as settled.
        let ceiling = if checks.allow_work() {
            Level::High
        } else {
            Level::Medium
        };
        let (intent, level) = (choice.intent.as_str(), choice.confidence.level.min(ceiling));
        checks.handoff = hand_off(
            judged.text,
            intent,
            level,
            circumstances,
            &self.rules,
            messages.lang,
        )?;
        Ok((choice, checks))
    }

    /// Each task is weighed from its own clues, unscaled, so that none colours another.
    fn tasks(&self, whole: &Judged<'_>) -> Vec<Task> {
        let route = |part: std::ops::Range<usize>| {
            let own = &self.request.reading.clues[part];
            let weighed = Weighed::of(own, whole.pack);
            let mut judged = Judged::new(whole.text, &weighed, whole.pack, &self.rules);
            let words = &whole.text[own.first()?.bytes.start..own.last()?.bytes.end];
            self.profile.named_in(words).inform(&mut judged);
            Task::of(&judged)
        };
        tasks::split(whole).into_iter().filter_map(route).collect()
    }

    fn advice(&self, count: usize, messages: Messages<'_>) -> Option<String> {
        let are_many = count as f64 >= self.rules.weight("route.tasks.many");
        let advice = match count {
            0 => return None,
            _ if are_many => msg!("route.tasks.many", count = count),
            _ => msg!("route.tasks.several", count = count),
        };
        Some(messages.text(advice))
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Reads with other rules from now on.
    pub(crate) fn set_rules(&mut self, rules: &Rules) -> Result<(), Error> {
        if !self.rules.is(rules) {
            self.request = Request::new(rules.pack(PACK)?.clone());
            self.rules = rules.clone();
        }
        Ok(())
    }
}

impl Choice {
    /// The best intent on the evidence, unless a request to carry on decides.
    fn new(judged: &Judged<'_>, resume: Option<&Resumption>) -> Self {
        let outcome = resume.map(|resume| resume.outcome);
        let names_no_task = outcome == Some(Outcome::FallThrough);
        let ranking = judged.ranking_without(names_no_task.then_some(Intent::Resume));
        let (intent, confidence) = match outcome {
            // No file bears it out, so it is only as sure as the words make it.
            Some(Outcome::Resume)
                if resume.is_some_and(|resume| !resume.verified)
                    && ranking.is_sure_of(Intent::Resume) =>
            {
                (Intent::Resume, ranking.confidence)
            }
            Some(Outcome::Resume) => (Intent::Resume, Score::CERTAIN),
            // What cannot be resumed starts no work: it is only explained, or asked about.
            Some(Outcome::Hold) => (Intent::Chat, Score::CERTAIN),
            Some(Outcome::FallThrough) | None => (ranking.winner(), ranking.confidence),
        };
        Self {
            intent,
            confidence,
            ranking,
            decided_by: resume.map(|resume| format!("resume: {}", id(&resume.status))),
        }
    }
}
