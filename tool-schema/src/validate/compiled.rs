//! A compiled schema, and the order in which its passes go over a value.

use serde_json::Value;

use super::coerce::unwrap_arguments;
use super::compile::{Source, compile};
use super::defaults::{finalize, finalize_node};
#[cfg(feature = "foreign-schemas")]
use super::foreign::Foreign;
use super::link::link;
use super::node::{Group, Id, Node, ROOT, needs_finalizing};
use super::repair::Repairer;
use super::report::Report;
use super::settings::Settings;
use super::validator::Validator;
use crate::json::{Json, PathRef};
use crate::model::Schema;

/// Steps that even the smallest call may take.
const BASE_BUDGET: usize = 200_000;

/// A compiled input schema.
#[derive(Debug)]
pub struct CompiledSchema {
    pub(super) nodes: Vec<Node>,
    /// Steps allowed for each byte of input. It grows with the branches that one value may be tried on.
    steps_per_byte: usize,
    /// Whether `finalize` has work below the root even when every number is a plain integer.
    finalizes_deep: bool,
    /// What decides in place of the nodes, for a schema that they cannot express.
    #[cfg(feature = "foreign-schemas")]
    foreign: Option<Box<Foreign>>,
}

impl CompiledSchema {
    /// Compiles a normalized schema. What its Rust types know counts, and defaults are filled in.
    pub fn of_types(schema: &Schema) -> Result<Self, String> {
        match compile(schema, &schema.clone().into_value(), Source::Rust) {
            Ok(nodes) => Self::new(nodes),
            Err(error) if error.is_unsupported => {
                Err(format!("{}; state the rule another way", error.reason))
            }
            Err(error) => Err(error.reason),
        }
    }

    /// Compiles a schema that was given at run time, to be enforced as written.
    pub fn as_written(document: &Value) -> Result<Self, String> {
        match compile(&Schema::from_value(document), document, Source::Dynamic) {
            Ok(nodes) => Self::new(nodes),
            Err(error) if error.is_unsupported => Self::foreign(document, &error.reason),
            Err(error) => Err(error.reason),
        }
    }

    #[cfg(feature = "foreign-schemas")]
    fn foreign(document: &Value, _reason: &str) -> Result<Self, String> {
        let foreign = Foreign::new(document)?;
        let local = foreign.localized();
        let nodes = compile(&Schema::from_value(local), local, Source::Foreign);
        Ok(Self {
            foreign: Some(Box::new(foreign)),
            // A valid call does not pass the validator, which is what notices an odd number.
            finalizes_deep: true,
            ..Self::new(nodes.map_err(|error| error.reason)?)?
        })
    }

    #[cfg(not(feature = "foreign-schemas"))]
    fn foreign(_document: &Value, reason: &str) -> Result<Self, String> {
        Err(format!(
            "{reason}; state the rule another way, or turn on the `foreign-schemas` feature of \
             tool-runtime, which enforces any JSON Schema that needs no remote document"
        ))
    }

    fn new(mut nodes: Vec<Node>) -> Result<Self, String> {
        let steps_per_byte = link(&mut nodes)?;
        // A reference can lead back to the root, and then it stands below itself.
        let is_referred_to = nodes.iter().any(|node| node.all_of.contains(&ROOT));
        let finalizes_deep = nodes
            .iter()
            .skip(usize::from(!is_referred_to))
            .any(needs_finalizing);
        Ok(Self {
            nodes,
            steps_per_byte,
            finalizes_deep,
            #[cfg(feature = "foreign-schemas")]
            foreign: None,
        })
    }

    /// Whether `value` is valid as it stands.
    pub fn is_valid(&self, value: &Json<'_>) -> bool {
        let mut validator = self.validator(value.weight());
        self.accepts(&mut validator, value) && !validator.is_exhausted()
    }

    #[inline(always)]
    fn accepts(&self, validator: &mut Validator<'_>, value: &Json<'_>) -> bool {
        #[cfg(feature = "foreign-schemas")]
        if let Some(foreign) = &self.foreign {
            // Either/or groups are declared in `_meta`, so only the nodes know them.
            let mut groups = self.nodes[ROOT]
                .object
                .iter()
                .flat_map(|rules| &rules.groups);
            return groups
                .all(|group| matches!(value, Json::Object(members) if group.holds(members)))
                && foreign.is_valid(value);
        }
        validator.is_valid(ROOT, value)
    }

