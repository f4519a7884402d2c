//! Writes the JavaScript bindings of a wasm program, and runs it under node.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let program = std::env::args_os().nth(1).context("usage: run FILE.wasm")?;
    let program = PathBuf::from(program);
    let bindings = program.with_file_name("bindings");
    (Bindgen::new().input_path(&program).out_name("program"))
        .nodejs(true)?
        .generate(&bindings)?;

    let mut node = Command::new("node");
    let output = node.arg(bindings.join("program.js")).output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    print!("{printed}{}", String::from_utf8_lossy(&output.stderr));
    // Node also ends without an error when a future is never woken.
    ensure!(
        output.status.success() && printed.ends_with("All passed.\n"),
        "the program failed"
    );
    Ok(())
}
