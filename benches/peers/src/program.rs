//! The same program, written for each library and with any number of tools.

use crate::error::Result;
use crate::scratch::Package;

pub const STATUS: &str = include_str!("orders/status.rs");

/// The dependency of each program, in the order of the summary's columns.
pub const LIBRARIES: [&str; 4] = ["serde", "rmcp", "rig", "tool-runtime"];

/// Each is a program's name and its template, in the order of the summary's columns.
pub const TEMPLATES: [(&str, &str); 4] = [
    ("by_hand", include_str!("../templates/by_hand.rs.in")),
    ("rmcp", include_str!("../templates/rmcp.rs.in")),
    ("rig", include_str!("../templates/rig.rs.in")),
    ("ours", include_str!("../templates/ours.rs.in")),
];

/// Writes the program into a folder of the package. `status` is the source of its enum.
pub fn write(
    package: &Package,
    folder: &str,
    template: &str,
    tools: usize,
    status: &str,
) -> Result<()> {
    let write = |file: &str, text: &str| package.write(&format!("{folder}/{file}"), text);
    write("main.rs", &expand(template, tools)?)?;
    write("orders/mod.rs", include_str!("orders/mod.rs"))?;
    write("orders/status.rs", status)
}

/// Repeats what lies between `// repeat` and `// end`, with each tool's number for `NNN`.
fn expand(template: &str, tools: usize) -> Result<String> {
    let mut pieces = template.split("// repeat");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (repeated, rest) = piece.split_once("// end").ok_or("no `// end`")?;
        text.extend((0..tools).map(|number| repeated.replace("NNN", &number.to_string())));
        text.push_str(rest);
    }
    Ok(text)
}
