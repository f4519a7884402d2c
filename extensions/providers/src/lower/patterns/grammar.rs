//! The patterns that llama.cpp turns into a grammar that takes the same strings.
//!
//! It matches a pattern against the JSON text between the quotes. So one that takes a character
//! which JSON escapes, as `.` and `[^a]` do, would let the model write past the end of the string.

use regex_syntax::ast::{
    self, AssertionKind, Ast, ClassPerl, ClassPerlKind, ClassSet, ClassSetItem, RepetitionKind,
    RepetitionRange,
};

/// The grammar has a rule for each repetition, and is refused at 2,000 of them. A list takes two an item.
pub(in crate::lower) const MAX_COUNT: u32 = 1000;

pub(in crate::lower) fn anchored(pattern: &str) -> Option<String> {
    use AssertionKind::{EndLine, EndText, StartLine, StartText};

    let tree = ast::parse::Parser::new().parse(pattern).ok()?;
    let Ast::Concat(whole) = &tree else {
        return None;
    };
    let [Ast::Assertion(start), inner @ .., Ast::Assertion(end)] = whole.asts.as_slice() else {
        return None;
    };
    if !matches!(start.kind, StartLine | StartText) || !matches!(end.kind, EndLine | EndText) {
        return None;
    }
    let mut writer = Writer::default();
    inner.iter().try_for_each(|part| writer.write(part))?;
    Some(format!("^{}$", writer.text))
}

/// Each method gives `None` for a part that has no form in a grammar.
#[derive(Default)]
struct Writer {
    text: String,
    repetitions: u32,
}

impl Writer {
    /// The parser limits the depth of the tree, and so of this recursion.
    fn write(&mut self, tree: &Ast) -> Option<()> {
        match tree {
            Ast::Empty(_) => {}
            Ast::Literal(literal) => match literal.c {
                c if c.is_ascii_alphanumeric() || " _-:/@,=#".contains(c) => self.text.push(c),
                // Outside a class, `\.+` repeats the text before it too, and `é+` only the last byte.
                c => self.text += &format!("[{}]", range(c, c)?),
            },
            Ast::ClassPerl(class) => self.text += &format!("[{}]", perl(class)?),
            Ast::ClassBracketed(class) => match &class.kind {
                ClassSet::Item(item) if !class.negated => {
                    self.text += &format!("[{}]", members(item)?);
                }
                _ => return None,
            },
            Ast::Repetition(repetition) => {
                // Repeating what may be empty is left recursion, which is refused.
                if matches!(*repetition.ast, Ast::Repetition(_)) || may_be_empty(&repetition.ast) {
                    return None;
                }
                self.write(&repetition.ast)?;
                self.repeat(&repetition.op.kind)?;
            }
            Ast::Group(group) if group.flags().is_none_or(|flags| flags.items.is_empty()) => {
                self.text.push('(');
                self.write(&group.ast)?;
                self.text.push(')');
            }
            Ast::Alternation(alternation) => {
                for (index, branch) in alternation.asts.iter().enumerate() {
                    self.text += if index == 0 { "" } else { "|" };
                    self.write(branch)?;
                }
            }
            Ast::Concat(concat) => concat.asts.iter().try_for_each(|part| self.write(part))?,
            _ => return None,
        }
        Some(())
    }

    /// A lazy repetition is written as a greedy one, which takes the same whole strings.
    fn repeat(&mut self, kind: &RepetitionKind) -> Option<()> {
        let (operator, count) = match *kind {
            RepetitionKind::ZeroOrOne => ("?".to_owned(), 1),
            RepetitionKind::ZeroOrMore => ("*".to_owned(), 1),
            RepetitionKind::OneOrMore => ("+".to_owned(), 1),
            RepetitionKind::Range(RepetitionRange::Exactly(n)) => (format!("{{{n}}}"), n),
            RepetitionKind::Range(RepetitionRange::AtLeast(n)) => (format!("{{{n},}}"), n),
            RepetitionKind::Range(RepetitionRange::Bounded(m, n)) => (format!("{{{m},{n}}}"), n),
        };
        self.text += &operator;
        self.repetitions = self.repetitions.saturating_add(count);
        (self.repetitions <= MAX_COUNT).then_some(())
    }
}

fn may_be_empty(tree: &Ast) -> bool {
    use RepetitionRange::{AtLeast, Bounded, Exactly};

    match tree {
        Ast::Empty(_) => true,
        Ast::Group(group) => may_be_empty(&group.ast),
        Ast::Alternation(alternation) => alternation.asts.iter().any(may_be_empty),
        Ast::Concat(concat) => concat.asts.iter().all(may_be_empty),
        // What it repeats is checked when it is written.
        Ast::Repetition(repetition) => matches!(
            repetition.op.kind,
            RepetitionKind::ZeroOrOne
                | RepetitionKind::ZeroOrMore
                | RepetitionKind::Range(Exactly(0) | AtLeast(0) | Bounded(0, _))
        ),
        _ => false,
    }
}

fn members(item: &ClassSetItem) -> Option<String> {
    match item {
        ClassSetItem::Literal(literal) => range(literal.c, literal.c),
        ClassSetItem::Range(span) => range(span.start.c, span.end.c),
        ClassSetItem::Perl(class) => perl(class).map(str::to_owned),
        ClassSetItem::Union(union) => union.items.iter().map(members).collect(),
        _ => None,
    }
}

fn perl(class: &ClassPerl) -> Option<&'static str> {
    match (&class.kind, class.negated) {
        (ClassPerlKind::Digit, false) => Some("0-9"),
        (ClassPerlKind::Word, false) => Some("0-9A-Za-z_"),
        _ => None,
    }
}

/// The characters from `first` to `last` as members of a class, unless JSON escapes one of them.
fn range(first: char, last: char) -> Option<String> {
    if first < ' ' || ['"', '\\'].iter().any(|c| (first..=last).contains(c)) {
        return None;
    }
    // A grammar has no `\-` or `\^`, and some dialects read `&&` and `~~` as operators.
    let spell = |c: char| match c {
        '-' | '^' | '[' | ']' | '&' | '~' => format!(r"\x{:02X}", u32::from(c)),
        _ => c.to_string(),
    };
    Some(match first == last {
        true => spell(first),
        false => format!("{}-{}", spell(first), spell(last)),
    })
}
