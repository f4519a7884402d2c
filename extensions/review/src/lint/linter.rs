//! The lint's settings, and a run of every rule.

use std::collections::BTreeSet;

use tool_runtime::Declaration;
use tool_schema::{meta, raw};

use super::finding::Finding;
use super::parsed::{Tool, ToolSet};
use super::rule::{Check, Diagnostic, Level, Rule};
use super::rules;

const DEFAULT_TOKEN_BUDGET: usize = 10_000;

/// What `allow(missing_docs)` in `#[tool]` stands for.
const MISSING_DOCS: [&str; 2] = ["missing_description", "undescribed_parameter"];

/// The lint, with its settings.
///
/// ```
/// use tool_review::lint::Lint;
/// use tool_runtime::{Registry, tool, tools};
///
/// /// List all of the shop's branches, by town.
/// #[tool(read_only)]
/// fn list_branches() -> Vec<&'static str> {
///     vec!["Bergen", "Oslo"]
/// }
///
/// let registry: Registry = Registry::new(tools![list_branches])?;
/// Lint::new()
///     .token_budget(2_000)
///     .deny_warnings(true)
///     .assert_clean(registry.declarations());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Lint {
    allowed: BTreeSet<(&'static str, Option<String>)>,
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
            allowed: BTreeSet::new(),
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
    /// ```
    /// # use tool_review::lint::Lint;
    /// # use tool_runtime::{Declaration, serde_json::json};
    /// let tools = [Declaration::new("get_time", "", json!({"type": "object", "properties": {}}))];
    /// let lint = Lint::new().allow_for("missing_description", "get_time")?;
    /// lint.assert_clean(&tools);
    ///
    /// assert!(Lint::new().allow_for("no_such_rule", "get_time").is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If no rule has this id.
    pub fn allow_for(self, rule: &str, tool: &str) -> Result<Self, UnknownRule> {
        self.switch_off(rule, Some(tool))
    }

    fn switch_off(mut self, rule: &str, tool: Option<&str>) -> Result<Self, UnknownRule> {
        let ids = rules::ALL.iter().map(Rule::id);
        let ids: Vec<_> = ids.filter(|id| covers(rule, id)).collect();
        if ids.is_empty() {
            return Err(UnknownRule::new(rule));
        }
        self.allowed
            .extend(ids.into_iter().map(|id| (id, tool.map(str::to_owned))));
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
    ///
    /// ```
    /// # use tool_review::lint::{Level, Lint};
    /// # use tool_runtime::{Declaration, serde_json::json};
    /// let tools = [Declaration::new("get_time", "", json!({"type": "object", "properties": {}}))];
    /// let findings = Lint::new().check(&tools);
    ///
    /// assert_eq!(findings[0].rule(), "missing_description");
    /// assert_eq!(findings[0].level(), Level::Error);
    /// assert_eq!(findings[0].tool(), Some("get_time"));
    /// println!("{}: {}", findings[0].message(), findings[0].fix());
    /// ```
    pub fn check(&self, declarations: &[Declaration]) -> Vec<Finding> {
        let set = ToolSet::new(declarations, self.token_budget);
        let (mut by_tool, mut of_set) = (vec![Vec::new(); set.tools.len()], Vec::new());
        for rule in rules::ALL {
            let counted = set.tools.iter().filter(|tool| !self.allows(rule, tool));
            let counted = Vec::from_iter(counted);
            let mut report = |tool: &Tool<'_>, found: Option<&Diagnostic>| {
                let finding = found.map(|found| Finding::new(rule, Some(tool.name()), found));
                by_tool[tool.index].extend(finding);
            };
            for check in rule.checks {
                match check {
                    Check::Tool(check) => {
                        for tool in &counted {
                            report(tool, check(tool, &set).as_ref());
                        }
                    }
                    Check::Each(check) => {
                        let found = check(&set);
                        for tool in &counted {
                            report(tool, found[tool.index].as_ref());
                        }
                    }
                    Check::Set(check) => {
                        let found = check(&counted, &set);
                        of_set.extend(found.map(|found| Finding::new(rule, None, &found)));
                    }
                }
            }
        }
        by_tool.into_iter().flatten().chain(of_set).collect()
    }

    /// Checks the tools, for use in a test.
    ///
    /// ```should_panic
    /// # use tool_review::lint::Lint;
    /// # use tool_runtime::{Declaration, serde_json::json};
    /// // A tool with no description is an error, so this panics.
    /// let tools = [Declaration::new("get_time", "", json!({"type": "object", "properties": {}}))];
    /// Lint::new().assert_clean(&tools);
    /// ```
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
            || self.allowed.contains(&(rule.id, None))
            || self
                .allowed
                .contains(&(rule.id, Some(tool.name().to_owned())))
    }
}

fn covers(name: &str, id: &str) -> bool {
    name == id || (name == "missing_docs" && MISSING_DOCS.contains(&id))
}
