//! Declarations and calls that other people wrote.

use pollster::block_on;
use tool_runtime::{Declaration, Registry, Tool, Tools};

use crate::support::same;

fn registry(declarations: &[Declaration], repair: bool) -> Registry {
    let echo = |declaration: &Declaration| {
        Tool::dynamic(declaration.clone(), |(), arguments| async { Ok(arguments) })
    };
    let tools: Tools = declarations.iter().map(echo).collect();
    Registry::builder()
        .repair(repair)
        .tools(tools)
        .build()
        .unwrap()
}

#[test]
#[ignore = "needs the test data"]
fn with_data_githubs_tools_all_build() {
    let declarations = super::github_tools();
    assert_eq!(declarations.len(), 117);
    assert_eq!(registry(&declarations, true).declarations(), declarations);
}

#[test]
#[ignore = "needs the test data"]
fn with_data_recorded_calls_get_their_verdict_and_arrive_unchanged() {
    let (mut valid, mut invalid) = (0, 0);
    for request in super::requests() {
        let (strict, repairing) = (
            registry(&request.tools, false),
            registry(&request.tools, true),
        );
        for call in &request.calls {
            let text = call.arguments.to_string();
            let verdict = strict.check(&call.name, &text);
            assert_eq!(verdict.is_ok(), call.valid, "{}: {verdict:?}", request.id);
            if !call.valid {
                invalid += 1;
                continue;
            }
            valid += 1;
            for registry in [&strict, &repairing] {
                let outcome = block_on(registry.call(&(), &call.name, &text));
                let arrived = outcome
                    .json()
                    .is_some_and(|value| same(value, &call.arguments));
                assert!(
                    arrived && outcome.repairs().is_empty(),
                    "{}: {outcome:?}",
                    request.id
                );
            }
        }
    }
    println!("{valid} valid calls, {invalid} invalid");
    assert_eq!(valid + invalid, 1747);
}
