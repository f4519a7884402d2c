//! Each family's syntax, written here as its chat template writes it, and read back.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};

use super::replies::{calls, characters, chat, read, stream};

struct Family {
    name: &'static str,
    /// What comes before the calls, between them and after them.
    frame: [&'static str; 3],
    call: fn(&str, &Value) -> String,
    /// What a string cannot hold, because the syntax has no escape for it.
    reserved: &'static [&'static str],
}

#[rustfmt::skip]
const FAMILIES: &[Family] = &[
    family("Hermes", ["", "\n", ""], |n, a| format!("<tool_call>\n{}\n</tool_call>", object(n, a)), &[]),
    family("Qwen3-Coder", ["", "\n", ""], |n, a| {
        let arguments = each(a, "", |k, v| format!("<parameter={k}>\n{}\n</parameter>\n", raw(v, true)));
        format!("<tool_call>\n<function={n}>\n{arguments}</function>\n</tool_call>")
    }, &["</parameter>", "<parameter="]),
    family("Llama 3", ["<|python_tag|>", "; ", "<|eom_id|>"], |n, a| format!(r#"{{"type": "function", "name": "{n}", "parameters": {a}}}"#), &[]),
    family("Llama 3 tags", ["", "", ""], |n, a| format!("<function={n}>{a}</function>"), &[]),
    family("Llama 3 built-in", ["", "", ""], |n, a| format!("<|python_tag|>{}", python_call(&format!("{n}.call"), a)), &[]),
    family("Pythonic", ["[", ", ", "]"], python_call, &[]),
    family("Pythonic, bare", ["", "\n", ""], python_call, &[]),
    family("Pythonic, quoted", ["```python\n[", ", ", "]\n```"], |n, a| python(&python_call(n, a).into()), &[]),
    family("LFM2", ["<|tool_call_start|>[", ", ", "]<|tool_call_end|>"], python_call, &[]),
    family("Mistral, old", ["[TOOL_CALLS][", ", ", "]"], object, &[]),
    family("Mistral", ["[THINK]Hm.[/THINK]", "", ""], |n, a| format!("[TOOL_CALLS]{n}[ARGS]{a}"), &[]),
    family("Mistral Small 3.2", ["", "", ""], |n, a| format!("[TOOL_CALLS]{n}[CALL_ID]a1b2c3d4e[ARGS]{a}"), &[]),
    family("DeepSeek V3", ["<｜tool▁calls▁begin｜>", "\n", "<｜tool▁calls▁end｜>"], |n, a| format!("<｜tool▁call▁begin｜>function<｜tool▁sep｜>{n}\n```json\n{a}\n```<｜tool▁call▁end｜>"), &[]),
    family("DeepSeek V3.1", ["<｜tool▁calls▁begin｜>", "", "<｜tool▁calls▁end｜>"], |n, a| format!("<｜tool▁call▁begin｜>{n}<｜tool▁sep｜>{a}<｜tool▁call▁end｜>"), &[]),
    family("DeepSeek V3.2", ["<｜DSML｜function_calls>\n", "\n", "\n</｜DSML｜function_calls>"], |n, a| {
        let arguments = each(a, "", |k, v| format!("<｜DSML｜parameter name=\"{k}\" string=\"{}\">{}</｜DSML｜parameter>\n", v.is_string(), raw(v, false)));
        format!("<｜DSML｜invoke name=\"{n}\">\n{arguments}</｜DSML｜invoke>")
    }, &[]),
    family("DeepSeek V4", ["<｜DSML｜tool_calls>", "", "</｜DSML｜tool_calls>"], |n, a| format!("<｜DSML｜invoke name=\"{n}\">{a}</｜DSML｜invoke>"), &[]),
    family("GLM", ["<think>Hm.</think>\n", "\n", ""], |n, a| {
        let arguments = each(a, "", |k, v| format!("<arg_key>{k}</arg_key>\n<arg_value>{}</arg_value>\n", raw(v, false)));
        format!("<tool_call>{n}\n{arguments}</tool_call>")
    }, &["</arg_value>"]),
    family("GLM-4-9B", ["", "\n", ""], |n, a| format!("{n}\n{a}"), &[]),
    family("Kimi K2", ["<|tool_calls_section_begin|>", "", "<|tool_calls_section_end|>"], |n, a| format!("<|tool_call_begin|>functions.{n}:0<|tool_call_argument_begin|>{a}<|tool_call_end|>"), &[]),
    family("gpt-oss", ["<|channel|>analysis<|message|>Hm.<|end|>", "", ""], |n, a| format!("<|start|>assistant<|channel|>commentary to=functions.{n} <|constrain|>json<|message|>{a}<|call|>"), &[]),
    family("gpt-oss, recipient first", ["", "<|start|>assistant", ""], |n, a| format!(" to=functions.{n}<|channel|>commentary json<|message|>{a}<|call|>"), &[]),
    family("Gemma 4", ["<|channel>thought\nHm.<channel|>", "", ""], |n, a| format!("<|tool_call>call:{n}{}<tool_call|>", gemma(a, "<|\"|>")), &["<|\"|>"]),
    family("FunctionGemma", ["", "", ""], |n, a| format!("<start_function_call>call:{n}{}<end_function_call>", gemma(a, "<escape>")), &[]),
    family("MiniMax M2", ["<minimax:tool_call>\n", "\n", "\n</minimax:tool_call>"], |n, a| {
        let arguments = each(a, "", |k, v| format!("<parameter name=\"{k}\">{}</parameter>\n", raw(v, false)));
        format!("<invoke name=\"{n}\">\n{arguments}</invoke>")
    }, &["</parameter>"]),
    family("MiniMax M1", ["<tool_calls>\n", "\n", "\n</tool_calls>"], object, &[]),
    family("Granite 3", ["Here is my thought process: Hm. Here is my response: <|tool_call|>[", ", ", "]"], object, &[]),
    family("Granite 20B", ["", " ", ""], |n, a| format!("<function_call> {}", object(n, a)), &[]),
    family("Phi-4-mini", ["functools[", ", ", "]"], object, &[]),
    family("JSON", ["", "\n", ""], object, &[]),
    family("JSON, fenced", ["```json\n[", ",\n", "]\n```"], object, &[]),
    family("JSON, Python's quotes", ["[", ", ", "]"], |n, a| python(&json!({"name": n, "parameters": a})), &[]),
    family("xLAM", ["{\"tool_calls\": [", ", ", "]}"], object, &[]),
];

const fn family(
    name: &'static str,
    frame: [&'static str; 3],
    call: fn(&str, &Value) -> String,
    reserved: &'static [&'static str],
) -> Family {
    Family {
        name,
        frame,
        call,
        reserved,
    }
}

impl Family {
    fn write(&self, calls: &Value) -> String {
        let call = |call: &Value| (self.call)(call[0].as_str().unwrap(), &call[1]);
        let calls = Vec::from_iter(calls.as_array().unwrap().iter().map(call));
        let [before, between, after] = self.frame;
        format!("{before}{}{after}", calls.join(between))
    }

    fn can_write(&self, value: &Value) -> bool {
        match value {
            Value::String(text) => !self.reserved.iter().any(|marker| text.contains(marker)),
            Value::Array(items) => items.iter().all(|item| self.can_write(item)),
            Value::Object(members) => members.values().all(|item| self.can_write(item)),
            _ => true,
        }
    }
}

fn object(name: &str, arguments: &Value) -> String {
    format!(r#"{{"name": "{name}", "arguments": {arguments}}}"#)
}

fn each(object: &Value, between: &str, write: impl Fn(&str, &Value) -> String) -> String {
    let members = object.as_object().unwrap().iter();
    Vec::from_iter(members.map(|(key, value)| write(key, value))).join(between)
}

fn list(items: &[Value], write: impl Fn(&Value) -> String) -> String {
    format!("[{}]", Vec::from_iter(items.iter().map(write)).join(", "))
}

fn raw(value: &Value, python_constants: bool) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(_) | Value::Null if python_constants => python(value),
        _ => value.to_string(),
    }
}

fn python_call(name: &str, arguments: &Value) -> String {
    format!(
        "{name}({})",
        each(arguments, ", ", |key, value| format!(
            "{key}={}",
            python(value)
        ))
    )
}

fn python(value: &Value) -> String {
    let escape = |character| match character {
        '\\' | '\'' => format!("\\{character}"),
        '\n' => "\\n".to_owned(),
        ..' ' => format!("\\x{:02x}", u32::from(character)),
        _ => character.to_string(),
    };
    let member = |key: &str, value: &Value| format!("{}: {}", python(&key.into()), python(value));
    match value {
        Value::Null => "None".into(),
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => format!("'{}'", String::from_iter(text.chars().map(escape))),
        Value::Array(items) => list(items, python),
        Value::Object(_) => format!("{{{}}}", each(value, ", ", member)),
    }
}

fn gemma(value: &Value, quote: &str) -> String {
    let member = |key: &str, value: &Value| format!("{key}:{}", gemma(value, quote));
    match value {
        Value::String(text) => format!("{quote}{text}{quote}"),
        Value::Array(items) => list(items, |item| gemma(item, quote)),
        Value::Object(_) => format!("{{{}}}", each(value, ",", member)),
        _ => value.to_string(),
    }
}

fn sample() -> Value {
    let order =
        json!({"title": "1984", "copies": 12, "urgent": true, "shelf": null, "tags": ["é", "7"]});
    json!([["order", order], ["stock", {}]])
}

#[test]
fn every_family_is_read_whole_and_at_every_split_and_shows_nothing() {
    let wire = chat();
    for family in FAMILIES {
        let found = read(&wire, &family.write(&sample()));
        assert_eq!(found, (sample(), String::new()), "{}", family.name);
    }
}

#[test]
fn a_call_that_is_cut_anywhere_runs_whole_or_not_at_all() {
    let (wire, wanted) = (chat(), json!([sample()[0]]));
    for family in FAMILIES {
        let text = family.write(&wanted);
        for (end, _) in text.char_indices().skip(1) {
            let found = calls(&wire, &stream(&wire, &[&text[..end]]).1);
            assert!(found == json!([]) || found == wanted, "{}", &text[..end]);
        }
    }
}

fn text() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    let awkward = prop::sample::select(&[
        "\"", "'", "\\", "\n", " ", "}", "]", ")", ",", "`", "```", "null", "12", "<tool_call>",
        "</tool_call>", "<think>", "</think>", "</function>", "</parameter>", "</arg_value>",
        "[TOOL_CALLS]", "<|\"|>", "<|call|>", "&amp;", "\\u00e9", "\0",
    ][..]);
    let piece = prop_oneof![3 => awkward.prop_map(String::from), 1 => "\\PC{0,3}"];
    prop::collection::vec(piece, 0..4).prop_map(|pieces| pieces.concat())
}

