use serde_json::{Value, json};
use tool_mcp::Server;
use tool_providers::{Format, Wire};
use tool_runtime::{Declaration, Registry, Tool};

use crate::client::{BOTH, Client, NEW, OLD, text};
use crate::library::{Desk, reviewed, server};

/// The listed schema and the structured result, which must fit it.
async fn structured(client: &Client, name: &str) -> (Value, Value) {
    let schema = client.tool(name).await["outputSchema"].take();
    let response = client.call(name, json!({})).await;
    let value = response["result"]
        .get("structuredContent")
        .unwrap_or_else(|| panic!("{response}"));
    assert!(
        jsonschema::is_valid(&schema, value),
        "{value} under {schema}"
    );
    (schema, value.clone())
}

fn serving(declaration: Declaration, value: Value) -> Server {
    let tool = Tool::dynamic(declaration, move |(), _| {
        std::future::ready(Ok(value.clone()))
    });
    Server::new(Registry::new(tool).unwrap(), ())
}

#[tokio::test]
async fn the_list_is_the_declarations_with_their_hints() {
    let tools = Client::of(server().0, NEW).await.tools().await;
    assert_eq!(json!(tools), json!(reviewed().declarations()));
    assert_eq!(tools[0]["annotations"]["readOnlyHint"], true);
    assert_eq!(tools[0]["annotations"]["openWorldHint"], false);
}

#[tokio::test]
async fn a_list_is_wrapped_for_the_older_revision_alone_and_is_text_in_both() {
    let shelves = json!(["Poetry", "Maps"]);
    for (revision, kind, expected) in [
        (OLD, "object", json!({"result": shelves})),
        (NEW, "array", shelves),
    ] {
        let client = Client::of(server().0, revision).await;
        let (schema, value) = structured(&client, "shelves").await;
        assert_eq!((&schema["type"], value), (&json!(kind), expected));
        assert_eq!(
            text(&client.call("shelves", json!({})).await),
            r#"["Poetry","Maps"]"#
        );
    }
}

#[tokio::test]
async fn an_object_is_never_wrapped_and_a_null_is_not_lost() {
    for (revision, null) in [(OLD, json!({"result": null})), (NEW, json!(null))] {
        let client = Client::of(server().0, revision).await;
        assert_eq!(
            structured(&client, "first_topic").await.1,
            json!({"name": "Art", "below": []})
        );
        assert_eq!(structured(&client, "weekly_topic").await.1, null);
    }
}

#[tokio::test]
async fn definitions_are_still_found_under_the_wrapper() {
    let (schema, mut value) = structured(&Client::of(server().0, OLD).await, "topics").await;
    value["result"][0]["below"][0]["name"] = 5.into();
    assert!(!jsonschema::is_valid(&schema, &value));
}

#[tokio::test]
async fn references_to_the_root_follow_it_under_the_wrapper_and_data_does_not() {
    let output = json!({"type": "array", "items": {"anyOf": [
        {"$ref": "#"},
        {"const": {"$ref": "#"}},
        {"$ref": "#/$defs/Boxed"},
    ]}, "$defs": {"Boxed": {"type": "object", "required": ["default"], "properties": {"default": {"$ref": "#/items"}}}}});
    let declaration =
        Declaration::new("nest", "Nest.", json!({"type": "object"})).with_output_schema(output);
    let server = serving(declaration, json!([[[]], {"$ref": "#"}, {"default": []}]));
    let (schema, _) = structured(&Client::of(server, OLD).await, "nest").await;
    for wrong in [json!([{"result": []}]), json!([{"default": 5}])] {
        assert!(!jsonschema::is_valid(&schema, &json!({"result": wrong})));
    }
}

#[tokio::test]
async fn references_inside_an_unknown_keyword_follow_the_root_too() {
    let output = json!({"type": "array", "items": {"$ref": "#/components/Row"}, "components": {
        "Row": {"type": "array", "items": {"$ref": "#/components/Cell"}},
        "Cell": {"type": "integer"},
    }});
    let declaration =
        Declaration::new("grid", "Grid.", json!({"type": "object"})).with_output_schema(output);
    let client = Client::of(serving(declaration, json!([[1]])), OLD).await;
    let (schema, _) = structured(&client, "grid").await;
    assert!(!jsonschema::is_valid(&schema, &json!({"result": [["1"]]})));
}

