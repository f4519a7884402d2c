//! What a `format` means for a Rust type.
//!
//! A date or a UUID gets a quick check before its Rust type parses it, because that
//! parser can be too lenient (chrono reads "01-02-03" as the year 1) and stops at the first bad value.

use crate::json::Number;

pub(crate) fn precheck_for(format: &str) -> Option<fn(&str) -> bool> {
    match format {
        "date" | "date-time" | "partial-date-time" => Some(starts_with_date),
        "uuid" => Some(is_uuid),
        _ => None,
    }
}

/// False where even a lenient parser of `format` refuses `text`.
pub(crate) fn may_parse(format: &str, text: &str) -> bool {
    match format {
        "date" | "date-time" | "partial-date-time" => {
            let text = text.trim_start_matches([' ', '+', '-']);
            text.starts_with(|c: char| c.is_ascii_digit()) && text.matches('-').count() >= 2
        }
        _ => canonical(format, text).is_some(),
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

/// The same text for two spellings of one UUID, date, instant or address.
pub(crate) fn canonical(format: &str, text: &str) -> Option<String> {
    match format {
        "uuid" if is_uuid(text) => {
            let digits = text
                .trim_start_matches("urn:uuid:")
                .replace(['-', '{', '}'], "");
            let digits = digits.to_ascii_lowercase();
            let groups = [0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &digits[group]);
            Some(groups.join("-"))
        }
        "date" => text.get(..10).map(str::to_owned),
        "date-time" | "partial-date-time" => instant(text),
        "ip" | "ipv6" => Some(text.parse::<std::net::IpAddr>().ok()?.to_string()),
        _ => None,
    }
}

/// Seconds since a fixed day, with their fraction.
fn instant(text: &str) -> Option<String> {
    let number = |text: &str, start: usize, end: usize| text.get(start..end)?.parse::<i64>().ok();
    let (year, month, day) = (
        number(text, 0, 4)?,
        number(text, 5, 7)?,
        number(text, 8, 10)?,
    );
    // Counting from March puts the leap day at the end of the year.
    let (year, month) = (year + 400 - i64::from(month < 3), (month + 9) % 12);
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day;
    let time = text.get(11..)?.replace([' ', ':'], "");
    let seconds_of = |text: &str| Some(number(text, 0, 2)? * 3600 + number(text, 2, 4)? * 60);
    let (time, offset) = match (time.split_once('+'), time.split_once('-')) {
        (Some((time, ahead)), _) => (time, seconds_of(ahead)?),
        (_, Some((time, behind))) => (time, -seconds_of(behind)?),
        _ => (time.trim_end_matches(char::is_alphabetic), 0),
    };
    let seconds = days * 86_400 + seconds_of(time)? + number(time, 4, 6)? - offset;
    let fraction: String = time.chars().skip(7).take(9).collect();
    Some(format!("{seconds}.{fraction:0<9}"))
}

/// The range of the Rust type that schemars gives this `format`.
pub(crate) fn rust_range(format: &str) -> Option<(Number, Number)> {
    let float = |max: f64| Some((Number::Float(-max), Number::Float(max)));
    let (signed, bits) = match format {
        "float" => return float(f32::MAX.into()),
        "double" => return float(f64::MAX),
        _ => format
            .strip_prefix("uint")
            .map(|bits| (false, bits))
            .or(format.strip_prefix("int").map(|bits| (true, bits)))?,
    };
    let bits = if bits.is_empty() {
        usize::BITS
    } else {
        bits.parse().ok().filter(|bits| (8..=128).contains(bits))?
    };
    if bits == 128 && !signed {
        return Some((Number::Int(0), Number::Wide(u128::MAX)));
    }
    let max = i128::MAX >> (127 - (bits - u32::from(signed)));
    Some((
        Number::Int(if signed { -max - 1 } else { 0 }),
        Number::Int(max),
    ))
}
