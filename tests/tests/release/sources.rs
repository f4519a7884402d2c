//! The two ways in which a user gets the crates: from a git URL, and as packages.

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

/// The URL of a repository that holds the working tree.
pub(crate) fn repository() -> String {
    let repository = scratch("repository");
    let _ = fs::remove_dir_all(&repository);
    commit_copy(workspace(), &repository);
    format!("file://{}", repository.display())
}

/// Packages every published crate, and unpacks each into a folder of its name. Cargo takes them
/// for the registry's, anywhere below `outside`.
pub(crate) fn unpack_packages(outside: &Path) {
    let Release {
        target,
        version,
        published,
        ..
    } = release();
    let mut package = cargo();
    package.args(["package", "--no-verify", "--allow-dirty", "--locked"]);
    stdout(package.args(published.keys().flat_map(|name| ["--package", name])));

    let mut patch = "[patch.crates-io]\n".to_owned();
    for name in published.keys() {
        let folder = outside.join(name);
        fs::create_dir(&folder).unwrap();
        // A package's files all have one date, and cargo would take them for unchanged.
        let mut tar = Command::new("tar");
        tar.args(["--strip-components=1", "-xzmf"]);
        tar.arg(target.join(format!("package/{name}-{version}.crate")));
        stdout(tar.current_dir(&folder));
        assert!(folder.join("LICENSE-MIT").is_file() && folder.join("README.md").is_file());
        patch += &format!("{name} = {{ path = {folder:?} }}\n");
    }
    fs::create_dir(outside.join(".cargo")).unwrap();
    fs::write(outside.join(".cargo/config.toml"), patch).unwrap();
}
