//! Finding the known name that a mistyped one stands for.

/// The candidate closest to `name`, if it is close enough to be worth suggesting.
pub(crate) fn nearest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const LEAST_SIMILARITY: f64 = 0.7;
    let name: String = name
        .chars()
        .take(100)
        .flat_map(char::to_lowercase)
        .collect();
    candidates
        .into_iter()
        .map(|candidate| {
            (
                strsim::jaro_winkler(&name, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|(similarity, _)| *similarity >= LEAST_SIMILARITY)
        .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)))
        .map(|(_, candidate)| candidate)
}

/// As [`nearest`], unless very many faults were `found` before. Each search reads every name, so
/// a table of nothing but unknown ones would take quadratic time.
pub(crate) fn nearest_at_first<'a>(
    found: usize,
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const MOST_SUGGESTIONS: usize = 20;
    (found < MOST_SUGGESTIONS).then(|| nearest(name, candidates))?
}
