//! Keeps what a server was given out of errors and logs, even if the server repeats it.

use std::cmp::Reverse;

#[derive(Default)]
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    /// Adds `value` and each of its words, such as the token after `Bearer`. Whatever is shorter
    /// than `shortest` is no secret, and hiding it would garble every message.
    pub(super) fn add(&mut self, value: &str, shortest: usize) {
        let words = value.split_whitespace().chain([value.trim()]);
        let words =
            words.filter(|word| word.len() >= shortest && !matches!(*word, "Bearer" | "Basic"));
        self.0.extend(words.map(str::to_owned));
        // One secret may hold another.
        self.0.sort_by_key(|secret| Reverse(secret.len()));
    }

    pub(super) fn redact(&self, text: &str) -> String {
        let hide = |text: String, secret: &String| text.replace(secret, "***");
        self.0.iter().fold(text.to_owned(), hide)
    }
}
