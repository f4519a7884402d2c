use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub(crate) fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A folder that lasts between runs, so that cargo keeps its builds.
pub(crate) fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("release")
        .join(name)
}

pub(crate) fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(workspace());
    cargo
}

#[track_caller]
pub(crate) fn stdout(command: &mut Command) -> String {
    let output = command
        .output()
        .expect("git, tar and cargo must be installed");
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}\n{stderr}");
    String::from_utf8(output.stdout).unwrap()
}

pub(crate) struct Release {
    pub(crate) target: PathBuf,
    pub(crate) version: String,
    /// The libraries that can be published, but for the macros and the internal `tool-schema`.
    pub(crate) libraries: Vec<String>,
    /// The folder of each crate that can be published.
    pub(crate) published: BTreeMap<String, PathBuf>,
}

pub(crate) fn release() -> Release {
    let metadata = stdout(cargo().args(["metadata", "--no-deps", "--format-version=1"]));
    let metadata: Value = serde_json::from_str(&metadata).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let packages = metadata["packages"].as_array().unwrap().iter();
    let published = packages.filter(|package| package["publish"].is_null());
    let folder = |package: &Value| Path::new(&text(&package["manifest_path"])).with_file_name("");
    let libraries: Vec<_> = (published.clone())
        .filter(|package| package["targets"][0]["kind"][0] == "lib")
        .filter(|package| package["name"] != "tool-schema")
        .collect();
    Release {
        target: text(&metadata["target_directory"]).into(),
        version: text(&libraries[0]["version"]),
        libraries: libraries
            .iter()
            .map(|package| text(&package["name"]))
            .collect(),
        published: published
            .map(|package| (text(&package["name"]), folder(package)))
            .collect(),
    }
}
