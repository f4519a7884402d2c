use serde_json::json;
use tool_review::lint::{self, Level, Lint};

use super::Common;
use crate::source::OneSource;
use crate::terminal::{BAD, DOUBTFUL, GOOD, STRONG, count, one_line, paint, print, print_json};

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: OneSource,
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

pub(crate) fn run(arguments: Arguments, common: Common) -> anyhow::Result<bool> {
    let loaded = arguments.source.load(common.mcp_timeout())?;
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
    let findings = lint.check(loaded.declarations());
    let errors = findings
        .iter()
        .filter(|finding| finding.level() == Level::Error)
        .count();
    let (tools, warnings) = (loaded.declarations().len(), findings.len() - errors);
    let passed = errors == 0 && (warnings == 0 || arguments.deny.is_none());
    if common.json {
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
            paint(STRONG, place),
            one_line(finding.message()),
            paint(GOOD, "fix:"),
            one_line(finding.fix()),
        );
    }
    let totals = format!(
        "{}: {}, {}",
        count(tools, "tool"),
        count(errors, "error"),
        count(warnings, "warning")
    );
    page += &paint(if passed { GOOD } else { BAD }, totals);
    print(&page)?;
    Ok(passed)
}

pub(crate) fn list_rules(common: Common) -> anyhow::Result<bool> {
    let (mut page, mut listed) = (String::new(), Vec::new());
    for rule in lint::rules() {
        page += &format!(
            "{} ({})\n  {}\n",
            paint(STRONG, rule.id()),
            level(rule.level()),
            rule.reason()
        );
        listed.push(json!({"id": rule.id(), "level": rule.level(), "reason": rule.reason()}));
    }
    if common.json {
        print_json(&json!({"version": 1, "rules": listed}))?;
    } else {
        print(&page)?;
    }
    Ok(true)
}

fn level(level: Level) -> String {
    paint(if level == Level::Error { BAD } else { DOUBTFUL }, level)
}
