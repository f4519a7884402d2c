//! Asks the model for better descriptions, and measures them on cases that it was not shown.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tool_providers::{Calling, ToolChoice};

use crate::cases::Cases;
use crate::error::Error;
use crate::run::{Eval, Run};
use crate::text::short_line;
use crate::tool_set::ToolSet;
use crate::trial::Trial;

const PROMPT: &str = "A model was given these tools, and made these mistakes. Write better descriptions. \
    Each must say what the tool does, when to use it and what it returns, in at most 60 words. \
    Do not quote the requests. Answer with only one JSON object, from each tool's name to its new description.";

/// Keeps the prompt within a small model's context.
const MAX_MISTAKES: usize = 30;

/// Descriptions that a model proposed, and how they did. They may be worse.
#[derive(Debug, Clone)]
pub struct Improvement {
    descriptions: BTreeMap<String, String>,
    before: Run,
    after: Run,
}

impl Improvement {
    /// The new description of each tool that got one, by name.
    pub fn descriptions(&self) -> &BTreeMap<String, String> {
        &self.descriptions
    }

    /// The old descriptions, on the cases that the model was not shown.
    pub fn before(&self) -> &Run {
        &self.before
    }

    /// The new descriptions, on the same cases.
    pub fn after(&self) -> &Run {
        &self.after
    }
}

impl Eval<'_> {
    /// If over 10% of `run`, of these tools and cases, failed: shows the model its mistakes
    /// on half of the cases, asks for new descriptions, and runs the other half with them. Tasks take no part.
    ///
    /// ```no_run
    /// # use tool_eval::{Cases, Eval, Report, ToolSet};
    /// # fn example(eval: Eval, tools: ToolSet, cases: Cases) -> Result<(), Box<dyn std::error::Error>> {
    /// let run = eval.run(&tools, &cases)?;
    /// if let Some(improvement) = eval.improve(&tools, &cases, &run)? {
    ///     println!("{}", Report::new([&run]).improvement(&improvement));
    /// }
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// As [`run`](Self::run), or if either half is of no use, or the model proposes nothing.
    pub fn improve(
        &self,
        tools: &ToolSet<'_>,
        cases: &Cases,
        run: &Run,
    ) -> Result<Option<Improvement>, Error> {
        if !run.fails_often() {
            return Ok(None);
        }
        let hidden = held_out(cases);
        let ids: BTreeSet<_> = hidden.list.iter().map(|case| case.id.as_str()).collect();
        let is_hidden = |trial: &Trial| ids.contains(trial.case());
        let mut before = run.clone();
        before.trials.retain(is_hidden);
        let shown = run
            .trials
            .iter()
            .filter(|trial| trial.expected().is_some() && !is_hidden(trial));
        let mut seen = BTreeSet::new();
        let mistakes: Vec<_> = shown
            .filter(|trial| trial.failure.is_some() && seen.insert(trial.case()))
            .map(|one| json!({"request": one.request(), "expected": one.expected(), "mistake": one.failure}))
            .take(MAX_MISTAKES)
            .collect();
        if before.trials.is_empty() || mistakes.is_empty() {
            let reason = "half of the single-call cases must show a mistake, and half test the mend; add cases";
            return Err(Error::improve(reason));
        }

        let descriptions = self.propose(tools, &mistakes)?;
        let mut reworded = tools.clone();
        reworded.name = format!("{}, reworded", tools.name);
        for tool in &mut reworded.declarations {
            if let Some(description) = descriptions.get(tool.name()) {
                tool.set_description(description);
            }
        }
        Ok(Some(Improvement {
            descriptions,
            before,
            after: self.run(&reworded, &hidden)?,
        }))
    }

    fn propose(
        &self,
        tools: &ToolSet<'_>,
        mistakes: &[Value],
    ) -> Result<BTreeMap<String, String>, Error> {
        let listed: Vec<_> = (tools.declarations.iter())
            .map(|tool| json!({"name": tool.name(), "description": tool.description(), "parameters": tool.input_schema()}))
            .collect();
        let prompt = format!(
            "{PROMPT}\n\nTools: {}\n\nMistakes: {}",
            json!(listed),
            json!(mistakes)
        );
        let endpoint = self.endpoint.for_long_reply();
        let unusable = |error| endpoint.unusable(error);
        // The proposal is JSON, which must not be taken for a call.
        let wire = endpoint
            .clone()
            .calling(Calling::Native)
            .wire(&[])
            .map_err(unusable)?;
        let request = wire.request(None, &[wire.user(&prompt)], ToolChoice::Auto);
        let response = endpoint.send(&request.map_err(unusable)?, &*self.progress)?;
        let text = wire.text(&response).map_err(unusable)?;

        // Models put prose and code fences around their JSON.
        let text = endpoint.redact(&text);
        let proposal = text.match_indices('{').find_map(|(start, _)| {
            let mut values =
                serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>();
            let object = values.next()?.ok()?;
            let described = tools.declarations.iter().filter_map(|tool| {
                let item = object.get(tool.name())?;
                let description = item.as_str().or(item["description"].as_str())?.trim();
                (!description.is_empty()).then(|| (tool.name().to_owned(), description.to_owned()))
            });
            Some(described.collect::<BTreeMap<_, _>>()).filter(|found| !found.is_empty())
        });
        proposal.ok_or_else(|| {
            let body = short_line(&text);
            Error::improve(format!("the model's answer describes no tool: {body}"))
        })
    }
}

/// Every second request, in the order of the expected tools, so that both halves cover each tool.
/// It looks at no result, and cases that share a request stay together.
fn held_out(cases: &Cases) -> Cases {
    let mut sorted: Vec<_> = cases.list.iter().collect();
    sorted.sort_by_key(|case| &case.tool);
    let mut seen = BTreeSet::new();
    let requests = sorted.iter().map(|case| &case.request);
    let hidden: BTreeSet<_> = (requests.filter(|request| seen.insert(*request)))
        .skip(1)
        .step_by(2)
        .collect();
    let mut half = cases.clone();
    half.tasks.clear();
    half.list.retain(|case| hidden.contains(&case.request));
    half
}