#[tokio::test]
async fn boolean_schemas_are_spelt_as_objects() {
    let input = json!({"type": "object", "properties": {"any": true, "never": false}});
    let declaration = Declaration::new("odd", "Be odd.", input).with_output_schema(json!(true));
    let client = Client::of(serving(declaration, json!(5)), OLD).await;
    assert_eq!(
        client.tool("odd").await["inputSchema"]["properties"],
        json!({"any": {}, "never": {"not": {}}})
    );
    assert_eq!(
        structured(&client, "odd").await.0["properties"],
        json!({"result": {}})
    );
}

#[tokio::test]
async fn every_listed_array_has_items() {
    let holding =
        |rows, none| json!({"type": "object", "properties": {"rows": rows, "none": none}});
    let list = |items| json!({"type": "array", "items": items});
    let declared = holding(list(json!({"type": "array"})), list(json!(false)));
    let listed = holding(list(list(json!({}))), list(json!({"not": {}})));
    let declaration =
        Declaration::new("odd", "Be odd.", declared.clone()).with_output_schema(declared);
    for revision in BOTH {
        let client = Client::of(serving(declaration.clone(), json!({})), revision).await;
        let tool = client.tool("odd").await;
        assert_eq!(
            (&tool["inputSchema"], &tool["outputSchema"]),
            (&listed, &listed)
        );
    }
}

#[tokio::test]
async fn an_array_that_is_given_items_takes_the_same_values() {
    let schema =
        json!({"type": "object", "properties": {"tags": {"type": "array"}}, "required": ["tags"]});
    for revision in BOTH {
        let declaration = Declaration::new("tag_bed", "Tag the bed.", schema.clone());
        let echo = Tool::dynamic(declaration, |(), arguments| async { Ok(arguments) });
        let client = Client::of(Server::new(Registry::new(echo).unwrap(), ()), revision).await;
        let listed = client.tool("tag_bed").await["inputSchema"].take();
        assert_eq!(listed["properties"]["tags"]["items"], json!({}));
        let tags = json!({"tags": ["herbs", 3]});
        assert!(jsonschema::is_valid(&listed, &tags));
        let response = client.call("tag_bed", tags.clone()).await;
        assert_eq!(response["result"]["structuredContent"], tags);
    }
}

#[tokio::test]
async fn a_result_that_cannot_keep_its_schema_reaches_the_model_as_text() {
    for revision in BOTH {
        let response = Client::of(server().0, revision)
            .await
            .call("census", json!({}))
            .await;
        let result = &response["result"];
        assert!(text(&response).starts_with("[1000"), "{response}");
        assert_eq!(
            (&result["isError"], result.get("structuredContent")),
            (&json!(true), None)
        );
        assert!(
            result["content"][1]["text"]
                .as_str()
                .unwrap()
                .starts_with("The call itself succeeded.")
        );
    }
}

#[tokio::test]
async fn images_and_resources_keep_their_order() {
    let link = json!({"type": "resource_link", "uri": "library://plans/cellar", "name": "cellar"});
    let plain = json!({"type": "text", "text": "library://plans/cellar"});
    for (revision, link) in [(OLD, &link), (NEW, &link), ("2025-03-26", &plain)] {
        let response = Client::of(server().0, revision)
            .await
            .call("floor_plan", json!({}))
            .await;
        let expected = json!([
            {"type": "text", "text": "The plan."},
            {"type": "image", "data": "cG5n", "mimeType": "image/png"},
            {"type": "resource", "resource": {"uri": "library://key.csv", "mimeType": "text/csv", "text": "a,b"}},
            link,
        ]);
        assert_eq!(response["result"]["content"], expected);
    }
}

#[tokio::test]
async fn the_server_and_the_mcp_wire_format_give_the_same_content() {
    let registry = reviewed();
    let wire = Wire::new(Format::Mcp, registry.declarations()).unwrap();
    let request = json!({"id": 1, "method": "tools/call", "params": {"name": "floor_plan"}});
    let calls = wire.calls(&request).unwrap();
    let outcomes = registry.call_all(&Desk::default(), calls).await;
    let reply = wire.reply(&request, &outcomes).unwrap();
    let content = &reply[0]["result"]["content"];
    assert_eq!(content[3]["name"], "cellar");
    for revision in BOTH {
        let client = Client::of(server().0, revision).await;
        let served = client.call("floor_plan", json!({})).await;
        assert_eq!(served["result"]["content"], *content);
    }
}
