//! Guessing which name was meant.

/// Longer names are not slips of the finger, and comparing them is slow.
const LONGEST: usize = 100;

/// The candidate that differs only in letter case or, failing that, by the fewest edits, if it is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST {
        return None;
    }
    let lower = name.to_lowercase();
    let allowed = (name.chars().count() / 3).clamp(1, 4);
    let similar = candidates.into_iter().filter(|&other| other != name && other.len().abs_diff(name.len()) <= allowed);
    similar
        .map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), other))
        .filter(|&(distance, _)| distance <= allowed && distance < name.len())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, other)| other)
}
