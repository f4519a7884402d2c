//! The outline of a date or a UUID. The Rust type's parser has the last word, but it can be too
//! lenient (chrono reads "01-02-03" as the year 1), and it stops at the first bad value.

pub(super) fn of_format(format: &str) -> Option<fn(&str) -> bool> {
    match format {
        "date" | "date-time" | "partial-date-time" => Some(starts_with_date),
        "uuid" => Some(is_uuid),
        _ => None,
    }
}

fn starts_with_date(text: &str) -> bool {
    let fits = |(sent, form): (u8, u8)| {
        if form == b'-' {
            sent == form
        } else {
            sent.is_ascii_digit()
        }
    };
    text.len() >= 10 && text.bytes().zip(*b"YYYY-MM-DD").all(fits)
}

fn is_uuid(text: &str) -> bool {
    let text = text.strip_prefix("urn:uuid:").unwrap_or(text);
    let mut digits = text.bytes().filter(|byte| !b"-{}".contains(byte));
    digits.clone().count() == 32 && digits.all(|byte| byte.is_ascii_hexdigit())
}
