//! Interviews with scripted answers.

use super::{Desk, Ending, interview};
use crate::template::tests::{LAUNCH, input, parsed, with_sections};
use crate::template::{Input, Mode, Template};
use crate::{Error, Lang};

#[derive(Default)]
struct Script {
    answers: Vec<&'static str>,
    transcript: String,
    saved: String,
}

impl Desk for Script {
    fn tell(&mut self, text: &str) {
        self.transcript
            .extend(text.lines().flat_map(|line| [line, "\n"]));
    }

    fn ask(&mut self, prompt: &str) -> Option<String> {
        let answer = self.answers.pop()?;
        self.transcript.extend([prompt, answer, "\n"]);
        Some(answer.to_owned())
    }

    fn edits(&mut self) -> Result<Option<Input>, Error> {
        Ok(None)
    }

    fn save(&mut self, values: &str) -> Result<(), Error> {
        self.saved = values.to_owned();
        Ok(())
    }
}

/// Goes on from what `saved` holds, and must use every answer.
fn run(template: &Template, saved: &str, answers: &[&'static str], yolo: bool) -> (Ending, Script) {
    let mut values = template.values(Some(&input(saved))).unwrap();
    let mut script = Script {
        answers: answers.iter().rev().copied().collect(),
        saved: saved.to_owned(),
        ..Script::default()
    };
    let ending = interview(template, &mut values, yolo, &mut script, Lang::En).unwrap();
    assert!(script.answers.is_empty(), "{}", script.transcript);
    (ending, script)
}

fn document(template: &Template, script: &Script) -> String {
    let rendered = template.render(Some(&input(&script.saved)), Mode::Final, Lang::En);
    rendered.unwrap().document
}

/// Answers for the launch plan, with a `/` between them.
fn launch_answers() -> Vec<&'static str> {
    "Heron/2/shops/LOW/Mei/Tomas/Book/Track//rented/A --> B//north/no\
     /y/Pilot/Ten shops/y/Recruit/Signed/Mei//n/n/Monday/Draft//Agreed/\\/Twice/"
        .split('/')
        .collect()
}

#[test]
fn a_whole_interview_reads_well_and_pauses_once() {
    let template = parsed(LAUNCH);
    let mut answers = launch_answers();
    answers.insert(6, "");
    let (ending, script) = run(&template, "", &answers, false);
    assert_eq!(ending, Ending::Finished { yolo: false });
    insta::assert_snapshot!(script.transcript.clone() + &document(&template, &script));
}

#[test]
fn an_interruption_at_any_question_loses_nothing() {
    let (template, answers) = (parsed(LAUNCH), launch_answers());
    let (_, whole) = run(&template, "", &answers, true);
    for cut in 0..answers.len() {
        let (ending, first) = run(&template, "", &answers[..cut], true);
        assert_eq!(ending, Ending::Interrupted);
        let (_, second) = run(&template, &first.saved, &answers[cut..], true);
        assert_eq!(second.saved, whole.saved, "cut at {cut}");
    }
}

#[test]
fn a_pause_can_redo_stop_or_turn_to_yolo() {
    let sections =
        "{id: a, template: '{{x}}', elicit: true}, {id: b, template: '{{y}}', elicit: true}";
    let template = parsed(&with_sections(sections));
    let (ending, script) = run(
        &template,
        "",
        &["old", "what?", "r", "new", "#yolo", "y"],
        false,
    );
    assert_eq!(ending, Ending::Finished { yolo: true });
    assert_eq!(document(&template, &script), "# T\n\nnew\n\ny\n");
    assert_eq!(
        run(&template, "", &["x", "q"], false).0,
        Ending::Interrupted
    );
}

#[test]
fn a_blank_skeleton_changes_no_question() {
    let (template, answers) = (parsed(LAUNCH), launch_answers());
    let (_, fresh) = run(&template, "", &answers, true);
    let (_, resumed) = run(&template, &template.skeleton(Lang::En), &answers, true);
    assert_eq!(resumed.transcript, fresh.transcript);
}
