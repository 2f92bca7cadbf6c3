//! Choosing the stories that a request asks for, and accounting for those left out.

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::findings::{self, listing};
use super::target::{Reach, Remark, Target};
use super::{Board, Class, Epic, Story, keys};
use crate::pack::text::problem::{Problem, msg};

/// Which of an epic's stories to take.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Filter {
    /// Those neither done nor dropped.
    #[default]
    Incomplete,
    /// Every one.
    All,
    /// Those not yet begun.
    Backlog,
}

impl Filter {
    fn skips(self, class: Class) -> Option<Skip> {
        match self {
            Self::All => None,
            _ if class == Class::Done => Some(Skip::Done),
            _ if class.is_dropped() => Some(Skip::Dropped),
            Self::Backlog if class != Class::Backlog => Some(Skip::NotBacklog),
            _ => None,
        }
    }
}

/// Why a story within the request was left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Skip {
    /// It is done.
    Done,
    /// It was cancelled or deferred.
    Dropped,
    /// It has begun, and only the backlog was asked for.
    NotBacklog,
    /// The request excludes it.
    Excluded,
    /// Its state is not ready for the stages asked for.
    NotReady,
    /// The runner has no command for it.
    NotRunnable,
}

/// A name that several stories answer to.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Ambiguity {
    pub key: String,
    /// Their full entry keys.
    pub candidates: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Selection<'a> {
    pub stories: Vec<&'a Story>,
    /// The epics requested, even those with nothing to run, less those excluded whole.
    pub epics: Vec<&'a Epic>,
    pub skipped: Vec<(&'a Story, Skip)>,
    /// An ambiguous name takes none of its candidates and, as an exclusion, removes them all.
    pub ambiguous: Vec<Ambiguity>,
    /// Exclusions that name nothing within the request.
    pub idle_exclusions: Vec<Target>,
    /// Warnings and notes, one for each kind.
    pub problems: Vec<Problem>,
}

