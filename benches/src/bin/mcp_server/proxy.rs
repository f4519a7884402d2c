//! One call at a time on stdio: straight to the rmcp server, and through `toolcheck serve`.

use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};

use super::message::{self, WITH_SESSIONS};
use super::process::Process;
use super::statistics::{median, quantile};

const ROUNDS: usize = 25;
const CALLS: usize = 200;

pub(crate) fn run() -> Result<()> {
    let program = std::env::current_exe()?;
    let toolcheck = program.with_file_name(format!("toolcheck{}", std::env::consts::EXE_SUFFIX));
    // toolcheck splits its command as a shell would.
    let quoted = program.display().to_string().replace('\'', r"'\''");
    let mut proxy = Command::new(toolcheck);
    proxy.args(["serve", "--mcp", &format!("'{quoted}' as rmcp-stdio")]);
    let proxy = Process::start(&mut proxy).context("build toolcheck first, with --release")?;

    let mut paths = [
        (
            "Straight to the server",
            Process::of("rmcp-stdio")?,
            Vec::new(),
        ),
        ("Through `toolcheck serve`", proxy, Vec::new()),
    ];
    for (_, process, _) in &mut paths {
        process.write_line(message::initialize().to_string())?;
        process.read_line()?;
        process.write_line(message::initialized().to_string())?;
    }
    for round in 0..ROUNDS {
        for (_, process, micros) in &mut paths {
            for call in 1..=CALLS {
                let (request, start) = (
                    message::call(round * CALLS + call, WITH_SESSIONS),
                    Instant::now(),
                );
                process.write_line(request)?;
                let reply = process.read_line()?;
                micros.push(start.elapsed().as_secs_f64() * 1e6);
                message::check(&reply)?;
            }
        }
    }

    println!("| A call on stdio | Median, µs | p99, µs |\n|---|---|---|");
    let [direct, proxied] = paths.map(|(path, _, micros)| {
        let (median, p99) = (median(micros.clone()), quantile(micros, 0.99));
        println!("| {path} | {median:.0} | {p99:.0} |");
        median
    });
    println!("| Added | {:.0} | |", proxied - direct);
    Ok(())
}
