//! The distinct crates in the tree of an application that uses one library, resolved alone.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::scratch::Package;
use crate::table::Row;

const MANIFEST: &str = include_str!("../../Cargo.toml");
const SHARED: [&str; 3] = ["schemars", "serde", "serde_json"];

fn count(library: Option<&str>) -> Result<usize> {
    // This package's own lines, so that the versions and features are those that are timed.
    let needed = |line: &&str| {
        let name = line.split(" = ").next();
        name == library || name.is_some_and(|name| SHARED.contains(&name))
    };
    let dependencies: Vec<_> = MANIFEST.lines().filter(needed).collect();
    let manifest = format!(
        "[package]\nname = \"app\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n{}\n",
        dependencies.join("\n")
    );
    let package = Package::new("minimal", &manifest)?;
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
    let libraries = [None, Some("rmcp"), Some("rig"), Some("tool-runtime")];
    let counts = libraries
        .into_iter()
        .map(count)
        .collect::<Result<Vec<_>>>()?;
    Ok(Row::new("Crates in a minimal user's tree", counts))
}
