//! Public items under the strictest common lints: generated code must add no warning.

#![deny(missing_docs, warnings, clippy::pedantic, clippy::nursery)]
#![deny(missing_debug_implementations, unused_qualifications, unused_results)]

use std::sync::Arc;

use tool_runtime::{ToolContext, ToolError, tool, tools, toolset};

use crate::support::{reviewed, text_with};

/// The context.
#[derive(Debug, Clone, ToolContext)]
pub struct App {
    name: Arc<str>,
}

/// A failure.
#[derive(Debug, thiserror::Error, ToolError)]
pub enum Failure {
    /// Too big.
    #[error("Too big.")]
    #[tool_error(invalid_arguments, hint = "Stay below {0}.")]
    TooBig(u8),
}

/// Add many numbers.
///
/// # Errors
/// If the sum is too big.
#[tool(read_only, allow(missing_docs))]
pub fn sum(
    #[context] name: &str,
    #[arg(default = 1, range = 0..=9)] first: u8,
    #[arg(default)] second: u8,
    #[arg(example = 3)] third: Option<u8>,
    #[arg(default)] fourth: u8,
    #[arg(default)] fifth: u8,
    #[arg(default)] sixth: u8,
    #[arg(default = &[], length = ..4)] rest: &[u8],
) -> Result<String, Failure> {
    let all = [first, second, third.unwrap_or(0), fourth, fifth, sixth];
    let sum = all
        .iter()
        .chain(rest)
        .try_fold(0_u8, |sum, it| sum.checked_add(*it));
    Ok(format!("{name} {}", sum.ok_or(Failure::TooBig(u8::MAX))?))
}

/// Do nothing, the old way.
#[deprecated = "there is no need"]
#[tool(read_only, blocking)]
pub const fn idle() {}

/// A tool set.
#[derive(Debug)]
pub struct Till(u8);

#[toolset]
impl Till {
    /// Count the coins.
    #[tool(read_only)]
    pub async fn coins(&self) -> u8 {
        std::future::ready(self.0).await
    }
}

#[test]
fn strictly_linted_tools_run() {
    let app = App { name: "sum".into() };
    let registry = reviewed("lints/idle", tools![sum, idle]);
    assert_eq!(
        text_with(&registry, &app, "sum", r#"{"rest": [2]}"#),
        "sum 3"
    );
    let registry = reviewed("lints/coins", Till(4).into_tools());
    assert_eq!(text_with(&registry, &app, "coins", "{}"), "4");
}
