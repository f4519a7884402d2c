//! Splits a reply into text, reasoning and calls. A whole reply is a stream of one piece.

use std::sync::Arc;

use super::call::TextCall;
use super::cursor::Cursor;
use super::markers::{self, Marker, Role};
use super::tools::Tools;
use super::unmarked::Reply;
use super::{marked, unmarked};
use crate::event::StreamEvent;

/// Held text up to this long is read again with every piece. Longer text is read again only when it
/// has doubled, which keeps the work linear however small the pieces are.
const SHORT: usize = 64;

/// All that a reply holds.
#[derive(Debug, Default)]
pub(super) struct Reading {
    pub(super) text: String,
    pub(super) calls: Vec<TextCall>,
    /// Whether something looked like a call, and was not read.
    pub(super) unread: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum State {
    /// Nothing but reasoning has come, so the rest may be calls with no marker.
    Start,
    Prose,
    /// Inside code that this many backticks opened.
    Span(usize),
    /// Inside code that `length` of the character `mark` opened.
    Fence {
        mark: char,
        length: usize,
        first_line: bool,
    },
    /// Inside reasoning that this text closes.
    Reasoning(&'static str),
    /// After the start of a call that cannot be read. Where it ends is unknown, and what follows may be
    /// inside one of its strings, so nothing more is run or shown.
    Unread,
}

/// What the next stretch of text is.
enum Step {
    Text,
    Skipped,
    Reasoning,
    Marker,
    /// Everything so far was reasoning.
    Retract,
    Calls(Vec<TextCall>),
}

#[derive(Debug)]
pub(crate) struct Reader {
    tools: Arc<Tools>,
    state: State,
    /// Text whose meaning depends on what comes next.
    held: String,
    /// How long `held` was when it was last read.
    tried: usize,
    /// White space that is shown only if more text follows it.
    space: String,
    /// The reasoning that is still open.
    reasoning: String,
    has_reasoned: bool,
    has_prose: bool,
    has_markers: bool,
    reading: Reading,
}

impl Reader {
    pub(super) fn new(tools: Arc<Tools>) -> Self {
        Self {
            tools,
            state: State::Start,
            held: String::new(),
            tried: 0,
            space: String::new(),
            reasoning: String::new(),
            has_reasoned: false,
            has_prose: false,
            has_markers: false,
            reading: Reading::default(),
        }
    }

    pub(super) fn read_whole(mut self, text: &str) -> Reading {
        self.push(text, true);
        let mut reading = self.reading;
        // An unclosed value or fence may have swallowed the closer of reasoning that the prompt opened.
        let may_be_drafts = matches!(self.state, State::Unread | State::Fence { .. })
            && !self.has_reasoned
            && !reading.calls.is_empty()
            && markers::contains(text, Marker::ends_reasoning);
        if may_be_drafts {
            reading.calls.clear();
        }
        let has_marker = |text| markers::contains(text, Marker::opens_call);
        // A marker in the text is in quoted code, which shows that the model is giving examples.
        let is_mentioned =
            || unmarked::is_mentioned(&reading.text, &self.tools) && !has_marker(&reading.text);
        reading.unread = self.state == State::Unread
            || may_be_drafts
            || reading.calls.is_empty() && (is_mentioned() || has_marker(&self.reasoning));
        reading
    }

    /// Takes the next piece of the reply. After the `last`, nothing is held back.
    pub(super) fn push(&mut self, piece: &str, last: bool) -> Vec<StreamEvent> {
        self.held.push_str(piece);
        let mut events = Vec::new();
        if !last && self.tried > SHORT && self.held.len() < 2 * self.tried {
            return events;
        }
        let (mut held, mut at) = (std::mem::take(&mut self.held), 0);
        while at < held.len() {
            let mut cursor = Cursor::new(&held[at..]);
            let (step, state) = self.step(&mut cursor);
            if cursor.hit_end && !last {
                break;
            }
            self.apply(step, &held[at..at + cursor.at], &mut events);
            self.state = state;
            self.has_prose |= state == State::Prose;
            at += cursor.at;
        }
        held.drain(..at);
        (self.tried, self.held) = (held.len(), held);
        if last && !self.has_markers && !self.space.is_empty() {
            self.reading.text.push_str(&self.space);
            events.push(StreamEvent::Text(std::mem::take(&mut self.space)));
        }
        events
    }

    /// Decides what comes next and which state follows. It changes nothing, so it can be repeated.
    fn step(&self, cursor: &mut Cursor<'_>) -> (Step, State) {
        match self.state {
            State::Start => self.start(cursor),
            State::Prose => match markers::find(cursor, false) {
                Some(marker) => self.marker(marker, cursor),
                None => (Step::Text, prose(cursor)),
            },
            State::Span(length) => span(cursor, length),
            State::Fence {
                mark,
                length,
                first_line,
            } => (Step::Text, fence(cursor, mark, length, first_line)),
            State::Reasoning(closer) if cursor.eat(closer) => match self.has_prose {
                true => (Step::Marker, State::Prose),
                false => (Step::Marker, State::Start),
            },
            State::Reasoning(closer) => {
                plain(cursor, |byte| closer.as_bytes().starts_with(&[byte]));
                (Step::Reasoning, self.state)
            }
            // What could not be read may yet prove to be a draft in reasoning that the prompt opened.
            State::Unread => match markers::find(cursor, false) {
                Some(marker) if marker.ends_reasoning() && !self.has_reasoned => {
                    self.marker(marker, cursor)
                }
                _ => {
                    plain(cursor, markers::may_start);
                    (Step::Skipped, State::Unread)
                }
            },
        }
    }

    fn start(&self, cursor: &mut Cursor<'_>) -> (Step, State) {
        if cursor.rest().starts_with(char::is_whitespace) {
            cursor.next_char();
            return (Step::Text, State::Start);
        }
        if let Some(marker) = markers::find(cursor, true) {
            return self.marker(marker, cursor);
        }
        match unmarked::read(cursor, &self.tools) {
            Reply::Calls(calls) => (Step::Calls(calls), State::Prose),
            Reply::Unread => (Step::Calls(Vec::new()), State::Unread),
            Reply::Prose => {
                cursor.at = 0;
                (Step::Skipped, State::Prose)
            }
        }
    }

    fn marker(&self, marker: &Marker, cursor: &mut Cursor<'_>) -> (Step, State) {
        if marker.opens_call() {
            let mut calls = Vec::new();
            let read = marked::read(marker, cursor, &self.tools, &mut calls);
            let state = read.map_or(State::Unread, |()| State::Prose);
            return (Step::Calls(calls), state);
        }
        cursor.take(marker.text.len());
        match marker.role {
            Role::Reasoning(closer) => (Step::Marker, State::Reasoning(closer)),
            // Each start may read to the end of the text, so their number must be bounded.
            Role::ReasoningEnd if self.has_reasoned => (Step::Retract, State::Prose),
            Role::ReasoningEnd => (Step::Retract, State::Start),
            _ => (Step::Marker, self.state),
        }
    }

    fn apply(&mut self, step: Step, text: &str, events: &mut Vec<StreamEvent>) {
        self.has_markers |= !matches!(step, Step::Text | Step::Skipped);
        match step {
            Step::Text => self.show(text, events),
            Step::Skipped => {}
            Step::Reasoning => {
                self.reasoning.push_str(text);
                match events.last_mut() {
                    Some(StreamEvent::Reasoning(earlier)) => earlier.push_str(text),
                    _ => events.push(StreamEvent::Reasoning(text.to_owned())),
                }
            }
            Step::Marker => {
                self.has_reasoned |= matches!(self.state, State::Reasoning(_));
                self.reasoning.clear();
            }
            Step::Retract => (self.has_reasoned, self.reading) = (true, Reading::default()),
            Step::Calls(calls) => {
                events.extend(calls.iter().map(|call| StreamEvent::CallBegun {
                    tool: call.name.clone(),
                    id: None,
                }));
                self.reading.calls.extend(calls);
            }
        }
    }

    /// Shows text, without the white space that only sets markers apart from it.
    fn show(&mut self, text: &str, events: &mut Vec<StreamEvent>) {
        let (words, space) = text.split_at(text.trim_end().len());
        if !words.is_empty() {
            self.space.push_str(words);
            let shown = if self.has_markers && self.reading.text.is_empty() {
                self.space.trim_start()
            } else {
                &self.space
            };
            self.reading.text.push_str(shown);
            match events.last_mut() {
                Some(StreamEvent::Text(earlier)) => earlier.push_str(shown),
                _ => events.push(StreamEvent::Text(shown.to_owned())),
            }
            self.space.clear();
        }
        self.space.push_str(space);
    }
}

/// Takes one character, and then all before the next byte that `stops`, which must be ASCII.
fn plain(cursor: &mut Cursor<'_>, stops: impl Fn(u8) -> bool) {
    cursor.next_char();
    let rest = cursor.rest();
    cursor.take(rest.bytes().position(stops).unwrap_or(rest.len()));
}

fn run_of(cursor: &mut Cursor<'_>, mark: char) -> usize {
    cursor.take_while(|next| next == mark).len()
}

fn ends_line(cursor: &mut Cursor<'_>) -> bool {
    cursor.take_while(|next| matches!(next, ' ' | '\t' | '\r'));
    cursor.sees("\n")
}

fn prose(cursor: &mut Cursor<'_>) -> State {
    let Some(mark @ ('`' | '~')) = cursor.rest().chars().next() else {
        plain(cursor, |byte| {
            markers::may_start(byte) || matches!(byte, b'`' | b'~')
        });
        return State::Prose;
    };
    match run_of(cursor, mark) {
        length @ 3.. => State::Fence {
            mark,
            length,
            first_line: true,
        },
        length if mark == '`' => State::Span(length),
        _ => State::Prose,
    }
}

fn span(cursor: &mut Cursor<'_>, length: usize) -> (Step, State) {
    let marker = markers::find(cursor, false);
    loop {
        let closed = if cursor.rest().is_empty() {
            cursor.hit_end = true;
            Some(false)
        } else if cursor.sees("`") {
            (run_of(cursor, '`') == length).then_some(true)
        } else if cursor.eat("\n") {
            ends_line(cursor).then_some(false)
        } else {
            plain(cursor, |byte| {
                markers::may_start(byte) || matches!(byte, b'`' | b'\n')
            });
            None
        };
        // A marker is held back until it is known whether the span closes.
        match (marker, closed) {
            (Some(_), None) => {}
            (None, None) => return (Step::Text, State::Span(length)),
            (None, Some(_)) | (_, Some(true)) => return (Step::Text, State::Prose),
            // After a backtick that is never closed, a call may be an example or may be meant.
            (Some(marker), Some(false)) => {
                cursor.at = 0;
                return if marker.opens_call() {
                    (Step::Calls(Vec::new()), State::Unread)
                } else {
                    (Step::Skipped, State::Prose)
                };
            }
        }
    }
}

fn fence(cursor: &mut Cursor<'_>, mark: char, length: usize, mut first_line: bool) -> State {
    if cursor.rest().starts_with(mark) {
        // Backticks with more text after them, as in a quoted call's own fence, close nothing.
        if run_of(cursor, mark) >= length && (first_line || ends_line(cursor)) {
            return State::Prose;
        }
    } else {
        first_line &= !cursor.sees("\n");
        plain(cursor, |byte| byte == b'\n' || char::from(byte) == mark);
    }
    State::Fence {
        mark,
        length,
        first_line,
    }
}
