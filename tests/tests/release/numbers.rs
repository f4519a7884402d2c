//! In this workspace, other crates turn on serde_json's exact parser, so no call can show its absence.

use crate::support::{cargo, release, stdout};

#[test]
fn each_library_alone_reads_floats_exactly() {
    for library in release().libraries {
        let tree = stdout(cargo().args([
            "tree",
            "--offline",
            "--edges=normal",
            "--prefix=none",
            "--no-default-features",
            "--format={p} {f}",
            "--package",
            &library,
        ]));
        let serde_json = tree.lines().find(|line| line.starts_with("serde_json "));
        assert!(serde_json.unwrap().contains("float_roundtrip"), "{library}");
    }
}
