//! The CPU time of the first debug build of a program with one tool, with its dependencies.

use crate::error::Result;
use crate::program::{self, LIBRARIES, STATUS, TEMPLATES};
use crate::scratch::Package;
use crate::table::Row;

const ROUNDS: usize = 3;

pub fn run() -> Result<Row> {
    let mut least = [f64::INFINITY; 4];
    for round in 1..=ROUNDS {
        for ((library, (name, template)), least) in LIBRARIES.iter().zip(TEMPLATES).zip(&mut least)
        {
            let shared = ["schemars", "serde", "serde_json", "thiserror"];
            let package = Package::minimal(&[&shared[..], &[library]].concat())?;
            program::write(&package, "src", template, 1, STATUS)?;
            package.shell("cargo fetch; cargo clean --target-dir cold")?;

            // As in a new crate, the dependencies have debug information.
            let seconds = package.cpu_seconds("cargo build --target-dir cold")?;
            eprintln!("  {name}, round {round}: {seconds:.1} s");
            *least = least.min(seconds);
            assert_eq!(package.shell("cold/debug/app")?.trim(), "1", "{name}");
        }
    }
    let label = "Cold debug build with one tool, CPU s";
    Ok(Row::with_ratios(label, &least, 1))
}
