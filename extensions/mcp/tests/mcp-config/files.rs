//! The file as a whole.

use tool_mcp::Config;

use crate::{Project, command, words};

const CLEAN: &str = r#"{"mcpServers": {"notes": {"command": "npx", "args": ["-y", "café", "https://a//b"], "env": {"PORT": "80"}}}}"#;
const TYPED: &str = r#"// My servers.
{
  /* Only one so far. */
  "mcpServers": {
    "//": "a comment", "//": "another",
    notes: {"command": 'npx', "args": ["-y", "café", "https://a//b",], "env": {"PORT": 80,},}, // why
  },
}"#;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(bytes)
        .collect()
}

#[test]
fn a_file_reads_the_same_however_it_was_typed_or_saved() {
    let settings = format!(
        r#"{{"editor.tabSize": 2, "mcp": {}}}"#,
        CLEAN.replace("mcpServers", "servers")
    );
    for bytes in [
        CLEAN.into(),
        TYPED.into(),
        settings.into_bytes(),
        format!("\u{feff}{}", TYPED.replace('\n', "\r\n")).into(),
        TYPED.replace('\n', "\r").into(),
        utf16(TYPED, u16::to_le_bytes),
        utf16(TYPED, u16::to_be_bytes),
    ] {
        let config = Project::new().read("mcp.json", bytes).unwrap();
        let names: Vec<_> = config.servers().iter().map(|it| it.name()).collect();
        assert_eq!(names, ["notes"]);
        assert_eq!(
            words(&config),
            ["PORT=80", "npx", "-y", "café", "https://a//b"]
        );
    }
}

#[test]
fn a_file_that_cannot_be_read_has_its_cause_named() {
    let deep = "[".repeat(100_000);
    let cases: [(&[u8], &str); 15] = [
        (b" // nothing\n", "it is empty"),
        (b"{\n\"a\": \"caf\xe9\"}", "line 2 is not valid UTF-8"),
        (b"{\0}\0", "UTF-16 with no byte order mark"),
        (b"[]", "must be an object with `mcpServers` or `servers`"),
        (
            br#"{"mcpservers": {}}"#,
            "no `mcpServers` or `servers`, only `mcpservers`",
        ),
        (br#"{"servers": []}"#, "`servers` must be an object"),
        (
            b"{\"servers\": {\"a\": {},\n\"a\": {}}}",
            "line 2: `a` is given twice",
        ),
        (
            br#"{"servers": {"a": {}}, "mcpServers": {"a": {}}}"#,
            "`a` is in both",
        ),
        (
            br#"{"servers": {"a": {"args": ["a" "b"]}}}"#,
            "Expected comma",
        ),
        (
            br#"{"servers": {"a": {"command": "C:\Users\x"}}}"#,
            "write each backslash twice",
        ),
        (br#"{"servers": {"a": {"#, "may be cut off"),
        ("{“servers”: {}}".as_bytes(), "straight quotes"),
        (b"# Mine\n{}", "a comment starts with //"),
        (br#""mcpServers": {}"#, "one { ... }"),
        (deep.as_bytes(), "depth"),
    ];
    for (bytes, cause) in cases {
        let error = Project::new()
            .read("mcp.json", bytes)
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("mcp.json: ") && error.contains(cause),
            "{cause}: {error}"
        );
    }
    assert!(
        Config::read("absent.json")
            .unwrap_err()
            .to_string()
            .starts_with("absent.json: ")
    );
    let huge = Project::new().read("mcp.json", vec![b' '; 33 << 20]);
    assert!(huge.unwrap_err().to_string().contains("larger than 32 MiB"));
}

#[test]
fn a_fault_in_one_server_leaves_the_others_and_a_disabled_one_is_skipped() {
    let text = r#"{"mcpServers": {
        "off": {"command": "${env:NEVER_SET}", "disabled": true},
        "also off": {"command": "a", "enabled": false},
        "bad": "npx",
        "good": {"url": "http://127.0.0.1/mcp", "disabled": false}}}"#;
    let config = Project::new().read("mcp.json", text).unwrap();
    let [bad, good] = config.servers() else {
        panic!("{config:?}")
    };
    assert!(
        bad.error()
            .unwrap()
            .to_string()
            .contains("line 4: `bad` must be an object")
    );
    assert_eq!(
        (good.error(), good.url()),
        (None, Some("http://127.0.0.1/mcp"))
    );
}

#[test]
fn a_projects_file_runs_its_servers_in_the_project_and_any_other_where_we_are() {
    let (project, here) = (Project::new(), std::env::current_dir().unwrap());
    for (name, folder) in [
        (".vscode/mcp.json", project.0.path()),
        (".cursor/mcp.json", project.0.path()),
        (".mcp.json", project.0.path()),
        ("claude_desktop_config.json", &here),
    ] {
        let config = project.read(name, CLEAN).unwrap();
        assert_eq!(command(&config).get_current_dir(), Some(folder), "{name}");
    }
}
