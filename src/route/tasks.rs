//! Telling several independent tasks in one message from one task told at length.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use super::intent::Intent;
use super::judge::Judged;
use crate::engine::confidence::Score;
use crate::engine::weigh::Clue;
use crate::pack::weighing::Kinds;

/// One of several tasks in a message, routed by itself.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Task {
    /// Its words, as typed.
    pub text: String,
    /// The UTF-8 byte offset at which they start.
    pub start: usize,
    /// The offset at which they end.
    pub end: usize,
    /// Its own workflow.
    pub intent: Intent,
    /// How sure that is.
    pub confidence: Score,
}

impl Task {
    pub(super) fn of(judged: &Judged<'_>) -> Option<Self> {
        let (start, end) = (
            judged.clues.first()?.bytes.start,
            judged.clues.last()?.bytes.end,
        );
        let ranking = judged.ranking();
        Some(Self {
            text: judged.text[start..end].into(),
            start,
            end,
            intent: ranking.winner(),
            confidence: ranking.confidence,
        })
    }
}

/// The clues of each task, in order. With fewer than two tasks there are none.
pub(super) fn split(whole: &Judged<'_>) -> Vec<Range<usize>> {
    let signs = Signs::new(whole);
    let mut tasks: Vec<Part> = Vec::new();
    for part in signs.parts(whole.clues) {
        match tasks.last_mut() {
            Some(task) if !signs.is_new_task(task, &part) => {
                task.clues.end = part.clues.end;
                task.kinds |= part.kinds;
                task.has_object |= part.has_object;
            }
            _ => tasks.push(part),
        }
    }
    // A heading such as "three things to change:" only introduces the list after it.
    let opens_list = |task: &Part| whole.clues[task.clues.start].is(whole.kind("item"));
    if matches!(&tasks[..], [first, second, ..] if !opens_list(first) && opens_list(second)) {
        tasks.remove(0);
    }
    tasks.retain(|task| task.kinds & signs.work != 0);
    if tasks.len() < 2 {
        return Vec::new();
    }
    let trimmed = |task: Part| signs.trim(whole.clues, task.clues);
    tasks.into_iter().map(trimmed).collect()
}

/// A clause, or as much of one as lies between two joining words.
struct Part {
    clues: Range<usize>,
    kinds: Kinds,
    /// It opens with the number of a list item, or with a word such as "also".
    is_announced: bool,
    /// Something in it is neither a bare verb nor grammar, so an order in it has an object of its own.
    has_object: bool,
}

struct Signs {
    announcing: Kinds,
    joining: Kinds,
    /// Marks and joining words, which belong to no task.
    between: Kinds,
    verb: Kinds,
    refers_back: Kinds,
    orders: Kinds,
    /// Orders that may be only the means to the next one.
    means: Kinds,
    /// Orders, and whatever else makes a task where one is announced.
    work: Kinds,
}

impl Signs {
    fn new(judged: &Judged<'_>) -> Self {
        let orders = judged.listed("route.tasks.orders");
        let announcing = judged.kind("item") | judged.kind("also");
        let joining = announcing | judged.kind("joint");
        Self {
            announcing,
            joining,
            between: joining | judged.kind("pause") | judged.kind("stop"),
            verb: judged.kind("verb"),
            refers_back: judged.kind("refers_back"),
            orders,
            means: judged.listed("route.tasks.means"),
            work: orders | judged.listed("route.tasks.announced"),
        }
    }

    fn parts(&self, clues: &[Clue]) -> Vec<Part> {
        let mut start = 0;
        let together = |a: &Clue, b: &Clue| {
            a.is(self.announcing) || a.clause == b.clause && !b.is(self.joining)
        };
        let part = |run: &[Clue]| {
            start += run.len();
            let grammar = self.between | self.verb;
            Part {
                clues: start - run.len()..start,
                kinds: run.iter().fold(0, |kinds, clue| kinds | clue.kinds()),
                is_announced: run.first().is_some_and(|clue| clue.is(self.announcing)),
                has_object: run.iter().any(|clue| !clue.is(grammar)),
            }
        };
        clues.chunk_by(together).map(part).collect()
    }

    fn is_new_task(&self, task: &Part, next: &Part) -> bool {
        if next.is_announced {
            return true;
        }
        let is_order = |kinds: Kinds| kinds & self.orders != 0;
        is_order(task.kinds & !self.means)
            && task.has_object
            && is_order(next.kinds)
            && next.has_object
            && next.kinds & self.refers_back == 0
    }

    fn trim(&self, clues: &[Clue], task: Range<usize>) -> Range<usize> {
        let is_own = |index: &usize| !clues[*index].is(self.between);
        let first = task.clone().find(is_own).unwrap_or(task.start);
        first..task.clone().rfind(is_own).map_or(task.end, |last| last + 1)
    }
}
