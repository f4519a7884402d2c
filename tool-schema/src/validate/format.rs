//! String formats. A date or a UUID gets a quick check before its Rust type parses it, because that
//! parser can be too lenient (chrono reads "01-02-03" as the year 1) and stops at the first bad value.

pub(super) fn precheck_for(format: &str) -> Option<fn(&str) -> bool> {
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

/// What a `format` asks for, and a value that has it.
pub(crate) fn format_example(format: &str) -> Option<(&'static str, &'static str)> {
    Some(match format {
        "uuid" => ("a UUID", "123e4567-e89b-12d3-a456-426614174000"),
        "date" => ("a date as YYYY-MM-DD", "2025-03-31"),
        "date-time" => (
            "an RFC 3339 date and time with an offset",
            "2025-03-31T14:30:00Z",
        ),
        "partial-date-time" => ("a date and time with no offset", "2025-03-31T14:30:00"),
        "time" => ("a time with an offset", "14:30:00Z"),
        "partial-time" => ("a time as HH:MM:SS", "14:30:00"),
        "duration" => ("an ISO 8601 duration", "PT90M"),
        "uri" => ("a whole URL", "https://example.com/page"),
        "email" => ("an email address", "name@example.com"),
        "ip" => ("an IP address", "192.0.2.1"),
        "ipv4" => ("an IPv4 address", "192.0.2.1"),
        "ipv6" => ("an IPv6 address", "2001:db8::1"),
        _ => return None,
    })
}
