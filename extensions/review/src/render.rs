//! Renders a declaration as plain text for people to read.

use std::collections::HashSet;

use serde_json::Value;
use tool_runtime::{Declaration, Effect};
use tool_schema::raw;

use crate::tokens::tokens;
use crate::{keywords, meta};

/// The keywords that have a layout of their own. Any other is printed as a constraint.
const LAID_OUT: [&str; 22] = [
    "type",
    "description",
    "title",
    "properties",
    "required",
    "items",
    "prefixItems",
    "additionalItems",
    "additionalProperties",
    "propertyNames",
    "dependentRequired",
    "dependentSchemas",
    "dependencies",
    "enum",
    "const",
    "anyOf",
    "oneOf",
    "allOf",
    "$ref",
    "$defs",
    "definitions",
    "$schema",
];
const MAX_DEPTH: usize = 32;

/// One tool in plain text: its name and [`tokens`], its hints and description, then its parameters,
/// output, errors and examples. Only the first line and the headings are not indented.
///
/// The tool's own text is not escaped; do that before it goes to a terminal.
///
/// ```
/// # use tool_runtime::{Declaration, serde_json::json};
/// let schema = json!({"type": "object", "required": ["city"], "properties": {"city": {"type": "string"}}});
/// let page = tool_review::render(&Declaration::new("get_time", "Tell the time.", schema));
/// assert!(page.ends_with("Tell the time.\n\nParameters\n  city: string, required\n"));
/// ```
pub fn render(tool: &Declaration) -> String {
    let name = tool.name().replace('\n', "\\n");
    let mut page = Page(format!("{name} ({} tokens)\n", tokens(tool)));
    page.text(1, &hints(tool).join(", "));
    page.0.push('\n');
    match tool.description() {
        "" => page.text(1, "(no description)"),
        description => page.text(1, description),
    }

    page.heading("Parameters");
    let (input, before) = (tool.input_schema(), page.0.len());
    page.description(1, input);
    page.text(1, &constraints(input).join(", "));
    page.root(input);
    for group in meta::groups(tool) {
        page.text(1, &format!("Give {group}."));
    }
    for (alias, name) in meta::aliases(tool) {
        page.text(1, &format!("`{alias}` is accepted for `{name}`."));
    }
    if page.0.len() == before {
        let is_open = input.get("properties").is_none() && input["additionalProperties"] != false;
        page.text(1, if is_open { "(any keys)" } else { "(none)" });
    }
    if let Some(output) = tool.output_schema() {
        page.heading("Output");
        if output.get("properties").is_none() {
            page.text(1, &type_label(output, 0));
        }
        page.root(output);
    }
    if !meta::errors(tool).is_empty() {
        page.heading("Errors");
        meta::errors(tool)
            .iter()
            .for_each(|error| page.error(error));
    }
    if !tool.examples().is_empty() {
        page.heading("Examples");
        tool.examples()
            .iter()
            .for_each(|example| page.text(1, &example.to_string()));
    }
    page.0
}

pub(crate) fn effect(tool: &Declaration) -> &'static str {
    let declared = tool
        .annotations()
        .is_some_and(|hints| hints.contains_key("destructiveHint"));
    match tool.effect() {
        Effect::ReadOnly => "read-only",
        Effect::Writes => "writing",
        _ if declared => "destructive",
        _ => "destructive by default",
    }
}

fn hints(tool: &Declaration) -> Vec<String> {
    let mut hints = Vec::from_iter(tool.title().map(|title| format!("\"{title}\"")));
    hints.push(effect(tool).to_owned());
    if tool.is_idempotent() && !tool.is_read_only() {
        hints.push("safe to repeat".to_owned());
    }
    if tool.is_closed_world() {
        hints.push("confined to the application".to_owned());
    }
    if tool.needs_confirmation() {
        hints.push("waits for approval".to_owned());
    }
    hints.extend(tool.once().map(|window| format!("runs once in {window:?}")));
    hints.extend(tool.tags().map(|tag| format!("tag {tag}")));
    hints
}

