//! Finds the name that a misspelt one was meant to be.

/// Longer names are not typed by hand, and comparing them is quadratic.
const LONGEST: usize = 100;

/// The candidate nearest to `name`, if it is near enough to be worth suggesting.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST {
        return None;
    }
    let allowed = (name.chars().count() / 3).max(1);
    let lowered = name.to_lowercase();
    candidates
        .into_iter()
        .filter(|&other| other != name && other.len().abs_diff(name.len()) <= 3 * allowed)
        .map(|other| (strsim::osa_distance(&lowered, &other.to_lowercase()), other))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, other)| other)
}
