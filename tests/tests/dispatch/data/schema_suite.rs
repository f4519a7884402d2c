//! The official JSON Schema tests, each schema as one required parameter.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::echo;

/// What the check does not cover, and so may refuse at build.
const UNCOVERED: &[&str] = &[
    "if",
    "then",
    "else",
    "contains",
    "minContains",
    "maxContains",
    "propertyNames",
    "dependentRequired",
    "dependentSchemas",
    "unevaluatedItems",
    "unevaluatedProperties",
    "$id",
    "$anchor",
    "$dynamicAnchor",
    "$dynamicRef",
    "$schema",
];

#[derive(Deserialize)]
struct Group {
    description: String,
    schema: Value,
    tests: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    description: String,
    data: Value,
    valid: bool,
}

fn move_pointers(schema: &mut Value) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(move_pointers),
        Value::Object(keywords) => {
            for (name, value) in keywords {
                match (name.as_str(), value.as_str()) {
                    ("enum" | "const", _) => {}
                    ("$ref", Some(to)) if to == "#" || to.starts_with("#/") => {
                        *value = format!("#/properties/v{}", &to[1..]).into();
                    }
                    _ => move_pointers(value),
                }
            }
        }
        _ => {}
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn each_schema_is_judged_right_or_refused_by_keyword() {
    let (mut schemas, mut cases, mut wrong) = ([0, 0], [0, 0], Vec::new());
    for (path, text) in super::files("json-schema-suite", "json") {
        for mut group in serde_json::from_str::<Vec<Group>>(&text).unwrap() {
            let place = format!("{}: {}", path.display(), group.description);
            move_pointers(&mut group.schema);
            let built = echo(
                json!({"type": "object", "properties": {"v": group.schema}, "required": ["v"]}),
                false,
            );
            schemas[usize::from(built.is_err())] += 1;
            cases[usize::from(built.is_err())] += group.tests.len();
            match built {
                Ok(registry) => {
                    for case in group.tests {
                        let arguments = json!({"v": case.data});
                        let verdicts = [
                            registry.check("echo", &arguments),
                            registry.check("echo", arguments.to_string()),
                        ];
                        if verdicts.iter().any(|verdict| verdict.is_ok() != case.valid) {
                            wrong.push(format!("{place}: {}: {verdicts:?}", case.description));
                        }
                    }
                }
                Err(error) => {
                    let error = error.to_string();
                    let named = UNCOVERED
                        .iter()
                        .any(|keyword| error.contains(&format!("`{keyword}`")));
                    if !named && !error.contains("is remote or an anchor") {
                        wrong.push(format!("{place}: {error}"));
                    }
                }
            }
        }
    }
    println!("judged: {} schemas, {} cases", schemas[0], cases[0]);
    println!(
        "refused at build: {} schemas, {} cases",
        schemas[1], cases[1]
    );
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_eq!(cases[0] + cases[1], 1299);
}