    /// Requires one of `names` to be given, and with `only_one` no more than that.
    pub fn add_group(&mut self, names: Vec<String>, only_one: bool) {
        let keeps_null = |name: &&String| {
            let id = self.nodes[ROOT]
                .object
                .as_ref()
                .and_then(|rules| rules.property(name));
            id.is_some_and(|id| self.nodes[id].keeps_null)
        };
        let nullable = names.iter().filter(keeps_null).cloned().collect();
        self.nodes[ROOT]
            .object
            .get_or_insert_default()
            .groups
            .push(Group {
                names,
                nullable,
                only_one,
            });
    }

    /// Accepts `alias` in place of the root's property `name`, as a repair.
    pub fn add_alias(&mut self, alias: String, name: String) {
        let rules = self.nodes[ROOT].object.get_or_insert_default();
        rules.aliases.push((alias, name));
    }

    /// Whether `key` is a property of the root.
    pub fn declares(&self, key: &str) -> bool {
        self.nodes[ROOT]
            .object
            .as_ref()
            .is_some_and(|object| object.names.find(key).is_some())
    }

    /// Whether `key` is a property of any object.
    pub(super) fn declares_anywhere(&self, key: &str) -> bool {
        let mut objects = self.nodes.iter().filter_map(|node| node.object.as_deref());
        objects.any(|rules| rules.property(key).is_some())
    }

    /// Validates `value`, which came from `size` bytes. If `report` gains no problem, `value` is now what
    /// the tool should get: valid, repaired where allowed, and with the defaults that its types do not give.
    pub(crate) fn run<'a>(
        &'a self,
        value: &mut Json<'a>,
        size: usize,
        settings: Settings,
        report: &mut Report,
    ) {
        let mut validator = self.validator(size);
        if settings.repair {
            unwrap_arguments(&self.nodes, value, settings.max_depth, report);
        }
        if report.is_ok() && !self.accepts(&mut validator, value) && !validator.is_exhausted() {
            Repairer::new(&mut validator, settings, report).repair_value(
                ROOT,
                value,
                PathRef::Root,
            );
            // Each repair sees one place, so the whole is validated again to show that they agree.
            if report.is_ok() && !validator.is_valid(ROOT, value) {
                let settings = Settings {
                    repair: false,
                    ..settings
                };
                Repairer::new(&mut validator, settings, report).repair_value(
                    ROOT,
                    value,
                    PathRef::Root,
                );
                if report.is_ok() {
                    report.problem(PathRef::Root, || {
                        "The arguments do not fit the schema.".into()
                    });
                }
            }
            #[cfg(feature = "foreign-schemas")]
            if let Some(foreign) = self.foreign.as_ref().filter(|_| report.is_ok()) {
                foreign.check(value, report);
            }
        }
        if report.is_ok() {
            if self.finalizes_deep || validator.saw_non_i64 {
                finalize(&mut validator, value, settings, report);
            } else {
                finalize_node(
                    &self.nodes,
                    &self.nodes[ROOT],
                    value,
                    PathRef::Root,
                    settings,
                    report,
                );
            }
        } else if !report.is_full() {
            // The valid parameters will still be deserialized, so they need their defaults and their
            // budget.
            finalize(&mut validator, value, settings, &mut Report::quiet());
        }
        if validator.is_exhausted() {
            *report = Report::default();
            report.problem(PathRef::Root, || {
                "The arguments are too intricate to be checked. Send a smaller, flatter value."
                    .into()
            });
        }
    }

    /// What is wrong with a value that the programmer wrote for one parameter, if anything.
    pub(crate) fn validation_error(&self, parameter: &str, value: &Json<'_>) -> Option<String> {
        self.validation_error_at(
            self.nodes[ROOT].object.as_ref()?.property(parameter)?,
            parameter,
            value,
        )
    }

    /// What is wrong with each default that its own schema refuses.
    pub fn bad_defaults(&self) -> impl Iterator<Item = String> {
        let objects = self.nodes.iter().filter_map(|node| node.object.as_deref());
        let defaults = objects.flat_map(|rules| {
            rules
                .defaults
                .iter()
                .chain(&rules.own_defaults)
                .map(move |default| (rules, default))
        });
        defaults.filter_map(|(rules, (name, value))| {
            self.validation_error_at(rules.property(name)?, name, value)
        })
    }

    fn validation_error_at(&self, id: Id, name: &str, value: &Json<'_>) -> Option<String> {
        let (mut validator, mut report) = (self.validator(value.weight()), Report::default());
        Repairer::new(&mut validator, Settings::STRICT, &mut report).repair_value(
            id,
            &mut value.clone(),
            PathRef::Key(&PathRef::Root, name),
        );
        report.summary()
    }

    pub(super) fn validator(&self, size: usize) -> Validator<'_> {
        Validator::new(
            &self.nodes,
            BASE_BUDGET.saturating_add(size.saturating_mul(self.steps_per_byte)),
        )
    }
}
