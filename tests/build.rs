//! Lists the README and the pages under docs/ for `src/lib.rs`, so a new page is tested unasked.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=../docs");
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..");
    let mut pages = vec![root.join("README.md")];
    for entry in fs::read_dir(root.join("docs"))? {
        pages.push(entry?.path());
    }
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.sort();

    let mut items = String::new();
    for page in pages {
        let stem = page.file_stem().unwrap_or_default().to_string_lossy();
        let name = stem
            .to_lowercase()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        writeln!(
            items,
            "#[doc = include_str!({page:?})] mod page_{name} {{}}"
        )?;
    }
    let list = PathBuf::from(env::var("OUT_DIR")?).join("pages.rs");
    Ok(fs::write(list, items)?)
}
