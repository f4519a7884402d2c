//! When a change is called compatible, `jsonschema` must agree on every call.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Map, Value, json};
use tool_review::diff::{Differ, Impact};
use tool_schema::raw;

use crate::tool;

const NAMES: [&str; 3] = ["a", "b", "c"];
const ALIASES: &str = "tool-runtime/aliases";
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
            2 => json!({"$ref": "#/definitions/e%20f"}),
            1 => json!({"not": {"$ref": "#/$defs/d"}}),
            _ => self.schema(depth),
        }
    }

    fn keyword(&mut self, schema: &mut Value, depth: u8, for_objects: bool) {
        let name = NAMES[self.below(3)];
        let choice = if for_objects {
            [12, 13, 14, 15, 21, 22, 23][self.below(7)]
        } else {
            self.below(if depth == 0 { 13 } else { 27 })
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
            21 => (self.pick(json!(["dependentRequired", "dependencies"])), json!({name: self.names()})),
            22 => {
                let mut dependent = json!({});
                self.keyword(&mut dependent, depth - 1, depth > 1);
                (self.pick(json!(["dependentSchemas", "dependencies"])), json!({name: dependent}))
            }
            23 => (
                json!("propertyNames"),
                self.pick(json!([{"type": "string"}, {"enum": ["a", "b"]}, {"type": "string", "pattern": "^[bc]"}])),
            ),
            24 | 25 => (json!("items"), (0..=self.below(2)).map(|_| self.inner(depth - 1)).collect()),
            26 => (self.pick(json!(["additionalItems", "additionalItems", "unevaluatedItems"])), self.pick(json!([false, true, {"type": "string"}]))),
            _ => (
                json!("patternProperties"),
                json!({"^a": self.schema(depth - 1)}),
            ),
        };
        schema[key.as_str().unwrap()] = value;
    }

    fn declaration(&mut self) -> Value {
        let mut schema = json!({"type": "object", "properties": {}, "$defs": {"d": self.schema(2)}, "definitions": {"e f": self.schema(1)}});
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
        match self.below(6) {
            2 => {
                declaration["_meta"][ALIASES] = json!({NAMES[self.below(3)]: NAMES[self.below(3)]})
            }
            at @ (0 | 1) => declaration["_meta"][GROUPS[at].0] = json!([self.names()]),
            _ => self.keyword(&mut declaration["inputSchema"], 2, true),
        }
    }

    /// Gives a parameter a name that none has, and keeps the old one as an alias.
    fn rename(&mut self, declaration: &mut Value) {
        let properties = &declaration["inputSchema"]["properties"];
        let (old, free) = (
            NAMES[self.below(3)],
            NAMES
                .into_iter()
                .find(|name| properties.get(name).is_none()),
        );
        let Some(new) = free.filter(|_| properties.get(old).is_some()) else {
            return;
        };
        let properties = declaration["inputSchema"]["properties"]
            .as_object_mut()
            .unwrap();
        let schema = properties.remove(old).unwrap();
        properties.insert(new.to_owned(), schema);
        // An author may forget any of the other places that have the name.
        for place in [
            "/inputSchema/required",
            "/inputSchema/dependentRequired",
            "/_meta",
        ] {
            if let Some(value) = declaration.pointer_mut(place).filter(|_| self.below(4) > 0) {
                let [old, new] = [old, new].map(|name| format!("{name:?}"));
                let text = value.to_string();
                let parts = text.split(&old).map(|part| part.replace(&new, &old));
                let text = Vec::from_iter(parts).join(&new);
                *value = text.parse().unwrap();
            }
        }
        declaration["_meta"][ALIASES][old] = new.into();
    }

    /// Adds, replaces or drops one keyword, somewhere in the schema.
    fn edit(&mut self, schema: &mut Value) {
        let mut places = Vec::new();
        for (key, value) in schema.as_object().unwrap() {
            match (key.as_str(), value) {
                (
                    "properties" | "$defs" | "definitions" | "patternProperties"
                    | "dependentSchemas" | "dependencies",
                    Value::Object(all),
                ) => {
                    let schemas = all.iter().filter(|(_, it)| it.is_object());
                    places.extend(schemas.map(|(name, _)| format!("/{key}/{name}")))
                }
                ("anyOf" | "oneOf" | "allOf" | "prefixItems" | "items", Value::Array(all)) => {
                    places.extend((0..all.len()).map(|at| format!("/{key}/{at}")))
                }
                ("items" | "not" | "contains" | "propertyNames", _) => {
                    places.push(format!("/{key}"))
                }
                _ => {}
            }
        }
        let keys: Vec<_> = schema
            .as_object()
            .unwrap()
            .keys()
            .filter(|key| *key != "$defs" && *key != "definitions")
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

/// Rewrites draft-07's keywords in 2020-12's, since the validator reads one draft at a time.
fn upgrade(schema: &mut Value) {
    let Value::Object(keywords) = schema else {
        return;
    };
    raw::subschemas_mut(keywords)
        .into_iter()
        .for_each(|(_, _, inner)| upgrade(inner));
    let mut parts = Vec::new();
    let rest = keywords.remove("additionalItems");
    if keywords.get("items").is_some_and(Value::is_array) {
        let mut tuple = json!({"prefixItems": keywords.remove("items")});
        rest.into_iter().for_each(|rest| tuple["items"] = rest);
        parts.push(tuple);
    }
    for (name, value) in raw::members(keywords.remove("dependencies").as_ref()) {
        let key = if value.is_array() {
            "dependentRequired"
        } else {
            "dependentSchemas"
        };
        parts.push(json!({key: {name: value}}));
    }
    if !parts.is_empty() {
        parts.extend_from_slice(raw::list(keywords.get("allOf")));
        keywords.insert("allOf".to_owned(), parts.into());
    }
}

/// The call with each alias replaced. `None` if it gives a parameter under two names.
fn repaired(declaration: &Value, call: &Value) -> Option<Value> {
    let mut fields = Map::new();
    for (key, value) in call.as_object().unwrap() {
        let is_declared = declaration["inputSchema"]["properties"].get(key).is_some();
        let name = declaration["_meta"][ALIASES][key]
            .as_str()
            .filter(|_| !is_declared);
        if fields
            .insert(name.unwrap_or(key).to_owned(), value.clone())
            .is_some()
        {
            return None;
        }
    }
    Some(fields.into())
}

/// Whether a call is valid, with the groups in JSON Schema's own words.
fn judge(declaration: &Value) -> impl Fn(&Value) -> bool {
    let mut schema = declaration["inputSchema"].clone();
    upgrade(&mut schema);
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
    let validator = jsonschema::validator_for(&schema).unwrap();
    move |call| match declaration["_meta"].get(ALIASES) {
        Some(_) => repaired(declaration, call).is_some_and(|call| validator.is_valid(&call)),
        None => validator.is_valid(call),
    }
}

#[test]
fn a_compatible_change_keeps_every_valid_call_valid() {
    let mut random = TestRng::from_seed(RngAlgorithm::XorShift, b"toolcheck's diff");
    let choices: Vec<_> = (0..500_009).map(|_| random.next_u32()).collect();
    let mut tape = Tape(choices.iter().cycle());
    let calls: Vec<_> = (0..600).map(|_| tape.call(2)).collect();
    let (mut changed, mut compatible, mut harmless, mut checked) = (0, 0, 0, 0);
    let mut renamed = 0;
    for _ in 0..1_200 {
        let mut old = tape.declaration();
        let mut new = old.clone();
        match tape.below(24) {
            8 => old = json!({"inputSchema": {}}),
            9..=12 => tape.rename(&mut new),
            13 | 14 => {
                tape.rename(&mut new);
                tape.edit(&mut new["inputSchema"]);
            }
            0..=4 => tape.edit_root(&mut new),
            5..=7 => (0..2).for_each(|_| tape.edit(&mut new["inputSchema"])),
            _ => tape.edit(&mut new["inputSchema"]),
        }
        let (old, new) = if tape.below(2) == 0 {
            (old, new)
        } else {
            (new, old)
        };
        let (before, after) = (judge(&old), judge(&new));
        let valid: Vec<_> = calls.iter().filter(|call| before(call)).collect();
        let lost = valid.iter().find(|call| !after(call));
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
                renamed += usize::from(diff.markdown().contains("renamed from"));
                checked += valid.len();
            }
        }
    }
    println!(
        "{changed} changes, {harmless} lose no sampled call, {compatible} called compatible, {checked} calls kept"
    );
    assert!(compatible * 4 > changed && compatible * 2 > harmless && checked > 5_000);
    assert!(renamed >= 10, "{renamed}");
}
