//! Packages generated under the target directory, with this one's locked versions.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::error::Result;

const HERE: &str = env!("CARGO_MANIFEST_DIR");
pub const MANIFEST: &str = include_str!("../Cargo.toml");

pub struct Package {
    root: PathBuf,
    target: PathBuf,
}

impl Package {
    /// `manifest` names the runtime by the same relative path as this package does.
    pub fn new(name: &str, manifest: &str) -> Result<Self> {
        let program = env::current_exe()?;
        let target = program.ancestors().nth(2).ok_or("no target directory")?;
        let package = Self {
            root: target.join("generated").join(name),
            target: target.to_owned(),
        };
        let manifest = manifest.replace("path = \"../", &format!("path = \"{HERE}/../"));
        package.write("Cargo.toml", &manifest)?;
        let lock = Path::new(HERE).join("Cargo.lock");
        fs::copy(lock, package.root.join("Cargo.lock"))?;
        Ok(package)
    }

    /// An application with only these dependencies, resolved alone. Their lines are this package's
    /// own, so that the versions and features are those that are timed.
    pub fn minimal(dependencies: &[&str]) -> Result<Self> {
        let is_needed = |line: &&str| {
            (line.split_once(" = ")).is_some_and(|(name, _)| dependencies.contains(&name))
        };
        let lines: Vec<_> = MANIFEST.lines().filter(is_needed).collect();
        let manifest = format!(
            "[package]\nname = \"app\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n{}\n",
            lines.join("\n")
        );
        Self::new("minimal", &manifest)
    }

    pub fn write(&self, path: &str, text: &str) -> Result<()> {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().ok_or("no parent directory")?)?;
        Ok(fs::write(path, text)?)
    }

    /// Runs a shell script in the package, and gives what it printed.
    pub fn shell(&self, script: &str) -> Result<String> {
        let output = Command::new("sh")
            .args(["-ec", script])
            .current_dir(&self.root)
            .env("CARGO_TARGET_DIR", &self.target)
            .env("CARGO_INCREMENTAL", "0")
            // A compiler cache would make a rebuild free.
            .env("RUSTC_WRAPPER", "")
            .env("LC_ALL", "C")
            .output()?;
        if !output.status.success() {
            eprint!("{}", String::from_utf8_lossy(&output.stderr));
            return Err(format!("`{script}` failed in {}", self.root.display()).into());
        }
        Ok(String::from_utf8(output.stdout)?)
    }

    /// Runs a shell script in the package, and gives the CPU time that its programs took.
    pub fn cpu_seconds(&self, script: &str) -> Result<f64> {
        let times = self.shell(&format!("{script}; times"))?;
        Ok(read_times(&times).ok_or("cannot read the output of `times`")?)
    }
}

/// The last line of `times` is the children's user and system time, as in `0m7.10s 0m0.46s`.
fn read_times(times: &str) -> Option<f64> {
    let seconds = |time: &str| {
        let (minutes, seconds) = time.strip_suffix('s')?.split_once('m')?;
        Some(minutes.parse::<f64>().ok()? * 60.0 + seconds.parse::<f64>().ok()?)
    };
    times.lines().last()?.split_whitespace().map(seconds).sum()
}
