//! The tools, and arguments of any size for each. With slips, every number is sent in quotes.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tool_runtime::{Declaration, Registry, Tool, tool, tools};

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Tagged {
    Is { id: u32 },
    Any { of: Vec<Tagged> },
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Untagged {
    Id(u32),
    List(Vec<Untagged>),
    Any { of: Vec<Untagged> },
}

/// Count keys.
#[tool(read_only, allow(missing_docs))]
fn keys(v: HashMap<String, u32>) -> usize {
    v.len()
}

/// Count items.
#[tool(read_only, allow(missing_docs))]
fn list(v: Vec<u32>) -> usize {
    v.len()
}

/// Add up a tree.
#[tool(read_only, allow(missing_docs))]
fn tagged(v: Tagged) -> u64 {
    match v {
        Tagged::Is { id } => id.into(),
        Tagged::Any { of } => of.into_iter().map(tagged).sum(),
    }
}

/// Add up a tree.
#[tool(read_only, allow(missing_docs))]
fn untagged(v: Untagged) -> u64 {
    match v {
        Untagged::Id(id) => id.into(),
        Untagged::List(of) | Untagged::Any { of } => of.into_iter().map(untagged).sum(),
    }
}

pub(crate) fn registry() -> Registry {
    let item = json!({"type": "object", "properties": {"id": {"type": "integer"}}});
    let schema = json!({"type": "object", "properties": {"v": {"type": "array", "items": item, "uniqueItems": true}}});
    let unique = Tool::dynamic(
        Declaration::new("unique", "Count items.", schema),
        |(), arguments| async move { Ok(arguments["v"].as_array().map(Vec::len).into()) },
    );
    let built = Registry::builder()
        .tools(tools![keys, list, tagged, untagged])
        .tools(unique)
        .build();
    built.expect("the tools are sound")
}

pub(crate) struct Shape {
    pub(crate) name: &'static str,
    pub(crate) tool: &'static str,
    /// One item, with `#` for its number as a value and `@` within a key.
    item: &'static str,
    /// What goes around the items, and how many times.
    around: (&'static str, &'static str, usize),
}

/// In a union, all the items lie ten levels down, where going over them once a level would show.
pub(crate) const ALL: &[Shape] = &[
    Shape {
        name: "Many keys",
        tool: "keys",
        item: r#""key@":#"#,
        around: ("{", "}", 1),
    },
    Shape {
        name: "A long list",
        tool: "list",
        item: "#",
        around: ("[", "]", 1),
    },
    Shape {
        name: "`uniqueItems`",
        tool: "unique",
        item: r#"{"id":#}"#,
        around: ("[", "]", 1),
    },
    Shape {
        name: "Tagged union",
        tool: "tagged",
        item: r#"{"op":"is","id":#}"#,
        around: (r#"{"op":"any","of":["#, "]}", 10),
    },
    Shape {
        name: "Untagged union",
        tool: "untagged",
        item: "#",
        around: (r#"{"of":["#, "]}", 10),
    },
];

impl Shape {
    pub(crate) fn text(&self, bytes: usize, slips: bool) -> String {
        let (open, close, levels) = self.around;
        let quote = if slips { "\"" } else { "" };
        let mut items = String::new();
        // Numbers of one length, so that each size has the same bytes for each item.
        for number in 1_000_000.. {
            let item = self.item.replace('@', &number.to_string());
            items += &item.replace('#', &format!("{quote}{number}{quote}"));
            if items.len() >= bytes {
                break;
            }
            items.push(',');
        }
        format!(
            r#"{{"v":{}{items}{}}}"#,
            open.repeat(levels),
            close.repeat(levels)
        )
    }
}
