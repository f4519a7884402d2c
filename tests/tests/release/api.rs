//! Holds each library to its listing in `api/`. `UPDATE_API=1` adds what is new, and never drops a line.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::support::{Release, cargo, release, stdout, workspace};

/// Auto traits that follow from private fields and are not promised. `Send` and `Sync` are.
const UNPROMISED: [&str; 5] = [
    "::Freeze ",
    "::Unpin ",
    "::UnsafeUnpin ",
    "::UnwindSafe ",
    "::RefUnwindSafe ",
];

fn listing(rustdoc_json: &Path) -> BTreeSet<String> {
    let api = public_api::Builder::from_rustdoc_json(rustdoc_json).omit_blanket_impls(true);
    let lines = api
        .build()
        .unwrap()
        .into_items()
        // Whether private fields have names is no concern of a user's.
        .map(|item| item.to_string().trim_end_matches("(_)").to_owned());
    let is_promised = |line: &String| {
        let is_impl = line.starts_with("impl");
        // Losing a `!Sync` is no break.
        !(is_impl && (line.contains(" !") || UNPROMISED.iter().any(|name| line.contains(name))))
    };
    lines.filter(is_promised).collect()
}

fn is_in_path(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | ':')
}

/// False for a variant or an associated type, which may share its name with a type.
fn is_item(path: &str) -> bool {
    let capitalised = path
        .split("::")
        .filter(|part| part.starts_with(char::is_uppercase));
    capitalised.count() == 1
}

/// A path's crate and last segment, which stay the same when its item moves to another module.
fn crate_and_name(path: &str) -> Option<(&str, &str)> {
    Some((path.split_once("::")?.0, path.rsplit_once("::")?.1))
}

/// Rustdoc names another crate's type by the private module that defines it. This gives the line
/// with the paths that a user writes, so that moving a type changes no listing.
fn with_public_paths(line: &str, public: &BTreeMap<(&str, &str), &str>) -> String {
    let respell = |piece: &str| {
        let path = piece.trim_end_matches(|character| !is_in_path(character));
        let found = crate_and_name(path).and_then(|key| public.get(&key));
        match found.filter(|_| is_item(path)) {
            Some(found) => piece.replacen(path, found, 1),
            None => piece.to_owned(),
        }
    };
    line.split_inclusive(|character| !is_in_path(character))
        .map(respell)
        .collect()
}

/// The path of the type or trait that a line declares.
fn declared_type(line: &str) -> Option<&str> {
    let (_, rest) = ["pub struct ", "pub enum ", "pub trait ", "pub type "]
        .iter()
        .find_map(|keyword| line.split_once(keyword))?;
    let path = rest.split(|character| !is_in_path(character)).next()?;
    Some(path.trim_end_matches(':')).filter(|path| is_item(path))
}

/// What keeps `present` from passing as `listed`.
fn differences(listed: &BTreeSet<String>, present: &BTreeSet<String>) -> Vec<String> {
    let gone = listed
        .difference(present)
        .map(|line| format!("BREAK, gone or changed: {line}"));
    let new = present
        .difference(listed)
        .map(|line| format!("not listed yet (run with UPDATE_API=1): {line}"));
    gone.chain(new).collect()
}

#[test]
#[ignore = "needs sh, and documents the workspace with cargo"]
fn every_library_has_the_public_api_that_is_listed() {
    let rustdoc = workspace().join("tests/tests/release/rustdoc-json.sh");
    let Release {
        target, libraries, ..
    } = release();
    assert!(
        libraries.contains(&"tool-runtime".to_owned()),
        "{libraries:?}"
    );
    let json = |library: &str| target.join(format!("doc/{}.json", library.replace('-', "_")));
    // Cargo looks for the HTML to see whether a crate's docs are fresh.
    for library in &libraries {
        let _ = fs::remove_dir_all(json(library).with_extension(""));
        let _ = fs::remove_file(json(library));
    }
    stdout(
        cargo()
            .args(["doc", "--workspace", "--no-deps", "--lib", "--locked"])
            .env("RUSTDOC", rustdoc),
    );

    let listings: Vec<_> = libraries.iter().map(|name| listing(&json(name))).collect();
    let types = listings
        .iter()
        .flatten()
        .filter_map(|line| declared_type(line));
    let public = types
        .filter_map(|path| Some((crate_and_name(path)?, path)))
        .collect();

    let mut all = Vec::new();
    for (library, lines) in libraries.iter().zip(&listings) {
        let present: BTreeSet<_> = lines
            .iter()
            .map(|line| with_public_paths(line, &public))
            .collect();
        let file = workspace().join(format!("api/{library}.txt"));
        let listed = fs::read_to_string(&file).unwrap_or_default();
        let mut listed: BTreeSet<_> = listed.lines().map(str::to_owned).collect();
        if std::env::var_os("UPDATE_API").is_some() {
            listed.extend(present.iter().cloned());
            fs::write(
                &file,
                listed
                    .iter()
                    .map(|line| format!("{line}\n"))
                    .collect::<String>(),
            )
            .unwrap();
        }
        all.extend(differences(&listed, &present));
        let leaks = present.iter().filter(|line| line.contains("tool_schema"));
        all.extend(leaks.map(|line| format!("names the internal crate: {line}")));
    }
    assert!(all.is_empty(), "\n{}\n", all.join("\n"));
}
