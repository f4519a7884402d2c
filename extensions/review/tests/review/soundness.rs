//! When a change is called compatible, `jsonschema` must agree on every call.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Map, Value, json};
use tool_review::diff::{Differ, Impact};

use crate::tool;

const NAMES: [&str; 3] = ["a", "b", "c"];
const GROUPS: [(&str, &str); 2] = [
    ("tool-runtime/exactlyOneOf", "oneOf"),
    ("tool-runtime/atLeastOneOf", "anyOf"),
];

/// Builds schemas, edits and calls from a fixed run of random choices.
struct Tape<'a>(std::iter::Cycle<std::slice::Iter<'a, u32>>);

impl Tape<'_> {
    fn below(&mut self, limit: usize) -> usize {
        *self.0.next().unwrap() as usize % limit
    }

    fn pick(&mut self, choices: Value) -> Value {
        choices[self.below(choices.as_array().unwrap().len())].clone()
    }

    fn value(&mut self, depth: u8) -> Value {
        match self.below(if depth == 0 { 1 } else { 5 }) {
            3 => (0..self.below(3)).map(|_| self.value(depth - 1)).collect(),
            4 => self.call(depth - 1),
            _ => self.pick(json!([
                null, true, 0, 1, 1.0, 1.5, 2, 3, 4, "", "a", "b", "ab"
            ])),
        }
    }

    fn call(&mut self, depth: u8) -> Value {
        let mut fields = Map::new();
        for name in NAMES {
            if self.below(2) == 0 {
                fields.insert(name.to_owned(), self.value(depth));
            }
        }
        fields.into()
    }

    fn names(&mut self) -> Value {
        self.pick(json!([
            ["a"],
            ["b"],
            ["a", "b"],
            ["b", "c"],
            ["a", "b", "c"]
        ]))
    }

    fn schema(&mut self, depth: u8) -> Value {
        let mut schema = json!({});
        for _ in 0..self.below(3) {
            self.keyword(&mut schema, depth, false);
        }
        schema
    }

    /// A reference may stand only below a property or an item, or it would never end.
    fn inner(&mut self, depth: u8) -> Value {
        match self.below(12) {
            0 => json!({"$ref": "#/$defs/d"}),
            1 => json!({"not": {"$ref": "#/$defs/d"}}),
            _ => self.schema(depth),
        }
    }

    fn keyword(&mut self, schema: &mut Value, depth: u8, for_objects: bool) {
        let name = NAMES[self.below(3)];
        let choice = if for_objects {
            12 + self.below(4)
        } else {
            self.below(if depth == 0 { 13 } else { 21 })
        };
        let (key, value) = match choice {
            0..=2 => (
                json!("type"),
                self.pick(json!([
                    "string",
                    "integer",
                    "number",
                    "object",
                    "array",
                    "null",
                    ["string", "null"],
                    ["integer", "string"]
                ])),
            ),
            3 | 4 => (
                json!("enum"),
                self.pick(json!([["a"], ["a", "b"], [1, 2], [1.0, "a", null]])),
            ),
            5 => (json!("const"), self.value(0)),
            6 | 7 => (
                self.pick(json!([
                    "minimum",
                    "maximum",
                    "exclusiveMinimum",
                    "exclusiveMaximum"
                ])),
                self.pick(json!([0, 1, 1.5, 3])),
            ),
            8 => (
                self.pick(json!([
                    "minLength",
                    "maxLength",
                    "minItems",
                    "maxItems",
                    "minProperties",
                    "maxProperties"
                ])),
                self.below(3).into(),
            ),
            9 => (json!("multipleOf"), self.pick(json!([1, 2, 4, 1.5]))),
            10 => (json!("pattern"), self.pick(json!(["^a", "b$"]))),
            11 => (json!("uniqueItems"), (self.below(2) == 0).into()),
            12 => (json!("required"), self.names()),
            13 | 14 => return schema["properties"][name] = self.inner(depth - 1),
            15 => {
                let key = self.pick(json!([
                    "additionalProperties",
                    "additionalProperties",
                    "unevaluatedProperties"
                ]));
                (key, self.pick(json!([false, true, {"type": "string"}])))
            }
            16 => (json!("items"), self.inner(depth - 1)),
            17 | 18 => {
                let key = self.pick(json!([
                    "anyOf",
                    "anyOf",
                    "oneOf",
                    "oneOf",
                    "allOf",
                    "prefixItems"
                ]));
                (
                    key,
                    (0..=self.below(3))
                        .map(|_| self.schema(depth - 1))
                        .collect(),
                )
            }
            19 => (
                self.pick(json!(["not", "contains", "propertyNames"])),
                self.schema(depth - 1),
            ),
            _ => (
                json!("patternProperties"),
                json!({"^a": self.schema(depth - 1)}),
            ),
        };
        schema[key.as_str().unwrap()] = value;
    }

    fn declaration(&mut self) -> Value {
        let mut schema =
            json!({"type": "object", "properties": {}, "$defs": {"d": self.schema(2)}});
        for name in NAMES {
            if self.below(4) > 0 {
                schema["properties"][name] = self.inner(2);
            }
        }
        if self.below(3) > 0 {
            schema["additionalProperties"] = false.into();
        }
        let mut declaration = json!({"inputSchema": schema, "_meta": {}});
        for _ in 0..self.below(3) {
            self.edit_root(&mut declaration);
        }
        declaration
    }

    fn edit_root(&mut self, declaration: &mut Value) {
        match self.below(4) {
            at @ (0 | 1) => declaration["_meta"][GROUPS[at].0] = json!([self.names()]),
            _ => self.keyword(&mut declaration["inputSchema"], 2, true),
        }
    }

    /// Adds, replaces or drops one keyword, somewhere in the schema.
    fn edit(&mut self, schema: &mut Value) {
        let mut places = Vec::new();
        for (key, value) in schema.as_object().unwrap() {
            match (key.as_str(), value) {
                ("properties" | "$defs" | "patternProperties", Value::Object(all)) => {
                    places.extend(all.keys().map(|name| format!("/{key}/{name}")))
                }
                ("anyOf" | "oneOf" | "allOf" | "prefixItems", Value::Array(all)) => {
                    places.extend((0..all.len()).map(|at| format!("/{key}/{at}")))
                }
                ("items" | "not" | "contains", _) => places.push(format!("/{key}")),
                _ => {}
            }
        }
        let keys: Vec<_> = schema
            .as_object()
            .unwrap()
            .keys()
            .filter(|key| *key != "$defs")
            .cloned()
            .collect();
        if !places.is_empty() && self.below(5) > 0 {
            let place = &places[self.below(places.len())];
            self.edit(schema.pointer_mut(place).unwrap());
        } else if !keys.is_empty() && self.below(2) == 0 {
            schema
                .as_object_mut()
                .unwrap()
                .remove(&keys[self.below(keys.len())]);
        } else {
            self.keyword(schema, 1, false);
        }
    }
}

