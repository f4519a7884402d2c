//! The options of `#[tool(..)]`.

use proc_macro2::{Ident, TokenStream};
use syn::parse::{Parse, ParseStream};
use syn::{Expr, ExprPath, LitStr, Path, Token};

use super::allow;
use crate::errors::Errors;
use crate::options::{Entry, Grammar, Keyed, name};
use crate::syntax::{integer, literal, peel_expr};

const GRAMMAR: Grammar = Grammar {
    place: "in `#[tool(..)]`",
    usages: &[
        "read_only",
        "writes",
        "destructive",
        "idempotent",
        "closed_world",
        "name = \"search_orders\"",
        "title = \"Search orders\"",
        "description = \"What the tool does.\"",
        "tags(\"orders\", \"billing\")",
        "exactly_one_of(id, email)",
        "at_least_one_of(id, email)",
        "example = r#\"{\"id\": 7}\"#",
        "blocking",
        "timeout = \"10s\"",
        "empty = \"No orders match.\"",
        "max_output = 3000",
        "fields(always(id, source))",
        "compact(id, name)",
        "items = \"rows\"",
        "confirm = describe_refund",
        "once = \"10m\"",
        "allow(missing_docs)",
        "crate = path::to::runtime",
    ],
    repeatable: &["exactly_one_of", "at_least_one_of", "example"],
    advice: |word| {
        let on_parameter = ["default", "range", "length", "pattern", "exact", "flatten"];
        match word {
            "rename" => Some("a tool is renamed with `name = \"..\"`".to_owned()),
            _ if on_parameter.contains(&word) => {
                Some(format!("`{word}` goes on a parameter, in `#[arg(..)]`"))
            }
            _ => None,
        }
    },
};

#[derive(Default)]
pub(super) struct Options {
    /// The variant of `Effect`.
    pub(super) effect: Option<&'static str>,
    pub(super) idempotent: bool,
    pub(super) closed_world: bool,
    pub(super) name: Option<LitStr>,
    pub(super) title: Option<Expr>,
    pub(super) description: Option<Expr>,
    /// Whether `description` was written at all, even wrongly.
    pub(super) described: bool,
    pub(super) tags: Vec<Expr>,
    pub(super) exactly_one_of: Vec<Vec<LitStr>>,
    pub(super) at_least_one_of: Vec<Vec<LitStr>>,
    pub(super) examples: Vec<Expr>,
    pub(super) blocking: Option<Ident>,
    pub(super) timeout_ms: Option<Keyed<u64>>,
    pub(super) empty: Option<Expr>,
    pub(super) max_output: Option<Expr>,
    /// The value lists the fields that are always kept.
    pub(super) fields: Option<Keyed<Vec<LitStr>>>,
    pub(super) compact: Option<Keyed<Vec<LitStr>>>,
    pub(super) items: Option<Expr>,
    pub(super) confirm: bool,
    /// The function in `confirm = path`.
    pub(super) prompt: Option<ExprPath>,
    pub(super) once_ms: Option<Keyed<u64>>,
    pub(super) allow_missing_docs: bool,
    pub(super) allow: Vec<LitStr>,
    pub(super) krate: Option<Path>,
}

impl Options {
    pub(super) fn read(tokens: TokenStream, errors: &mut Errors) -> Self {
        let mut options = Self::default();
        for entry in GRAMMAR.read(tokens, errors) {
            options.set(&entry, errors);
        }
        options
    }

