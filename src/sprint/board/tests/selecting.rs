//! From targets and a filter to a queue.

use super::*;
use crate::sprint::board::Skip;
use crate::sprint::stages::Stages;

fn sample() -> Board {
    board(
        "epic-1, 1-1: done, 1-10, 1-2: review, 1-3: deferred, \
         epic-3, 3-1: done, 3-2a, 3-2b, 3-3-cat, 3-3-dog, 3-4: blocked, \
         epic-3a, 3a-1, epic-2.5, 2.5-1, epic-30, 30-1",
    )
}

fn epic(id: &str) -> Target {
    Target::Epic(id.into())
}

fn story(name: &str) -> Target {
    Target::Story(name.into())
}

fn range(from: &str, to: &str) -> Target {
    let (from, to) = (from.into(), to.into());
    Target::StoryRange { from, to }
}

fn pick<'a>(board: &'a Board, include: &[Target]) -> Selection<'a> {
    board.select(include, &[], Filter::Incomplete).unwrap()
}

fn skipped<'a>(selection: &Selection<'a>) -> Vec<(&'a str, Skip)> {
    let skipped = selection.skipped.iter();
    skipped.map(|(story, why)| (&*story.key, *why)).collect()
}

fn epic_ids<'a>(selection: &Selection<'a>) -> Vec<&'a str> {
    selection.epics.iter().map(|epic| &*epic.id).collect()
}

#[test]
fn a_filter_accounts_for_every_story_that_it_leaves_out() {
    let board = sample();
    let by = |filter| board.select(&[epic("1")], &[], filter).unwrap();
    assert_eq!(keys(&by(Filter::All)), "1-1 1-10 1-2 1-3");
    assert_eq!(keys(&by(Filter::Incomplete)), "1-10 1-2");
    assert_eq!(keys(&by(Filter::Backlog)), "1-10");
    let expected = [
        ("1-1", Skip::Done),
        ("1-2", Skip::NotBacklog),
        ("1-3", Skip::Dropped),
    ];
    assert_eq!(skipped(&by(Filter::Backlog)), expected);
}

#[test]
fn each_target_takes_its_stories() {
    let first = |count| Target::First {
        epic: "1".into(),
        count,
    };
    let last = |count| Target::Last {
        epic: "1".into(),
        count,
    };
    let board = sample();
    for (target, expected) in [
        (epic("Epic-03A"), "3a-1"),
        (Target::EpicRange(2, 1), "1-10 1-2 2.5-1"),
        (
            Target::EpicRange(3, 3),
            "3-2a 3-2b 3-3-cat 3-3-dog 3-4 3a-1",
        ),
        (story("01.01"), "1-1"),
        (story("2.5.1"), "2.5-1"),
        (story("3-3-CAT"), "3-3-cat"),
        (range("1-1", "1-3"), "1-1 1-2 1-3"),
        (range("3-2", "3-1"), "3-1 3-2a 3-2b"),
        (range("1-3", "3-1"), "1-10 1-3 3-1 2.5-1"),
        (Target::StoriesFrom("1-3".into()), "1-10 1-3"),
        (first(2), "1-1 1-10"),
        (last(1), "1-3"),
        (last(0), ""),
    ] {
        let include = [target];
        assert_eq!(keys(&pick(&board, &include)), expected, "{include:?}");
    }
}

#[test]
fn unnumbered_stories_take_part_in_ranges_by_their_place() {
    let board = board("epic-1, 1-1, fix-a, fix-b, 1-2, fix-c, epic-2, 2-1");
    let taken = |target| keys(&pick(&board, &[target]));
    assert_eq!(taken(range("1-1", "1-2")), "1-1 fix-a fix-b 1-2");
    assert_eq!(taken(range("fix-b", "fix-c")), "fix-b 1-2 fix-c");
    assert_eq!(
        taken(Target::StoriesFrom("fix-b".into())),
        "fix-b 1-2 fix-c"
    );
}

#[test]
fn a_list_keeps_its_order_without_repeats() {
    let board = sample();
    let selection = pick(
        &board,
        &[
            epic("30"),
            story("1-2"),
            epic("1"),
            story("1-1"),
            epic("30"),
        ],
    );
    assert_eq!(keys(&selection), "30-1 1-2 1-10 1-1");
    assert_eq!(epic_ids(&selection), ["30", "1"]);
    assert_eq!(skipped(&selection), [("1-3", Skip::Dropped)]);
}

