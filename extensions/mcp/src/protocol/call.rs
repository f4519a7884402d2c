//! Handles one `tools/call`: runs it, asks for approval if it needs any, and converts the outcome.

use std::ops::Deref;

use rmcp::model::{CallToolRequestParams, CallToolResponse, ErrorData};
use serde_json::Value;
use tool_runtime::{Call, Decision, Outcome, Registry, ToolError};

use super::received::sent_arguments;
use super::revision::Revision;
use super::run::run;
use super::{RequestContext, confirm, protocol_error, result};

pub(super) async fn handle<C: Sync>(
    mut request: CallToolRequestParams,
    admission: Result<(Registry<C>, impl Deref<Target = C>), ToolError>,
    rpc: &RequestContext,
    relies_on_client: bool,
) -> Result<CallToolResponse, ErrorData> {
    let arguments = sent_arguments(rpc)
        .unwrap_or_else(|| Value::Object(request.arguments.take().unwrap_or_default()).into());
    let call = Call::new(request.name.as_ref(), arguments);
    let revision = Revision::of(rpc);
    let refuse =
        |error| Ok(result::convert(&Outcome::refused(&call, error), None, revision).into());
    let (view, context) = match admission {
        Ok(admitted) => admitted,
        Err(error) => return refuse(error),
    };

    let first = match confirm::answered(&request) {
        Some((token, decision)) => call.clone().with_decision(token, decision),
        None => call.clone(),
    };
    let mut outcome = run(&view, &context, first, rpc).await;
    let declaration = view.declaration(call.tool());
    // The view says whether the tool exists, since a proxy tool may return `UnknownTool` itself.
    if let (None, Some(unknown)) = (declaration, outcome.error()) {
        return Err(protocol_error(unknown));
    }

    if let Some(pending) = outcome.pending() {
        let writes = declaration.is_some_and(|declaration| !declaration.is_read_only());
        let decision = match (confirm::can_ask(rpc), revision) {
            (true, Revision::Stateless) => return Ok(confirm::input_required(pending).into()),
            (true, _) => confirm::ask(pending, rpc).await,
            (false, _) if relies_on_client && writes => Ok(Decision::Approve),
            (false, _) => Ok(Decision::Unavailable),
        };
        let decided = match decision {
            Ok(decision) => call.clone().with_decision(pending.token(), decision),
            Err(error) => return refuse(error),
        };
        outcome = run(&view, &context, decided, rpc).await;
    }
    let output_schema = declaration.and_then(|declaration| declaration.output_schema());
    Ok(result::convert(&outcome, output_schema, revision).into())
}
