//! What a model is told about a tool, in MCP's shape.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};
use tool_schema::{meta, raw};

/// Whether a tool changes anything. In `#[tool]`, it is the option `read_only`, `writes` or `destructive`.
///
/// Clients use it to decide when to ask the user, and [`Registry::call_all`](crate::Registry::call_all) to decide which
/// calls may run concurrently. Nothing checks that the function keeps to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effect {
    /// Changes nothing.
    ReadOnly,
    /// Adds or changes things, and destroys nothing.
    Writes,
    /// May delete or overwrite. This is the default for a tool that declares no effect.
    Destructive,
}

/// What a model is told about a tool: its name, description, schemas and hints.
///
/// [`Registry::declarations`](crate::Registry::declarations) gives one for each tool.
///
/// ```
/// use tool_runtime::{Effect, Registry, tool, tools};
///
/// /// Book seats.
/// #[tool(writes, tags("travel"))]
/// fn book(
///     /// How many seats.
///     #[arg(range = 1..=8)]
///     seats: u8,
/// ) {
/// }
///
/// let registry: Registry = Registry::new(tools![book])?;
/// let declaration = registry.declaration("book").unwrap();
/// assert_eq!(declaration.description(), "Book seats.");
/// assert_eq!(declaration.input_schema()["properties"]["seats"]["maximum"], 8);
/// assert_eq!(declaration.effect(), Effect::Writes);
/// assert!(declaration.tags().eq(["travel"]));
/// # Ok::<(), tool_runtime::BuildError>(())
/// ```
///
/// It serializes to, and deserializes from, the JSON of an MCP tool, and keeps any keys that it does not know. It is
/// cheap to clone. See [declarations](crate::manual::declarations) for how a function becomes one.
#[derive(Debug, Clone, PartialEq)]
pub struct Declaration(Arc<Fields>);

// The fields are shared, so that a view of a large registry copies no schema.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a tool declaration")]
struct Fields {
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    input_schema: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    output_schema: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    annotations: Option<Map<String, Value>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    icons: Option<Vec<Value>>,
    #[serde(default, rename = "_meta", skip_serializing_if = "Option::is_none")]
    meta: Option<Map<String, Value>>,
    #[serde(flatten)]
    other: Map<String, Value>,
}

impl Declaration {
    /// Makes a declaration by hand, for [`Tool::dynamic`](crate::Tool::dynamic).
    ///
    /// It has no hints, so the tool counts as destructive until you call [`with_effect`](Self::with_effect).
    ///
    /// ```
    /// # use tool_runtime::{Declaration, Effect, serde_json::json};
    /// let schema = json!({"type": "object", "properties": {}});
    /// let declaration = Declaration::new("get_time", "Tell the time.", schema).with_effect(Effect::ReadOnly);
    /// assert_eq!(json!(declaration)["annotations"]["readOnlyHint"], true);
    /// ```
    pub fn new(
        name: impl Into<String>,
        description: impl Into<String>,
        input_schema: Value,
    ) -> Self {
        Self(Arc::new(Fields {
            name: name.into(),
            title: None,
            description: Some(description.into()).filter(|text| !text.is_empty()),
            input_schema,
            output_schema: None,
            annotations: None,
            icons: None,
            meta: None,
            other: Map::new(),
        }))
    }

    fn fields(&mut self) -> &mut Fields {
        Arc::make_mut(&mut self.0)
    }

    pub(crate) fn set_name(&mut self, name: String) {
        self.fields().name = name;
    }

    pub(crate) fn input_schema_mut(&mut self) -> &mut Value {
        &mut self.fields().input_schema
    }

    /// Declares whether the tool only reads, writes, or may destroy.
    #[must_use]
    pub fn with_effect(self, effect: Effect) -> Self {
        self.with_hint("readOnlyHint", effect == Effect::ReadOnly)
            .with_hint("destructiveHint", effect == Effect::Destructive)
    }

    /// Declares whether the tool is idempotent: repeating a call with the same arguments changes nothing more.
    #[must_use]
    pub fn with_idempotent(self, idempotent: bool) -> Self {
        self.with_hint("idempotentHint", idempotent)
    }

    /// Declares whether the tool works only on the application's own data, unlike a web search, for example.
    #[must_use]
    pub fn with_closed_world(self, closed_world: bool) -> Self {
        self.with_hint("openWorldHint", !closed_world)
    }

    /// Declares the JSON Schema of a successful result.
    #[must_use]
    pub fn with_output_schema(mut self, schema: Value) -> Self {
        self.fields().output_schema = Some(schema);
        self
    }

