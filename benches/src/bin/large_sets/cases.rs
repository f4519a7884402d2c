//! The tool sets that are measured, each at any size.

use serde_json::{Value, json};
use tool_providers::{Format, Wire};
use tool_review::diff::Differ;
use tool_review::lint::Lint;
use tool_runtime::Declaration;

/// The work to time. It returns its output.
type Run = Box<dyn Fn() -> String>;

pub(crate) struct Case {
    pub(crate) name: &'static str,
    pub(crate) size: usize,
    pub(crate) prepare: fn(usize) -> Run,
}

const fn case(name: &'static str, size: usize, prepare: fn(usize) -> Run) -> Case {
    Case {
        name,
        size,
        prepare,
    }
}

pub(crate) const ALL: &[Case] = &[
    case("Wire, tools with dotted names", 10_000, |n| wire(dotted(n))),
    case("Wire, branches of a union at the root", 1_000, |n| {
        let branch = |at| closed(&word(at), json!({"type": "string"}));
        wire(vec![tool(
            json!({"oneOf": Vec::from_iter((0..n).map(branch))}),
        )])
    }),
    case("Lint, tools with dotted names", 3_000, |n| lint(dotted(n))),
    case("Lint, tools with the same parameters", 3_000, |n| {
        lint(alike(n))
    }),
    case("Lint, parameters of one tool", 3_000, |n| {
        lint(vec![wide(0..n)])
    }),
    case("Show, parameters of one tool", 10_000, |n| show(wide(0..n))),
    case("Diff, renamed tools", 10_000, |n| {
        diff(named("old", n), named("new", n))
    }),
    case("Diff, values of one enum", 10_000, |n| {
        shifted(n, |range| {
            taking(json!({"enum": Vec::from_iter(range.map(word))}))
        })
    }),
    case("Diff, constants of one `oneOf`", 2_000, |n| {
        shifted(n, |range| one_of(range, |word| json!({"const": word})))
    }),
    case("Diff, tagged objects of one `oneOf`", 1_000, |n| {
        shifted(n, |range| {
            one_of(range, |word| closed("kind", json!({"const": word})))
        })
    }),
    case("Diff, one-key objects of one `oneOf`", 1_000, |n| {
        shifted(n, |range| one_of(range, |word| closed(&word, json!({}))))
    }),
    case("Diff, parameters of one tool", 3_000, |n| shifted(n, wide)),
    case(
        "Diff, output fields that share an enum as large",
        3_000,
        |n| shifted(n, sharing),
    ),
    case("Diff, either/or groups", 2_000, |n| shifted(n, grouped)),
];

type Range = std::ops::Range<usize>;

fn wire(tools: Vec<Declaration>) -> Run {
    Box::new(move || {
        Wire::new(Format::Anthropic, &tools)
            .unwrap()
            .tools()
            .to_string()
    })
}

fn lint(tools: Vec<Declaration>) -> Run {
    Box::new(move || format!("{:?}", Lint::new().check(&tools)))
}

fn show(tool: Declaration) -> Run {
    Box::new(move || tool_review::render(&tool))
}

fn diff(old: Vec<Declaration>, new: Vec<Declaration>) -> Run {
    Box::new(move || Differ::new().compare(&old, &new).markdown())
}

/// Compares two versions of a tool, of which the second has lost a tenth and gained as much.
fn shifted(size: usize, tool: fn(Range) -> Declaration) -> Run {
    diff(vec![tool(0..size)], vec![tool(size / 10..size + size / 10)])
}

/// Every word is as long as the others, so that ten times as many are ten times the text.
fn word(number: usize) -> String {
    format!("w{number:05}")
}

pub(crate) fn tool(schema: Value) -> Declaration {
    Declaration::new("list_orders", "List the orders.", schema)
}

fn taking(parameter: Value) -> Declaration {
    tool(closed("value", parameter))
}

fn closed(name: &str, schema: Value) -> Value {
    json!({"type": "object", "properties": {name: schema}, "required": [name], "additionalProperties": false})
}

fn one_of(range: Range, branch: fn(String) -> Value) -> Declaration {
    taking(json!({"oneOf": Vec::from_iter(range.map(word).map(branch))}))
}

/// Each tool's description names the next one.
fn dotted(size: usize) -> Vec<Declaration> {
    let tool = |at| {
        let (own, next) = (word(at), word((at + 1) % size));
        let description = format!("Get the {own} of a shop. See also shop.get_{next}.");
        let schema = closed("id", json!({"type": "string", "description": "Its id."}));
        Declaration::new(format!("shop.get_{own}"), description, schema)
    };
    (0..size).map(tool).collect()
}

/// As generated from a REST API: two tools for each subject, all with the same five parameters.
fn alike(size: usize) -> Vec<Declaration> {
    let keys = ["owner", "page", "limit", "sort", "filter"];
    let properties = Value::from_iter(keys.map(|key| (key, json!({"type": "string"}))));
    let tool = |at: usize| {
        let (verb, subject) = (["list", "search"][at % 2], word(at / 2));
        let description = format!("Go through the {subject} records of an owner, sorted by date.");
        let schema = json!({"type": "object", "properties": properties});
        Declaration::new(format!("{verb}_{subject}"), description, schema)
    };
    (0..size).map(tool).collect()
}

fn named(prefix: &str, size: usize) -> Vec<Declaration> {
    let tool = |at| {
        // The new names sort in the other order, so that a search in order finds each last.
        let name = word(if prefix == "old" { at } else { size - at });
        let schema = closed(&word(at), json!({"type": "string"}));
        Declaration::new(format!("{prefix}_{name}"), "Get a record.", schema)
    };
    (0..size).map(tool).collect()
}

/// Half of its parameters are required, and half are described in a docstring.
fn wide(range: Range) -> Declaration {
    let names = range.map(word);
    let parameter = |name| (name, json!({"type": "integer", "minimum": 1}));
    let lines = names
        .clone()
        .skip(1)
        .step_by(2)
        .map(|name| format!("{name}: A count.\n"));
    let schema = json!({
        "type": "object",
        "properties": Value::from_iter(names.clone().map(parameter)),
        "required": Vec::from_iter(names.step_by(2)),
        "allOf": [{"minProperties": 1}],
    });
    Declaration::new("list_orders", String::from_iter(lines), schema)
}

/// In an input, the enum would be copied into the text whose tokens are counted.
fn sharing(range: Range) -> Declaration {
    let field = |at| (word(at), json!({"$ref": "#/$defs/Code"}));
    let output = json!({
        "type": "object",
        "properties": Value::from_iter((0..range.len()).map(field)),
        "$defs": {"Code": {"type": "string", "enum": Vec::from_iter(range.map(word))}},
    });
    tool(json!({"type": "object"})).with_output_schema(output)
}

fn grouped(range: Range) -> Declaration {
    let mut tool = tool(json!({"type": "object"}));
    let groups = range.map(|at| json!(["id", word(at)]));
    tool.set_meta("tool-runtime/atLeastOneOf", Value::from_iter(groups));
    tool
}
