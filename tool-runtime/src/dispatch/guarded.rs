//! Runs the optional stages around the function: hooks, idempotency and human approval.

use super::handlers::scoped_store;
use super::idempotency::{Claimed, IdempotentCall};
use super::invocation::Invocation;
use super::{confirm, hooks, idempotency};
use crate::call::{Outcome, Pending};
use crate::error::ToolError;
use crate::future::BoxFuture;
use crate::hook::CheckedCall;
use crate::result::Body;

enum GuardResult {
    Ran(Body),
    Replayed(Body),
    Held(Pending),
}

impl Invocation<'_> {
    pub(super) fn is_guarded(&self) -> bool {
        self.tool.confirm
            || self.options.decision.is_some()
            || idempotency::applies(self.tool, self.options.key.as_deref())
            || self.handlers.hook_count() > 0
    }

    /// It is boxed, so that unguarded calls do not carry its state, nor users' crates compile it.
    pub(super) fn guarded(&self) -> BoxFuture<'_, Outcome> {
        Box::pin(self.run_with_hooks())
    }

    async fn run_with_hooks(&self) -> Outcome {
        let (tool, options) = (self.tool, self.options);
        let name = tool.declaration.name();
        let arguments = match tool.signature.to_value(self.arguments) {
            Ok(arguments) => arguments,
            Err(report) => {
                return Outcome::refusal(name, options, ToolError::from_report(name, report));
            }
        };
        let mut call = CheckedCall {
            declaration: tool.declaration.clone(),
            arguments,
            id: options.id.clone(),
            approved: false,
        };
        let outcome_of = |result| Outcome::new(tool.name.clone(), options, result);
        let mut outcome = match self.run_guards(&mut call).await {
            Ok(GuardResult::Ran(body)) => outcome_of(Ok(body)),
            Ok(GuardResult::Replayed(body)) => {
                let mut outcome = outcome_of(Ok(body));
                outcome.extras().replayed = true;
                outcome
            }
            Ok(GuardResult::Held(pending)) => {
                let mut outcome = outcome_of(Err(confirm::required(name)));
                outcome.extras().pending = Some(pending);
                outcome
            }
            Err(error) => outcome_of(Err(error)),
        };
        hooks::after(self, &call, &mut outcome).await;
        outcome
    }

    async fn run_guards(&self, call: &mut CheckedCall) -> Result<GuardResult, ToolError> {
        let (tool, arguments, options) = (self.tool, self.arguments, self.options);
        let open_store = || scoped_store(self.view, self.handlers);
        self.refuse_if_cancelled()?;
        let mut sent = None;
        let mut key = options.key.as_deref().map(str::to_owned);
        if let Some((token, decision)) = options.decision.as_deref() {
            let held = confirm::redeem(self, &open_store()?, token, decision).await?;
            sent = held.as_sent(tool);
            key = key.or(held.key);
            call.approved = true;
        }
        let arguments = sent.as_ref().unwrap_or(arguments);
        let invocation = Invocation { arguments, ..*self };

        let reasons = hooks::before(self, call).await?;
        let must_ask = !call.approved && (tool.confirm || !reasons.is_empty());
        let runs_once = idempotency::applies(tool, key.as_deref());
        if !must_ask && !runs_once {
            return invocation.run(tool.idempotent).await.map(GuardResult::Ran);
        }

        let store = open_store()?;
        let attempt = IdempotentCall::new(&store, tool, arguments, key.as_deref());
        if runs_once && let Some(body) = attempt.earlier_result().await? {
            return Ok(GuardResult::Replayed(body));
        }
        if must_ask {
            return confirm::hold(self, &store, call, self.prompt().await?, &reasons)
                .await
                .map(GuardResult::Held);
        }
        match attempt.claim().await? {
            Claimed::AlreadyDone(body) => Ok(GuardResult::Replayed(body)),
            Claimed::Yes(claim) => {
                // The idempotency record blocks a retry, so report a failure as unsafe to repeat.
                let result = invocation.run(false).await;
                claim.complete(&result).await;
                result.map(GuardResult::Ran)
            }
        }
    }
}
