//! Snapshots of declarations, one file a tool.

use std::panic::Location;
use std::path::Path;

use tool_runtime::{Registry, Tools};

/// Builds a registry, and compares each declaration with `snapshots/<set>/<tool>.snap` beside the
/// caller's source file.
///
/// # Panics
/// If the registry does not build, a declaration has changed, or a snapshot has lost its tool.
#[track_caller]
pub fn reviewed<C>(set: &str, tools: impl Into<Tools<C>>) -> Registry<C> {
    let builder = Registry::builder().tools(tools).single_user();
    let registry = builder.build().unwrap();
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let caller = workspace.join(Location::caller().file());
    let folder = caller.with_file_name("snapshots").join(set);

    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(&folder);
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| {
        for declaration in registry.declarations() {
            let json = serde_json::to_string_pretty(declaration).unwrap();
            insta::assert_snapshot!(declaration.name(), json);
        }
    });

    for file in std::fs::read_dir(&folder).unwrap() {
        let file = file.unwrap().file_name();
        if let Some(tool) = file.to_string_lossy().strip_suffix(".snap") {
            let declared = registry.declaration(tool).is_some();
            assert!(declared, "{set}/{tool}.snap has no tool; delete it");
        }
    }
    registry
}
