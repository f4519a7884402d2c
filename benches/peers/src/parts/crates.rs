//! The distinct crates in the tree of an application that uses one library, resolved alone.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::program::LIBRARIES;
use crate::scratch::Package;
use crate::table::Row;

fn count(library: &str) -> Result<usize> {
    let package = Package::minimal(&["schemars", "serde", "serde_json", library])?;
    package.write("src/main.rs", "fn main() {}\n")?;

    let tree = package.shell("cargo tree --edges normal --prefix none")?;
    // The first line is the application.
    let crates = tree
        .lines()
        .skip(1)
        .map(|line| line.trim_end_matches(" (*)"));
    Ok(crates.collect::<BTreeSet<_>>().len())
}

pub fn run() -> Result<Row> {
    let counts: Result<Vec<_>> = LIBRARIES.into_iter().map(count).collect();
    Ok(Row::new("Crates in a minimal user's tree", counts?))
}
