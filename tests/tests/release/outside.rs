//! What a new user does, outside the checkout: each front page's example, and installing `toolcheck`.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::sources::{repository, unpack_packages};
use crate::support::{Release, cargo, release, scratch, stdout, workspace};

/// How the front pages write our crates' source.
const SOURCE: &str = r#"git = "<this repository's URL>""#;

/// All these builds share one target folder, so that other people's crates are compiled once.
fn cargo_in(folder: &Path) -> Command {
    let mut cargo = cargo();
    cargo.current_dir(folder);
    cargo.env("CARGO_TARGET_DIR", scratch("target"));
    cargo.envs([
        ("CARGO_PROFILE_DEV_DEBUG", "false"),
        ("CARGO_INCREMENTAL", "0"),
    ]);
    cargo
}

/// Pins other people's crates to the versions that are tested.
fn pin_versions(folder: &Path) {
    fs::copy(workspace().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    stdout(cargo_in(folder).args(["update", "--workspace"]));
}

fn write_crate(folder: &Path, name: &str, rest_of_manifest: &str, program: &str) {
    fs::create_dir_all(folder.join("src")).unwrap();
    let manifest = format!("[package]\nname = \"{name}\"\n{rest_of_manifest}");
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::write(folder.join("src/main.rs"), program).unwrap();
}

/// The first fenced block in `language`.
fn block<'a>(page: &'a str, language: &str) -> &'a str {
    let (_, rest) = page.split_once(&format!("\n```{language}")).unwrap();
    let (_, rest) = rest.split_once('\n').unwrap();
    rest.split_once("\n```").unwrap().0
}

struct Redis(Child);

impl Redis {
    fn start(socket: &Path) -> Self {
        let mut server = Command::new("redis-server");
        server.args(["--port", "0", "--save", "", "--unixsocket"]);
        let server = server.arg(socket).stdout(Stdio::null()).spawn();
        let mut redis = Self(server.expect("redis-server must be installed"));
        while !socket.exists() {
            assert_eq!(redis.0.try_wait().unwrap(), None, "redis-server has ended");
            sleep(Duration::from_millis(10));
        }
        redis
    }
}

impl Drop for Redis {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Makes a crate of each library's first example, with only the dependencies that its page lists.
fn assert_front_pages_run(outside: &Path, way: &str, source: &str) {
    let Release {
        libraries,
        published,
        ..
    } = release();
    let apps = outside.join("apps");
    for library in &libraries {
        let page = fs::read_to_string(published[library].join("README.md")).unwrap();
        let dependencies = block(&page, "toml").replace(SOURCE, source);
        let manifest = format!("edition = \"2024\"\n{dependencies}\n");
        let (folder, name) = (apps.join(library), format!("{library}-{way}"));
        write_crate(&folder, &name, &manifest, block(&page, "rust"));
    }
    let manifest = format!("[workspace]\nresolver = \"3\"\nmembers = {libraries:?}\n");
    fs::write(apps.join("Cargo.toml"), manifest).unwrap();
    pin_versions(&apps);
    stdout(cargo_in(&apps).arg("build"));

    let socket = outside.join("redis");
    let _redis = Redis::start(&socket);
    for library in &libraries {
        let mut example = Command::new(scratch(&format!("target/debug/{library}-{way}")));
        example.env_clear().current_dir(apps.join(library));
        stdout(example.env("REDIS_URL", format!("unix://{}", socket.display())));
    }
}

/// A program of the previous edition, whose only dependency is the runtime, renamed.
fn assert_renamed_runtime_works(outside: &Path, way: &str, source: &str) {
    let (folder, name) = (outside.join("renamed"), format!("renamed-{way}"));
    let manifest = format!(
        "edition = \"2021\"\n[dependencies]\n\
         kit = {{ package = \"tool-runtime\", default-features = false, {source} }}\n"
    );
    write_crate(&folder, &name, &manifest, include_str!("program.rs.in"));
    pin_versions(&folder);
    assert_eq!(
        stdout(cargo_in(&folder).arg("run")),
        "[\"drink\"]\n1 Tea for Ada\nCONFLICT: The till is closed.\nUse offer instead.\n"
    );
}

fn assert_toolcheck_installs(outside: &Path, source: &[&str]) {
    let mut install = cargo_in(outside);
    install.args(["install", "--debug", "--locked", "--root", "installed"]);
    stdout(install.args(source));

    let tools = r#"[{"name": "get_time", "input_schema": {"type": "object"}}]"#;
    fs::write(outside.join("tools.json"), tools).unwrap();
    let mut toolcheck = Command::new(outside.join("installed/bin/toolcheck"));
    let shown = stdout(toolcheck.args(["show", "tools.json"]).current_dir(outside));
    assert!(shown.contains("get_time"), "{shown}");
}

#[test]
#[ignore = "needs git and redis-server, and builds crates with cargo"]
fn every_crate_works_from_a_git_url() {
    let (outside, url) = (tempfile::tempdir().unwrap(), repository());
    let (outside, source) = (outside.path(), format!("git = {url:?}"));
    assert_front_pages_run(outside, "git", &source);
    assert_renamed_runtime_works(outside, "git", &source);
    assert_toolcheck_installs(outside, &["--git", &url, "tool-cli"]);
}

#[test]
#[ignore = "needs tar and redis-server, and builds crates with cargo"]
fn every_crate_works_from_its_package() {
    let (outside, version) = (tempfile::tempdir().unwrap(), release().version);
    let (outside, source) = (outside.path(), format!("version = {version:?}"));
    unpack_packages(outside);
    let manifest = fs::read_to_string(outside.join("tool-runtime/Cargo.toml")).unwrap();
    for name in ["tool-runtime-macros", "tool-schema"] {
        assert!(manifest.contains(&format!("[dependencies.{name}]\nversion = \"={version}\"")));
    }
    assert_front_pages_run(outside, "package", &source);
    assert_renamed_runtime_works(outside, "package", &source);
    pin_versions(&outside.join("tool-cli"));
    assert_toolcheck_installs(outside, &["--path", "tool-cli"]);
}
