//! Help in the user's language.
//!
//! clap words its own headings, so help is translated as printed. Each line is looked up by its
//! English, which leaves a new or reworded one in English and never shows a stale translation.

use crate::base::layout::one_line;
use crate::rules::Messages;

/// The keys of what commands, arguments and values say of themselves.
const LINES: &str = "help.line.";
/// The keys of headings, and of what opens a note such as `[default: 1]`.
const LABELS: &str = "help.label.";

pub(super) fn translate(help: &str, messages: Messages<'_>) -> String {
    let pairs = |prefix| -> Vec<_> {
        let pairs = messages
            .under(prefix)
            .map(|(_, english, wording)| (english, wording));
        pairs
            .map(|(english, said)| (english, one_line(said)))
            .collect()
    };
    let (lines, labels) = (pairs(LINES), pairs(LABELS));
    let translated = |line: &str| {
        // One wording may be the start of another.
        let whole = lines.iter().filter_map(|(english, said)| {
            let (before, after) = line.split_once(english)?;
            let starts = before.is_empty() || before.ends_with("  ") || before.ends_with(": ");
            let ends = after.trim_end().is_empty() || after.starts_with(" [");
            (starts && ends).then(|| (english.len(), format!("{before}{said}{after}")))
        });
        let line = whole
            .max()
            .map_or_else(|| line.to_owned(), |(_, line)| line);
        labels
            .iter()
            .fold(line, |line, (english, said)| line.replace(english, said))
    };
    help.split_inclusive('\n').map(translated).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Lang, Rules};

    #[test]
    fn every_command_and_argument_has_its_chinese() {
        let rules = Rules::builtin();
        let (mut commands, mut lines) = (
            vec![<crate::cli::Cli as clap::CommandFactory>::command()],
            Vec::new(),
        );
        while let Some(command) = commands.pop() {
            lines.extend(command.get_about().cloned());
            for argument in command.get_arguments() {
                let values = argument.get_possible_values();
                lines.extend(argument.get_help().cloned());
                lines.extend(values.iter().filter_map(|value| value.get_help().cloned()));
            }
            commands.extend(command.get_subcommands().cloned());
        }
        let mut lines = Vec::from_iter(lines.iter().map(ToString::to_string));
        lines.retain(|line| translate(line, rules.messages(Lang::Zh)) == *line);
        assert_eq!(lines, [""; 0]);
    }

    #[test]
    fn a_line_is_translated_whole_or_not_at_all() {
        let help = "Options:\n  -a  The template [default: x]\n  -b  The template of a new flag\n";
        let rules = Rules::builtin();
        assert_eq!(
            translate(help, rules.messages(Lang::Zh)),
            "选项：\n  -a  模板 [默认：x]\n  -b  The template of a new flag\n"
        );
        assert_eq!(translate(help, rules.messages(Lang::En)), help);
    }
}
