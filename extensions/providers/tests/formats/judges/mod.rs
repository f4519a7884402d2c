//! The vendors' own code judges what we would send.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tool_providers::{Format, LossKind, ToolChoice, Wire};
use tool_runtime::Declaration;

use crate::support::{loses, models, zoo};
use crate::{declarations, dialects, parts, replies};

fn here(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn files(folder: &Path, extension: &str) -> Vec<String> {
    let mut paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    let read = |path: &PathBuf| match path.extension() {
        _ if path.is_dir() => files(path, extension),
        Some(own) if own == extension => vec![fs::read_to_string(path).unwrap()],
        _ => Vec::new(),
    };
    paths.iter().flat_map(read).collect()
}

fn examples() -> Vec<Declaration> {
    let snapshots = files(&here("../../examples"), "snap");
    let bodies = snapshots
        .iter()
        .filter_map(|text| text.splitn(3, "---\n").nth(2));
    let found: Vec<Declaration> = bodies
        .filter_map(|body| serde_json::from_str(body).ok())
        .collect();
    assert!(found.iter().any(|tool| tool.name() == "search_orders"));
    found
}

fn github() -> Vec<Declaration> {
    let list: Value = files(&tool_tests::data("github-tools"), "json")[0]
        .parse()
        .unwrap();
    serde_json::from_value(list["tools"].clone()).unwrap()
}

fn bfcl() -> Vec<Declaration> {
    let mut distinct = BTreeMap::new();
    for line in files(&tool_tests::data("bfcl"), "jsonl")
        .iter()
        .flat_map(|text| text.lines())
    {
        for tool in line.parse::<Value>().unwrap()["tools"].as_array().unwrap() {
            distinct.insert(
                tool.to_string(),
                serde_json::from_value(tool.clone()).unwrap(),
            );
        }
    }
    distinct.into_values().collect()
}

/// Runs a judge, which first shows that it refuses bad input, and gives how many requests it took.
fn judge(program: &str, script: &str, requests: &[Value]) -> usize {
    let mut child = Command::new(program)
        .arg(here("tests/formats/judges").join(script))
        .arg(tool_tests::data("mcp-schema"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(&serde_json::to_vec(requests).unwrap())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{printed}");
    printed.trim().parse().unwrap()
}

#[test]
#[ignore = "needs the test data, and Python or Node"]
fn with_data_the_vendors_code_accepts_every_request() {
    let (mut requests, mut strict_openai) = (Vec::new(), 0);
    // Each set, with the most tools that one format may send in its looser form.
    let sets = [
        ("zoo", zoo().declarations().to_vec(), 17),
        ("foreign", declarations::foreign(), 3),
        ("other languages", crate::other_languages::declarations(), 0),
        ("dialects", dialects::declarations(), 0),
        ("examples", examples(), usize::MAX),
        ("github", github(), 3),
        ("bfcl", bfcl(), 11),
    ];
    for (set, tools, most_loose) in sets {
        for &format in Format::ALL {
            // One tool a request, so that no budget spares a strict form its judge.
            let wires: Vec<_> = tools
                .chunks(1)
                .map(|tool| Wire::new(format, tool).unwrap())
                .collect();
            let strict = wires
                .iter()
                .filter(|wire| !loses(wire, LossKind::NotStrict))
                .count();
            if matches!(
                format,
                Format::OpenAiChatStrict | Format::AnthropicStrict | Format::Gemini
            ) {
                println!("{set}, {format}: {strict} of {} strict", tools.len());
            }
            assert!(tools.len() - strict <= most_loose, "{set}, {format}");
            if matches!(
                format,
                Format::OpenAiChatStrict | Format::OpenAiResponsesStrict
            ) {
                strict_openai += strict;
            }
            requests.extend(wires.iter().map(
                |wire| json!({"format": format.to_string(), "tools": wire.tools(), "messages": []}),
            ));
        }
    }
    let registry = replies::registry();
    for &format in Format::ALL {
        let builder = Wire::builder(format, registry.declarations()).strict(|_| false);
        let wire = builder
            .clone()
            .defer(|_| true)
            .build()
            .or(builder.build())
            .unwrap();
        requests.push(json!({"format": format.to_string(), "tools": wire.tools(), "messages": replies::reply(&registry, format)}));
        requests.push(json!({"format": format.to_string(), "tools": wire.tools(), "messages": parts::reply(&parts::registry(), format)}));
    }
    assert_eq!(judge("node", "openai_strict.cjs", &requests), strict_openai);
    assert_eq!(judge("python3", "vendors.py", &requests), requests.len());
    println!("{} requests judged", requests.len());
}

#[test]
#[ignore = "needs the test data, and Python or Node"]
fn with_data_the_vendors_types_accept_a_whole_request_with_each_choice() {
    let (registry, mut requests) = (replies::registry(), Vec::new());
    let choices = [
        ToolChoice::Auto,
        ToolChoice::None,
        ToolChoice::Required,
        ToolChoice::Tool("lab.primes".into()),
    ];
    for format in models() {
        let all = Wire::builder(format, registry.declarations());
        let cached = all.clone().cache(true);
        let deferred = cached.clone().defer(|_| true);
        let builders = [all, cached, deferred, Wire::builder(format, &[])];
        for wire in builders.into_iter().filter_map(|it| it.build().ok()) {
            let first = vec![wire.user("List some primes.")];
            let later = [first.clone(), replies::reply(&registry, format)].concat();
            for (system, messages) in [(None, &first), (Some("Be brief."), &later)] {
                let bodies = (choices.iter().cloned())
                    .filter_map(|choice| wire.request(system, messages, choice).ok());
                requests
                    .extend(bodies.map(|body| json!({"format": format.to_string(), "body": body})));
            }
        }
    }
    assert_eq!(requests.len(), 222);
    assert_eq!(judge("python3", "bodies.py", &requests), requests.len());
}

#[test]
#[ignore = "needs the test data, and Python or Node"]
fn with_data_the_vendors_code_accepts_every_mended_history() {
    let mut requests = Vec::new();
    for &format in Format::ALL {
        let wire = crate::broken::garden(format);
        let histories = crate::broken_properties::histories(format, 200).into_iter();
        requests.extend(histories.map(|messages| json!({"format": format.to_string(), "tools": wire.tools(), "messages": messages})));
    }
    assert_eq!(judge("python3", "vendors.py", &requests), requests.len());
    println!("{} histories judged", requests.len());
}
