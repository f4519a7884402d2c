//! An error type as a list of checked cases: one for each variant, or one for a struct.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Data, DeriveInput, Fields, Member, Path, Type};

use super::mapping::Mapping;
use super::template::Template;
use crate::errors::Errors;
use crate::options::Grammar;

const ON_FIELD: Grammar = Grammar::new(
    "in `#[tool_error(..)]` on a field",
    &["did_you_mean", "retry_after"],
);

pub(super) struct Model<'a> {
    pub(super) krate: Option<Path>,
    pub(super) cases: Vec<Case<'a>>,
}

pub(super) struct Case<'a> {
    /// The path of the variant or the struct, for a pattern.
    pub(super) path: TokenStream,
    pub(super) action: Action<'a>,
}

pub(super) enum Action<'a> {
    Transparent(Member, &'a Type),
    Map(Box<Mapped<'a>>),
}

pub(super) struct Mapped<'a> {
    pub(super) kind: &'static str,
    pub(super) mapping: Mapping,
    pub(super) message: Option<Template>,
    pub(super) hint: Option<Template>,
    pub(super) did_you_mean: Option<(Member, &'a Type)>,
    pub(super) retry_after: Option<(Member, &'a Type)>,
}

impl Mapped<'_> {
    /// Whether the model reads the type's `Display` text.
    pub(super) fn uses_display(&self) -> bool {
        self.message.is_none() && !matches!(self.kind, "database_error" | "unknown")
    }
}

impl<'a> Model<'a> {
    pub(super) fn read(input: &'a DeriveInput, errors: &mut Errors) -> Self {
        let name = &input.ident;
        let outer = Mapping::read(&input.attrs, errors);
        let mut cases = Vec::new();
        match &input.data {
            Data::Struct(data) => {
                let action = action(name, &data.fields, outer.clone(), errors);
                let path = quote!(#name);
                cases.extend(action.map(|action| Case { path, action }));
            }
            Data::Enum(data) => {
                if let (None, Some(detail), false) = (&outer.kind, &outer.detail, outer.has_errors)
                {
                    let message = format!(
                        "on an enum, `{detail}` is part of the default mapping, which needs a kind; \
                        add one, or move `{detail}` to a variant"
                    );
                    errors.at(detail, message);
                }
                for variant in &data.variants {
                    let own = Mapping::read(&variant.attrs, errors);
                    if let Some(path) = &own.krate {
                        errors.at(path, "give `crate = ..` once, on the enum");
                    }
                    let ident = &variant.ident;
                    let action = action(ident, &variant.fields, own.or(&outer), errors);
                    let path = quote!(#name::#ident);
                    cases.extend(action.map(|action| Case { path, action }));
                }
            }
            Data::Union(data) => {
                errors.at(
                    data.union_token,
                    "`ToolError` is derived for an enum or a struct",
                );
            }
        }
        let krate = outer.krate;
        Self { krate, cases }
    }
}

fn action<'a>(
    name: &Ident,
    fields: &'a Fields,
    mapping: Mapping,
    errors: &mut Errors,
) -> Option<Action<'a>> {
    let (mut did_you_mean, mut retry_after, mut marked) = (None, None, None);
    for (field, member) in fields.iter().zip(fields.members()) {
        for entry in ON_FIELD.read_attributes("tool_error", &field.attrs, errors) {
            let slot = match entry.name {
                "did_you_mean" => &mut did_you_mean,
                _ => &mut retry_after,
            };
            let key = entry.flag_key(errors);
            if slot.replace((member.clone(), &field.ty)).is_some() {
                errors.at(&key, format!("only one field can be `{key}`; remove one"));
            }
            marked = Some(key);
        }
    }

    let Some(kind) = mapping.kind else {
        if !mapping.has_errors {
            let message = format!(
                "say what kind of failure `{name}` is, as in `#[tool_error(not_found)]`; the kinds \
                are `invalid_arguments`, `not_found`, `conflict`, `forbidden`, `rate_limited`, \
                `unavailable`, `timeout` and, hidden from the model, `database_error` and `unknown`"
            );
            errors.at(name, message);
        }
        return None;
    };
    if kind == "transparent" {
        if let Some(extra) = mapping.detail.or(marked) {
            let message = format!(
                "`transparent` leaves everything to the inner error; \
                remove `{extra}`, or name a kind instead"
            );
            errors.at(extra, message);
        }
        return transparent(name, fields, errors);
    }
    let mut template = |text: Option<_>| Some(Template::read(text?, fields, errors));
    Some(Action::Map(Box::new(Mapped {
        kind,
        message: template(mapping.message.as_ref()),
        hint: template(mapping.hint.as_ref()),
        mapping,
        did_you_mean,
        retry_after,
    })))
}

fn transparent<'a>(name: &Ident, fields: &'a Fields, errors: &mut Errors) -> Option<Action<'a>> {
    if fields.len() != 1 {
        let message = "`transparent` needs exactly one field, the inner error; name a kind instead";
        errors.at(name, message);
        return None;
    }
    let (field, member) = fields.iter().zip(fields.members()).next()?;
    Some(Action::Transparent(member, &field.ty))
}
