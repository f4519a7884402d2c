//! The lint's settings, and a run of every rule.

use tool_runtime::Declaration;
use tool_schema::{meta, raw};

use super::finding::Finding;
use super::parsed::{Tool, ToolSet};
use super::rule::{Check, Level, Rule};
use super::rules;

const DEFAULT_TOKEN_BUDGET: usize = 10_000;

/// What `allow(missing_docs)` in `#[tool]` stands for.
const MISSING_DOCS: [&str; 2] = ["missing_description", "undescribed_parameter"];

/// The lint, with its settings.
#[derive(Debug, Clone)]
#[must_use]
pub struct Lint {
    allowed: Vec<(&'static str, Option<String>)>,
    token_budget: usize,
    deny_warnings: bool,
}

/// [`Lint::allow`] was given an id that no rule has.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("there is no rule {id:?}; {help}")]
pub struct UnknownRule {
    id: String,
    help: String,
}

impl UnknownRule {
    fn new(id: &str) -> Self {
        let ids = || rules::ALL.iter().map(Rule::id);
        let nearest = ids().min_by_key(|known| strsim::osa_distance(id, known));
        let help = match nearest.filter(|known| strsim::osa_distance(id, known) <= known.len() / 3)
        {
            Some(known) => format!("did you mean {known:?}?"),
            None => format!("the rules are {}", ids().collect::<Vec<_>>().join(", ")),
        };
        let id = id.to_owned();
        Self { id, help }
    }
}

impl Default for Lint {
    fn default() -> Self {
        Self::new()
    }
}

impl Lint {
    /// Every rule, and a budget of 10,000 tokens.
    pub fn new() -> Self {
        Self {
            allowed: Vec::new(),
            token_budget: DEFAULT_TOKEN_BUDGET,
            deny_warnings: false,
        }
    }

    /// Switches a rule off.
    ///
    /// # Errors
    /// If no rule has this id.
    pub fn allow(self, rule: &str) -> Result<Self, UnknownRule> {
        self.switch_off(rule, None)
    }

    /// Switches a rule off for one tool. A rule about the whole set leaves that tool out of its count.
    ///
    /// # Errors
    /// If no rule has this id.
    pub fn allow_for(self, rule: &str, tool: &str) -> Result<Self, UnknownRule> {
        self.switch_off(rule, Some(tool))
    }

    fn switch_off(mut self, rule: &str, tool: Option<&str>) -> Result<Self, UnknownRule> {
        let before = self.allowed.len();
        let ids = rules::ALL
            .iter()
            .map(Rule::id)
            .filter(|id| covers(rule, id));
        self.allowed
            .extend(ids.map(|id| (id, tool.map(str::to_owned))));
        if self.allowed.len() == before {
            return Err(UnknownRule::new(rule));
        }
        Ok(self)
    }

    /// The most tokens that the whole set may take, as [`tokens`](crate::tokens) counts them.
    pub fn token_budget(mut self, tokens: usize) -> Self {
        self.token_budget = tokens;
        self
    }

    /// Makes [`assert_clean`](Self::assert_clean) fail on warnings too.
    pub fn deny_warnings(mut self, deny: bool) -> Self {
        self.deny_warnings = deny;
        self
    }

    /// The findings: tool by tool in the order given, then those about the whole set.
    pub fn check(&self, declarations: &[Declaration]) -> Vec<Finding> {
        let set = ToolSet::new(declarations, self.token_budget);
        let mut findings = Vec::new();
        for tool in &set.tools {
            for rule in rules::ALL.iter().filter(|rule| !self.allows(rule, tool)) {
                for check in rule.checks {
                    if let Check::Tool(check) = check
                        && let Some(diagnostic) = check(tool, &set)
                    {
                        findings.push(Finding::new(rule, Some(tool.name()), &diagnostic));
                    }
                }
            }
        }
        for rule in rules::ALL {
            for check in rule.checks {
                let Check::Set(check) = check else { continue };
                let counted = set.tools.iter().filter(|tool| !self.allows(rule, tool));
                if let Some(diagnostic) = check(&Vec::from_iter(counted), &set) {
                    findings.push(Finding::new(rule, None, &diagnostic));
                }
            }
        }
        findings
    }

    /// The assertion for a test.
    ///
    /// # Panics
    /// If there is an error or a denied warning, each listed with its fix; or if there are no tools.
    #[track_caller]
    pub fn assert_clean(&self, declarations: &[Declaration]) {
        assert!(!declarations.is_empty(), "there are no tools to lint");
        let failures: Vec<_> = (self.check(declarations).iter())
            .filter(|finding| self.deny_warnings || finding.level() == Level::Error)
            .map(Finding::to_string)
            .collect();
        assert!(
            failures.is_empty(),
            "the tools do not pass the lint:\n\n{}\n\nTo accept a finding, write `allow(<rule>)` in that tool's `#[tool(..)]`.",
            failures.join("\n")
        );
    }

    fn allows(&self, rule: &Rule, tool: &Tool<'_>) -> bool {
        raw::strings(tool.declaration.meta(meta::ALLOW)).any(|name| covers(name, rule.id))
            || self.allowed.iter().any(|(id, only)| {
                *id == rule.id && only.as_deref().is_none_or(|name| name == tool.name())
            })
    }
}

fn covers(name: &str, id: &str) -> bool {
    name == id || (name == "missing_docs" && MISSING_DOCS.contains(&id))
}
