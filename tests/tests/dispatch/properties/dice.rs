//! Schemas, values and texts from a list of bytes, which proptest draws and shrinks.
//! The words and numbers are few, so that a value often meets a rule at its edge.

use serde_json::{Map, Value, json};

const KEYS: &[&str] = &["a", "b_c", "kind", "x1", "Bc"];
const WORDS: &[&str] = &[
    "", "a", "A", "b_c", "B c", "5", "true", "null", "é😀", "x1", "[1]", "a, b", "a\n\"\\",
];
const NUMBERS: &[&str] = &[
    "0",
    "1",
    "2",
    "5",
    "5.0",
    "-1",
    "2.5",
    "0.5",
    "10",
    "256",
    "-129",
    "4294967296",
];
const PATTERNS: &[&str] = &["^a", "^\\w+$", "\\d", "^[a-c_]*$", "^x"];
const TYPES: &[&str] = &[
    "integer", "string", "array", "object", "number", "boolean", "null",
];

pub(super) struct Dice(std::vec::IntoIter<u8>);

impl Dice {
    pub(super) fn new(bytes: Vec<u8>) -> Self {
        Self(bytes.into_iter())
    }

    pub(super) fn below(&mut self, sides: usize) -> usize {
        usize::from(self.0.next().unwrap_or(0)) % sides
    }

    /// False once the bytes run out, which ends every recursion.
    fn one_in(&mut self, sides: usize) -> bool {
        self.below(sides) == sides - 1
    }

