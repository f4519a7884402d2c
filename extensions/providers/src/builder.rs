//! Builds a [`Wire`]: names, lowers and declares each tool.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};
use tool_runtime::Declaration;
use tool_schema::text::append_once;

use crate::api::ToolSpec;
use crate::error::WireError;
use crate::format::Format;
use crate::loss::{Loss, LossKind};
use crate::lower::{Budget, Lowering, walk};
use crate::names::Names;
use crate::text_calls::{Calling, TextCalls};
use crate::wire::Wire;

/// A [`Wire`] with options. [`Wire::builder`] makes one.
///
/// ```
/// # use tool_providers::{Format, Wire};
/// # use tool_runtime::{Registry, tool, tools};
/// # /// Tell the seconds since the start.
/// # #[tool(read_only, name = "system.uptime")]
/// # fn uptime() -> u64 { 42 }
/// # let registry: Registry = Registry::new(tools![uptime])?;
/// let wire = Wire::builder(Format::AnthropicStrict, registry.declarations())
///     .strict(|tool| !tool.is_read_only())
///     .cache(true)
///     .build()?;
/// assert_eq!(wire.tools()[0]["cache_control"]["type"], "ephemeral");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct WireBuilder<'a> {
    format: Format,
    declarations: &'a [Declaration],
    strict: Vec<bool>,
    deferred: Option<Vec<bool>>,
    cache: bool,
    calling: Calling,
}

impl Wire {
    /// Converts `declarations` to what `format` takes. [`losses`](Self::losses) lists what that changed.
    ///
    /// # Errors
    /// If there are more tools than the API takes, two share a name, or a schema is not that of an
    /// object or refers to something outside itself.
    pub fn new(format: Format, declarations: &[Declaration]) -> Result<Self, WireError> {
        Self::builder(format, declarations).build()
    }

    /// As [`new`](Self::new), with options such as deferred loading and caching.
    pub fn builder(format: Format, declarations: &[Declaration]) -> WireBuilder<'_> {
        WireBuilder {
            format,
            declarations,
            strict: vec![true; declarations.len()],
            deferred: None,
            cache: false,
            calling: Calling::Native,
        }
    }
}

impl<'a> WireBuilder<'a> {
    /// Hides the chosen tools until the model finds them with the API's own search tool, which is
    /// added. Only the Anthropic and the OpenAI Responses formats can.
    ///
    /// ```
    /// # use tool_providers::{Format, Wire};
    /// # use tool_runtime::{Registry, tool, tools};
    /// # /// Tell the seconds since the start.
    /// # #[tool(read_only, name = "system.uptime")]
    /// # fn uptime() -> u64 { 42 }
    /// # let registry: Registry = Registry::new(tools![uptime])?;
    /// let wire = Wire::builder(Format::Anthropic, registry.declarations())
    ///     .defer(|tool| tool.name().starts_with("system."))
    ///     .build()?;
    /// assert_eq!(wire.tools()[0]["name"], "tool_search_tool_bm25");
    /// assert_eq!(wire.tools()[1]["defer_loading"], true);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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

    /// Marks the tool list for Anthropic's and Bedrock's prompt caches. The other formats have no
    /// such mark, and do not change. It is off by default.
    pub fn cache(mut self, cache: bool) -> Self {
        self.cache = cache;
        self
    }

    /// Sets how tools are offered, and whether calls are read from a reply's text. It makes no
    /// difference to `mcp`, which has no model.
    pub fn calling(mut self, calling: Calling) -> Self {
        self.calling = calling;
        self
    }

