//! One thing that a rule found.

use std::fmt;

use serde::Serialize;
use tool_schema::text::{escape_commands, escape_line};

use super::rule::{Diagnostic, Level, Rule};

/// A fault or a piece of advice, with its fix. Hidden characters from a declaration are escaped.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    rule: &'static str,
    level: Level,
    tool: Option<String>,
    message: String,
    fix: String,
}

impl Finding {
    // Declarations come from any server, and findings go to a terminal, so the text is escaped.
    pub(super) fn new(rule: &Rule, tool: Option<&str>, diagnostic: &Diagnostic) -> Self {
        Self {
            rule: rule.id,
            level: rule.level(),
            tool: tool.map(escape_line),
            message: escape_line(&diagnostic.message),
            fix: escape_line(&diagnostic.fix),
        }
    }

    /// The id of the rule.
    pub fn rule(&self) -> &str {
        self.rule
    }

    /// The level of the rule.
    pub fn level(&self) -> Level {
        self.level
    }

    /// The tool's name; `None` for a finding about the whole set.
    pub fn tool(&self) -> Option<&str> {
        self.tool.as_deref()
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to change.
    pub fn fix(&self) -> &str {
        &self.fix
    }
}

// A failed test prints this form to a terminal or to a CI runner's log.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", self.level, self.rule)?;
        if let Some(tool) = &self.tool {
            write!(f, " {}", escape_commands(tool))?;
        }
        write!(
            f,
            ": {}\n  fix: {}",
            escape_commands(&self.message),
            escape_commands(&self.fix)
        )
    }
}
