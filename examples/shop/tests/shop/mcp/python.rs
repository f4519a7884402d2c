use std::process::Command;

use super::harness::Shop;

const HERE: &str = env!("CARGO_MANIFEST_DIR");
const REVISIONS: [&str; 2] = ["2025-11-25", "2026-07-28"];

fn python(shop: &Shop, script: &str, argument: &str, revision: &str) -> Result<String, String> {
    let script = format!("{HERE}/tests/shop/mcp/{script}");
    shop.judge(Command::new("python3").args([&script, argument, revision]))
        .map(|(stdout, _)| stdout)
}

fn use_shop(shop: &Shop, revision: &str) -> Result<String, String> {
    python(shop, "client.py", &shop.target, revision)
}

fn check_messages(shop: &Shop, revision: &str) -> Result<String, String> {
    python(
        shop,
        "messages.py",
        tool_tests::data("mcp-schema").to_str().unwrap(),
        revision,
    )
}

#[test]
#[ignore = "needs the test data, and Python's mcp and jsonschema"]
fn with_data_the_official_client_uses_stdio_and_every_message_fits_the_schema() {
    let definitions = [
        "CallToolResult ElicitRequest InitializeResult JSONRPCErrorResponse JSONRPCResultResponse ListToolsResult\n",
        "CallToolResult DiscoverResult InputRequiredResult JSONRPCErrorResponse JSONRPCResultResponse ListToolsResult\n",
    ];
    for (revision, definitions) in REVISIONS.into_iter().zip(definitions) {
        let shop = Shop::stdio();
        use_shop(&shop, revision).unwrap_or_else(|said| panic!("{said}"));
        assert_eq!(
            check_messages(&shop, revision).unwrap_or_else(|said| panic!("{said}")),
            definitions
        );
    }
}

#[test]
#[ignore = "needs Python's mcp"]
fn the_official_client_uses_http() {
    for revision in REVISIONS {
        use_shop(&Shop::http(), revision).unwrap_or_else(|said| panic!("{said}"));
    }
}

#[test]
#[ignore = "needs the test data, and Python's mcp and jsonschema"]
fn with_data_the_client_and_the_schema_refuse_a_bent_result() {
    for revision in REVISIONS {
        let shop = Shop::bent(r#"s/"structuredContent":/"lost":/; s/"isError":false/"isError":0/"#);
        let said = use_shop(&shop, revision).unwrap_err();
        assert!(said.contains("structured content"), "{said}");
        let said = check_messages(&shop, revision).unwrap_err();
        assert!(said.contains("not a CallToolResult"), "{said}");
    }
}
