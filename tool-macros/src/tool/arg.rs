//! The options of `#[arg(..)]`.

use proc_macro2::Ident;
use syn::{Attribute, Expr, ExprRange, Lit, LitStr, RangeLimits, parse_quote};

use super::borrowed::{ParamType, Scalar};
use crate::errors::Errors;
use crate::options::{Entry, Grammar};
use crate::syntax::{integer, literal, peel_expr, string_literal};

const GRAMMAR: Grammar = Grammar {
    place: "in `#[arg(..)]`",
    usages: &[
        "default = 10",
        "range = 1..=50",
        "length = 1..=200",
        "pattern = \"^[a-z]+$\"",
        "rename = \"userId\"",
        "alias = \"old_name\"",
        "example = \"a@example.com\"",
        "exact",
        "flatten",
    ],
    repeatable: &["example", "alias"],
    advice: |word| {
        let advice = match word {
            "description" | "doc" => "describe a parameter with a `///` comment above it",
            "min" | "max" | "minimum" | "maximum" => {
                "bounds are a range: `range = 1..=50` for a number, `length = 1..=200` for a string or list"
            }
            "optional" | "required" => {
                "a parameter is required unless it is an `Option` or has `#[arg(default)]`"
            }
            "context" | "call" => &format!("write `#[{word}]` in place of `#[arg({word})]`"),
            _ => return None,
        };
        Some(advice.to_owned())
    },
};

#[derive(Default)]
pub(super) struct ArgOptions {
    pub(super) default: Option<DefaultValue>,
    pub(super) range: Option<Expr>,
    pub(super) length: Option<Expr>,
    pub(super) pattern: Option<Expr>,
    pub(super) rename: Option<LitStr>,
    pub(super) aliases: Vec<LitStr>,
    pub(super) examples: Vec<Expr>,
    pub(super) exact: bool,
    pub(super) flatten: bool,
}

pub(super) enum DefaultValue {
    /// A bare `default`, which uses the type's `Default` impl.
    OfType(Ident),
    Given(Box<Expr>),
}

impl ArgOptions {
    pub(super) fn read(attrs: &[Attribute], ty: &ParamType, errors: &mut Errors) -> Self {
        let entries = GRAMMAR.read_attributes("arg", attrs, errors);
        let flatten = entries.iter().any(|entry| entry.name == "flatten");
        let mut options = Self::default();
        for entry in &entries {
            match why_inapplicable(entry.name, flatten, ty) {
                Some(message) => errors.at(&entry.key, message),
                None => options.set(entry, errors),
            }
        }
        options.check_default(errors);
        options
    }

    fn set(&mut self, entry: &Entry, errors: &mut Errors) {
        match entry.name {
            "default" if entry.is_bare() => {
                self.default = Some(DefaultValue::OfType(entry.key.clone()));
            }
            "default" => self.default = entry.expr(errors).map(Box::new).map(DefaultValue::Given),
            "range" => self.range = range(entry, errors),
            "length" => self.length = range(entry, errors),
            "pattern" => self.pattern = pattern(entry, errors),
            "rename" => self.rename = entry.string(errors),
            "alias" => self.aliases.extend(entry.string(errors)),
            "example" => self.examples.extend(entry.expr(errors)),
            "exact" => self.exact = entry.flag(errors),
            "flatten" => self.flatten = entry.flag(errors),
            other => unreachable!("`{other}` is in the grammar but is not read"),
        }
    }

    /// Whether the function gets the default's own value. A literal or a standard scalar reads back
    /// from JSON as itself, and a borrowed value cannot be kept.
    pub(super) fn computes_default(&self, ty: &ParamType) -> bool {
        let is_expression = match &self.default {
            Some(DefaultValue::Given(expr)) => literal(expr).is_none(),
            other => other.is_some(),
        };
        is_expression && ty.scalar().is_none() && !ty.is_borrowed()
    }

    fn check_default(&self, errors: &mut Errors) {
        if let (Some(DefaultValue::Given(default)), Some(range)) = (&self.default, &self.range)
            && let Some(value) = integer(default)
            && let (least, most) = integer_ends(range)
            && (least.is_some_and(|it| value < it) || most.is_some_and(|it| value > it))
        {
            errors.at(
                default,
                "this default is outside `range`; change one of them",
            );
        }
    }
}

/// Why an option cannot apply, if the type as written shows it. The runtime checks the rest.
fn why_inapplicable(option: &str, flatten: bool, ty: &ParamType) -> Option<String> {
    let message = match (option, ty.scalar()) {
        ("flatten", Some(_)) => "only a struct or a tagged enum has fields to flatten; remove this",
        ("flatten" | "exact", _) => return None,
        _ if flatten => &format!(
            "`{option}` cannot go with `flatten`; \
            set it on the type's fields, with `#[serde(..)]` or `#[schemars(..)]`"
        ),
        ("range", Some(Scalar::Text)) => "`range` is for numbers; for a string, use `length`",
        ("length", Some(Scalar::Number)) => {
            "`length` is for strings and collections; for a number, use `range`"
        }
        ("pattern", Some(Scalar::Number)) => "`pattern` is for strings; for a number, use `range`",
        ("range" | "length" | "pattern", Some(Scalar::Bool)) => {
            &format!("a `bool` has no `{option}`; remove this")
        }
        _ => return None,
    };
    Some(message.to_owned())
}

fn range(entry: &Entry, errors: &mut Errors) -> Option<Expr> {
    let range = entry.value_as(errors, |expr| match peel_expr(expr) {
        Expr::Range(range) if !may_be_numeric(range) => None,
        exact if entry.name == "length" && integer(exact).is_some() => {
            Some(parse_quote!(#exact..=#exact))
        }
        other => literal(other).is_none().then(|| other.clone()),
    })?;
    if let (Some(least), Some(most)) = integer_ends(&range)
        && least > most
    {
        let message = "no value is in this range; put the smaller end first, \
            and write `..=` to include the larger";
        errors.at(range, message);
        return None;
    }
    Some(range)
}

/// Whether the range has an end, and no end that is plainly not a number.
fn may_be_numeric(range: &ExprRange) -> bool {
    let mut ends = range.start.iter().chain(&range.end).peekable();
    ends.peek().is_some()
        && ends.all(|end| matches!(literal(end), None | Some(Lit::Int(_) | Lit::Float(_))))
}

/// The least and the greatest integer in a range, for the ends that are integer literals.
fn integer_ends(range: &Expr) -> (Option<i128>, Option<i128>) {
    let Expr::Range(range) = range else {
        return (None, None);
    };
    let excluded = i128::from(matches!(range.limits, RangeLimits::HalfOpen(_)));
    let end = range.end.as_deref().and_then(integer);
    let start = range.start.as_deref().and_then(integer);
    (start, end.map(|end| end - excluded))
}

fn pattern(entry: &Entry, errors: &mut Errors) -> Option<Expr> {
    let pattern = entry.string_expr(errors)?;
    if let Some(text) = string_literal(&pattern)
        && let Err(error) = regex_syntax::parse(&text.value())
    {
        let reason = match error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            other => other.to_string(),
        };
        errors.at(text, format!("this pattern cannot be used: {reason}"));
    }
    Some(pattern)
}
