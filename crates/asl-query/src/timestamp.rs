//! ASL's timestamps: RFC 3339 with a capital `T` and `Z`.

use chrono::{DateTime, FixedOffset, SecondsFormat};

/// In milliseconds since 1970.
pub fn parse(text: &str) -> Option<i64> {
    instant(text).map(|instant| instant.timestamp_millis())
}

/// To the nanosecond, for comparing.
pub fn instant(text: &str) -> Option<DateTime<FixedOffset>> {
    let capitals = text.as_bytes().get(10) == Some(&b'T') && !text.ends_with('z');
    // A fraction of a second can have any number of digits.
    capitals.then(|| crate::work::read(text.len()))?;
    DateTime::parse_from_rfc3339(text).ok()
}

/// In UTC, with a fraction only if there is one, as the context object has it.
pub fn format(milliseconds: i64) -> String {
    DateTime::from_timestamp_millis(milliseconds).unwrap_or_default().to_rfc3339_opts(SecondsFormat::AutoSi, true)
}