    /// Declares whether every call waits for a person's approval, as `confirm` does in `#[tool]`.
    #[must_use]
    pub fn with_confirm(mut self, confirm: bool) -> Self {
        self.set_meta(meta::CONFIRM, confirm);
        self
    }

    /// Makes a repeat of a call within `window` get the first result without running, as `once` does in `#[tool]`.
    #[must_use]
    pub fn with_once(mut self, window: Duration) -> Self {
        self.set_meta(
            meta::ONCE,
            u64::try_from(window.as_millis()).unwrap_or(u64::MAX),
        );
        self
    }

    fn with_hint(mut self, name: &str, value: bool) -> Self {
        self.fields()
            .annotations
            .get_or_insert_default()
            .insert(name.to_owned(), value.into());
        self
    }

    /// The name that a model calls, with any prefix.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The name to show to people, if the tool has one.
    pub fn title(&self) -> Option<&str> {
        self.0
            .title
            .as_deref()
            .or_else(|| self.0.annotations.as_ref()?.get("title")?.as_str())
    }

    /// What the tool does and when to use it; empty if there is none.
    pub fn description(&self) -> &str {
        self.0.description.as_deref().unwrap_or_default()
    }

    /// The JSON Schema of the arguments.
    pub fn input_schema(&self) -> &Value {
        &self.0.input_schema
    }

    /// The JSON Schema of a successful result.
    pub fn output_schema(&self) -> Option<&Value> {
        self.0.output_schema.as_ref()
    }

    /// MCP's hints as they were declared, such as `readOnlyHint`.
    pub fn annotations(&self) -> Option<&Map<String, Value>> {
        self.0.annotations.as_ref()
    }

    fn hint(&self, name: &str) -> Option<bool> {
        self.0.annotations.as_ref()?.get(name)?.as_bool()
    }

    /// Whether the tool only reads, writes, or may destroy, according to its hints.
    pub fn effect(&self) -> Effect {
        match (self.hint("readOnlyHint"), self.hint("destructiveHint")) {
            (Some(true), _) => Effect::ReadOnly,
            (_, Some(false)) => Effect::Writes,
            _ => Effect::Destructive,
        }
    }

    /// Whether the tool changes nothing.
    pub fn is_read_only(&self) -> bool {
        self.effect() == Effect::ReadOnly
    }

    /// Whether the tool is safe to repeat, as every read-only tool is.
    pub fn is_idempotent(&self) -> bool {
        self.is_read_only() || self.hint("idempotentHint") == Some(true)
    }

    /// Whether the tool is declared to work only on the application's own data.
    pub fn is_closed_world(&self) -> bool {
        self.hint("openWorldHint") == Some(false)
    }

    /// Whether every call waits for a person's approval.
    pub fn needs_confirmation(&self) -> bool {
        self.meta(meta::CONFIRM) == Some(&Value::Bool(true))
    }

    /// The tool's `once` window: for how long a repeat of a call gets the first result without running.
    pub fn once(&self) -> Option<Duration> {
        self.meta(meta::ONCE)?.as_u64().map(Duration::from_millis)
    }

    /// The tool's tags.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.meta_list(meta::TAGS).iter().filter_map(Value::as_str)
    }

    /// Examples of valid arguments, from `example` in `#[tool]`.
    pub fn examples(&self) -> &[Value] {
        self.meta_list(meta::EXAMPLES)
    }

    /// One entry of `_meta`.
    pub fn meta(&self, key: &str) -> Option<&Value> {
        self.0.meta.as_ref()?.get(key)
    }

    pub(crate) fn meta_list(&self, key: &str) -> &[Value] {
        raw::list(self.meta(key))
    }

    /// Replaces the description.
    pub fn set_description(&mut self, description: impl Into<String>) {
        self.fields().description = Some(description.into());
    }

    /// Replaces the title.
    pub fn set_title(&mut self, title: impl Into<String>) {
        self.fields().title = Some(title.into());
    }

    /// Replaces the icons, each in MCP's shape: `{"src": "..", "mimeType": ".."}`.
    pub fn set_icons(&mut self, icons: impl IntoIterator<Item = Value>) {
        self.fields().icons = Some(icons.into_iter().collect());
    }

    /// Sets one entry of `_meta`.
    pub fn set_meta(&mut self, key: impl Into<String>, value: impl Into<Value>) {
        self.fields()
            .meta
            .get_or_insert_default()
            .insert(key.into(), value.into());
    }
}

impl Serialize for Declaration {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Declaration {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Fields::deserialize(deserializer).map(|fields| Self(Arc::new(fields)))
    }
}