fn call() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        text().prop_map(Value::from),
        any::<Option<bool>>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<i32>().prop_map(|number| Value::from(f64::from(number) / 8.0)),
    ];
    let members = |value| prop::collection::btree_map("[a-z_]{1,4}", value, 0..3);
    let value = scalar.prop_recursive(3, 8, 3, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            members(inner).prop_map(Value::from_iter),
        ]
    });
    let member = prop_oneof![
        text().prop_map(|title| ("title", json!(title))),
        any::<u64>().prop_map(|copies| ("copies", json!(copies))),
        any::<bool>().prop_map(|urgent| ("urgent", json!(urgent))),
        any::<Option<i8>>().prop_map(|shelf| ("shelf", json!(shelf))),
        prop::collection::vec(text(), 0..3).prop_map(|tags| ("tags", json!(tags))),
        value.prop_map(|value| ("extra", json!({"a": value}))),
    ];
    prop::collection::vec(member, 0..5)
        .prop_map(|members| json!(["order", Value::from_iter(members)]))
}

#[test]
fn any_call_that_a_family_can_write_reads_back_as_itself() {
    let wire = chat();
    let config = Config {
        // Each case is written and read in every family.
        cases: Config::default().cases / 4,
        failure_persistence: None,
        ..Config::default()
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let some_calls = prop::collection::vec(call(), 1..3).prop_map(Value::from);
    let reads_back = |wanted: Value| {
        for family in FAMILIES.iter().filter(|family| family.can_write(&wanted)) {
            let text = family.write(&wanted);
            let pieces = Vec::from_iter(characters(&text).chunks(7).map(<[_]>::concat));
            let (shown, response) =
                stream(&wire, &Vec::from_iter(pieces.iter().map(String::as_str)));
            prop_assert_eq!(&calls(&wire, &response), &wanted, "{}", text);
            prop_assert_eq!(shown.concat(), "", "{}", text);
        }
        Ok(())
    };
    runner.run(&some_calls, reads_back).unwrap();
}
