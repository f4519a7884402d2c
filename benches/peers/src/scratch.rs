//! Packages generated under the target directory, with this one's locked versions.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::error::Result;

const HERE: &str = env!("CARGO_MANIFEST_DIR");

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
}
