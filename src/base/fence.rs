//! Markdown's code fences.

/// The run of backticks or tildes that opens a code block.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Fence {
    pub mark: char,
    pub length: usize,
}

impl Fence {
    pub fn opened_by(line: &str) -> Option<Self> {
        let line = line.trim_start();
        let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
        let info = line.trim_start_matches(mark);
        let length = line.len() - info.len();
        (length >= 3 && (mark == '~' || !info.contains('`'))).then_some(Self { mark, length })
    }

    pub fn is_closed_by(self, line: &str) -> bool {
        let line = line.trim();
        line.len() >= self.length && line.chars().all(|c| c == self.mark)
    }

    /// The fence that is open after `line`.
    pub fn after(open: Option<Self>, line: &str) -> Option<Self> {
        match open {
            Some(fence) => open.filter(|_| !fence.is_closed_by(line)),
            None => Self::opened_by(line),
        }
    }

    /// This fence, long enough that nothing in `code` closes it.
    pub fn around(self, code: &str) -> Self {
        let longest = code.split(|c| c != self.mark).map(str::len).max();
        let length = self.length.max(longest.unwrap_or(0) + 1);
        Self { length, ..self }
    }

    pub fn written(self) -> String {
        self.mark.to_string().repeat(self.length)
    }
}

/// The lines of a text that are outside its code fences, each with its number.
///
/// A fence that was never closed hides nothing, or all that follows it would go unchecked.
pub(crate) fn prose_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    /// Longer fences count as alike, which bounds how often a line is searched.
    const LONGEST: usize = 6;
    let mut lines = (1..).zip(text.lines());
    std::iter::from_fn(move || {
        loop {
            let line = lines.next()?;
            let Some(mut open) = Fence::opened_by(line.1) else {
                return Some(line);
            };
            open.length = open.length.min(LONGEST);
            let is_alike = |it: Fence| it.mark == open.mark && it.length >= open.length;
            let mut ahead = lines.clone();
            let next = ahead.find(|(_, line)| Fence::opened_by(line).is_some_and(is_alike));
            if next.is_some_and(|(_, line)| open.is_closed_by(line)) {
                lines = ahead;
            }
        }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_fence_that_closes_hides_lines() {
        let prose = |text| Vec::from_iter(super::prose_lines(text).map(|(_, line)| line)).concat();
        assert_eq!(prose("a\n```\nb\n```\nc"), "ac");
        assert_eq!(prose("a\n```sh\nb\n~~~\nc"), "abc");
        assert_eq!(prose("```sh\na\n```js\nb\n```\nc"), "ac");
        assert_eq!(prose("````md\n```js\na\n```\n````\nb"), "b");
    }
}