    fn set(&mut self, entry: &Entry, errors: &mut Errors) {
        match entry.name {
            "read_only" => self.set_effect("ReadOnly", entry, errors),
            "writes" => self.set_effect("Writes", entry, errors),
            "destructive" => self.set_effect("Destructive", entry, errors),
            "idempotent" => self.idempotent = entry.flag(errors),
            "closed_world" => self.closed_world = entry.flag(errors),
            "name" => self.name = entry.string(errors),
            "title" => self.title = entry.string_expr(errors),
            "description" => {
                self.description = entry.string_expr(errors);
                self.described = true;
            }
            "tags" => self.tags = entry.list(errors, Expr::parse),
            "exactly_one_of" => self.exactly_one_of.push(entry.list(errors, name)),
            "at_least_one_of" => self.at_least_one_of.push(entry.list(errors, name)),
            "example" => self.examples.extend(entry.string_expr(errors)),
            "blocking" => self.blocking = Some(entry.flag_key(errors)),
            "timeout" => self.timeout_ms = duration(entry, errors),
            "empty" => self.empty = entry.string_expr(errors),
            "max_output" => self.max_output = entry.value_as(errors, length),
            "fields" if entry.is_bare() => self.fields = Some(entry.keyed(Vec::new())),
            "fields" => self.fields = Some(entry.keyed(entry.list(errors, always).concat())),
            "compact" => self.compact = Some(entry.keyed(entry.list(errors, name))),
            "items" => self.items = entry.string_expr(errors),
            "confirm" if entry.is_bare() => self.confirm = true,
            "confirm" => (self.confirm, self.prompt) = (true, entry.value_as(errors, function)),
            "once" => self.once_ms = duration(entry, errors),
            "allow" => {
                for rule in entry.list(errors, name) {
                    allow::check(&rule, errors);
                    if rule.value() == allow::MISSING_DOCS {
                        self.allow_missing_docs = true;
                    } else {
                        self.allow.push(rule);
                    }
                }
            }
            "crate" => self.krate = entry.path(errors),
            other => unreachable!("`{other}` is in the grammar but is not read"),
        }
    }

    fn set_effect(&mut self, effect: &'static str, entry: &Entry, errors: &mut Errors) {
        let key = entry.flag_key(errors);
        if self.effect.replace(effect).is_some() {
            let message = "a tool has one effect; keep one of `read_only`, `writes` and \
                `destructive` (which includes writing)";
            errors.at(key, message);
        }
    }
}

/// Parses `always(a, b)`.
fn always(input: ParseStream<'_>) -> syn::Result<Vec<LitStr>> {
    if input.parse::<Ident>()? != "always" {
        return Err(input.error("expected `always`"));
    }
    let list;
    syn::parenthesized!(list in input);
    let names = list.parse_terminated(name, Token![,])?;
    Ok(names.into_iter().collect())
}

fn function(expr: &Expr) -> Option<ExprPath> {
    match peel_expr(expr) {
        Expr::Path(path) => Some(path.clone()),
        _ => None,
    }
}

/// A positive integer, or an expression that may be a constant one.
fn length(expr: &Expr) -> Option<Expr> {
    let possible = integer(expr).map_or(literal(expr).is_none(), |value| value > 0);
    possible.then(|| expr.clone())
}

fn duration(entry: &Entry, errors: &mut Errors) -> Option<Keyed<u64>> {
    let text = entry.string(errors)?;
    let Some(millis) = millis(&text.value()) else {
        let message = "expected a whole number above zero and a unit (`ms`, `s`, `m`, `h` or `d`), \
            such as \"500ms\" or \"10s\"";
        errors.at(text, message);
        return None;
    };
    Some(entry.keyed(millis))
}

fn millis(text: &str) -> Option<u64> {
    let (count, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let unit = match unit {
        "ms" => 1,
        "s" => 1_000,
        "m" => 60_000,
        "h" => 3_600_000,
        "d" => 86_400_000,
        _ => return None,
    };
    let millis = count.parse::<u64>().ok()?.checked_mul(unit)?;
    (millis > 0).then_some(millis)
}

#[cfg(test)]
mod tests {
    use super::millis;

    #[test]
    fn durations_need_a_positive_count_and_a_unit() {
        assert_eq!(millis("250ms"), Some(250));
        assert_eq!(millis("2m"), Some(120_000));
        assert_eq!(millis("1d"), Some(86_400_000));
        for bad in ["", "10", "s", "0s", "-1s", "1.5s", "99999999999999999d"] {
            assert_eq!(millis(bad), None, "{bad}");
        }
    }
}
