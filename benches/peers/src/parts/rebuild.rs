//! The CPU time of a debug rebuild of a generated program, whose dependencies are already built.

use crate::error::Result;
use crate::scratch::Package;
use crate::table::{self, Row};

const ROUNDS: usize = 3;

/// Each is a program's name and its template, in the order of the summary's columns.
const TEMPLATES: [(&str, &str); 4] = [
    ("by_hand", include_str!("../../templates/by_hand.rs.in")),
    ("rmcp", include_str!("../../templates/rmcp.rs.in")),
    ("rig", include_str!("../../templates/rig.rs.in")),
    ("ours", include_str!("../../templates/ours.rs.in")),
];

pub fn many_tools() -> Result<Row> {
    let seconds = measure(TEMPLATES, 100, include_str!("../orders/status.rs"))?;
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
    let package = Package::new("rebuild", include_str!("../../Cargo.toml"))?;
    package.write("src/bin/empty.rs", "fn main() {}\n")?;
    package.shell("cargo build --bin empty")?;

    let mut least = [f64::INFINITY; N];
    for round in 1..=ROUNDS {
        for ((name, template), least) in templates.iter().zip(&mut least) {
            let program = format!("{name}_{tools}");
            // Writing the files again is what makes cargo rebuild.
            let write =
                |file: &str, text: &str| package.write(&format!("src/bin/{program}/{file}"), text);
            let main = expand(template, tools)?;
            write("main.rs", &main)?;
            write("orders/mod.rs", include_str!("../orders/mod.rs"))?;
            write("orders/status.rs", status)?;

            let times = package.shell(&format!("cargo build --bin {program}; times"))?;
            let seconds = cpu_seconds(&times).ok_or("cannot read the output of `times`")?;
            eprintln!("  {program}, round {round}: {seconds:.2} s");
            *least = least.min(seconds);

            let declared = package.shell(&format!("\"$CARGO_TARGET_DIR/debug/{program}\""))?;
            assert_eq!(declared.trim(), tools.to_string(), "tools in {program}");
        }
    }
    Ok(least)
}

/// Repeats what lies between `// repeat` and `// end`, with each tool's number for `NNN`.
fn expand(template: &str, tools: usize) -> Result<String> {
    let mut pieces = template.split("// repeat");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (repeated, rest) = piece.split_once("// end").ok_or("no `// end`")?;
        text.extend((0..tools).map(|number| repeated.replace("NNN", &number.to_string())));
        text.push_str(rest);
    }
    Ok(text)
}

/// The last line of `times` is the children's user and system time, as in `0m7.10s 0m0.46s`.
fn cpu_seconds(times: &str) -> Option<f64> {
    let seconds = |time: &str| {
        let (minutes, seconds) = time.strip_suffix('s')?.split_once('m')?;
        Some(minutes.parse::<f64>().ok()? * 60.0 + seconds.parse::<f64>().ok()?)
    };
    times.lines().last()?.split_whitespace().map(seconds).sum()
}
