//! Lists the pages of the manual for `src/lib.rs`, so that a new page is tested unasked.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    paths.collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..");
    let mut owners = entries(&root.join("extensions"))?;
    owners.extend([root.join("tool-runtime"), root.clone()]);
    let mut pages = vec![root.join("ARCHITECTURE.md"), root.join("CONTRIBUTING.md")];
    for owner in owners {
        pages.push(owner.join("README.md"));
        for folder in [owner.join("docs"), owner.join("docs/macros")] {
            if folder.is_dir() {
                println!("cargo::rerun-if-changed={}", folder.display());
                pages.extend(entries(&folder)?);
            }
        }
    }
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.sort();

    let mut items =
        format!("/// Every page of the manual.\npub const PAGES: &[&str] = &{pages:?};\n");
    for (number, page) in pages.iter().enumerate() {
        let docs = format!("#[doc = include_str!({page:?})]");
        writeln!(items, "#[cfg(doctest)] {docs} mod page_{number} {{}}")?;
    }
    let list = PathBuf::from(env::var("OUT_DIR")?).join("pages.rs");
    Ok(fs::write(list, items)?)
}
