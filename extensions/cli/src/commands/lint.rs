use serde_json::json;
use tool_review::lint::{self, Level, Lint};
use tool_schema::text::{count, escape_line};

use super::GlobalArgs;
use crate::source::SourceArgs;
use crate::terminal::{BOLD, ERROR, SUCCESS, WARNING, paint, print, print_json};

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: SourceArgs,
    /// Fail on warnings too
    #[arg(long, value_parser = ["warnings"], value_name = "warnings")]
    deny: Option<String>,
    /// Turn a rule off, for every tool or for one; may be repeated
    #[arg(long, value_name = "RULE[:TOOL]", value_delimiter = ',')]
    allow: Vec<String>,
    /// The most tokens that the whole set may cost
    #[arg(long, value_name = "TOKENS")]
    token_budget: Option<usize>,
}

pub(crate) fn run(arguments: Arguments, global: GlobalArgs) -> anyhow::Result<bool> {
    let loaded = arguments.source.load(global.mcp_timeout)?;
    let mut lint = Lint::new();
    for allowed in &arguments.allow {
        lint = match allowed.split_once(':') {
            Some((rule, tool)) => lint.allow_for(rule, loaded.find(tool)?.name())?,
            None => lint.allow(allowed)?,
        };
    }
    if let Some(budget) = arguments.token_budget {
        lint = lint.token_budget(budget);
    }
    let findings = lint.check(&loaded.declarations);
    let errors = findings
        .iter()
        .filter(|finding| finding.level() == Level::Error)
        .count();
    let (tools, warnings) = (loaded.declarations.len(), findings.len() - errors);
    let passed = errors == 0 && (warnings == 0 || arguments.deny.is_none());
    if global.json {
        print_json(
            &json!({"version": 1, "passed": passed, "tools": tools, "errors": errors, "warnings": warnings, "findings": findings}),
        )?;
        return Ok(passed);
    }

    let mut page = String::new();
    for finding in &findings {
        let place = finding
            .tool()
            .filter(|tool| !tool.is_empty())
            .unwrap_or("the tool set");
        page += &format!(
            "{}[{}] {}: {}\n  {} {}\n\n",
            level(finding.level()),
            finding.rule(),
            paint(BOLD, place),
            escape_line(finding.message()),
            paint(SUCCESS, "fix:"),
            escape_line(finding.fix()),
        );
    }
    let totals = format!(
        "{}: {}, {}",
        count(tools, "tool"),
        count(errors, "error"),
        count(warnings, "warning")
    );
    page += &paint(if passed { SUCCESS } else { ERROR }, totals);
    print(&page)?;
    Ok(passed)
}

pub(crate) fn list_rules(global: GlobalArgs) -> anyhow::Result<bool> {
    let (mut page, mut listed) = (String::new(), Vec::new());
    for rule in lint::rules() {
        page += &format!(
            "{} ({})\n  {}\n",
            paint(BOLD, rule.id()),
            level(rule.level()),
            rule.reason()
        );
        listed.push(json!({"id": rule.id(), "level": rule.level(), "reason": rule.reason()}));
    }
    if global.json {
        print_json(&json!({"version": 1, "rules": listed}))?;
    } else {
        print(&page)?;
    }
    Ok(true)
}

fn level(level: Level) -> String {
    match level {
        Level::Error => paint(ERROR, level),
        _ => paint(WARNING, level),
    }
}
