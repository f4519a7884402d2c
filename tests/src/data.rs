//! Finds the test data that is kept outside the repository. CONTRIBUTING.md names its sources.

use std::env;
use std::path::{Path, PathBuf};

/// The path of a file or folder of the test data. The name of a test that needs one starts with
/// `with_data_`, by which `.ci/run` selects it.
///
/// # Panics
/// If it is missing.
pub fn data(name: &str) -> PathBuf {
    let folder = env::var_os("TOOL_TEST_DATA").unwrap_or("../shared/data".into());
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let path = root.join(folder).join(name);
    assert!(
        path.exists(),
        "{} is missing; set TOOL_TEST_DATA to the folder that CONTRIBUTING.md describes",
        path.display()
    );
    path
}
