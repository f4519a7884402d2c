//! The examples' reviewed declarations.

use std::fs;
use std::path::{Path, PathBuf};

use tool_review::lint::Lint;

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
}

/// Each folder with a snapshot of a declaration, which is one set of tools.
fn sets(folder: &Path) -> Vec<PathBuf> {
    let declares = |file: PathBuf| {
        file.extension().is_some_and(|it| it == "snap")
            && fs::read_to_string(file)
                .unwrap()
                .contains("\n  \"inputSchema\": {")
    };
    let inner = entries(folder)
        .filter(|it| it.is_dir())
        .flat_map(|it| sets(&it));
    inner
        .chain(entries(folder).any(declares).then(|| folder.to_owned()))
        .collect()
}

#[test]
fn every_example_passes_with_warnings_denied_unless_it_is_vague_on_purpose() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let sets = sets(&examples);
    assert!(sets.len() >= 4, "{sets:?}");
    for folder in sets {
        let tools = tool_review::read_path(&folder).unwrap();
        if folder.ends_with("snapshots/vague") {
            assert_ne!(Lint::new().check(&tools), [], "{}", folder.display());
        } else {
            Lint::new().deny_warnings(true).assert_clean(&tools);
        }
    }
}
