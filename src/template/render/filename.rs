//! The document's file name, which no value can steer out of its folder.

use super::Renderer;
use crate::base::layout;
use crate::base::write::is_device_name;
use crate::pack::text::problem::{Problem, msg};
use crate::template::findings::quoted;
use crate::template::values::Values;
use crate::template::{Mode, Template};

/// Whether a path is absolute, or climbs out of the folder that it starts in.
pub(in crate::template) fn leaves_folder(path: &str) -> bool {
    let has_drive = path.as_bytes().get(1) == Some(&b':');
    let climbs = path.split(['/', '\\']).any(|part| part == "..");
    path.starts_with(['/', '\\', '~']) || has_drive || climbs
}

/// `output.filename` with its variables filled: a relative path.
pub(in crate::template) fn filename(
    template: &Template,
    values: &Values,
) -> Result<String, Vec<Problem>> {
    let refusal = |message| vec![Problem::error(message).in_file(&template.source.name)];
    let Some(pattern) = &template.header.filename else {
        return Err(refusal(msg!("template.no_filename")));
    };
    let mut renderer = Renderer::new(template, &values.root, Mode::Final);
    let name = renderer
        .plain_with(pattern, |value, _| path_part(value))
        .unwrap_or_default();
    renderer.report_lacking();
    if renderer.findings.has_errors() {
        return Err(renderer.findings.finish());
    }
    if name.is_empty() || name.ends_with('/') || leaves_folder(&name) {
        let value = quoted(&name);
        return Err(refusal(msg!("template.filename_outside", value = value)));
    }
    Ok(portable(&name))
}

/// A path that Windows reads as it is written: no part is a device, or ends in a dot or space.
pub(in crate::template) fn portable(path: &str) -> String {
    let part = |part: &str| match part.trim_end_matches(['.', ' ']) {
        "" => part.to_owned(),
        name if is_device_name(name) => format!("_{name}"),
        name => name.to_owned(),
    };
    path.split('/').map(part).collect::<Vec<_>>().join("/")
}

/// A value as part of one name: no separator, nothing that Windows refuses, and no leading dot.
pub(in crate::template) fn path_part(value: &str) -> String {
    let is_unsafe = |c: char| c.is_control() || layout::is_unsafe(c) || r#"/\:*?"<>|"#.contains(c);
    let part = value.trim().replace(is_unsafe, "-");
    match part.trim_start_matches(['.', '~', '-']) {
        "" => "_".to_owned(),
        part => part.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_one_harmless_part_of_a_name() {
        let cases = [
            ("../../etc/passwd", "etc-passwd"),
            ("..", "_"),
            ("", "_"),
            (".git", "git"),
            ("C:\\x\ny", "C--x-y"),
            ("登录 v1.2", "登录 v1.2"),
        ];
        for (value, part) in cases {
            assert_eq!(path_part(value), part);
        }
    }

    #[test]
    fn no_part_of_a_path_is_a_device_on_windows() {
        assert_eq!(
            portable("./Con/v1. /lpt1 .tar.gz"),
            "./_Con/v1/_lpt1 .tar.gz"
        );
        assert_eq!(portable("aux-notes/com10.md"), "aux-notes/com10.md");
    }
}
