//! Prints three tools' declarations, a good call and a teaching error, or runs the call it is given.

mod orders;
mod shop;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use shop::Shop;
use tool_runtime::Registry;

const GOOD: &str = r#"{"email": "ada@example.com", "status": "pending"}"#;
const BAD: &str = r#"{"email": "ada@example.com", "status": "shiped", "limit": 500}"#;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let (registry, shop) = (Registry::new(orders::tools())?, Shop::sample());
    let call = |name, arguments: &str| pollster::block_on(registry.call(&shop, name, arguments));
    let mut out = io::stdout();

    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => {
            let declarations = serde_json::to_string_pretty(registry.declarations())?;
            writeln!(out, "What the model is told:\n{declarations}")?;
            for (title, arguments) in [("A good call", GOOD), ("A teaching error", BAD)] {
                writeln!(out, "\n{title}: search_orders {arguments}")?;
                writeln!(out, "{}", call("search_orders", arguments).text())?;
            }
            Ok(ExitCode::SUCCESS)
        }
        [name, arguments] if !name.starts_with('-') => {
            let outcome = call(name, arguments);
            writeln!(out, "{}", outcome.text())?;
            Ok(u8::from(outcome.is_error()).into())
        }
        _ => {
            eprintln!("usage: quickstart [NAME 'JSON']");
            Ok(2.into())
        }
    }
}
