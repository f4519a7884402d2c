//! A crate elsewhere, whose only dependency is the runtime, renamed.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Release, cargo, release, scratch, stdout, workspace};

fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    // A git hook sets these, and they would aim every command at the real repository.
    for name in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
        git.env_remove(name);
    }
    git.current_dir(folder);
    git
}

/// Makes `repository` hold the working tree, uncommitted changes included.
fn commit_copy(workspace: &Path, repository: &Path) {
    let files = stdout(git(workspace).args(["ls-files", "-z", "-co", "--exclude-standard"]));
    for file in files.split('\0') {
        let (from, to) = (workspace.join(file), repository.join(file));
        if from.is_file() {
            fs::create_dir_all(to.parent().unwrap()).unwrap();
            fs::copy(from, to).unwrap();
        }
    }
    stdout(git(repository).arg("init"));
    stdout(git(repository).args(["add", "."]));
    // With a fixed author and date, an unchanged tree is the same commit, and cargo keeps its build.
    let mut commit = git(repository);
    for role in ["AUTHOR", "COMMITTER"] {
        commit.env(format!("GIT_{role}_NAME"), "test");
        commit.env(format!("GIT_{role}_EMAIL"), "test@example.com");
        commit.env(format!("GIT_{role}_DATE"), "2000-01-01T00:00:00Z");
    }
    stdout(commit.args(["commit", "--no-gpg-sign", "-m", "Copy"]));
}

/// Runs the program with the runtime from `source`. `more` ends the manifest.
fn assert_program_works(name: &str, source: &str, more: &str) {
    let outside = scratch(name);
    let manifest = format!(
        "[package]\nname = \"{name}\"\nedition = \"2021\"\n\
         [dependencies]\nkit = {{ package = \"tool-runtime\", {source} }}\n\
         [profile.dev]\ndebug = false\n\
         [workspace]\n{more}"
    );
    fs::create_dir_all(outside.join("src")).unwrap();
    fs::write(outside.join("Cargo.toml"), manifest).unwrap();
    fs::write(outside.join("src/main.rs"), include_str!("program.rs.in")).unwrap();
    // Pins the other crates, and forgets the commit of an earlier run.
    fs::copy(workspace().join("Cargo.lock"), outside.join("Cargo.lock")).unwrap();

    let mut run = cargo();
    run.args(["run", "--quiet", "--target-dir"])
        .arg(scratch("target"));
    assert_eq!(
        stdout(run.current_dir(&outside)),
        "[\"drink\"]\n1 Tea for Ada\nCONFLICT: The till is closed.\nUse offer instead.\n"
    );
}

fn emptied(folder: &Path) -> &Path {
    if folder.exists() {
        fs::remove_dir_all(folder).unwrap();
    }
    fs::create_dir_all(folder).unwrap();
    folder
}

#[test]
#[ignore = "needs git, and builds a crate with cargo"]
fn tools_are_declared_and_called_with_a_git_dependency() {
    let repository = scratch("repository");
    commit_copy(workspace(), emptied(&repository));
    let url = format!("file://{}", repository.display());
    assert_program_works("from-git", &format!("git = {url:?}"), "");
}

#[test]
#[ignore = "needs tar, and builds a crate with cargo"]
fn tools_are_declared_and_called_with_the_built_packages_and_no_default_features() {
    stdout(cargo().args([
        "package",
        "--workspace",
        "--no-verify",
        "--allow-dirty",
        "--locked",
    ]));
    let Release {
        target, version, ..
    } = release();
    let (packages, unpacked) = (target.join("package"), scratch("packages"));
    emptied(&unpacked);
    let mut patch = "[patch.crates-io]\n".to_owned();
    for name in ["tool-runtime", "tool-runtime-macros", "tool-schema"] {
        let archive = packages.join(format!("{name}-{version}.crate"));
        // A package's files all have one date, and cargo would take them for unchanged.
        stdout(
            Command::new("tar")
                .arg("-xzmf")
                .arg(archive)
                .current_dir(&unpacked),
        );
        let folder = unpacked.join(format!("{name}-{version}"));
        assert!(folder.join("LICENSE-MIT").is_file() && folder.join("README.md").is_file());
        patch += &format!("{name} = {{ path = {folder:?} }}\n");
    }
    let manifest = fs::read_to_string(unpacked.join(format!("tool-runtime-{version}/Cargo.toml")));
    let manifest = manifest.unwrap();
    for name in ["tool-runtime-macros", "tool-schema"] {
        assert!(manifest.contains(&format!("[dependencies.{name}]\nversion = \"={version}\"")));
    }
    let source = format!("version = {version:?}, default-features = false");
    assert_program_works("from-packages", &source, &patch);
}
