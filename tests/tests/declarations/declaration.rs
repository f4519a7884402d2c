//! `Declaration` as MCP's tool shape.

use serde_json::{Value, json};
use tool_runtime::{Declaration, Effect, Registry, tool, tools};
use tool_tests::reviewed;

use crate::support::echo;

fn foreign() -> Value {
    json!({
        "name": "tide",
        "inputSchema": {"type": "object", "x-vendor": 1},
        "annotations": {"title": "Tide", "readOnlyHint": true, "x-cost": 2},
        "icons": [{"src": "https://example.com/a.png", "theme": "dark"}],
        "_meta": {"acme/owner": {"team": "sea"}},
        "execution": {"taskSupport": "optional"},
    })
}

#[test]
fn unknown_keys_survive_serialization_and_registration() {
    let declaration: Declaration = serde_json::from_value(foreign()).unwrap();
    assert_eq!(json!(declaration), foreign());
    assert_eq!(declaration.title(), Some("Tide"));
    assert_eq!(declaration.description(), "");
    assert!(declaration.is_idempotent());
    let registry = reviewed("foreign", echo(declaration));
    assert_eq!(json!(registry.declarations()), json!([foreign()]));
}

#[test]
fn a_name_and_an_input_schema_are_required() {
    for key in ["name", "inputSchema"] {
        let mut partial = foreign();
        partial.as_object_mut().unwrap().remove(key);
        let error = serde_json::from_value::<Declaration>(partial).unwrap_err();
        assert_eq!(error.to_string(), format!("missing field `{key}`"));
    }
}

#[test]
fn a_declaration_without_hints_is_read_cautiously() {
    let bare = Declaration::new("a", "A.", json!({"type": "object"}));
    assert_eq!(bare.effect(), Effect::Destructive);
    assert!(!bare.is_idempotent() && !bare.is_closed_world());
}

#[test]
fn a_function_always_has_all_four_hints() {
    /// Say nothing of the effect.
    #[tool]
    fn silent() {}
    /// Read.
    #[tool(read_only, closed_world)]
    fn read() {}
    /// Write.
    #[tool(writes, idempotent)]
    fn write() {}

    let registry: Registry = reviewed("hints", tools![silent, read, write]);
    let hints = registry.declarations().iter().map(|declaration| {
        ["readOnly", "destructive", "idempotent", "openWorld"]
            .map(|hint| &declaration.annotations().unwrap()[&format!("{hint}Hint")])
    });
    let expected = [
        [false, true, false, true],
        [true, false, true, false],
        [false, false, true, true],
    ];
    assert_eq!(json!(hints.collect::<Vec<_>>()), json!(expected));
}