#[test]
fn what_the_file_lacks_is_left_out_with_a_word() {
    let board = board("epic-1, 1-1, 1-2a, 1-2b, epic-1a, 1a-1");
    let five = Target::First {
        epic: "1a".into(),
        count: 5,
    };
    for (include, expected, kind) in [
        (vec![story("1-9")], "", "unknown_story"),
        (vec![story("1-1"), story("9-1")], "1-1", "unknown_story"),
        (vec![range("1-7", "1-9")], "", "unknown_story"),
        (vec![range("1-2", "1-9")], "1-2a 1-2b", "past_the_file"),
        (
            vec![Target::EpicRange(1, 9999)],
            "1-1 1-2a 1-2b 1a-1",
            "past_the_file",
        ),
        (vec![five], "1a-1", "past_the_file"),
        (vec![story("1-2")], "1-2a 1-2b", "parts"),
        (vec![epic("1")], "1-1 1-2a 1-2b", "siblings"),
    ] {
        let selection = pick(&board, &include);
        assert_eq!(keys(&selection), expected, "{include:?}");
        assert_eq!(kinds(&selection.problems), [kind], "{include:?}");
    }
}

#[test]
fn a_missing_epic_is_an_error() {
    let board = board("epic-1, 1-1, epic-3a, 3a-1");
    for (include, expected) in [
        (vec![epic("1"), epic("9")], "has no epic9."),
        (vec![Target::EpicRange(5, 8)], "has no epic5-epic8."),
        (vec![story("8-1"), story("9-1")], "has no epic8, epic9."),
        (vec![epic("3")], "has no epic3, but it has epic3a."),
    ] {
        let problem = board.select(&include, &[], Filter::All).unwrap_err();
        assert_eq!(problem.kind, Some("epic_not_found"));
        assert!(worded(&problem).ends_with(expected), "{problem:?}");
    }
}

#[test]
fn a_shared_number_runs_neither_story() {
    let board = sample();
    let named = pick(&board, &[story("3-3")]);
    assert_eq!(keys(&named), "");
    assert_eq!(named.ambiguous[0].key, "3-3");
    assert_eq!(named.ambiguous[0].candidates, ["3-3-cat", "3-3-dog"]);
    let excluded = board.select(&[epic("3")], &[story("3-3")], Filter::Incomplete);
    let excluded = excluded.unwrap();
    assert_eq!(keys(&excluded), "3-2a 3-2b 3-4");
    assert_eq!(excluded.ambiguous, named.ambiguous);
}

#[test]
fn exclusions_remove_stories_and_idle_ones_are_reported() {
    let board = sample();
    let idle = [story("3-1"), story("1-99"), epic("9")];
    let exclude = [&[story("1-2"), epic("30")], &idle[..]].concat();
    let selection = board.select(&[epic("1"), epic("30")], &exclude, Filter::All);
    let selection = selection.unwrap();
    assert_eq!(keys(&selection), "1-1 1-10 1-3");
    assert_eq!(
        skipped(&selection),
        [("1-2", Skip::Excluded), ("30-1", Skip::Excluded)]
    );
    assert_eq!(epic_ids(&selection), ["1"]);
    assert_eq!(selection.idle_exclusions, idle);
    assert_eq!(kinds(&selection.problems), ["idle_exclusion", "deferred"]);
}

#[test]
fn warnings_are_for_the_requested_epics_and_stay_short() {
    let odd: String = (1..=500).map(|n| format!(", 2-{n}: odd")).collect();
    let board = board(&format!("epic-1, 1-1, 1-1, epic-2{odd}"));
    assert_eq!(
        kinds(&pick(&board, &[epic("1")]).problems),
        ["repeated_entry"]
    );
    let problems = pick(&board, &[epic("2")]).problems;
    assert_eq!(kinds(&problems), ["repeated_entry", "unknown_state"]);
    assert!(worded(&problems[1]).ends_with("2-8: odd (L13) … (+492)"));
}

#[test]
fn current_and_next_follow_the_work() {
    for (entries, expected) in [
        ("1-1, 2-1", "1 1 - 1-1"),
        ("1-1: done, 2-1, 3-1", "2 2 - 2-1"),
        ("1-1: done, 1-2, 2-1", "1 2 - 1-2"),
        (
            "1-1: review, 2-1: in-progress, 2-2, 2-3: drafted, 3-1",
            "2 3 2-1 2-3",
        ),
        ("1-1: done, 1-2, 2-1: review", "2 1 2-1 1-2"),
        ("1-1: done, 1-2: cancelled", "- - - -"),
    ] {
        let board = board(entries);
        let epics = [board.current_epic(), board.next_epic()].map(|e| e.map_or("-", |e| &e.id));
        let stories = [
            board.current_story(),
            Stages::default()
                .candidates(&board, None, false)
                .first()
                .copied(),
        ];
        let stories = stories.map(|story| story.map_or("-", |story| &story.key));
        assert_eq!([epics, stories].concat().join(" "), expected, "{entries}");
    }
}
