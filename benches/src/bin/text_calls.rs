//! How the time to read calls from a reply's text grows with its length, whole and streamed.
//!
//! `cargo run -p tool-benches --bin text_calls`. It fails if ten times the text takes more than 15
//! times as long.

use std::hint::black_box;
use std::process::ExitCode;

use cpu_time::ThreadTime;
use serde_json::json;
use tool_providers::{Calling, Format, Wire};
use tool_runtime::Declaration;

const SMALL: usize = 20_000;
const RUNS: usize = 5;
const MAX_RATIO: f64 = 15.0;
/// About a token's worth of characters.
const PIECE: usize = 4;

/// A name, how the text starts, what it repeats, and how it ends.
#[rustfmt::skip]
const CASES: &[[&str; 4]] = &[
    ["Prose", "", "If a < b, see [1] and `f`.\n", ""],
    ["Many calls", "", "<tool_call>{\"name\": \"f\", \"arguments\": {}}</tool_call>\n", ""],
    ["One long string", "<tool_call>{\"name\": \"f\", \"arguments\": {\"s\": \"", "a line\\n", "\"}}"],
    ["Many Python calls", "[", "f(s='a', n=[1]), ", "]"],
    ["Many tagged calls", "<minimax:tool_call>", "<invoke name=\"f\"><parameter name=\"s\">a</parameter></invoke>", ""],
    ["Unclosed markers", "", "<tool_call>", ""],
    ["Halves of markers", "", "<tool_cal<|[TOOL_", ""],
    ["Unclosed raw values", "", "<function=f><parameter=s>", ""],
    ["Unclosed Gemma list", "<|tool_call>call:f{s:[", "<|\"|>a<|\"|>,", ""],
    ["Unclosed reasoning", "", "<think></thin", ""],
    ["Lone closers", "", "{\"arguments\": ['</think><think></think>", ""],
    ["Unclosed brackets", "<tool_call>{\"arguments\": ", "[", ""],
    ["Unclosed braces in prose", "So ", "{\"name\": ", ""],
    ["Unclosed code spans", "", "`a </think> ``b </think>\n\n", ""],
    ["Unclosed fence", "```\n", "`` <tool_call>\n", ""],
    ["White space", "<tool_call>", " \n", ""],
];

type Run<'w> = Box<dyn Fn() + 'w>;

/// The large text's CPU time in milliseconds, and its ratio to the small one's. A core's speed changes
/// with its neighbours' load, so the two take turns, for equally long, and the median turn counts.
fn compare(small: &Run<'_>, large: &Run<'_>) -> (f64, f64) {
    let time = |run: &Run<'_>, times: u32| {
        let start = ThreadTime::now();
        (0..times).for_each(|_| run());
        start.elapsed().as_secs_f64() * 1_000.0 / f64::from(times)
    };
    let turn = |_| {
        let (small, large) = (time(small, 10), time(large, 1));
        (large, large / small)
    };
    let mut turns = Vec::from_iter((0..RUNS).map(turn));
    turns.sort_by(|a, b| a.1.total_cmp(&b.1));
    turns[RUNS / 2]
}

fn whole<'w>(wire: &'w Wire, text: &str) -> Run<'w> {
    let response = json!({"message": {"role": "assistant", "content": text}, "done": true});
    Box::new(move || drop(black_box(wire.calls(&response).expect("a response"))))
}

fn streamed<'w>(wire: &'w Wire, text: &str) -> Run<'w> {
    let chunk = |piece: &[char]| json!({"message": {"content": String::from_iter(piece)}});
    let characters = Vec::from_iter(text.chars());
    let mut chunks = Vec::from_iter(characters.chunks(PIECE).map(chunk));
    chunks.push(json!({"done": true}));
    Box::new(move || {
        let mut stream = wire.stream();
        for chunk in &chunks {
            black_box(stream.push(chunk).expect("a chunk"));
        }
    })
}

fn main() -> ExitCode {
    let schema = json!({"type": "object", "properties": {"s": {"type": "string"}}});
    let tools = [Declaration::new("f", "Do it.", schema)];
    let builder = Wire::builder(Format::Ollama, &tools).calling(Calling::NativeOrText);
    let wire = builder.build().expect("a wire");
    println!("| Text | Whole, 200 kB, ms | Against 20 kB | Streamed, ms | Against 20 kB |");
    println!("|---|---|---|---|---|");
    let mut worst = 0.0_f64;
    for [name, start, unit, end] in CASES {
        let text = |size: usize| format!("{start}{}{end}", unit.repeat(size / unit.len()));
        print!("| {name} |");
        for read in [whole, streamed] {
            let [small, large] = [SMALL, 10 * SMALL].map(|size| read(&wire, &text(size)));
            let (time, ratio) = compare(&small, &large);
            print!(" {time:.1} | {ratio:.1} |");
            worst = worst.max(ratio);
        }
        println!();
    }
    ExitCode::from(u8::from(worst > MAX_RATIO))
}
