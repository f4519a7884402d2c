//! The official JSON Schema tests, each schema as one required parameter.

use serde::Deserialize;
use serde_json::{Value, json};
use tool_providers::{Format, Wire};

use crate::support::echo;

const HAS_FEATURE: bool = cfg!(feature = "foreign-schemas");

/// Where the suite keeps its remote documents. Nothing asks for them.
const REMOTE: &str = "http://localhost:1234/";

/// What only the `foreign-schemas` feature covers.
const UNCOVERED: &[&str] = &[
    "if",
    "then",
    "else",
    "contains",
    "minContains",
    "maxContains",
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

/// Keeps the meaning of the schema's references once it stands under `v`.
fn as_parameter(mut schema: Value) -> Value {
    let text = schema.to_string();
    if ["\"$id\"", "\"$dynamicRef\""]
        .iter()
        .any(|keyword| text.contains(keyword))
        && HAS_FEATURE
    {
        let keywords = schema.as_object_mut().unwrap();
        keywords.entry("$id").or_insert("urn:example:v".into());
    } else {
        move_pointers(&mut schema);
    }
    let mut root = json!({"type": "object", "properties": {"v": schema}, "required": ["v"]});
    if let Some(draft) = schema.get("$schema") {
        root["$schema"] = draft.clone();
    }
    root
}

#[test]
#[ignore = "needs the test data"]
fn with_data_each_schema_is_judged_right_or_refused_by_keyword() {
    let (mut schemas, mut cases, mut wrong) = ([0, 0], [0, 0], Vec::new());
    for (path, text) in super::files("json-schema-suite", "json") {
        for group in serde_json::from_str::<Vec<Group>>(&text).unwrap() {
            let place = format!("{}: {}", path.display(), group.description);
            let names_remote = group.schema.to_string().contains(REMOTE);
            let built = echo(as_parameter(group.schema), false);
            schemas[usize::from(built.is_err())] += 1;
            cases[usize::from(built.is_err())] += group.tests.len();
            match built {
                Ok(registry) => {
                    for format in Format::ALL {
                        if let Err(error) = Wire::new(*format, registry.declarations()) {
                            wrong.push(format!("{place}: {format:?}: {error}"));
                        }
                    }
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
                    let is_expected = if HAS_FEATURE {
                        names_remote && error.contains("no remote document is fetched")
                    } else {
                        (named || error.contains("is remote or an anchor"))
                            && error.contains("`foreign-schemas`")
                    };
                    if !is_expected {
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
    assert_eq!(cases, if HAS_FEATURE { [1250, 49] } else { [867, 432] });
}
