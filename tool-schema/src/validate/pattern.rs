//! Patterns that run in linear time and mean what JSON Schema means by them.

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::meta::Regex;
use regex_automata::nfa::thompson;
use regex_automata::util::primitives::StateID;
use regex_automata::util::start;
use regex_syntax::ast::{self, AssertionKind, Ast, ClassPerl, ClassPerlKind, ClassSetItem, Span};

/// The most bytes that a pattern's table, or the making of it, may take.
const TABLE_BYTES: usize = 32 << 10;

#[derive(Debug)]
pub(super) struct Pattern {
    pub(super) source: String,
    engine: Engine,
}

#[derive(Debug)]
enum Engine {
    /// Needs no scratch space, so threads do not contend for any.
    Table(Box<Table>),
    /// For a pattern whose table would be too large.
    General(Regex),
}

#[derive(Debug)]
struct Table {
    automaton: dense::DFA<Vec<u32>>,
    start: StateID,
}

impl Table {
    fn new(pattern: &str) -> Option<Self> {
        let small = dense::Config::new()
            .start_kind(StartKind::Unanchored)
            .dfa_size_limit(Some(TABLE_BYTES))
            .determinize_size_limit(Some(TABLE_BYTES));
        let bounded = thompson::Config::new().nfa_size_limit(Some(TABLE_BYTES));
        let mut builder = dense::Builder::new();
        let automaton = builder
            .configure(small)
            .thompson(bounded)
            .build(pattern)
            .ok()?;
        // A search would skip an empty match inside a character, which stepping cannot tell.
        if automaton.has_empty() && pattern.contains(r"\B") {
            return None;
        }
        let start = automaton.start_state(&start::Config::new()).ok()?;
        Some(Self { automaton, start })
    }

    /// Steps through the table, since setting up a search costs more than a short text does.
    fn is_match(&self, text: &str) -> bool {
        let (automaton, mut state) = (&self.automaton, self.start);
        for byte in text.bytes() {
            state = automaton.next_state(state, byte);
            if automaton.is_special_state(state) {
                if automaton.is_match_state(state) {
                    return true;
                } else if automaton.is_dead_state(state) {
                    return false;
                }
            }
        }
        automaton.is_match_state(automaton.next_eoi_state(state))
    }
}

impl Pattern {
    pub(super) fn new(source: &str) -> Result<Self, String> {
        let unusable =
            |why: &dyn std::fmt::Display| format!("the pattern `{source}` cannot be used: {why}");
        let tree = ast::parse::Parser::new()
            .parse(source)
            .map_err(|error| unusable(error.kind()))?;
        let Ok(replacements) = ast::visit(&tree, AsciiClasses(Vec::new()));
        let mut ascii = source.to_owned();
        for (span, replacement) in replacements.into_iter().rev() {
            ascii.replace_range(span.start.offset..span.end.offset, replacement);
        }
        let engine = match Table::new(&ascii) {
            Some(table) => Engine::Table(Box::new(table)),
            None => Engine::General(Regex::new(&ascii).map_err(
                |error| match error.syntax_error() {
                    Some(regex_syntax::Error::Translate(error)) => unusable(error.kind()),
                    _ => unusable(&error),
                },
            )?),
        };
        Ok(Self {
            source: source.to_owned(),
            engine,
        })
    }

    pub(super) fn is_match(&self, text: &str) -> bool {
        match &self.engine {
            Engine::Table(table) => table.is_match(text),
            Engine::General(regex) => regex.is_match(text),
        }
    }
}

/// Finds `\d`, `\w` and `\b`, which are ASCII in JSON Schema and Unicode in Rust.
struct AsciiClasses(Vec<(Span, &'static str)>);

impl AsciiClasses {
    fn class(&mut self, class: &ClassPerl) {
        let replacement = match (&class.kind, class.negated) {
            (ClassPerlKind::Digit, false) => "[0-9]",
            (ClassPerlKind::Digit, true) => "[^0-9]",
            (ClassPerlKind::Word, false) => "[0-9A-Za-z_]",
            (ClassPerlKind::Word, true) => "[^0-9A-Za-z_]",
            (ClassPerlKind::Space, _) => return,
        };
        self.0.push((class.span, replacement));
    }
}

impl ast::Visitor for AsciiClasses {
    type Output = Vec<(Span, &'static str)>;
    type Err = std::convert::Infallible;

    fn finish(self) -> Result<Self::Output, Self::Err> {
        Ok(self.0)
    }

    fn visit_pre(&mut self, tree: &Ast) -> Result<(), Self::Err> {
        match tree {
            Ast::ClassPerl(class) => self.class(class),
            Ast::Assertion(assertion) => match assertion.kind {
                AssertionKind::WordBoundary => self.0.push((assertion.span, r"(?-u:\b)")),
                AssertionKind::NotWordBoundary => self.0.push((assertion.span, r"(?-u:\B)")),
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), Self::Err> {
        if let ClassSetItem::Perl(class) = item {
            self.class(class);
        }
        Ok(())
    }
}
