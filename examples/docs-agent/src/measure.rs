//! The experiments.

use std::path::Path;

use anyhow::Result;
use tool_eval::{Calling, Cases, Endpoint, Eval, Run, ToolSet};
use tool_runtime::Registry;

use crate::bare;
use crate::project::Project;
use crate::tools::{clear, vague};

/// A model, with the settings of the recorded run.
pub fn endpoint(url: &str, model: &str) -> Endpoint {
    Endpoint::openai(url, model)
        .temperature(0.0)
        .max_tokens(48)
        .calling(Calling::NativeOrText)
}

/// The vague tools and the clear ones, on the same requests.
///
/// # Errors
/// If the endpoint or the traces fail.
pub fn descriptions(eval: &Eval<'_>) -> Result<[Run; 2]> {
    vague_and_clear(eval, include_str!("../eval/cases.toml"))
}

/// The vague tools and the clear ones, on whole tasks.
///
/// # Errors
/// If the endpoint or the traces fail.
pub fn tasks(eval: &Eval<'_>) -> Result<[Run; 2]> {
    vague_and_clear(eval, include_str!("../eval/tasks.toml"))
}

fn vague_and_clear(eval: &Eval<'_>, cases: &str) -> Result<[Run; 2]> {
    let (project, cases) = (sample()?, cases.parse()?);
    let vague = Registry::new(vague::tools())?;
    let clear = Registry::new(clear::tools())?;
    Ok([
        eval.run(&ToolSet::new("vague", &vague, &project), &cases)?,
        eval.run(&ToolSet::new("clear", &clear, &project), &cases)?,
    ])
}

/// The same bad calls of the clear tools, answered in serde's words and in the runtime's.
///
/// # Errors
/// If the endpoint or the traces fail.
pub fn errors(eval: &Eval<'_>) -> Result<[Run; 2]> {
    let project = sample()?;
    let cases: Cases = include_str!("../eval/bad-calls.toml").parse()?;
    let clear = Registry::new(clear::tools())?;
    let serde = ToolSet::new("serde's errors", &clear, &project).reword_errors(bare::error);
    Ok([
        eval.run(&serde, &cases)?,
        eval.run(&ToolSet::new("our errors", &clear, &project), &cases)?,
    ])
}

/// A small project that never changes, so that a result today is the result that was recorded.
fn sample() -> Result<Project> {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("eval/sample");
    Project::load(&sample.join("docs"), &sample.join("packages.lock"))
}
