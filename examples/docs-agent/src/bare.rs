//! What a model would read if the arguments went straight to serde.
#![expect(dead_code, reason = "only serde's verdict on the fields is used")]

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SearchDocs {
    query: String,
    limit: Option<u8>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReadDoc {
    page: String,
    lines: Option<u8>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GetPackage {
    package: String,
}

/// serde_json's own error for these arguments, if it has one.
pub(crate) fn error(tool: &str, arguments: &str) -> Option<String> {
    // Sorted, so that the first fault and its column are the same in every build.
    let mut value: serde_json::Value = serde_json::from_str(arguments).ok()?;
    value.sort_all_objects();
    let text = value.to_string();
    let error = match tool {
        "search_docs" => serde_json::from_str::<SearchDocs>(&text).err(),
        "read_doc" => serde_json::from_str::<ReadDoc>(&text).err(),
        "get_package" => serde_json::from_str::<GetPackage>(&text).err(),
        _ => None,
    };
    error.map(|error| error.to_string())
}
