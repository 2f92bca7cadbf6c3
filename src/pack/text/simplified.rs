//! Traditional Chinese characters as their Simplified forms, by OpenCC's table.

use std::sync::LazyLock;

const FIRST: u16 = 0x4e00;
const LAST: u16 = 0x9fff;

/// The form of each character from [`FIRST`] on.
static FORMS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let code = |text: &str| {
        u16::try_from(text.chars().next()?)
            .ok()
            .filter(|code| (FIRST..=LAST).contains(code))
    };
    let mut forms: Vec<u16> = (FIRST..=LAST).collect();
    for (traditional, simplified) in hanconv::RawDictionary::TSCharacters.iter() {
        if let Some((traditional, simplified)) = code(traditional).zip(code(simplified)) {
            forms[usize::from(traditional - FIRST)] = simplified;
        }
    }
    forms
});

pub(crate) fn simplified(c: char) -> char {
    let form = FORMS.get((c as usize).wrapping_sub(FIRST.into()));
    form.and_then(|&form| char::from_u32(form.into()))
        .unwrap_or(c)
}
