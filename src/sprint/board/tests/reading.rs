//! From text to epics, stories and states.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::base::limits::FILE_BYTES;
use crate::sprint::board::Class;

fn refusal(text: &str) -> (String, usize) {
    let error = Board::parse("status.yaml", text, &Rules::builtin()).unwrap_err();
    let problem = error.problems().remove(0);
    assert_eq!(problem.kind, Some("status_file_invalid"));
    assert_eq!(problem.place.file.as_deref(), Some("status.yaml"));
    (problem.message.key.into(), problem.place.line.unwrap())
}

#[test]
fn every_shape_of_key_gets_its_number() {
    for (entries, expected) in [
        ("epic-1, 1-2-x, 1.10, 1.1, 1-6A-x", "1-2 1-10 1-1 1-6a"),
        ("Epic-01, E-01-02-x, story-1-3, epic-1/1-4-x", "1-2 1-3 1-4"),
        (
            "epic-12, epic-12-s01, 12-b0-x, 12-2.5-x",
            "12-s1 12-b0 12-2.5",
        ),
        ("epic-2, epic-2.5, 2-5-x, 2.5-1-x", "2-5 2.5-1"),
        ("epic-3, 3-5-x, epic-3-5, 3-5-1-x", "3-5 3-5-1"),
        ("epic-tools, tools-1-x, dm-01, dm-01-2-x", "tools-1 dm-1-2"),
        ("epic-1, 1-2用户认证, 1-3ab-x", "1-2 1-3ab-x"),
        ("epic-4, 4-4-7-day-table", "4-4"),
        ("epic-6, 6-1-top, 6-1-a-x, 6-2-3-x", "6-1 6-1-a 6-2"),
        (
            "epic-6, 6-4-1-x, 6-4-2-x, 6-5-1-x, 7-1-1-x",
            "6-4-1 6-4-2 6-5-1 7-1",
        ),
        (
            "epic-1, 1-1-Cat, 1-1-dog, CORE-001",
            "1-1-Cat 1-1-dog CORE-001",
        ),
        ("epic-1-retro, epic-1-retro-2, dm-1-retrospective", ""),
        ("1-9-retrospective, epic-1/1-8-retro-board", "1-9 1-8"),
    ] {
        assert_eq!(keys(&everything(&board(entries))), expected, "{entries}");
    }
}

#[test]
fn an_unnumbered_story_joins_the_epic_it_names_else_the_one_above() {
    let board = board("early, epic-1, epic-2, 1-tidy-up, hotfix, web-epic-1, w1-1-x");
    let epics: Vec<_> = board.stories().iter().map(|s| s.epic.as_deref()).collect();
    assert_eq!(epics, [None, Some("1"), Some("2"), Some("web-epic-1")]);
}

#[test]
fn epics_keep_file_order_and_count_their_stories() {
    let board = board("epic-2: done, 2-1: done, 2-2, 2-3: deferred, 1-1, epic-quality");
    let counts = board
        .epics()
        .iter()
        .map(|e| (e.done, e.incomplete, e.total));
    assert!(counts.eq([(1, 1, 3), (0, 1, 1), (0, 0, 0)]));
    assert_eq!(board.available_epics(), ["epic2", "epic1", "epic-quality"]);
    let warnings = everything(&board).problems;
    assert_eq!(kinds(&warnings), ["empty_epic", "no_epic_line", "deferred"]);
}

#[test]
fn a_name_is_the_title_else_the_rest_of_the_key_else_the_key() {
    let board = board(
        "e-01-010-OAuth_sign-in, 1-2-007-agent, 1-3用户认证, 1.4, 1-5-x: {title: Pay}, \
         1-6: {name: Ship}, fix-login",
    );
    let names: Vec<&str> = board.stories().iter().map(|s| s.name.as_str()).collect();
    let expected = "OAuth sign in|007 agent|用户认证|1-4|Pay|Ship|fix login";
    assert_eq!(names.join("|"), expected);
}

