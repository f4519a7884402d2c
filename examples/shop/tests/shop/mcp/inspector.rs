use std::process::Command;

use serde_json::Value;

use super::harness::Shop;

fn inspect(shop: &Shop, era: &str) -> Result<(String, String), String> {
    let arguments = [
        "--cli",
        &shop.target,
        "--method",
        "tools/list",
        "--strict",
        "--protocol-era",
        era,
    ];
    shop.judge(Command::new("mcp-inspector").args(arguments))
}

#[test]
#[ignore = "needs the MCP inspector"]
fn strict_mode_finds_nothing_in_either_era() {
    for (era, list) in [("legacy", "object"), ("modern", "array")] {
        for shop in [Shop::stdio(), Shop::http()] {
            let (stdout, stderr) = inspect(&shop, era).unwrap_or_else(|said| panic!("{said}"));
            let listed: Value = serde_json::from_str(&stdout).unwrap();
            let tools = listed["tools"].as_array().unwrap();
            let search = tools
                .iter()
                .find(|tool| tool["name"] == "search_orders")
                .unwrap();
            assert_eq!(search["outputSchema"]["type"], list);
            assert!(stderr.is_empty(), "{stderr}");
        }
    }
}

#[test]
#[ignore = "needs the MCP inspector"]
fn strict_mode_refuses_a_property_with_no_schema() {
    let shop = Shop::bent(r#"s/"properties":{/&"anything":true,/"#);
    let said = inspect(&shop, "modern").unwrap_err();
    assert!(
        said.starts_with("exit status: 6") && said.contains("anything"),
        "{said}"
    );
}