impl Board {
    /// The stories that `include` reaches and `exclude` does not, in the request's order.
    pub(crate) fn select(
        &self,
        include: &[Target],
        exclude: &[Target],
        filter: Filter,
    ) -> Result<Selection<'_>, Problem> {
        let mut picker = Picker::new(self);
        for target in IndexSet::<_>::from_iter(include) {
            picker.include(target, filter);
        }
        picker.require_epics()?;
        for target in IndexSet::<_>::from_iter(exclude) {
            picker.exclude(target);
        }
        Ok(picker.finish())
    }

    /// The other epics with this one's number: `3a`, `3.5` and `3-5` for `3`.
    fn siblings(&self, spec: &str) -> impl Iterator<Item = usize> {
        let id = keys::epic_id(spec);
        let number = keys::leading_number(id).filter(|_| keys::is_digits(id));
        let family = number.map(|number| self.index.epics_numbered(number..=number));
        let family = family.into_iter().flatten();
        family.filter(move |&epic| self.epics[epic].id != id)
    }

    fn epic_not_found(&self, specs: &IndexSet<String>) -> Problem {
        let value = listing(specs.iter());
        let siblings: Vec<usize> = specs.iter().flat_map(|spec| self.siblings(spec)).collect();
        let message = match (self.epics.is_empty(), siblings.is_empty()) {
            (true, _) => msg!("board.no_epics", value = value),
            (_, true) => {
                let list = listing(self.epics.iter().map(Epic::spec));
                msg!("board.epic_not_found", value = value, list = list)
            }
            (_, false) => {
                let list = listing(siblings.iter().map(|&epic| self.epics[epic].spec()));
                msg!("board.only_siblings", value = value, list = list)
            }
        };
        let problem = Problem::error(message).kind("epic_not_found");
        problem.field("epic_spec").in_file(self.file())
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Fate {
    Unreached,
    Skipped(Skip),
    Taken,
}

/// A selection in the making. Stories and epics are known by their places on the board.
struct Picker<'a, 't> {
    board: &'a Board,
    story_fates: Vec<Fate>,
    epic_fates: Vec<Fate>,
    /// Stories and epics in the order taken.
    stories: Vec<usize>,
    epics: Vec<usize>,
    /// Epics named one by one, as `epic3`.
    named_epics: Vec<String>,
    remarks: Vec<(&'t Target, Remark)>,
    selection: Selection<'a>,
}

impl<'a, 't> Picker<'a, 't> {
    fn new(board: &'a Board) -> Self {
        Self {
            board,
            story_fates: vec![Fate::Unreached; board.stories.len()],
            epic_fates: vec![Fate::Unreached; board.epics.len()],
            stories: Vec::new(),
            epics: Vec::new(),
            named_epics: Vec::new(),
            remarks: Vec::new(),
            selection: Selection::default(),
        }
    }

    fn include(&mut self, target: &'t Target, filter: Filter) {
        let mut reach = self.board.reach(target);
        if self.note_ambiguity(target, &reach) {
            reach.stories.clear();
        }
        for place in reach.stories {
            let skip = filter.skips(self.board.stories[place].class);
            let skip = skip.filter(|_| target.is_whole_epics());
            if self.story_fates[place] != Fate::Taken {
                self.story_fates[place] = skip.map_or(Fate::Taken, Fate::Skipped);
                self.stories.extend(skip.is_none().then_some(place));
            }
        }
        for place in reach.epics {
            if std::mem::replace(&mut self.epic_fates[place], Fate::Taken) != Fate::Taken {
                self.epics.push(place);
            }
        }
        if matches!(target, Target::Epic(_)) {
            self.named_epics.push(target.to_string());
        }
        self.remarks.extend(reach.remark.map(|r| (target, r)));
    }

    /// Fails on a missing epic, which for stories counts only when the request reaches nothing.
    fn require_epics(&self) -> Result<(), Problem> {
        let reaches_nothing = self.epics.is_empty() && self.stories.is_empty();
        let missing = self.remarks.iter().filter_map(|(_, remark)| match remark {
            Remark::NoEpic(spec) => Some(spec.clone()),
            Remark::NoStory(Some(id)) if reaches_nothing => Some(keys::epic_spec(id)),
            _ => None,
        });
        let missing: IndexSet<String> = missing.collect();
        match missing.is_empty() {
            true => Ok(()),
            false => Err(self.board.epic_not_found(&missing)),
        }
    }

    fn exclude(&mut self, target: &'t Target) {
        let reach = self.board.reach(target);
        let mut removed = strike(&mut self.story_fates, &reach.stories);
        if target.is_whole_epics() {
            removed |= strike(&mut self.epic_fates, &reach.epics);
        }
        if !removed {
            self.selection.idle_exclusions.push(target.clone());
        } else if !self.note_ambiguity(target, &reach) && reach.remark == Some(Remark::Parts) {
            self.remarks.push((target, Remark::Parts));
        }
    }

    fn note_ambiguity(&mut self, target: &Target, reach: &Reach) -> bool {
        let is_ambiguous = reach.remark == Some(Remark::Ambiguous);
        if is_ambiguous {
            let full_key = |&place: &usize| self.board.stories[place].entry_key.clone();
            self.selection.ambiguous.push(Ambiguity {
                key: target.to_string(),
                candidates: reach.stories.iter().map(full_key).collect(),
            });
        }
        is_ambiguous
    }

    fn finish(self) -> Selection<'a> {
        let board = self.board;
        let mut problems = self.request_problems();
        problems.extend(self.file_problems());
        let fates = board.stories.iter().zip(&self.story_fates);
        let skipped = fates.filter_map(|(story, fate)| match fate {
            Fate::Skipped(skip) => Some((story, *skip)),
            _ => None,
        });
        Selection {
            stories: taken(&self.stories, &self.story_fates, &board.stories),
            epics: taken(&self.epics, &self.epic_fates, &board.epics),
            skipped: skipped.collect(),
            problems,
            ..self.selection
        }
    }

    fn request_problems(&self) -> Vec<Problem> {
        let board = self.board;
        let remarked = |is_kind: fn(&Remark) -> bool| {
            let remarks = self.remarks.iter().filter(move |(_, r)| is_kind(r));
            remarks.map(|(target, _)| *target)
        };
        let unknown = remarked(|remark| matches!(remark, Remark::NoStory(_)));
        let past = remarked(|remark| *remark == Remark::PastTheFile);
        let split = remarked(|remark| *remark == Remark::Parts).map(|target| {
            let parts = board.reach(target).stories.into_iter();
            let parts = listing(parts.map(|place| &board.stories[place].key));
            format!("{target} ({parts})")
        });
        let ambiguous = self.selection.ambiguous.iter();
        let ambiguous = ambiguous.flat_map(|ambiguity| &ambiguity.candidates);
        let siblings = self.named_epics.iter().flat_map(|e| board.siblings(e));
        let siblings = siblings.filter(|&epic| self.epic_fates[epic] == Fate::Unreached);
        let siblings = siblings.map(|epic| board.epics[epic].spec());
        let idle = self.selection.idle_exclusions.iter();
        let warnings = [
            listed(unknown).map(|list| msg!("board.unknown_story", list = list)),
            listed(ambiguous).map(|list| msg!("board.ambiguous_story", list = list)),
            listed(past).map(|list| msg!("board.past_the_file", list = list)),
            listed(idle).map(|list| msg!("board.idle_exclusion", list = list)),
        ];
        let notes = [
            listed(split).map(|list| msg!("board.parts", list = list)),
            listed(siblings).map(|list| msg!("board.siblings", list = list)),
        ];
        let warnings = warnings.into_iter().flatten().map(Problem::warning);
        let notes = notes.into_iter().flatten().map(Problem::note);
        warnings.chain(notes).collect()
    }

    fn file_problems(&self) -> Vec<Problem> {
        let board = self.board;
        let mut fates = board.stories.iter().zip(&self.story_fates);
        let outside_epics = fates.any(|(s, fate)| s.epic.is_none() && *fate != Fate::Unreached);
        let is_taken = |id| board.index.epic(id).map(|at| self.epic_fates[at]) == Some(Fate::Taken);
        findings::warnings(&board.findings, &board.source, |epic| {
            epic.map_or(outside_epics, is_taken)
        })
    }
}

/// Excludes those of `places` that the request reached, and tells whether there were any.
fn strike(fates: &mut [Fate], places: &[usize]) -> bool {
    let mut struck = false;
    for &place in places {
        if fates[place] != Fate::Unreached {
            fates[place] = Fate::Skipped(Skip::Excluded);
            struck = true;
        }
    }
    struck
}

fn taken<'a, T>(order: &[usize], fates: &[Fate], items: &'a [T]) -> Vec<&'a T> {
    let places = order.iter().filter(|&&place| fates[place] == Fate::Taken);
    places.map(|&place| &items[place]).collect()
}

fn listed(items: impl Iterator<Item = impl ToString>) -> Option<String> {
    let items: IndexSet<String> = items.map(|item| item.to_string()).collect();
    (!items.is_empty()).then(|| listing(items.iter()))
}
