//! A `message` or `hint` with `{field}` in it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{Fields, LitStr, Member};

use crate::errors::{Errors, choices};
use crate::paths::{local, local_at};

pub(super) struct Template {
    /// The text with each field's name replaced by that of its variable.
    format: LitStr,
    pub(super) members: Vec<Member>,
}

impl Template {
    pub(super) fn read(text: &LitStr, fields: &Fields, errors: &mut Errors) -> Self {
        let mut members = Vec::new();
        let format = rewrite(&text.value(), fields, &mut members).unwrap_or_else(|message| {
            errors.at(text, message);
            String::new()
        });
        let format = LitStr::new(&format, text.span());
        Self { format, members }
    }

    /// An expression for the `String`, given the fields' variables.
    pub(super) fn format(&self) -> TokenStream {
        let format = &self.format;
        let names = self.members.iter().map(variable);
        let values = self.members.iter();
        let values = values.map(|member| local_at(&variable_name(member), format));
        quote!(::std::format!(#format #(, #names = #values)*))
    }
}

/// The variable that a pattern binds a field to.
pub(super) fn variable(member: &Member) -> Ident {
    local(&variable_name(member))
}

pub(super) fn variable_name(member: &Member) -> String {
    format!("field_{}", member_name(member))
}

fn member_name(member: &Member) -> String {
    match member {
        Member::Named(ident) => ident.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

fn rewrite(mut text: &str, fields: &Fields, used: &mut Vec<Member>) -> Result<String, String> {
    let mut format = String::new();
    while let Some(start) = text.find(['{', '}']) {
        let (before, rest) = text.split_at(start);
        format.push_str(before);
        if rest.starts_with("{{") || rest.starts_with("}}") {
            format.push_str(&rest[..2]);
            text = &rest[2..];
            continue;
        }
        let Some((inside, after)) = rest.strip_prefix('{').and_then(|it| it.split_once('}')) else {
            return Err("a brace here has no partner; write `{{` or `}}` for a plain one".into());
        };
        let (name, style) = inside.split_at(inside.find(':').unwrap_or(inside.len()));
        let member = field(name.trim().trim_start_matches("r#"), fields)?;
        format.push_str(&format!("{{{}{style}}}", variable(&member)));
        if used
            .iter()
            .all(|it| member_name(it) != member_name(&member))
        {
            used.push(member);
        }
        text = after;
    }
    Ok(format + text)
}

fn field(name: &str, fields: &Fields) -> Result<Member, String> {
    if name.is_empty() {
        return Err("name a field between the braces, as in `{id}` or `{0}`".into());
    }
    if let Some(member) = fields.members().find(|it| member_name(it) == name) {
        return Ok(member);
    }
    let names: Vec<_> = fields.members().map(|it| member_name(&it)).collect();
    let choices = choices(name, "fields", &names);
    Err(format!("no field is named `{name}`; {choices}"))
}
