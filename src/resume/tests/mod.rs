//! Resuming, against the example root and against roots made for one case.

mod belonging;
mod by_name;
mod daily;

use std::fs;
use std::path::{Path, PathBuf};

use jiff::civil::date;
use serde_json::json;

use super::*;
use crate::Lang;

const TODAY: Date = date(2026, 3, 3);

fn shop() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/shop")
}

fn asked(message: &str, root: Option<&Path>) -> Option<Resumption> {
    let root = root.map(|root| Root::open(root).unwrap());
    resumer(root.as_ref(), &Rules::builtin())
        .resume(message)
        .unwrap()
}

fn resumer<'a>(root: Option<&'a Root>, rules: &'a Rules) -> Resumer<'a> {
    Resumer {
        root,
        today: TODAY,
        rules,
        messages: rules.messages(Lang::En),
    }
}

fn uuid(number: usize) -> String {
    format!("5d1c0a7e-3b52-4c86-9f10-{number:012}")
}

struct Scratch(tempfile::TempDir);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// A task in `folder`, whose first name is its display name.
    fn task(&self, folder: &str, number: usize, names: &[&str], status: &str) -> &Self {
        let identity = json!({
            "schemaVersion": "TaskIdentityV1", "taskId": uuid(number), "displayName": names[0],
            "aliases": names[1..], "createdAt": "2026-03-01T00:00:00Z", "identityRevision": 1,
        });
        self.write(&format!("{folder}/.memory/task.json"), identity.to_string())
            .write(
                &format!("{folder}/.memory/sessions.md"),
                format!("Status: {status}\n"),
            )
    }

    fn ask(&self, message: &str) -> Resumption {
        asked(message, Some(self.path())).unwrap()
    }
}

#[test]
fn with_no_root_a_plain_request_is_resume_marked_unverified() {
    for message in [
        "继续",
        "恢复",
        "繼續吧！",
        "继续任务",
        "继续完成未完成的工作",
        "恢复上次中断的任务",
        "昨天做到一半的那个，接着来",
        "resume",
        "Please continue",
        "Pick up where we stopped yesterday.",
        "carry on with the unfinished task",
        "继续支付重构任务",
        "continue working on task 011",
    ] {
        let found = asked(message, None).map(|found| (found.outcome, found.status, found.verified));
        assert_eq!(
            found,
            Some((Outcome::Resume, Standing::Unverified, false)),
            "{message}"
        );
    }
}

#[test]
fn new_work_and_mentions_are_no_requests_to_resume() {
    for message in [
        "",
        "不要继续",
        "继续 epic 4",
        "继续完善和对接后端",
        "继续添加定时任务",
        "恢复默认设置",
        "恢复定时任务",
        "恢复之前的",
        "继续，另外，将所有的48rpx改为36rpx",
        "点“继续”按钮之后页面白屏",
        "continue the task and add tests",
        "The loop should continue after a bad row",
        "resume upload is broken",
    ] {
        assert_eq!(asked(message, None), None, "{message}");
    }
}

#[test]
fn a_root_must_be_a_folder() {
    for path in ["absent", ".gitattributes"] {
        assert!(matches!(
            Root::open(&shop().join(path)),
            Err(Error::Read { .. })
        ));
    }
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(6),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn nothing_resumes_by_name_without_the_whole_name(
        message in "(继续|resume |请)(任务|的|支付|重| |the |task|㍿|½|。|\u{200b}|billing|\\PC){0,8}",
    ) {
        let task = asked(&message, Some(&shop())).and_then(|found| found.task);
        proptest::prop_assert!(task.is_none_or(|task| task.status == Standing::NotFound));
    }
}