/// The schema, with the groups in JSON Schema's own words.
fn judge(declaration: &Value) -> jsonschema::Validator {
    let mut schema = declaration["inputSchema"].clone();
    let mut all = schema["allOf"].as_array().cloned().unwrap_or_default();
    for (key, union) in GROUPS {
        for group in declaration["_meta"][key].as_array().into_iter().flatten() {
            let given: Vec<_> = group
                .as_array()
                .unwrap()
                .iter()
                .map(|name| json!({"required": [name]}))
                .collect();
            all.push(json!({union: given}));
        }
    }
    if !all.is_empty() {
        schema["allOf"] = all.into();
    }
    jsonschema::validator_for(&schema).unwrap()
}

#[test]
fn a_compatible_change_keeps_every_valid_call_valid() {
    let mut random = TestRng::from_seed(RngAlgorithm::XorShift, b"toolcheck's diff");
    let choices: Vec<_> = (0..500_009).map(|_| random.next_u32()).collect();
    let mut tape = Tape(choices.iter().cycle());
    let calls: Vec<_> = (0..600).map(|_| tape.call(2)).collect();
    let (mut changed, mut compatible, mut harmless, mut checked) = (0, 0, 0, 0);
    for _ in 0..600 {
        let old = tape.declaration();
        let mut new = old.clone();
        match tape.below(8) {
            0 | 1 => tape.edit_root(&mut new),
            2 => (0..2).for_each(|_| tape.edit(&mut new["inputSchema"])),
            _ => tape.edit(&mut new["inputSchema"]),
        }
        let (old, new) = if tape.below(2) == 0 {
            (old, new)
        } else {
            (new, old)
        };
        let (before, after) = (judge(&old), judge(&new));
        let valid: Vec<_> = calls.iter().filter(|call| before.is_valid(call)).collect();
        let lost = valid.iter().find(|call| !after.is_valid(call));
        let diff = Differ::new().compare(&[tool(old.clone())], &[tool(new.clone())]);
        assert!(
            diff.is_breaking() || lost.is_none(),
            "{old}\n{new}\nloses {lost:?}: {diff:?}"
        );

        if diff
            .changes()
            .iter()
            .any(|change| change.impact() != Impact::Wording)
            && !valid.is_empty()
        {
            changed += 1;
            harmless += usize::from(lost.is_none());
            if !diff.is_breaking() {
                compatible += 1;
                checked += valid.len();
            }
        }
    }
    println!(
        "{changed} changes, {harmless} lose no sampled call, {compatible} called compatible, {checked} calls kept"
    );
    assert!(compatible * 4 > changed && compatible * 2 > harmless && checked > 5_000);
}