fn unquoted(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

fn type_label(schema: &Value, depth: usize) -> String {
    let either = |values: &[Value], show: fn(&Value) -> String| {
        values.iter().map(show).collect::<Vec<_>>().join(" | ")
    };
    match (
        &schema["type"],
        schema["enum"].as_array(),
        schema.get("const"),
        schema["$ref"].as_str(),
    ) {
        (_, _, Some(only), _) => only.to_string(),
        (_, Some(values), ..) => either(values, Value::to_string),
        (.., Some(reference)) => reference.rsplit('/').next().unwrap_or_default().to_owned(),
        (Value::Array(names), ..) => either(names, unquoted),
        (name, ..) if name == "array" && !keywords::items(schema).0.is_empty() => {
            "tuple".to_owned()
        }
        (name, ..) if name == "array" && depth < MAX_DEPTH => {
            let each = type_label(&schema["items"], depth + 1);
            match constraints(&schema["items"]).as_slice() {
                [] => format!("list of {each}"),
                constraints => format!("list of {each} ({})", constraints.join(", ")),
            }
        }
        (Value::String(name), ..) => name.clone(),
        _ if schema.get("anyOf").or(schema.get("oneOf")).is_some() => {
            "one of these forms".to_owned()
        }
        _ if *schema == false => "not allowed".to_owned(),
        _ => "any".to_owned(),
    }
}

fn constraints(schema: &Value) -> Vec<String> {
    raw::members(Some(schema))
        .filter(|(key, _)| !LAID_OUT.contains(&key.as_str()))
        .map(|(key, value)| format!("{key} {value}"))
        .collect()
}

struct Page(String);

impl Page {
    fn heading(&mut self, heading: &str) {
        self.0 += &format!("\n{heading}\n");
    }

    fn text(&mut self, depth: usize, text: &str) {
        for line in text.lines() {
            self.0 += format!("{}{line}", "  ".repeat(depth)).trim_end();
            self.0.push('\n');
        }
    }

    fn description(&mut self, depth: usize, schema: &Value) {
        self.text(depth, schema["description"].as_str().unwrap_or_default());
    }

    /// Shared definitions are printed once, by name, so that a recursive schema ends.
    fn root(&mut self, schema: &Value) {
        self.members(schema, 1);
        let shared = ["$defs", "definitions"].map(|key| schema[key].as_object());
        for (name, definition) in shared.into_iter().flatten().flatten() {
            self.entry(&format!("where {name} is"), definition, false, 1);
        }
    }

    fn entry(&mut self, label: &str, schema: &Value, required: bool, depth: usize) {
        let mut facts = vec![type_label(schema, 0)];
        facts.extend(required.then(|| "required".to_owned()));
        facts.extend(constraints(schema));
        self.text(depth, &format!("{label} {}", facts.join(", ")));
        self.description(depth + 2, schema);
        self.members(schema, depth + 1);
    }

    fn members(&mut self, schema: &Value, depth: usize) {
        if depth > MAX_DEPTH {
            return self.text(depth, "…");
        }
        let required: HashSet<_> = raw::strings(schema.get("required")).collect();
        for (name, property) in raw::members(schema.get("properties")) {
            let required = required.contains(name.as_str());
            self.entry(&format!("{name}:"), property, required, depth);
        }
        if let rest @ Value::Object(_) = &schema["additionalProperties"] {
            self.entry("any other key:", rest, false, depth);
        }
        if let Some(names) = schema.get("propertyNames") {
            self.entry("the name of each key:", names, false, depth);
        }
        for (name, others) in keywords::dependent_required(schema) {
            let others = Vec::from_iter(raw::strings(Some(others)));
            if !others.is_empty() {
                self.text(depth, &format!("`{name}` needs `{}`.", others.join("`, `")));
            }
        }
        for (name, dependent) in keywords::dependent_schemas(schema) {
            self.text(depth, &format!("`{name}` needs this too:"));
            self.dependent(dependent, depth + 1);
        }
        self.items(schema, depth);
        for (key, label) in [("anyOf", "-"), ("oneOf", "-"), ("allOf", "and")] {
            for branch in raw::list(schema.get(key)) {
                self.entry(label, branch, false, depth);
            }
        }
    }

    /// Such a schema often requires keys that it does not describe, which `members` leaves out.
    fn dependent(&mut self, schema: &Value, depth: usize) {
        for name in raw::strings(schema.get("required")) {
            if schema["properties"].get(name).is_none() {
                self.text(depth, &format!("{name}: required"));
            }
        }
        let mut facts = constraints(schema);
        let label = type_label(schema, 0);
        facts.extend((label != "any").then_some(label));
        self.text(depth, &facts.join(", "));
        self.description(depth, schema);
        self.members(schema, depth);
    }

    fn items(&mut self, schema: &Value, depth: usize) {
        let (positions, rest) = keywords::items(schema);
        for (at, position) in positions.iter().enumerate() {
            self.entry(&format!("[{at}]:"), position, false, depth);
        }
        match rest {
            Some(rest) if !positions.is_empty() => {
                self.entry("any later item:", rest, false, depth)
            }
            Some(each) if each.is_object() => {
                self.description(depth + 1, each);
                self.members(each, depth);
            }
            _ => {}
        }
    }

    fn error(&mut self, error: &Value) {
        let mut facts = vec![unquoted(&error["code"])];
        facts.extend(error.get("kind").map(unquoted));
        facts.extend((error["retryable"] == true).then(|| "retryable".to_owned()));
        if let Some(tool) = error.get("useInstead") {
            facts.push(format!("use {} instead", unquoted(tool)));
        }
        self.text(1, &facts.join(", "));
        self.text(3, error["hint"].as_str().unwrap_or_default());
    }
}
