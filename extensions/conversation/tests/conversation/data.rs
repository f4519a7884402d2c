//! Search on public tool sets.

use std::collections::BTreeSet;

use serde_json::Value;
use tool_conversation::{Conversation, Policy};
use tool_providers::{Format, Wire};
use tool_runtime::Declaration;

use crate::{registry, search};

fn read(file: &str) -> String {
    let path = tool_tests::data(file);
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn declarations(tools: &Value) -> Vec<Declaration> {
    serde_json::from_value(tools.clone()).unwrap()
}

#[test]
#[ignore = "needs the test data"]
fn with_data_the_right_tool_is_among_the_first_five() {
    let (mut tools, mut seen, mut requests) = (Vec::new(), BTreeSet::new(), Vec::new());
    for file in [
        "irrelevance",
        "multiple",
        "parallel",
        "parallel_multiple",
        "simple",
    ] {
        for line in read(&format!("bfcl/{file}.jsonl")).lines() {
            let case: Value = serde_json::from_str(line).unwrap();
            tools.extend(
                declarations(&case["tools"])
                    .into_iter()
                    .filter(|tool| seen.insert(tool.name().to_owned())),
            );
            let needed: BTreeSet<_> = case["calls"]
                .as_array()
                .unwrap()
                .iter()
                .map(|call| call["name"].as_str().unwrap())
                .collect();
            if let (Some(name), 1) = (needed.first(), needed.len()) {
                requests.push((
                    case["request"].as_str().unwrap().to_owned(),
                    (*name).to_owned(),
                ));
            }
        }
    }
    assert_eq!((tools.len(), requests.len()), (982, 809));

    let tools = registry(tools);
    let policy = Policy::new().defer(&tools, "", |_| true).unwrap();
    let rank = |(request, name): &(String, String)| {
        search(&mut Conversation::new(&policy, &tools), request)
            .iter()
            .position(|found| found == name)
    };
    let ranks: Vec<_> = requests.iter().filter_map(rank).collect();
    println!(
        "of 809: {} first, {} among five",
        ranks.iter().filter(|rank| **rank == 0).count(),
        ranks.len()
    );
    assert!(ranks.len() * 100 >= 92 * requests.len());
}

#[test]
#[ignore = "needs the test data"]
fn with_data_deferring_githubs_tools_sends_little_and_keeps_what_was_sent() {
    let all = declarations(
        &serde_json::from_str::<Value>(&read("github-tools/tools.json")).unwrap()["tools"],
    );
    let tools = registry(all.clone());
    let policy = Policy::new()
        .defer(
            &tools,
            "GitHub repositories, issues, pull requests and actions",
            |_| true,
        )
        .unwrap();
    let size =
        |declarations: &[Declaration]| serde_json::to_string(declarations).unwrap().len() as f64;
    let share =
        |conversation: &Conversation| 100.0 * size(conversation.declarations()) / size(&all);

    // Each tool's name in words, and its description, as queries.
    let queries = all.iter().flat_map(|tool| {
        [
            tool.name().replace('_', " "),
            tool.description().chars().take(200).collect(),
        ]
    });
    let mut shares: Vec<_> = queries
        .map(|query| {
            let mut conversation = Conversation::new(&policy, &tools);
            assert!(!search(&mut conversation, &query).is_empty());
            share(&conversation)
        })
        .collect();
    shares.sort_by(f64::total_cmp);
    let (first, median, most) = (
        share(&Conversation::new(&policy, &tools)),
        shares[shares.len() / 2],
        shares[shares.len() - 1],
    );
    println!(
        "of {} bytes: {first:.1}% at first; after one search {median:.1}% in the median, {most:.1}% at most",
        size(&all)
    );
    assert!(first <= 15.0 && most <= 15.0);

    for format in Format::ALL {
        let mut conversation = Conversation::new(&policy, &tools);
        let mut sent = String::new();
        for query in [
            "list issues",
            "merge a pull request",
            "star a repository",
            "workflow logs",
        ] {
            search(&mut conversation, query);
            let now = Wire::new(*format, conversation.declarations())
                .unwrap()
                .tools()
                .to_string();
            assert!(
                now.starts_with(sent.trim_end_matches([']', '}'])) && now.len() > sent.len(),
                "{format}"
            );
            sent = now;
        }
    }
}
