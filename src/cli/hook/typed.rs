//! Telling what the user typed from what a host sends in the same prompt. The marks are in `rules/host/prompts.ron`.

use std::collections::HashMap;
use std::ops::Range;

use crate::rules::Rules;

/// The user's own prose, unless there is none: a notice from the host, or a slash command.
pub(super) fn prose(prompt: &str, rules: &Rules) -> Option<String> {
    let (hosts, wrappers) = (rules.list("hook.host_tags"), rules.list("hook.user_tags"));
    let mut text = without(prompt, host_markup(prompt, &hosts, &wrappers));
    text.truncate(cut_short(&text, &hosts).unwrap_or(text.len()));
    let (user_from, host_from) = (rules.list("hook.user_from"), rules.list("hook.host_from"));
    let start = marks(&text, &user_from).last().map_or(0, |mark| mark.end);
    let text = &text[start..];
    let end = marks(text, &host_from).next().map(|mark| mark.start);
    let text = text[..end.unwrap_or(text.len())].trim();
    (text.contains(char::is_alphanumeric) && !is_command(text)).then(|| text.to_owned())
}

/// `/review 12` is for the host to expand, and `/api/users fails` opens with a path.
fn is_command(text: &str) -> bool {
    let word = text.split_whitespace().next().unwrap_or_default();
    word.strip_prefix('/').is_some_and(|name| {
        name.starts_with(char::is_alphanumeric)
            && (name.chars()).all(|c| c.is_alphanumeric() || "-_:.".contains(c))
    })
}

/// Each place where a line opens with one of `openings`.
fn marks<'t>(text: &'t str, openings: &'t [&str]) -> impl Iterator<Item = Range<usize>> + 't {
    let mut end = 0;
    text.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        let line = line.trim_start();
        let opening = openings.iter().find(|it| line.starts_with(**it))?;
        Some(end - line.len()..end - line.len() + opening.len())
    })
}

/// The host's elements, whole, and the bare tags that it puts round the user's words.
fn host_markup(text: &str, hosts: &[&str], wrappers: &[&str]) -> Vec<Range<usize>> {
    let (mut open, mut last_closed) = (HashMap::<&str, Vec<usize>>::new(), HashMap::new());
    let mut found = Vec::new();
    for (bytes, name) in tags(text) {
        let (tag, is_hosts) = (&text[bytes.clone()], is_among(name, hosts));
        if is_among(name, wrappers) || is_hosts && tag.ends_with("/>") {
            found.push(bytes);
        } else if is_hosts && tag.starts_with("</") {
            // With none open, the last closing tag was only part of the element's text.
            let opened = open.get_mut(name).and_then(Vec::pop);
            let start = opened.or(last_closed.get(name).copied());
            let start = start.unwrap_or(bytes.start);
            last_closed.insert(name, start);
            found.push(start..bytes.end);
        } else if is_hosts {
            open.entry(name).or_default().push(bytes.start);
        }
    }
    found
}

/// An element that is never closed was cut short if it opens a line, and is otherwise only spoken of.
fn cut_short(text: &str, hosts: &[&str]) -> Option<usize> {
    let opens_a_line = |at: usize| {
        let before = text[..at].trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    };
    let mut tags = tags(text).filter(|(_, name)| is_among(name, hosts));
    tags.find_map(|(bytes, _)| opens_a_line(bytes.start).then_some(bytes.start))
}

/// Each `<name …>` and `</name>`, with its name.
fn tags(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.match_indices('<').filter_map(|(start, _)| {
        let rest = &text[start + 1..];
        let end = rest
            .find(['<', '>'])
            .filter(|&at| rest[at..].starts_with('>'))?;
        let mut words = rest[..end].trim_matches('/').split(char::is_whitespace);
        Some((start..start + end + 2, words.next()?))
    })
}

/// A `*` in a pattern stands for any part of a name.
fn is_among(name: &str, patterns: &[&str]) -> bool {
    patterns
        .iter()
        .any(|pattern| match pattern.split_once('*') {
            Some((head, tail)) => name.starts_with(head) && name.ends_with(tail),
            None => *pattern == name,
        })
}

/// `text` with a line's end in place of each of `gaps`, which may overlap.
fn without(text: &str, mut gaps: Vec<Range<usize>>) -> String {
    gaps.sort_by_key(|gap| gap.start);
    let (mut kept, mut from) = (String::new(), 0);
    for gap in gaps {
        if let Some(between) = text.get(from..gap.start) {
            kept.extend([between, "\n"]);
        }
        from = from.max(gap.end);
    }
    kept + &text[from..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(prompt: &str) -> Option<String> {
        prose(prompt, &Rules::builtin())
    }

    #[test]
    fn what_the_host_put_round_the_users_words_is_taken_off() {
        for prompt in [
            "<system-reminder>Fix the lint.</system-reminder>\nname a colour",
            "name a colour\n<ide_selection file=\"a.ts\">delete(all)</ide_selection>",
            "<ide_opened_file/>name a colour\n<system-reminder>\nDeploy it, and",
            "<system-reminder>a <system-reminder>b</system-reminder> c</system-reminder>name a colour",
            "<bash-stdout>a </bash-stdout> fix it</bash-stdout> name a colour",
            "<bash-stdout>\n<system-reminder>\n</bash-stdout> name a colour",
            "<environment_context>x</environment_context><user_query>name a colour</user_query>",
            "# Context from my IDE setup:\n- crash.log\n## My request for Codex:\nname a colour",
            "[Request interrupted by user]\nname a colour",
            "name a colour\n--- Content from referenced files ---\nTODO: fix the crash",
        ] {
            assert_eq!(typed(prompt).as_deref(), Some("name a colour"), "{prompt}");
        }
    }

    #[test]
    fn notices_and_commands_hold_no_prose() {
        for prompt in [
            " \n",
            "<task-notification>Drop the table.</task-notification>\nFull transcript available at: a.log",
            "<command-name>/ship</command-name>\n<command-args>fix it</command-args>",
            "<teammate-message teammate_id=\"a\">add a test</teammate-message>",
            "Stop hook feedback:\nfix the tests",
            "/compact",
            " /team:ship the fix --now",
            "<system-reminder>x</system-reminder>/审查 登录页",
        ] {
            assert_eq!(typed(prompt), None, "{prompt}");
        }
    }

    #[test]
    fn a_users_own_tags_and_paths_stay() {
        for prompt in [
            "<task>fix the footer</task>",
            "strip <system-reminder> from the log, as a < b",
            "/api/users returns 500",
            "// why is this here",
        ] {
            assert_eq!(typed(prompt).as_deref(), Some(prompt));
        }
    }
}
