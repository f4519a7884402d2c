use std::fs;

use serde_json::{Value, json};
use tool_review::{decode_text, read_bytes, read_path};
use tool_runtime::Declaration;

fn expected() -> Declaration {
    Declaration::new(
        "get_café",
        "Line one.\nLine two.",
        json!({"type": "object"}),
    )
}

fn snapshot(tool: &Value) -> String {
    format!("---\nsource: tests/tools.rs\n---\n{tool:#}\n")
}

#[test]
fn every_shape_gives_the_same_tool() {
    let mcp = json!(expected());
    let (name, description, schema) = (&mcp["name"], &mcp["description"], &mcp["inputSchema"]);
    for source in [
        mcp.clone(),
        json!([mcp]),
        json!({"tools": [mcp]}),
        json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": [mcp]}}),
        json!([{"type": "function", "function": {"name": name, "description": description, "parameters": schema, "strict": false}}]),
        json!([{"type": "web_search"}, {"type": "function", "name": name, "description": description, "parameters": schema}]),
        json!({"model": "m", "tools": [{"name": name, "description": description, "input_schema": schema, "cache_control": {}}]}),
    ] {
        assert_eq!(
            read_bytes(source.to_string().as_bytes()),
            Ok(vec![expected()]),
            "{source}"
        );
    }
}

#[test]
fn every_encoding_reads_the_same() {
    let text = snapshot(&json!(expected()));
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let little = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let bare = text.replace('\n', "\r").into_bytes();
    for bytes in [
        bare,
        text.clone().into_bytes(),
        marked.into_bytes(),
        little,
        big,
    ] {
        assert_eq!(decode_text(&bytes).unwrap(), text);
        assert_eq!(read_bytes(&bytes), Ok(vec![expected()]));
    }
}

#[test]
fn anything_else_is_refused_with_its_cause() {
    let cases: [(&[u8], &str); 14] = [
        (b" \n", "it is empty"),
        (b"[\n\"caf\xe9\"]", "line 2 is not valid UTF-8"),
        (b"[\0]\0", "UTF-16 with no byte order mark"),
        (b"[{\"name\":", "cut off"),
        (b"---\na: b\n---\n[\n1,]", "trailing comma at line 5"),
        (b"---\ntools: []", "YAML is not read"),
        (b"7", "it holds a number"),
        (br#"{"data": []}"#, "an object with the key `data`"),
        (br#"{"error": {"message": "no"}}"#, "an error reply: \"no\""),
        (br#"{"mcpServers": {}}"#, "--mcp"),
        (
            br#"[{"name": "a"}]"#,
            "tool 1: `a`: it has no `inputSchema`",
        ),
        (
            br#"[{"name": "a", "parameters": "{}"}]"#,
            "`parameters` is a string",
        ),
        (
            br#"[{"name": "a", "parameters": {}, "description": 1}]"#,
            "`description` is a number",
        ),
        (
            br#"{"name": "a", "parameters": {}} {"name": "a", "parameters": {}}"#,
            "two tools are named `a`",
        ),
    ];
    for (bytes, cause) in cases {
        let message = read_bytes(bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_folder_gives_its_accepted_snapshots_and_names_a_bad_file() {
    let folder = tempfile::tempdir().unwrap();
    let read = || read_path(folder.path()).map_err(|error| error.to_string());
    assert!(read().unwrap_err().contains("no .snap file of a tool"));
    fs::create_dir(folder.path().join("set")).unwrap();
    for name in ["set/a.snap", "set/a.snap.new", "set/._a.snap"] {
        fs::write(folder.path().join(name), snapshot(&json!(expected()))).unwrap();
    }
    assert_eq!(read(), Ok(vec![expected()]));
    fs::write(folder.path().join("z.snap"), snapshot(&json!(expected()))).unwrap();
    assert!(
        read()
            .unwrap_err()
            .contains("z.snap: `get_café` is also in")
    );
}

#[test]
fn a_folder_may_hold_other_snapshots_but_not_a_damaged_one_of_a_tool() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write(
        "page.snap",
        "---\nsource: tests/page.rs\n---\n<p>Hello</p>\n",
    );
    write("order.snap", &snapshot(&json!({"name": "Ada", "total": 3})));
    assert!(read_path(folder.path()).is_err());

    let tool = snapshot(&json!(expected()));
    write("tool.snap", &tool);
    assert_eq!(read_path(folder.path()), Ok(vec![expected()]));

    write("damaged.snap", &tool.replace(',', ""));
    let error = read_path(folder.path()).unwrap_err().to_string();
    assert!(
        error.contains("damaged.snap: it is not valid JSON"),
        "{error}"
    );
}
