//! Dialogues at a real terminal, with standard output on a pipe.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};

use crate::session::until;
use crate::support::Sandbox;

struct Terminal {
    child: Child,
    keys: File,
    screen: Arc<Mutex<Vec<u8>>>,
}

impl Terminal {
    fn open(sandbox: &Sandbox, term: &str, args: &[&str]) -> Self {
        let pty = nix::pty::openpty(None, None).unwrap();
        // In a session of its own, so that it leaves the terminal of whoever runs the tests alone.
        let child = sandbox
            .program("setsid")
            .args(["--ctty", "--wait", env!("CARGO_BIN_EXE_yitu")])
            .args(args)
            .env("TERM", term)
            .stdin(pty.slave.try_clone().unwrap())
            .stderr(pty.slave)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (keys, screen) = (File::from(pty.master), Arc::<Mutex<Vec<u8>>>::default());
        let (mut output, shown) = (keys.try_clone().unwrap(), screen.clone());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut bytes) {
                shown.lock().unwrap().extend(&bytes[..length]);
            }
        });
        Self {
            child,
            keys,
            screen,
        }
    }

    #[track_caller]
    fn shows(&self, text: &str) {
        until(|| String::from_utf8_lossy(&self.screen.lock().unwrap()).contains(text));
    }

    #[track_caller]
    fn answer(&mut self, prompt: &str, typed: &str) {
        self.shows(prompt);
        self.keys.write_all(typed.as_bytes()).unwrap();
    }

    #[track_caller]
    fn stdout(mut self) -> String {
        until(|| self.child.try_wait().unwrap().is_some());
        std::io::read_to_string(self.child.stdout.take().unwrap()).unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn with_sections(sections: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "t.yaml",
        format!("template: {{id: t, name: T, version: 1}}\nsections: [{sections}]"),
    );
    sandbox
}

const TWO_VALUES: &str = "{id: a, template: '{{one}}'}, {id: b, template: '{{two}}'}";

#[test]
fn a_prompt_never_reaches_stdout() {
    let sandbox = with_sections(TWO_VALUES);
    for term in ["xterm", "dumb", "emacs"] {
        let mut terminal = Terminal::open(
            &sandbox,
            term,
            &["template", "fill", "t.yaml", "--values", term],
        );
        terminal.answer("one: ", "1\r");
        terminal.answer("two: ", "2\r");
        assert_eq!(terminal.stdout(), "# T\n\n1\n\n2\n", "{term}");
    }
}

#[test]
fn lines_that_arrive_together_are_all_kept() {
    let sandbox = with_sections("{id: a, title: A}");
    let lines: String = (1..=60)
        .map(|n| format!("this is pasted line {n}\n"))
        .collect();
    let mut terminal = Terminal::open(&sandbox, "xterm", &["template", "fill", "t.yaml"]);
    terminal.answer("> ", &format!("{lines}\n").replace('\n', "\r"));
    assert_eq!(terminal.stdout(), format!("# T\n\n## A\n\n{lines}"));
}

