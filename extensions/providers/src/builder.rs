//! From declarations to the tools of one request.

use std::collections::BTreeMap;

use serde_json::Value;
use tool_runtime::Declaration;

use crate::api::Sent;
use crate::lower::{self, Budget, Lowering};
use crate::names::Names;
use crate::wire::Known;
use crate::{Format, LossKind, Wire, WireError, arguments};

/// A [`Wire`] with options. [`Wire::builder`] makes one.
#[derive(Debug, Clone)]
#[must_use]
pub struct WireBuilder<'a> {
    format: Format,
    declarations: &'a [Declaration],
    strict: Vec<bool>,
    deferred: Option<Vec<bool>>,
}

impl<'a> WireBuilder<'a> {
    pub(crate) fn new(format: Format, declarations: &'a [Declaration]) -> Self {
        Self {
            format,
            declarations,
            strict: vec![true; declarations.len()],
            deferred: None,
        }
    }

    /// Hides the chosen tools until the model finds them with the API's own search tool, which is
    /// added. Only the Anthropic and the OpenAI Responses formats can.
    pub fn defer(mut self, choose: impl FnMut(&Declaration) -> bool) -> Self {
        self.deferred = Some(self.declarations.iter().map(choose).collect());
        self
    }

    /// Tries strict mode only for the chosen tools, so that they get the request's budget. On
    /// Gemini, the others are sent as `parametersJsonSchema`.
    pub fn strict(mut self, choose: impl FnMut(&Declaration) -> bool) -> Self {
        self.strict = self.declarations.iter().map(choose).collect();
        self
    }

    /// Lowers the declarations.
    ///
    /// # Errors
    /// As [`Wire::new`], and if tools are deferred on a format that has no deferred loading.
    pub fn build(self) -> Result<Wire, WireError> {
        let (format, api) = (self.format, self.format.api());
        let (count, limit) = (self.declarations.len(), api.most_tools());
        if count > limit {
            return Err(WireError::TooManyTools {
                format,
                count,
                limit,
            });
        }
        let mut search = None;
        if let Some(deferred) = &self.deferred {
            let tool = api
                .search_tool()
                .ok_or(WireError::NoDeferredLoading { format })?;
            search = deferred.contains(&true).then_some(tool);
        }
        let declared = self.declarations.iter().map(Declaration::name);
        let names = api
            .alphabet()
            .map(|alphabet| Names::new(declared, alphabet))
            .unwrap_or_default();

        let (mut tools, mut losses, mut known) = (Vec::new(), Vec::new(), BTreeMap::new());
        let mut budget = Budget::default();
        for (index, declaration) in self.declarations.iter().enumerate() {
            let refuse = |reason: &str| WireError::Declaration {
                tool: declaration.name().to_owned(),
                reason: reason.to_owned(),
            };
            let name = names.sent(declaration.name());
            if name.is_empty() {
                return Err(refuse("its name is empty"));
            }
            if known.contains_key(name) || search.as_ref().is_some_and(|tool| tool["name"] == name)
            {
                return Err(refuse("another tool has the same name"));
            }
            let (mut lowered, strict) =
                self.lower(index, &mut budget).map_err(|why| refuse(&why))?;
            if name != declaration.name() {
                lowered.lose("", LossKind::Renamed, format!("sent as {name}"));
            }
            let (description, examples) = self.describe(declaration, &mut lowered, &names);
            let sent = Sent {
                declaration,
                name,
                description,
                examples,
                strict,
            };
            let mut tool = api.declare(sent, &mut lowered);
            if self
                .deferred
                .as_ref()
                .is_some_and(|deferred| deferred[index])
            {
                tool["defer_loading"] = true.into();
            }
            tools.push(tool);
            losses.append(&mut lowered.losses);
            let tool = Known {
                name: lowered.tool,
                plan: lowered.plan,
                properties: lowered.properties,
            };
            known.insert(name.to_owned(), tool);
        }
        let tools = api.list(search.into_iter().chain(tools).collect());
        Ok(Wire {
            format,
            tools,
            losses,
            names,
            known,
        })
    }

    /// The strict form if the tool and the budget allow it, or else the plain one.
    fn lower(&self, index: usize, budget: &mut Budget) -> Result<(Lowering, bool), String> {
        let declaration = &self.declarations[index];
        let mut unfit = None;
        if let Some(steps) = self.format.strict_steps().filter(|_| self.strict[index]) {
            match Lowering::run(declaration, steps, *budget) {
                Ok(lowered) => {
                    *budget = lowered.budget;
                    return Ok((lowered, true));
                }
                Err(why) => unfit = Some(why),
            }
        }
        let mut lowered =
            Lowering::run(declaration, self.format.steps(), *budget).map_err(|why| why.reason)?;
        if let Some(why) = unfit {
            let detail = format!("{}: {}", self.format.api().fallback(), why.reason);
            lowered.lose(&why.path, LossKind::NotStrict, detail);
        }
        Ok((lowered, false))
    }

    /// The description and the examples, with every name as the model knows it.
    fn describe(
        &self,
        declaration: &Declaration,
        lowered: &mut Lowering,
        names: &Names,
    ) -> (String, Vec<Value>) {
        let mut description = declaration.description().to_owned();
        if self.format == Format::Mcp {
            return (description, Vec::new());
        }
        // Several APIs drop a description at the schema's root.
        let root = lowered
            .schema
            .as_object_mut()
            .and_then(|root| lower::take(root, "description"));
        if let Some(Value::String(text)) = root {
            lower::append(&mut description, &text);
        }
        let properties = &lowered.properties;
        let respell = |text: &str| properties.respell_properties(&names.respell_tools(text));
        let mut description = respell(&description);
        lower::visit(&mut lowered.schema, &mut |node, _| {
            if let Some(Value::String(text)) = node.get_mut("description") {
                *text = respell(text);
            }
        });
        if description.trim().is_empty() {
            let title = declaration.title().filter(|title| !title.trim().is_empty());
            description = title.unwrap_or(names.sent(declaration.name())).to_owned();
            let detail = format!("it has no description, so {description:?} is sent as one");
            lowered.lose("", LossKind::StandIn, detail);
        }
        let examples = declaration.examples().iter();
        let examples = examples.filter(|example| arguments::fits(&lowered.schema, example));
        (description, examples.cloned().collect())
    }
}
