//! ECMA-262, which is JSON Schema's dialect, and the parts of it that the hosted APIs take.
//!
//! The runtime also reads Rust's syntax, such as `\z`, `(?i)` and `[[:alpha:]]`. Elsewhere that is
//! an error, or means something else.

use regex_syntax::ast::{
    self, AssertionKind, Ast, ClassSetBinaryOp, ClassSetItem, ClassUnicode, ClassUnicodeKind,
    ClassUnicodeOpKind, GroupKind, HexLiteralKind, Literal, LiteralKind, Span, SpecialLiteralKind,
};

#[derive(Clone, Copy, PartialEq)]
enum Subset {
    Full,
    Portable,
    Regular,
}

/// All of ECMA-262.
pub(in crate::lower) fn full(pattern: &str) -> Option<String> {
    match ast::parse::Parser::new().parse(pattern) {
        Ok(tree) => respell(pattern, &tree, Subset::Full),
        // What Rust cannot read, such as look-around, is only ever enforced as ECMA-262.
        Err(_) => Some(pattern.to_owned()),
    }
}

/// With no look-around, back reference or Unicode property. OpenAI refuses a request that has one.
pub(in crate::lower) fn portable(pattern: &str) -> Option<String> {
    let tree = ast::parse::Parser::new().parse(pattern).ok()?;
    respell(pattern, &tree, Subset::Portable)
}

/// As [`portable`], and with no word boundary, which a strict mode's grammar cannot follow.
pub(in crate::lower) fn regular(pattern: &str) -> Option<String> {
    let tree = ast::parse::Parser::new().parse(pattern).ok()?;
    respell(pattern, &tree, Subset::Regular)
}

fn respell(source: &str, tree: &Ast, subset: Subset) -> Option<String> {
    let speller = Speller {
        source,
        subset,
        written: String::new(),
        done: 0,
    };
    ast::visit(tree, speller).ok()
}

/// The pattern has no form in the subset.
struct NoForm;

fn require(holds: bool) -> Result<(), NoForm> {
    holds.then_some(()).ok_or(NoForm)
}

/// Copies a pattern, and replaces what the subset spells otherwise.
struct Speller<'a> {
    source: &'a str,
    subset: Subset,
    written: String,
    /// How much of the source has been copied or replaced.
    done: usize,
}

impl Speller<'_> {
    fn text(&self, span: Span) -> &str {
        &self.source[span.start.offset..span.end.offset]
    }

    fn replace(&mut self, span: Span, text: &str) {
        self.written += &self.source[self.done..span.start.offset];
        self.written += text;
        self.done = span.end.offset;
    }

    fn literal(&mut self, literal: &Literal) {
        match literal.kind {
            LiteralKind::HexBrace(_)
            | LiteralKind::HexFixed(HexLiteralKind::UnicodeLong)
            | LiteralKind::Special(SpecialLiteralKind::Bell) => {
                let same = match u32::from(literal.c) {
                    code @ ..0x100 => format!(r"\x{code:02X}"),
                    _ => literal.c.to_string(),
                };
                self.replace(literal.span, &same);
            }
            _ => {}
        }
    }

    fn class_literal(&mut self, literal: &Literal) {
        // Rust reads a `]` that comes first as a member, and ECMA-262 as the end.
        if literal.c == ']' && literal.kind == LiteralKind::Verbatim {
            self.replace(literal.span, r"\]");
        }
        self.literal(literal);
    }

    /// Only a short category, as in `\p{Lu}`, and `\p{Script=Greek}` are spelt alike in both.
    fn property(&self, class: &ClassUnicode) -> Result<(), NoForm> {
        let is_title_case = |name: &str| {
            let rest = name.strip_prefix(|c: char| c.is_ascii_uppercase());
            rest.is_some_and(|rest| rest.bytes().all(|c| c.is_ascii_lowercase()))
        };
        let is_alike = match &class.kind {
            ClassUnicodeKind::OneLetter(_) => false,
            ClassUnicodeKind::Named(name) => name.len() <= 2 && is_title_case(name),
            ClassUnicodeKind::NamedValue { op, name, value } => {
                *op == ClassUnicodeOpKind::Equal && name == "Script" && is_title_case(value)
            }
        };
        require(is_alike && self.subset == Subset::Full)
    }
}

impl ast::Visitor for Speller<'_> {
    type Output = String;
    type Err = NoForm;

    fn finish(self) -> Result<String, NoForm> {
        Ok(self.written + &self.source[self.done..])
    }

    fn visit_pre(&mut self, tree: &Ast) -> Result<(), NoForm> {
        match tree {
            Ast::Flags(_) => return Err(NoForm),
            Ast::Literal(literal) => self.literal(literal),
            Ast::ClassUnicode(class) => self.property(class)?,
            Ast::Assertion(assertion) => match assertion.kind {
                AssertionKind::StartLine | AssertionKind::StartText => {
                    self.replace(assertion.span, "^");
                }
                AssertionKind::EndLine | AssertionKind::EndText => {
                    self.replace(assertion.span, "$");
                }
                AssertionKind::WordBoundary | AssertionKind::NotWordBoundary => {
                    require(self.subset != Subset::Regular)?;
                }
                _ => return Err(NoForm),
            },
            // Elsewhere `a*+` is possessive or an error, and `a{1, 2}` is plain text.
            Ast::Repetition(repetition) => require(
                !matches!(*repetition.ast, Ast::Repetition(_) | Ast::Assertion(_))
                    && !self.text(repetition.op.span).contains(char::is_whitespace),
            )?,
            Ast::Group(group) => match &group.kind {
                GroupKind::NonCapturing(flags) => require(flags.items.is_empty())?,
                // The dialects disagree on how to name a group, and nothing refers to the name.
                GroupKind::CaptureName { .. } => {
                    self.replace(group.span.with_end(group.ast.span().start), "(");
                }
                GroupKind::CaptureIndex(_) => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), NoForm> {
        match item {
            ClassSetItem::Ascii(_) | ClassSetItem::Bracketed(_) => return Err(NoForm),
            ClassSetItem::Unicode(class) => self.property(class)?,
            ClassSetItem::Literal(literal) => self.class_literal(literal),
            ClassSetItem::Range(range) => {
                self.class_literal(&range.start);
                self.class_literal(&range.end);
            }
            _ => {}
        }
        Ok(())
    }

    fn visit_class_set_binary_op_pre(&mut self, _: &ClassSetBinaryOp) -> Result<(), NoForm> {
        Err(NoForm)
    }
}
