//! A crate elsewhere, whose only dependency is the runtime: renamed, and taken from a git URL.

use std::fs;
use std::path::Path;
use std::process::Command;

const MAIN: &str = r##"
#![deny(warnings)]

use std::future::Future;
use std::task::{Context, Poll, Waker};

use kit::schemars::JsonSchema;
use kit::serde::Deserialize;
use kit::{Registry, ToolContext, ToolError, tool, tools, toolset};

struct User(&'static str);

#[derive(ToolContext)]
#[context(crate = kit)]
struct App {
    user: User,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(crate = "kit::serde", rename_all = "snake_case")]
#[schemars(crate = "kit::schemars")]
enum Drink {
    Tea,
}

#[derive(Debug, ToolError)]
#[tool_error(crate = kit, conflict, message = "The till is closed.", use_instead = "offer")]
struct Closed;

/// Offer the user a drink.
#[tool(crate = kit, read_only)]
async fn offer(
    #[context] user: &User,
    /// What to offer.
    drink: Drink,
    /// How many cups.
    #[arg(default = 1, range = 1..=3)]
    cups: u8,
) -> String {
    format!("{cups} {drink:?} for {}", user.0)
}

struct Till;

#[toolset(crate = kit)]
impl Till {
    /// Pay.
    #[tool(writes)]
    fn pay(&self) -> Result<(), Closed> {
        Err(Closed)
    }
}

fn main() {
    let builder = Registry::builder().tools(tools![offer]).tools(Till.into_tools());
    let (registry, app) = (builder.build().unwrap(), App { user: User("Ada") });
    println!("{}", registry.declarations()[0].input_schema()["required"]);
    for (name, arguments) in [("offer", r#"{"drink": "tea"}"#), ("pay", "{}")] {
        let call = std::pin::pin!(registry.call(&app, name, arguments));
        let Poll::Ready(outcome) = call.poll(&mut Context::from_waker(Waker::noop())) else {
            panic!("nothing here waits");
        };
        println!("{}", outcome.text());
    }
}
"##;

#[track_caller]
fn stdout(command: &mut Command) -> String {
    let output = command.output().expect("git and cargo must be installed");
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}\n{stderr}");
    String::from_utf8(output.stdout).unwrap()
}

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

#[test]
#[ignore = "needs git, and builds a crate with cargo"]
fn a_crate_with_only_a_renamed_git_dependency_declares_and_calls_tools() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside-crate");
    let (repository, outside) = (scratch.join("repository"), scratch.join("outside"));
    if repository.exists() {
        fs::remove_dir_all(&repository).unwrap();
    }
    commit_copy(workspace, &repository);

    let url = format!("file://{}", repository.display());
    let manifest = format!(
        "[package]\nname = \"outside\"\nedition = \"2021\"\n\
         [dependencies]\nkit = {{ package = \"tool-runtime\", git = {url:?} }}\n\
         [profile.dev]\ndebug = false\n\
         [workspace]\n"
    );
    fs::create_dir_all(outside.join("src")).unwrap();
    fs::write(outside.join("Cargo.toml"), manifest).unwrap();
    fs::write(outside.join("src/main.rs"), MAIN).unwrap();
    // Pins the other crates, and forgets the commit of an earlier run.
    fs::copy(workspace.join("Cargo.lock"), outside.join("Cargo.lock")).unwrap();

    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--target-dir"]);
    assert_eq!(
        stdout(cargo.arg(scratch.join("target")).current_dir(&outside)),
        "[\"drink\"]\n1 Tea for Ada\nCONFLICT: The till is closed.\nUse offer instead.\n"
    );
}
