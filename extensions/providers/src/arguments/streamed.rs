//! Joins the streamed pieces of one call's arguments.

use serde::de::IgnoredAny;

/// Most servers send each piece once, but some send all of the text so far, or open with `{}`.
#[derive(Debug, Default)]
pub(crate) struct StreamedArguments {
    joined: String,
    /// Where the last piece that repeated all of the text before it starts.
    restart: usize,
    ends_with_repeat: bool,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl StreamedArguments {
    pub(crate) fn push(&mut self, piece: &str) {
        if opens_object(piece) && self.is_closed() && self.is_empty_object() {
            *self = Self::default();
        }
        if !piece.trim().is_empty() {
            self.ends_with_repeat = piece.starts_with(&self.joined[self.restart..]);
            if self.ends_with_repeat {
                self.restart = self.joined.len();
            }
        } else if self.joined.is_empty() {
            return;
        }
        self.joined.push_str(piece);
        for byte in piece.bytes() {
            match byte {
                _ if self.escaped => self.escaped = false,
                b'\\' => self.escaped = self.in_string,
                b'"' => self.in_string = !self.in_string,
                b'{' if !self.in_string => self.depth += 1,
                b'}' if !self.in_string => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
        }
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.joined.is_empty()
    }

    /// Whether the piece starts other arguments, and is neither more of these nor a new copy of them.
    pub(crate) fn is_followed_by(&self, piece: &str) -> bool {
        if !opens_object(piece) || !self.is_closed() {
            return false;
        }
        let last = self.joined[self.restart..].trim_end();
        let unclosed = last.trim_end_matches(['}', ']', '"']);
        piece.trim() != "{}" && !piece.starts_with(unclosed)
    }

    /// The last piece stands for all of them only if together they are not JSON.
    pub(crate) fn finish(mut self) -> String {
        let parses = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
        if self.ends_with_repeat && !parses(&self.joined) && parses(&self.joined[self.restart..]) {
            return self.joined.split_off(self.restart);
        }
        self.joined
    }

    fn is_closed(&self) -> bool {
        !self.is_blank() && self.depth == 0 && !self.in_string
    }

    fn is_empty_object(&self) -> bool {
        self.joined == "{}"
    }
}

pub(crate) fn opens_object(piece: &str) -> bool {
    piece.trim_start().starts_with('{')
}
