//! One server's entry, and its variables.

use crate::{Project, command, words};

#[test]
fn each_programs_variables_are_replaced() {
    let (project, path) = (Project::new(), std::env::var("PATH").unwrap());
    let home = std::env::home_dir().unwrap().display().to_string();
    for (written, value) in [
        ("${PATH}", path.clone()),
        ("a ${env:PATH} b", format!("a {path} b")),
        ("${PATH:-other}", path),
        (
            "${NEVER_SET:-http://a:1}${env:NEVER_SET:-}",
            "http://a:1".into(),
        ),
        ("${workspaceFolder}${/}a", format!("{}/a", project.path())),
        (
            "${workspaceFolderBasename}",
            project.0.path().file_name().unwrap().display().to_string(),
        ),
        ("${userHome}", home.clone()),
        ("~/notes", format!("{home}/notes")),
        ("$PATH ${1} ${a%b} ~ $", "$PATH ${1} ${a%b} ~ $".into()),
    ] {
        let config = project.one(&format!(r#""command": "run", "args": ["{written}"]"#));
        assert_eq!(words(&config), ["run", &value]);
    }
    let text = r#"{"inputs": [{"id": "never-set", "default": "${PATH}"}],
        "servers": {"a": {"command": "run", "env": {"A": "${input:never-set}"}}}}"#;
    assert_eq!(
        words(&project.read("mcp.json", text).unwrap()),
        ["A=${PATH}", "run"]
    );
}

#[test]
fn a_command_may_be_a_line_a_path_with_spaces_or_relative() {
    let project = Project::new();
    project.write("my bin/run", "");
    let line = project.one(r#""command": "npx -y 'a b' ${NEVER_SET:-c}""#);
    assert_eq!(words(&line), ["npx", "-y", "a b", "c"]);
    let file = format!("{}/my bin/run", project.path());
    assert_eq!(
        words(&project.one(r#""command": "${workspaceFolder}/my bin/run""#)),
        [&*file]
    );
    assert_eq!(words(&project.one(r#""command": "my bin/run""#)), [&*file]);
    let inside = project.one(r#""command": "run", "cwd": "my bin", "args": [1.10, true]"#);
    assert_eq!(words(&inside), ["run", "1.10", "true"]);
    assert_eq!(
        command(&inside).get_current_dir(),
        Some(&*project.0.path().join("my bin"))
    );
}

#[test]
fn an_env_file_is_taken_as_written_and_env_overrides_it() {
    let project = Project::new();
    project.write(".env", "\u{feff}# Keys\r\nexport A=pa$$word#1 # why\r\nB = \"x\\ny\\\"\" # why\nC='a\\n\nb'\nD=\nE=old\nF=gone");
    let config =
        project.one(r#""command": "run", "envFile": ".env", "env": {"E": "new", "F": null}"#);
    assert_eq!(
        words(&config),
        [
            "A=pa$$word#1",
            "B=x\ny\"",
            "C=a\\n\nb",
            "D=",
            "E=new",
            "run"
        ]
    );
}

#[test]
fn a_server_that_cannot_start_has_its_cause_named_and_no_secret() {
    let project = Project::new();
    project
        .write("bad.env", "A=1\nhunter2\nB=2")
        .write("open.env", "A=\"hunter2");
    for (members, cause) in [
        (
            r#""command": "a", "env": {"KEY": "hunter2${NEVER_SET}"}"#,
            "`env.KEY`: the environment variable NEVER_SET is not set",
        ),
        (
            r#""url": "http://127.0.0.1/hunter2", "headers": {"Key": "${input:api-key}"}"#,
            "MCP_INPUT_API_KEY is not set",
        ),
        (
            r#""command": "${config:python.path}""#,
            "only VS Code knows",
        ),
        (
            r#""command": "a", "args": ["${A:-${B}}"]"#,
            "inside another",
        ),
        (r#""command": "a", "args": ["${hunter2"]"#, "has no `}`"),
        (
            r#""command": "a", "args": "-y hunter2""#,
            "`args` must be a list",
        ),
        (
            r#""command": "a", "Args": ["b"]"#,
            "`Args` is not a key; write `args`",
        ),
        (r#""command": "a", "env_file": ".env""#, "write `envFile`"),
        (
            r#""command": "a", "env": {"A": "1", "A": "hunter2"}"#,
            "`A` is given twice",
        ),
        (
            r#""command": "a", "env": {"A=hunter2": ""}"#,
            "holds a space or `=`",
        ),
        (
            r#""command": "a", "envFile": "bad.env""#,
            "bad.env: line 2: write it as NAME=value",
        ),
        (r#""command": "a", "envFile": "open.env""#, "never closed"),
        (r#""command": "a", "envFile": "absent.env""#, "absent.env: "),
        (r#""command": "a", "cwd": "absent""#, "is not a folder"),
        (r#""command": "C:\new\tool""#, "write each backslash twice"),
        (r#""command": """#, "`command` is empty"),
        (r#""command": "a", "disabled": "maybe""#, "true or false"),
        (r#""command": "a", "sandboxEnabled": true"#, "sandbox"),
        (
            r#""command": "a", "url": "http://127.0.0.1""#,
            "both `command` and `url`",
        ),
        (r#""type": "sse", "url": "http://127.0.0.1""#, "SSE"),
        (r#""type": "http", "command": "a""#, "no `url`"),
        ("", "neither `command` nor `url`"),
    ] {
        let config = project.one(members);
        let error = config.servers()[0].error().expect(members).to_string();
        assert!(
            error.contains("mcp.json: line 1: ") && error.contains(cause),
            "{members}: {error}"
        );
        assert!(!format!("{config:?}").contains("hunter2"), "{error}");
    }
}

#[test]
fn keys_that_have_no_effect_are_listed() {
    let members = r#""command": "a", "description": "b", "autoApprove": [], "disabledTools": ["c"], "_args": ["d"], "headers": {"e": "f"}"#;
    assert_eq!(
        Project::new().one(members).servers()[0].ignored_keys(),
        ["disabledTools", "_args", "headers"]
    );
}
