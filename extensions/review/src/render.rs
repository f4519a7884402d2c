//! A tool as a page for people.

use serde_json::Value;
use tool_runtime::{Declaration, Effect};

use crate::{meta, tokens};

/// Keywords that the page tells in its own way.
const TOLD: [&str; 16] = [
    "type",
    "description",
    "title",
    "properties",
    "required",
    "items",
    "additionalProperties",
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
const DEEPEST: usize = 32;

/// One tool in plain text: its name and [`tokens`], its hints and description, then its parameters,
/// output, errors and examples. Only the first line and the headings are not indented.
///
/// The tool's own text is not escaped; do that before it goes to a terminal.
pub fn render(tool: &Declaration) -> String {
    let mut page = Page(format!(
        "{} ({} tokens)\n",
        tool.name().replace('\n', "\\n"),
        tokens(tool)
    ));
    page.text(1, &hints(tool).join(", "));
    page.0.push('\n');
    page.text(
        1,
        if tool.description().is_empty() {
            "(no description)"
        } else {
            tool.description()
        },
    );

    page.heading("Parameters");
    let (input, before) = (tool.input_schema(), page.0.len());
    page.text(1, input["description"].as_str().unwrap_or_default());
    page.text(1, &limits(input).join(", "));
    page.root(input);
    for group in meta::groups(tool) {
        page.text(1, &format!("Give {group}."));
    }
    if page.0.len() == before {
        page.text(1, "(none)");
    }
    if let Some(output) = tool.output_schema() {
        page.heading("Output");
        if output.get("properties").is_none() {
            page.text(1, &kind(output, 0));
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
    let says = tool
        .annotations()
        .is_some_and(|hints| hints.contains_key("destructiveHint"));
    match tool.effect() {
        Effect::ReadOnly => "read-only",
        Effect::Writes => "writing",
        _ if says => "destructive",
        _ => "destructive by default",
    }
}

fn hints(tool: &Declaration) -> Vec<String> {
    let mut hints: Vec<_> = tool
        .title()
        .map(|title| format!("\"{title}\""))
        .into_iter()
        .collect();
    let flags = [
        (true, effect(tool)),
        (
            tool.is_idempotent() && !tool.is_read_only(),
            "safe to repeat",
        ),
        (tool.is_closed_world(), "confined to the application"),
        (tool.needs_confirmation(), "waits for approval"),
    ];
    hints.extend(
        flags
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, words)| words.to_owned()),
    );
    hints.extend(tool.once().map(|window| format!("runs once in {window:?}")));
    hints.extend(tool.tags().map(|tag| format!("tag {tag}")));
    hints
}

fn word(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

fn kind(schema: &Value, depth: usize) -> String {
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
        (Value::Array(names), ..) => either(names, word),
        (name, ..) if name == "array" && depth < DEEPEST => {
            let limits = limits(&schema["items"]);
            let each = if limits.is_empty() {
                String::new()
            } else {
                format!(" ({})", limits.join(", "))
            };
            format!("list of {}{each}", kind(&schema["items"], depth + 1))
        }
        (Value::String(name), ..) => name.clone(),
        _ if schema.get("anyOf").or(schema.get("oneOf")).is_some() => {
            "one of these forms".to_owned()
        }
        _ if *schema == false => "not allowed".to_owned(),
        _ => "any".to_owned(),
    }
}

fn limits(schema: &Value) -> Vec<String> {
    let untold = schema
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| !TOLD.contains(&key.as_str()));
    untold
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

    /// Shared definitions are told once, by name, so that a recursive schema ends.
    fn root(&mut self, schema: &Value) {
        self.members(schema, 1);
        let shared = ["$defs", "definitions"].map(|key| schema[key].as_object());
        for (name, definition) in shared.into_iter().flatten().flatten() {
            self.entry(&format!("where {name} is"), definition, false, 1);
        }
    }

    fn entry(&mut self, label: &str, schema: &Value, required: bool, depth: usize) {
        let mut facts = vec![kind(schema, 0)];
        facts.extend(required.then(|| "required".to_owned()));
        facts.extend(limits(schema));
        self.text(depth, &format!("{label} {}", facts.join(", ")));
        self.text(
            depth + 2,
            schema["description"].as_str().unwrap_or_default(),
        );
        self.members(schema, depth + 1);
    }

    fn members(&mut self, schema: &Value, depth: usize) {
        if depth > DEEPEST {
            return self.text(depth, "…");
        }
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let required = schema["required"]
                .as_array()
                .is_some_and(|names| names.iter().any(|other| other == name));
            self.entry(&format!("{name}:"), property, required, depth);
        }
        if schema["additionalProperties"].is_object() {
            self.entry(
                "any other key:",
                &schema["additionalProperties"],
                false,
                depth,
            );
        }
        if schema["items"].is_object() {
            self.text(
                depth + 1,
                schema["items"]["description"].as_str().unwrap_or_default(),
            );
            self.members(&schema["items"], depth);
        }
        for (key, label) in [("anyOf", "-"), ("oneOf", "-"), ("allOf", "and")] {
            for form in schema[key].as_array().into_iter().flatten() {
                self.entry(label, form, false, depth);
            }
        }
    }

    fn error(&mut self, error: &Value) {
        let mut facts = vec![word(&error["code"])];
        facts.extend(error.get("kind").map(word));
        facts.extend((error["retryable"] == true).then(|| "retryable".to_owned()));
        facts.extend(
            error
                .get("useInstead")
                .map(|tool| format!("use {} instead", word(tool))),
        );
        self.text(1, &facts.join(", "));
        self.text(3, error["hint"].as_str().unwrap_or_default());
    }
}
