//! Whether a call's cost holds steady with more tools, more threads and more calls.
//!
//! `cargo run --release -p tool-benches --bin steady [-- tools | threads | memory]`

mod memory;
mod orders;
mod threads;
mod tools;

use std::process::ExitCode;

const PARTS: [(&str, fn()); 3] = [
    // First, before another part leaves freed memory in which a leak could hide.
    ("memory", memory::run),
    ("tools", tools::run),
    ("threads", threads::run),
];

fn main() -> ExitCode {
    let wanted = std::env::args().nth(1);
    let is_wanted = |name| wanted.as_deref().is_none_or(|wanted| wanted == name);
    if !PARTS.iter().any(|(name, _)| is_wanted(*name)) {
        eprintln!("usage: steady [memory | tools | threads]");
        return 2.into();
    }
    for (name, part) in PARTS {
        if is_wanted(name) {
            part();
            println!();
        }
    }
    ExitCode::SUCCESS
}