    /// Converts the declarations to what the format takes.
    ///
    /// # Errors
    /// As [`Wire::new`], and if tools are deferred on a format that has no deferred loading.
    pub fn build(self) -> Result<Wire, WireError> {
        let (format, api) = (self.format, self.format.api());
        let (count, limit) = (self.declarations.len(), format.declaring_api().max_tools());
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
            .charset()
            .map(|charset| Names::new(declared, charset))
            .unwrap_or_default();

        let (mut tools, mut losses, mut mappings) = (Vec::new(), Vec::new(), BTreeMap::new());
        let mut budget = Budget::default();
        for (index, declaration) in self.declarations.iter().enumerate() {
            let refuse = |reason: &str| WireError::Declaration {
                tool: declaration.name().to_owned(),
                reason: reason.to_owned(),
            };
            let name = names.wire_name(declaration.name());
            if name.is_empty() {
                return Err(refuse("its name is empty"));
            }
            if mappings.contains_key(name)
                || search.as_ref().is_some_and(|tool| tool["name"] == name)
            {
                return Err(refuse("another tool has the same name"));
            }
            let (mut lowered, strict) =
                self.lower(index, &mut budget).map_err(|why| refuse(&why))?;
            if name != declaration.name() {
                lowered.add_loss("", LossKind::Renamed, format!("sent as {name}"));
            }
            let description = self.describe(declaration, &mut lowered, &names);
            let sent = ToolSpec {
                declaration,
                name,
                description,
                strict,
            };
            let mut tool = format.declaring_api().declare(sent, &mut lowered);
            if let Some(deferred) = &self.deferred
                && deferred[index]
            {
                tool["defer_loading"] = true.into();
            }
            tools.push(tool);
            let mut seen = HashSet::new();
            let is_new =
                |loss: &Loss| seen.insert((loss.path.clone(), loss.kind, loss.detail.clone()));
            losses.extend(lowered.losses.into_iter().filter(is_new));
            mappings.insert(name.to_owned(), lowered.mapping);
        }
        let mut tools = search.into_iter().chain(tools).collect();
        if self.cache {
            mark_for_cache(format, &mut tools);
        }
        let mut tools = api.wrap_tools(tools);
        let text_calls = TextCalls::new(self.calling, format, &mut tools, &mappings);
        Ok(Wire {
            format,
            tools,
            losses,
            names,
            mappings,
            text_calls,
        })
    }

    /// The strict form if the tool and the budget allow it, or else the plain one.
    fn lower(&self, index: usize, budget: &mut Budget) -> Result<(Lowering, bool), String> {
        let declaration = &self.declarations[index];
        let (strict_steps, plain_steps) = self.format.steps();
        let mut unsupported = None;
        if let Some(steps) = strict_steps.filter(|_| self.strict[index]) {
            match Lowering::run(declaration, steps, *budget) {
                Ok(lowered) => {
                    *budget = lowered.budget;
                    return Ok((lowered, true));
                }
                Err(why) => unsupported = Some(why),
            }
        }
        let mut lowered =
            Lowering::run(declaration, plain_steps, *budget).map_err(|why| why.reason)?;
        if let Some(why) = unsupported {
            let detail = format!("{}: {}", self.format.api().fallback_note(), why.reason);
            lowered.add_loss(&why.path, LossKind::NotStrict, detail);
        }
        Ok((lowered, false))
    }

    /// The description, with every name as the model knows it.
    fn describe(&self, declaration: &Declaration, lowered: &mut Lowering, names: &Names) -> String {
        let mut description = declaration.description().to_owned();
        if self.format == Format::Mcp {
            return description;
        }
        // Several APIs drop a description at the schema's root.
        let root = lowered
            .schema
            .as_object_mut()
            .and_then(|root| walk::take(root, "description"));
        if let Some(Value::String(text)) = root {
            append_once(&mut description, &text);
        }
        let properties = &lowered.mapping.properties;
        let rewrite = |text: &str| properties.rewrite_properties(&names.rewrite_tools(text));
        let mut description = rewrite(&description);
        walk::visit(&mut lowered.schema, &mut |node, _| {
            if let Some(Value::String(text)) = node.get_mut("description") {
                *text = rewrite(text);
            }
        });
        if description.trim().is_empty() {
            let title = declaration.title().filter(|title| !title.trim().is_empty());
            description = title
                .unwrap_or(names.wire_name(declaration.name()))
                .to_owned();
            let detail = format!("it has no description, so {description:?} is sent as one");
            lowered.add_loss("", LossKind::StandIn, detail);
        }
        description
    }
}

fn mark_for_cache(format: Format, tools: &mut Vec<Value>) {
    match format {
        Format::Anthropic | Format::AnthropicStrict => {
            // The API refuses a mark on a deferred tool.
            if let Some(last) = tools.iter_mut().rfind(|tool| tool["defer_loading"] != true) {
                last["cache_control"] = json!({"type": "ephemeral"});
            }
        }
        Format::Bedrock if !tools.is_empty() => {
            tools.push(json!({"cachePoint": {"type": "default"}}));
        }
        _ => {}
    }
}
