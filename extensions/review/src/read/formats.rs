//! The JSON formats in which APIs list tools.

use serde_json::{Map, Value, json};
use tool_runtime::Declaration;

use super::error::ReadError;

const EXPECTED: &str = "expected a tool, an array of tools, or an MCP `tools/list` result";
const SCHEMA_KEYS: [&str; 3] = ["inputSchema", "input_schema", "parameters"];

pub(super) fn declarations(value: &Value) -> Result<Vec<Declaration>, ReadError> {
    let not_tools = |found: &str| ReadError::new(format!("it holds {found}; {EXPECTED}"));
    let fields = match value {
        Value::Array(tools) => return list(tools),
        Value::Object(fields) => fields,
        other => return Err(not_tools(type_name(other))),
    };
    if let Some(tools) = fields.get("tools") {
        let wrong = || wrong_type("`tools`", tools, "an array");
        return list(tools.as_array().ok_or_else(wrong)?);
    }
    if let Some(error) = fields.get("error").filter(|error| !error.is_null()) {
        let message = error.get("message").unwrap_or(error);
        return Err(ReadError::new(format!("it is an error reply: {message}")));
    }
    if let Some(result) = fields.get("result") {
        return declarations(result).map_err(|error| error.at("`result`"));
    }
    if fields.contains_key("mcpServers") {
        return Err(ReadError::new(
            "it configures MCP servers and declares no tools; give a server's command with --mcp",
        ));
    }
    if fields.contains_key("function") || SCHEMA_KEYS.iter().any(|key| fields.contains_key(*key)) {
        return Ok(tool(value)?.into_iter().collect());
    }
    Err(not_tools(&format!("an object with {}", keys(fields))))
}

fn list(tools: &[Value]) -> Result<Vec<Declaration>, ReadError> {
    let mut found = Vec::new();
    for (index, value) in tools.iter().enumerate() {
        found.extend(tool(value).map_err(|error| error.at(format_args!("tool {}", index + 1)))?);
    }
    if found.is_empty() && !tools.is_empty() {
        return Err(ReadError::new("none of its entries declares a function"));
    }
    Ok(found)
}

/// `None` for a vendor's built-in tool, such as web search, which declares nothing.
fn tool(value: &Value) -> Result<Option<Declaration>, ReadError> {
    let inner = value.get("function").unwrap_or(value);
    let Value::Object(mut fields) = inner.clone() else {
        return Err(wrong_type("it", inner, "an object"));
    };
    if fields.contains_key("functionDeclarations") || fields.contains_key("toolSpec") {
        return Err(ReadError::new(
            "Gemini's and Bedrock's formats are not read; give the tools in MCP's, OpenAI's or Anthropic's",
        ));
    }
    let key = SCHEMA_KEYS
        .into_iter()
        .find(|key| fields.get(*key).is_some_and(|schema| !schema.is_null()));
    let tool_type = value["type"].as_str();
    if key.is_none()
        && tool_type.is_some_and(|tool_type| !["function", "custom"].contains(&tool_type))
    {
        return Ok(None);
    }
    let Some(name) = inner["name"].as_str() else {
        return Err(match fields.get("name") {
            Some(name) => wrong_type("its `name`", name, "a string"),
            None => ReadError::new(format!("it has no `name`; it has {}", keys(&fields))),
        });
    };
    let invalid = |cause: String| ReadError::new(cause).at(format_args!("`{name}`"));
    let wrong = |key, expected| wrong_type(&format!("`{name}`: `{key}`"), &inner[key], expected);
    let schema = match key {
        Some(key) if inner[key].is_object() => inner[key].clone(),
        Some(key) => return Err(wrong(key, "a JSON Schema object")),
        // OpenAI lets a function with no parameters leave them out.
        None if tool_type == Some("function") => {
            json!({"type": "object", "properties": {}, "additionalProperties": false})
        }
        None => {
            return Err(invalid(format!(
                "it has no `inputSchema`, `input_schema` or `parameters`; it has {}",
                keys(&fields)
            )));
        }
    };
    for (key, expected) in [
        ("description", "a string"),
        ("title", "a string"),
        ("annotations", "an object"),
        ("_meta", "an object"),
        ("icons", "an array"),
    ] {
        if !["null", expected].contains(&type_name(&inner[key])) {
            return Err(wrong(key, expected));
        }
    }
    if key != Some("inputSchema") {
        // The rest says how one request uses the tool, not what the tool is.
        fields.retain(|key, _| {
            [
                "name",
                "title",
                "description",
                "annotations",
                "outputSchema",
                "_meta",
            ]
            .contains(&key.as_str())
        });
    }
    fields.insert("inputSchema".to_owned(), schema);
    let mut declaration: Declaration =
        serde_json::from_value(fields.into()).map_err(|error| invalid(error.to_string()))?;
    if let Some(examples) = inner.get("input_examples") {
        declaration.set_meta(tool_schema::meta::EXAMPLES, examples.clone());
    }
    Ok(Some(declaration))
}

fn wrong_type(subject: &str, value: &Value, expected: &str) -> ReadError {
    let actual = type_name(value);
    ReadError::new(format!("{subject} is {actual}, not {expected}"))
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "an array",
        Value::Object(_) => "an object",
    }
}

fn keys(fields: &Map<String, Value>) -> String {
    let keys: Vec<_> = fields
        .keys()
        .take(8)
        .map(|key| format!("`{key}`"))
        .collect();
    match keys.len() {
        0 => "no keys".to_owned(),
        1 => format!("the key {}", keys[0]),
        _ => format!("the keys {}", keys.join(", ")),
    }
}
