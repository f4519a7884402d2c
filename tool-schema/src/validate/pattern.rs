//! Patterns that run in linear time and mean what JSON Schema means by them.

use regex_automata::meta::Regex;
use regex_syntax::ast::{self, AssertionKind, Ast, ClassPerl, ClassPerlKind, ClassSetItem, Span};

#[derive(Debug)]
pub(super) struct Pattern {
    pub(super) source: String,
    regex: Regex,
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
        let regex = Regex::new(&ascii).map_err(|error| match error.syntax_error() {
            Some(regex_syntax::Error::Translate(error)) => unusable(error.kind()),
            _ => unusable(&error),
        })?;
        Ok(Self {
            source: source.to_owned(),
            regex,
        })
    }

    pub(super) fn is_match(&self, text: &str) -> bool {
        self.regex.is_match(text)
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