#[test]
fn json_values_stay_json() {
    let sandbox = with_sections(TWO_VALUES);
    sandbox.write("old.txt", r#"{"vars": {"one": 1.10}}"#);
    for file in ["new.json", "old.txt"] {
        let mut terminal = Terminal::open(
            &sandbox,
            "xterm",
            &["template", "fill", "t.yaml", "--values", file],
        );
        if file == "new.json" {
            terminal.answer("one: ", "1.10\r");
        }
        terminal.answer("two: ", "a: \"b\"\r");
        assert_eq!(terminal.stdout(), "# T\n\n1.10\n\na: \"b\"\n");
        let saved: serde_json::Value = serde_json::from_str(&sandbox.read(file)).unwrap();
        assert_eq!(saved["sections"]["b"]["vars"]["two"], "a: \"b\"");
    }
}

#[test]
fn an_edit_saved_during_a_question_is_used_and_a_broken_one_is_kept() {
    let sandbox = with_sections(&format!("{TWO_VALUES}, {{id: c, title: C}}"));
    let mut terminal = Terminal::open(&sandbox, "xterm", &["template", "fill", "t.yaml"]);
    terminal.shows("one: ");
    sandbox.write("t.values.yaml", "sections: [unfinished");
    terminal.answer("one: ", "1\r");
    terminal.shows("two: ");
    // From an editor that opened the file before the first answer.
    let edited = "# mine\nsections: {c: My own text}\n";
    sandbox.write("t.values.yaml", edited);
    terminal.answer("two: ", "2\r");
    assert_eq!(terminal.stdout(), "# T\n\n1\n\n2\n\n## C\n\nMy own text\n");
    assert!(sandbox.read("t.values.yaml").contains("My own text"));
    assert_eq!(sandbox.read("t.values.yaml.orig"), "sections: [unfinished");
    assert_eq!(sandbox.read("t.values.yaml.orig.2"), edited);
}

#[test]
fn a_dialogue_whose_terminal_is_closed_is_logged() {
    let sandbox = crate::history::ranch();
    let pty = nix::pty::openpty(None, None).unwrap();
    // A copy of the master is not inherited, so that dropping it closes the terminal.
    let mut master = File::from(pty.master).try_clone().unwrap();
    let mut child = sandbox
        .program("setsid")
        .args(["--ctty", "--wait", env!("CARGO_BIN_EXE_yitu")])
        .args(["sprint", "epic5", "--audit", "a.jsonl"])
        .envs([("TERM", "xterm"), ("LC_ALL", "C")])
        .stdin(pty.slave.try_clone().unwrap())
        .stdout(pty.slave.try_clone().unwrap())
        .stderr(pty.slave)
        .spawn()
        .unwrap();
    // The line editor turns on bracketed paste as it begins to wait.
    let (mut screen, mut byte) = (Vec::new(), [0]);
    while !screen.ends_with(b"\x1b[?2004h") {
        master.read_exact(&mut byte).unwrap();
        screen.extend(byte);
    }
    drop(master);
    until(|| child.try_wait().unwrap().is_some());
    assert!(sandbox.read("a.jsonl").contains(r#""status":"rejected""#));
}

fn json_after(sandbox: &Sandbox, args: &[&str], dialogue: &[(&str, &str)]) -> serde_json::Value {
    let mut terminal = Terminal::open(sandbox, "dumb", &[args, &["--format", "json"]].concat());
    for (prompt, typed) in dialogue {
        terminal.answer(prompt, typed);
    }
    serde_json::from_str(&terminal.stdout()).unwrap()
}

#[test]
fn every_command_asks_again_after_an_unclear_answer() {
    let sandbox = Sandbox::new();
    let retry = |answer| [("> ", "zebra\r"), ("zebra”", answer)];

    let args = ["parse", "sprint", "epic 3, strict review, lenient review"];
    let parsed = json_after(&sandbox, &args, &retry("strict\r"));
    assert_eq!(parsed["values"]["review_strictness"], "strict");

    let routed = json_after(&sandbox, &["route", "write the docs"], &retry("2\r"));
    assert_eq!(routed["docs"]["docsAudience"], "maintainer-dev");

    sandbox.write("sprint-status.yaml", "development_status: {3-1-a: backlog}");
    let sprint = json_after(&sandbox, &["sprint", "epic3"], &retry("\r"));
    assert_eq!(sprint["status"], "confirmed");

    sandbox.write(
        "problems.yaml",
        "problems: [{id: p, title: T, question: Q, recommended_option_id: a, reason: R,
          options: [{option_id: a, description: A}, {option_id: b, description: B}]}]",
    );
    let dialogue = [("2.", "zebra\r"), ("zebra`", "the last one\r")];
    let plan = json_after(&sandbox, &["decide", "plan", "problems.yaml"], &dialogue);
    assert_eq!(plan["answers"][0]["option_id"], "b");
}
