//! Which failures are worth another attempt, and after how long.

use std::time::{Duration, SystemTime};

use reqwest::header::{HeaderMap, RETRY_AFTER};

pub(super) fn is_busy(status: u16) -> bool {
    matches!(status, 408 | 429 | 500 | 502..=504 | 529)
}

/// Half a second, doubled for each retry, less up to a quarter so that clients do not return together.
pub(super) fn backoff(retried: u32) -> Duration {
    let percent = 100 - getrandom::u32().unwrap_or_default() % 26;
    Duration::from_millis(500 << retried.min(7)) * percent / 100
}

pub(super) fn retry_after(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let text = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => {
            let then = httpdate::parse_http_date(text).ok()?;
            Some(then.duration_since(now).unwrap_or_default())
        }
    }
}

#[test]
fn retry_after_is_seconds_or_a_date() {
    let now = httpdate::parse_http_date("Tue, 01 Jul 2025 12:00:00 GMT").unwrap();
    for (text, millis) in [
        ("2", Some(2000)),
        ("0.25", Some(250)),
        ("Tue, 01 Jul 2025 12:00:30 GMT", Some(30_000)),
        ("Tue, 01 Jul 2025 11:00:00 GMT", Some(0)),
        ("-1", None),
        ("inf", None),
        ("later", None),
    ] {
        let headers = HeaderMap::from_iter([(RETRY_AFTER, text.parse().unwrap())]);
        assert_eq!(
            retry_after(&headers, now),
            millis.map(Duration::from_millis)
        );
    }
}
