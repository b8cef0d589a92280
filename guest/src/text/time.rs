//! Times as harnesses write them.

/// Since 1970, from a time in UTC such as `2026-01-31T12:00:00.000Z`.
pub fn milliseconds(text: &str) -> Option<u64> {
    let numbers: Option<Vec<u16>> =
        text.strip_suffix('Z')?.split(['-', 'T', ':', '.']).map(|it| it.parse().ok()).collect();
    let [year, month, day, hour, minute, second, milli] = <[u16; 7]>::try_from(numbers?).ok()?.map(u64::from);
    // Counted from March, so that a leap day ends its year.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year.checked_sub(1)?, month + 9) };
    let days = (year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day).checked_sub(719_469)?;
    Some((((days * 24 + hour) * 60 + minute) * 60 + second) * 1000 + milli)
}