    pub(super) fn pick<'a, T>(&mut self, all: &'a [T]) -> &'a T {
        &all[self.below(all.len())]
    }

    fn number(&mut self) -> Value {
        self.pick(NUMBERS).parse().unwrap()
    }

    fn several(&mut self, least: usize, mut one: impl FnMut(&mut Self) -> Value) -> Value {
        (0..least + self.below(3)).map(|_| one(self)).collect()
    }

    fn any_value(&mut self, depth: usize) -> Value {
        match self.below(if depth == 0 { 4 } else { 6 }) {
            0 => self.number(),
            1 => json!(self.pick(WORDS)),
            2 => self.one_in(2).into(),
            3 => Value::Null,
            4 => self.several(0, |dice| dice.any_value(depth - 1)),
            _ => (0..self.below(3))
                .map(|_| (*self.pick(KEYS), self.any_value(depth - 1)))
                .collect(),
        }
    }

    /// A tool's schema, with one definition that may refer to itself.
    pub(super) fn root_schema(&mut self) -> Value {
        let definition = json!({"anyOf": [self.typed_schema(0), self.object_schema(1)]});
        json!({
            "type": "object",
            "properties": {"v": self.schema(3), "w_x": self.schema(1)},
            "required": ["v"],
            "additionalProperties": self.one_in(4),
            "$defs": {"d": definition},
        })
    }

    fn schema(&mut self, depth: usize) -> Value {
        match self.below(if depth == 0 { 9 } else { 16 }) {
            0..=4 | 9 => self.typed_schema(depth),
            5 => json!({"enum": self.several(1, |dice| dice.any_value(1))}),
            6 => json!({"const": self.any_value(1)}),
            7 => json!({"$ref": "#/$defs/d"}),
            8 => (!self.one_in(3)).into(),
            10 => self.object_schema(depth),
            11 => {
                let branches = ["a", "b_c", "x1"].map(|tag| {
                    let mut branch = self.object_schema(depth - 1);
                    branch["properties"]["kind"] = json!({"const": tag});
                    branch["required"] = json!(["kind"]);
                    branch
                });
                json!({*self.pick(&["oneOf", "anyOf"]): branches})
            }
            _ => {
                let mut schema = if self.one_in(3) {
                    self.typed_schema(depth - 1)
                } else {
                    json!({})
                };
                match *self.pick(&["anyOf", "oneOf", "allOf", "anyOf", "not"]) {
                    "not" => schema["not"] = self.schema(depth - 1),
                    keyword => schema[keyword] = self.several(1, |dice| dice.schema(depth - 1)),
                }
                schema
            }
        }
    }

    fn typed_schema(&mut self, depth: usize) -> Value {
        let name = *self.pick(TYPES);
        let mut schema = if name == "object" {
            self.object_schema(depth)
        } else {
            json!({"type": name})
        };
        let keywords: &[&str] = match name {
            "integer" | "number" => &[
                "minimum",
                "maximum",
                "exclusiveMinimum",
                "exclusiveMaximum",
                "multipleOf",
            ],
            "string" => &["minLength", "maxLength", "pattern", "enum"],
            "array" if depth > 0 => &[
                "items",
                "items",
                "items",
                "prefixItems",
                "minItems",
                "maxItems",
                "uniqueItems",
            ],
            "object" => &["minProperties", "maxProperties"],
            _ => &[],
        };
        for keyword in keywords {
            if self.one_in(4) {
                schema[keyword] = match *keyword {
                    "multipleOf" => json!(self.pick(&[0.5, 2.0, 5.0])),
                    "pattern" => json!(self.pick(PATTERNS)),
                    "enum" => self.several(1, |dice| json!(dice.pick(WORDS))),
                    "items" => self.schema(depth - 1),
                    "prefixItems" => self.several(1, |dice| dice.schema(depth - 1)),
                    "uniqueItems" => true.into(),
                    _ if keyword.ends_with("imum") => self.number(),
                    _ => self.below(4).into(),
                };
            }
        }
        let other = *self.pick(TYPES);
        match self.below(10) {
            8 if other != name => schema["type"] = json!([name, other]),
            9 => drop(schema.as_object_mut().unwrap().remove("type")),
            _ => {}
        }
        schema
    }

    fn object_schema(&mut self, depth: usize) -> Value {
        let mut schema = json!({"type": "object", "properties": {}, "required": []});
        for key in KEYS {
            if depth > 0 && self.one_in(3) {
                schema["properties"][key] = self.schema(depth - 1);
                if self.one_in(2) {
                    schema["required"].as_array_mut().unwrap().push(json!(key));
                }
            }
        }
        match self.below(6) {
            0..=2 => schema["additionalProperties"] = false.into(),
            3 if depth > 0 => schema["additionalProperties"] = self.schema(depth - 1),
            _ => {}
        }
        if depth > 0 && self.one_in(5) {
            schema["patternProperties"] = json!({*self.pick(PATTERNS): self.schema(depth - 1)});
        }
        schema
    }

    /// Arguments aimed at `root`, with now and then a slip or a wild value.
    pub(super) fn arguments(&mut self, root: &Value) -> Value {
        self.object(root, root, 8)
    }

    fn value(&mut self, schema: &Value, root: &Value, depth: usize) -> Value {
        if depth == 0 {
            return self.any_value(0);
        }
        match (self.below(24), self.aimed(schema, root, depth - 1)) {
            (23, _) => self.any_value(2),
            (22, Value::String(text)) => text.to_ascii_uppercase().into(),
            (22, Value::Array(mut items)) => items.pop().unwrap_or_default(),
            (20..=22, value) => value.to_string().into(),
            (_, value) => value,
        }
    }

    fn aimed(&mut self, schema: &Value, root: &Value, depth: usize) -> Value {
        if let Some(value) = schema.get("const") {
            return value.clone();
        }
        if let Some(values) = schema["enum"].as_array() {
            return self.pick(values).clone();
        }
        let branches = ["anyOf", "oneOf", "allOf"]
            .iter()
            .find_map(|keyword| schema[keyword].as_array());
        let target = schema["$ref"]
            .as_str()
            .and_then(|pointer| root.pointer(&pointer[1..]));
        if let Some(inner) = target.or_else(|| Some(self.pick(branches?))) {
            return self.value(inner, root, depth);
        }
        let name = schema["type"]
            .as_array()
            .map_or(&schema["type"], |names| self.pick(names));
        match (name.as_str().unwrap_or_default(), schema["format"].as_str()) {
            (_, Some("date")) => json!(self.pick(&["2024-02-29", "2031-12-01", "2023-02-29"])),
            (_, Some("uuid")) => {
                json!(self.pick(&["67e55044-10b1-426f-9247-bb680e5fe0c8", "67e55044"]))
            }
            ("integer" | "number", _) => self.number(),
            ("string", _) => json!(self.pick(WORDS)),
            ("boolean", _) => self.one_in(2).into(),
            ("array", _) => {
                let length = schema["minItems"]
                    .as_u64()
                    .map_or(self.below(3), |least| least as usize);
                let item = |index| schema["prefixItems"].get(index).unwrap_or(&schema["items"]);
                (0..length)
                    .map(|index| self.value(item(index), root, depth))
                    .collect()
            }
            ("object", _) => self.object(schema, root, depth),
            _ => self.any_value(1),
        }
    }

    fn object(&mut self, schema: &Value, root: &Value, depth: usize) -> Value {
        let mut members = Map::new();
        for (key, property) in schema["properties"].as_object().into_iter().flatten() {
            let required = schema["required"]
                .as_array()
                .is_some_and(|names| names.contains(&json!(key)));
            if if required {
                !self.one_in(32)
            } else {
                self.one_in(3)
            } {
                let key = if self.one_in(16) {
                    key.to_ascii_uppercase()
                } else {
                    key.clone()
                };
                members.insert(key, self.value(property, root, depth));
            }
        }
        let others = &schema["additionalProperties"];
        if self.one_in(if others == false { 24 } else { 2 }) {
            members.insert(
                (*self.pick(KEYS)).to_owned(),
                self.value(others, root, depth),
            );
        }
        members.into()
    }

    /// `text` with a few pieces cut out or put in.
    pub(super) fn garble(&mut self, text: &str) -> String {
        let pieces = [
            "",
            "\"",
            "\\",
            "\\u",
            "\\ud800",
            "{",
            "]",
            ",",
            ":",
            "```",
            "\n",
            "\0",
            "é",
            "e999",
            "-",
            ".",
            "99999999999999999999",
        ];
        let mut characters: Vec<char> = text.chars().collect();
        for _ in 0..=self.below(3) {
            let start = self.below(characters.len() + 1);
            let end = characters.len().min(start + self.below(3));
            characters.splice(start..end, self.pick(&pieces).chars());
        }
        characters.into_iter().collect()
    }
}