#[test]
fn states_are_tidied_and_never_guessed_to_be_done() {
    for (written, state, class) in [
        ("Done ✅ (note)", "done", Class::Done),
        ("✅ 已完成", "已完成", Class::Done),
        ("{status: DONE.}", "done", Class::Done),
        ("'Ready for  Review'", "ready-for-review", Class::InReview),
        ("in_progress # soon", "in-progress", Class::InProgress),
        ("Won’t do", "wont-do", Class::Cancelled),
        ("moved-to-2.5", "moved-to-2.5", Class::Cancelled),
        ("blocked by api", "blocked-by-api", Class::Blocked),
        ("on hold", "on-hold", Class::Deferred),
        ("done-partly", "done-partly", Class::Unknown),
        ("1.10", "1.10", Class::Unknown),
        ("", "unknown", Class::Unknown),
        ("null", "unknown", Class::Unknown),
        ("{owner: Li}", "unknown", Class::Unknown),
    ] {
        let board = board(&format!("1-1: {written}"));
        let story = &board.stories()[0];
        assert_eq!((story.state.as_str(), story.class), (state, class));
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "development_status:\n  1-1-a: done\n  1-2-b: review\n";
    for text in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace('\n', "  # note\n"),
        format!("{clean}---\nnotes: none\n"),
        format!("{clean}location: {{project-root}}/docs\n"),
        "{\"development_status\": {\n\"1-1-a\": \"done\",\n\"1-2-b\": \"review\"}}".into(),
    ] {
        assert_eq!(parsed(&text).stories(), parsed(clean).stories(), "{text}");
    }
}

#[test]
fn damage_outside_the_section_is_reported_and_passed_over() {
    let board = parsed(
        "updated: today: late\ndevelopment_status:\n  epic-1: done\n  1-1-a: done\n\
         notes:\n  1-1-a: fine\n  1-2-b: lost\n  2026-01-02-x: a date\n",
    );
    let selection = everything(&board);
    assert_eq!(keys(&selection), "1-1");
    assert_eq!(
        kinds(&selection.problems),
        ["invalid_elsewhere", "outside_section"]
    );
    assert_eq!(selection.problems[0].place.line, Some(1));
    assert!(worded(&selection.problems[1]).ends_with("read: 1-2-b (L7)"));
}

#[test]
fn repeats_keep_the_first_place_and_the_last_state() {
    let board = parsed(
        "development_status:\n  epic-1: done\n  1-1: backlog\n  1-2: backlog\n\
         development_status:\n  1-1: done\n1-3-adrift: backlog\n",
    );
    let states = board.stories().iter().map(|s| (&*s.key, &*s.state));
    assert!(states.eq([("1-1", "done"), ("1-2", "backlog")]));
    let expected = ["repeated_section", "repeated_entry", "outside_section"];
    assert_eq!(kinds(&everything(&board).problems), expected);
}

#[test]
fn an_empty_section_is_a_warning() {
    for text in ["development_status:\n", "development_status: {}\n"] {
        assert_eq!(kinds(&everything(&parsed(text)).problems), ["no_entries"]);
    }
}

#[test]
fn a_file_that_could_lose_stories_is_refused_at_the_line_at_fault() {
    for (body, key, line) in [
        ("  1-1: done\n<<<<<<< HEAD\n", "board.conflict", 3),
        ("  - 1-1: done\n", "board.not_a_map", 1),
        ("  1-1:done\n", "board.not_a_map", 1),
        ("  1-1: done\n  epic-2: [a]\n", "board.nested", 3),
        ("  epic-1:\n    stories: []\n", "board.nested", 2),
        ("  epic-1:\n    1-1-a: done\n", "board.nested", 2),
        ("  ~: done\n", "board.no_key", 2),
        ("  1-1: done\n    1-2: done\n", "yaml.invalid", 3),
        ("  1-1: a\nepic-2: b\n\n  2-1: c\n", "board.unindented", 3),
    ] {
        let text = format!("development_status:\n{body}");
        assert_eq!(refusal(&text), (key.into(), line), "{body}");
    }
    for text in ["", "a: 1\n", "a: b: c\n", "a:\n  development_status: {}\n"] {
        assert_eq!(refusal(text), ("board.no_section".into(), 1), "{text}");
    }
    let huge = " ".repeat(FILE_BYTES as usize + 1);
    assert_eq!(refusal(&huge), ("file.too_large".into(), 1));
}

