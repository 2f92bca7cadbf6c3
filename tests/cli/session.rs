//! The binary kept running, and spoken to a line at a time.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use crate::support::Sandbox;

const DEADLINE: Duration = Duration::from_secs(60);

pub struct Session {
    child: Child,
    stdout: Receiver<String>,
    stderr: Receiver<String>,
}

impl Sandbox {
    pub fn start(&self, args: &[&str]) -> Session {
        let mut child = self.command(args).spawn().unwrap();
        Session {
            stdout: lines_of(child.stdout.take().unwrap()),
            stderr: lines_of(child.stderr.take().unwrap()),
            child,
        }
    }
}

impl Session {
    pub fn say(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// The JSON line that answers `line`.
    pub fn ask(&mut self, line: &str) -> serde_json::Value {
        self.say(line);
        self.next_json()
    }

    pub fn next_json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout.recv_timeout(DEADLINE).unwrap()).unwrap()
    }

    #[track_caller]
    pub fn until(&mut self, condition: impl Fn(&mut Self) -> bool) {
        until(|| condition(self));
    }

    /// The next lines, up to the one that holds `wanted`.
    #[track_caller]
    pub fn stdout_until(&self, wanted: &str) -> String {
        read_until(&self.stdout, wanted)
    }

    #[track_caller]
    pub fn stderr_until(&self, wanted: &str) -> String {
        read_until(&self.stderr, wanted)
    }

    /// Ends the input, and gives the exit code.
    pub fn finish(mut self) -> i32 {
        self.child.wait().unwrap().code().unwrap()
    }
}

/// A server does not end with its input.
impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[track_caller]
pub fn until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < DEADLINE, "it never came true");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn lines_of(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = channel();
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    std::thread::spawn(move || lines.try_for_each(|line| sender.send(line)));
    receiver
}

#[track_caller]
fn read_until(lines: &Receiver<String>, wanted: &str) -> String {
    let mut text = String::new();
    while !text.contains(wanted) {
        let Ok(line) = lines.recv_timeout(DEADLINE) else {
            panic!("no {wanted:?} in:\n{text}");
        };
        text.extend([line.as_str(), "\n"]);
    }
    text
}
