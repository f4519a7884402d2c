//! The way of one `tools/call`.

use rmcp::model::{CallToolRequestParams, CallToolResponse, ErrorData};
use serde_json::Value;
use tool_runtime::{Call, Decision, Outcome};

use super::run::run;
use super::{Admission, Exchange, Revision, confirm, protocol_error, result};

pub(super) async fn answer<C: Sync>(
    mut request: CallToolRequestParams,
    admission: Admission<C>,
    exchange: &Exchange,
    relies_on_client: bool,
) -> Result<CallToolResponse, ErrorData> {
    let arguments = Value::Object(request.arguments.take().unwrap_or_default());
    let call = Call::new(request.name.as_ref(), arguments);
    let refuse = |error| Ok(result::failure(&Outcome::refused(&call, error)).into());
    let (view, context) = match admission {
        Ok(admitted) => admitted,
        Err(error) => return refuse(error),
    };
    let revision = Revision::of(exchange);

    let first = match confirm::answered(&request) {
        Some((token, decision)) => call.clone().with_decision(token, decision),
        None => call.clone(),
    };
    let mut outcome = run(&view, &context, first, exchange).await;
    let declaration = view.declaration(call.tool());
    // The view decides, not the error's kind: a tool that passes calls on may return that kind too.
    let declaration = match (declaration, outcome.error()) {
        (None, Some(unknown)) => return Err(protocol_error(unknown)),
        _ => declaration,
    };

    if let Some(pending) = outcome.pending() {
        let writes = declaration.is_some_and(|declaration| !declaration.is_read_only());
        let decision = match (confirm::can_ask(exchange), revision) {
            (true, Revision::Stateless) => return Ok(confirm::input_required(pending).into()),
            (true, _) => confirm::ask(pending, exchange).await,
            (false, _) if relies_on_client && writes => Ok(Decision::Approve),
            (false, _) => Ok(Decision::Unavailable),
        };
        let decided = match decision {
            Ok(decision) => call.clone().with_decision(pending.token(), decision),
            Err(error) => return refuse(error),
        };
        outcome = run(&view, &context, decided, exchange).await;
    }
    let output_schema = declaration.and_then(|declaration| declaration.output_schema());
    Ok(result::result(&outcome, output_schema, revision).into())
}