#[test]
fn a_missing_file_and_an_undecodable_one_have_their_kinds() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sprint-status.yaml");
    let problem = || {
        Board::read(&path, &Rules::builtin())
            .unwrap_err()
            .problems()
            .remove(0)
    };
    assert_eq!(problem().kind, Some("status_file_not_found"));
    std::fs::write(&path, b"development_status:\n  1-1-\xff: done\n").unwrap();
    assert_eq!(problem().kind, Some("status_file_invalid"));
    assert_eq!(problem().place.line, Some(2));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_story_is_reached_by_its_key_and_by_its_entry_key(
        names in prop::collection::vec("(epic-|story-|e-)?([012aS名İ]{1,2}[-./_]){0,3}[012b]", 1..12),
    ) {
        let entries: Vec<String> = names.iter().map(|name| format!("'{name}'")).collect();
        let board = board(&entries.join(","));
        for story in board.stories() {
            for name in [&story.key, &story.entry_key] {
                let named = [Target::Story(name.clone())];
                let selection = board.select(&named, &[], Filter::Backlog).unwrap();
                prop_assert_eq!(selection.stories, [story]);
            }
        }
    }
}

#[test]
fn lettered_numbers_answer_to_plain_ones() {
    let board = board("epic-2, e2-s04-price-list, epic-3, epic-3-s1-map");
    assert_eq!(keys(&everything(&board)), "2-4 3-s1");
    assert_eq!(board.story("2.4").unwrap().name, "price list");
    assert_eq!(board.story("3.1").unwrap().key, "3-s1");
}

#[test]
fn a_row_that_only_heads_stories_is_not_one() {
    let board =
        board("wave-a-sales, 1-1-x, wave-a-retrospective, fix-b-login, fix-b-retrospective");
    let selection = everything(&board);
    assert_eq!(keys(&selection), "1-1 fix-b-login");
    assert!(kinds(&selection.problems).contains(&"heading"));
}

#[test]
fn a_list_of_sprints_is_read_whole() {
    let board = parsed(
        "sprints:
  - stories:
      - {story_id: STORY-001, title: Map, epic: EPIC-002, status: in_progress}
      - {story_id: STORY-002, title: Keys, status: not_started}
  - stories:
      - {story_id: STORY-001, title: Map, epic: EPIC-002, status: completed}
    epics:
      - {id: 3, title: Doors, stories: [{id: '3.10', title: Lock, status: review}]}
later:
  - {story_id: STORY-009}",
    );
    let read = board
        .stories()
        .iter()
        .map(|it| (&*it.key, it.epic.as_deref(), &*it.state));
    let expected = [
        ("STORY-001", Some("2"), "completed"),
        ("STORY-002", None, "not-started"),
        ("3-10", Some("3"), "review"),
    ];
    assert_eq!(Vec::from_iter(read), expected);
    assert_eq!(
        kinds(&everything(&board).problems),
        ["repeated_entry", "outside_section"]
    );
}

#[test]
fn a_listed_story_with_no_id_is_refused_at_its_line() {
    let text = "sprints:\n  - stories:\n      - id: a\n      - title: b\n";
    let error = Board::parse("status.yaml", text, &Rules::builtin()).unwrap_err();
    assert_eq!(error.problems()[0].place.line, Some(4));
}
