//! The CPU time of a debug rebuild of a generated program, whose dependencies are already built.

use crate::error::Result;
use crate::program::{self, STATUS, TEMPLATES};
use crate::scratch::{MANIFEST, Package};
use crate::table::{self, Row};

const ROUNDS: usize = 3;

pub fn many_tools() -> Result<Row> {
    let seconds = measure(TEMPLATES, 100, STATUS)?;
    Ok(Row::with_ratios(
        "Debug rebuild of 100 tools, CPU s",
        &seconds,
        2,
    ))
}

pub fn shared_enum() -> Result<Row> {
    let variants: String = (0..300).map(|number| format!("State{number},")).collect();
    let status = format!(
        "#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub enum Status {{ {variants} }}"
    );
    let label = "Debug rebuild of 200 tools sharing a 300-variant enum, CPU s";
    // Without the peers, which would double the longest part.
    let [by_hand, .., ours] = TEMPLATES;
    let [by_hand, ours] = measure([by_hand, ours], 200, &status)?;
    let cell = |seconds| table::ratio(seconds, by_hand, 2);
    Ok(Row::new(label, [&cell(by_hand), "", "", &cell(ours)]))
}

/// The least time for each template, over interleaved rounds.
fn measure<const N: usize>(
    templates: [(&str, &str); N],
    tools: usize,
    status: &str,
) -> Result<[f64; N]> {
    let package = Package::new("rebuild", &MANIFEST.replace("members = [\"tasks\"]", ""))?;
    package.write("src/bin/empty.rs", "fn main() {}\n")?;
    package.shell("cargo build --bin empty")?;

    let mut least = [f64::INFINITY; N];
    for round in 1..=ROUNDS {
        for ((name, template), least) in templates.iter().zip(&mut least) {
            let program = format!("{name}_{tools}");
            // Writing the files again is what makes cargo rebuild.
            let folder = format!("src/bin/{program}");
            program::write(&package, &folder, template, tools, status)?;
            let seconds = package.cpu_seconds(&format!("cargo build --bin {program}"))?;
            eprintln!("  {program}, round {round}: {seconds:.2} s");
            *least = least.min(seconds);

            let declared = package.shell(&format!("\"$CARGO_TARGET_DIR/debug/{program}\""))?;
            assert_eq!(declared.trim(), tools.to_string(), "tools in {program}");
        }
    }
    Ok(least)
}
