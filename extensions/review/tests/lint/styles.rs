//! Good tools that were not written with `#[tool]`, and declarations that make no sense.

use serde_json::json;
use tool_review::lint::Lint;
use tool_runtime::{Declaration, Effect};

use crate::support::{GOOD, fired, named, reader};

#[test]
fn every_spelling_of_a_name_passes() {
    for name in [
        "search_orders",
        "searchOrders",
        "SearchOrders",
        "search-orders",
        "orders.search",
        "shop__search_orders",
        "searchOrderIDs",
    ] {
        assert_eq!(Lint::new().check(&[named(name)]), [], "{name}");
    }
}

#[test]
fn a_python_docstring_and_its_generated_schema_pass() {
    let description = "Search orders by a customer's address.\n\nArgs:\n    email: The whole address.\n    \
        limit: Most orders, 10 by default.\n\nReturns:\n    The orders, or [] if the customer has bought nothing.";
    let schema = json!({
        "type": "object", "title": "search_ordersArguments", "required": ["email"],
        "$defs": {"Status": {"type": "string", "enum": ["open", "sent"], "description": "One of open, sent."}},
        "properties": {
            "email": {"type": "string", "title": "Email"},
            "limit": {"type": "integer", "title": "Limit", "default": 10},
            "status": {"anyOf": [{"$ref": "#/$defs/Status"}, {"type": "null"}], "default": null},
        },
    });
    let tool = Declaration::new("search_orders", description, schema).with_effect(Effect::ReadOnly);
    assert_eq!(Lint::new().check(&[tool]), []);
}

#[test]
fn english_phrases_are_not_asked_of_other_languages() {
    for description in [
        "Sucht die Bestellungen eines Kunden und gibt höchstens zwanzig zurück.",
        "Busca los pedidos de un cliente.",
        "顧客の注文を検索します。",
    ] {
        assert_eq!(
            Lint::new().check(&[reader("search_orders", description)]),
            []
        );
    }
}

#[test]
fn malformed_schemas_are_findings() {
    for schema in [
        json!(null),
        json!([]),
        json!({"type": "object", "properties": {"": true, "é": 1}, "required": 3}),
        json!({"type": "object", "properties": {"knot": {"$ref": "#/properties/knot"}}}),
        json!({"type": "object", "properties": {"knot": {"anyOf": [{"$ref": "#"}, {"$ref": "#/properties/knot"}]}}}),
    ] {
        for name in ["", "..", "Éİ_ß", "search_orders"] {
            let tools = [Declaration::new(name, GOOD, schema.clone())];
            let fired = fired(&tools);
            assert!(
                fired
                    .iter()
                    .any(|it| it == "refused_schema" || it == "undescribed_parameter"),
                "{schema}"
            );
        }
    }
}
