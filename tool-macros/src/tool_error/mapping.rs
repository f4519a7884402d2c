//! The options of `#[tool_error(..)]` on a type or a variant.

use proc_macro2::Ident;
use syn::{Attribute, LitStr, Path};

use crate::errors::Errors;
use crate::options::{Entry, Grammar};
use crate::syntax::is_tool_name;

const GRAMMAR: Grammar = Grammar {
    place: "in `#[tool_error(..)]`",
    usages: &[
        "not_found",
        "invalid_arguments",
        "conflict",
        "forbidden",
        "rate_limited",
        "unavailable",
        "timeout",
        "database_error",
        "unknown",
        "transparent",
        "code = \"order_shipped\"",
        "message = \"No order has the id {id}.\"",
        "hint = \"Check the spelling.\"",
        "use_instead = \"search_orders\"",
        "retryable = true",
        "crate = path::to::runtime",
    ],
    repeatable: &[],
    advice: |word| match word {
        "unknown_tool"
        | "confirmation_required"
        | "in_progress"
        | "cancelled"
        | "limit_reached" => Some(format!(
            "only the runtime raises `{word}`; choose a kind such as `conflict` or `unavailable`, \
            and add `code = \"..\"` for a finer name"
        )),
        "did_you_mean" | "retry_after" => Some(format!(
            "`{word}` goes on the field that holds the value: `#[tool_error({word})]`"
        )),
        _ => None,
    },
};

const INVALID_CODE: &str = "a code is one word for programs to match, such as \"order_shipped\"; \
    put a sentence in `message`";
const INVALID_TOOL: &str = "`use_instead` is the name of one tool, such as \"search_orders\"; \
    put a sentence in `hint`";

#[derive(Clone, Default)]
pub(super) struct Mapping {
    /// The name of a kind, or `transparent`.
    pub(super) kind: Option<&'static str>,
    pub(super) code: Option<LitStr>,
    pub(super) message: Option<LitStr>,
    pub(super) hint: Option<LitStr>,
    pub(super) use_instead: Option<LitStr>,
    pub(super) retryable: Option<bool>,
    pub(super) krate: Option<Path>,
    /// The first option that requires a kind, such as `code` or `hint`.
    pub(super) detail: Option<Ident>,
    /// Whether an option was invalid, in which case it may have been meant as the kind.
    pub(super) has_errors: bool,
}

impl Mapping {
    pub(super) fn read(attrs: &[Attribute], errors: &mut Errors) -> Self {
        let before = errors.count();
        let mut mapping = Self::default();
        for entry in GRAMMAR.read_attributes("tool_error", attrs, errors) {
            mapping.set(&entry, errors);
        }
        mapping.has_errors = errors.count() > before;
        mapping
    }

    fn set(&mut self, entry: &Entry, errors: &mut Errors) {
        match entry.name {
            "code" => self.code = identifier(entry, INVALID_CODE, errors),
            "message" => self.message = entry.string(errors),
            "hint" => self.hint = entry.string(errors),
            "use_instead" => self.use_instead = identifier(entry, INVALID_TOOL, errors),
            "retryable" => self.retryable = entry.boolean(errors),
            "crate" => return self.krate = entry.path(errors),
            kind => return self.set_kind(entry.flag_key(errors), kind, errors),
        }
        self.detail.get_or_insert_with(|| entry.key.clone());
    }

    fn set_kind(&mut self, key: Ident, kind: &'static str, errors: &mut Errors) {
        if let Some(first) = self.kind {
            let message = format!("an error has one kind; keep either `{first}` or `{kind}`");
            errors.at(key, message);
        } else {
            self.kind = Some(kind);
        }
    }

    /// A variant that names no kind takes the enum's, along with the options that it does not set.
    pub(super) fn or(self, default: &Self) -> Self {
        if self.kind.is_some() {
            return self;
        }
        let default = default.clone();
        Self {
            kind: default.kind,
            code: self.code.or(default.code),
            message: self.message.or(default.message),
            hint: self.hint.or(default.hint),
            use_instead: self.use_instead.or(default.use_instead),
            retryable: self.retryable.or(default.retryable),
            krate: None,
            detail: self.detail.or(default.detail),
            has_errors: self.has_errors || default.has_errors,
        }
    }
}

/// A string with the syntax of a tool's name.
fn identifier(entry: &Entry, message: &str, errors: &mut Errors) -> Option<LitStr> {
    let text = entry.string(errors)?;
    if !is_tool_name(&text.value()) {
        errors.at(&text, message);
    }
    Some(text)
}
