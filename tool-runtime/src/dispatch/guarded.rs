//! Runs the optional stages around the function: hooks, idempotency and human approval.

use super::handlers::scoped_store;
use super::idempotency::{Claimed, IdempotentCall};
use super::invocation::Invocation;
use super::{confirm, hooks, idempotency};
use crate::call::{Outcome, Pending};
use crate::error::{Stage, ToolError};
use crate::hook::CheckedCall;
use crate::platform::BoxFuture;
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
            || self.options.gate.is_some()
            || idempotency::applies(self.tool, self.options.key.as_deref())
            || self.handlers.hook_count() > 0
    }

    /// It is boxed, so that unguarded calls do not carry its state, nor users' crates compile it.
    pub(super) fn guarded(&self) -> BoxFuture<'_, Outcome> {
        Box::pin(self.run_with_hooks())
    }

    /// The call, held for a person, if its guards ask for one. Its gate must refuse.
    pub(super) async fn preflight(&self) -> Option<Pending> {
        match self.run_guards(&mut self.checked_call().ok()?).await {
            Ok(GuardResult::Held(pending)) => Some(pending),
            _ => None,
        }
    }

    fn checked_call(&self) -> Result<CheckedCall, ToolError> {
        let arguments = self.tool.signature.to_value(self.arguments);
        Ok(CheckedCall {
            declaration: self.tool.declaration.clone(),
            arguments: arguments.map_err(|why| ToolError::from_report(&self.tool.name, why))?,
            id: self.options.id.clone(),
            approved: false,
        })
    }

    async fn run_with_hooks(&self) -> Outcome {
        let (tool, options, name) = (self.tool, self.options, self.tool.declaration.name());
        let mut call = match self.checked_call() {
            Ok(call) => call,
            Err(error) => return Outcome::refusal(name, options, error),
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
            let unchanged = held.is_for(tool, arguments);
            sent = held.as_sent(tool).filter(|_| unchanged);
            key = key.or(held.key);
            // An edit is approved only as far as the person has seen the reasons for asking.
            let seen = |reason| held.reasons.contains(&reason);
            call.approved = unchanged || hooks::before(self, call).await?.into_iter().all(seen);
        }
        let arguments = sent.as_ref().unwrap_or(arguments);
        let invocation = Invocation { arguments, ..*self };

        let reasons = hooks::before(self, call).await?;
        let must_ask = !call.approved && (tool.confirm || !reasons.is_empty());
        let runs_once = idempotency::applies(tool, key.as_deref());
        let gate = async {
            match &options.gate {
                Some(gate) => gate().await.map_err(|error| error.at(Stage::NotRun)),
                None => Ok(()),
            }
        };
        if !must_ask && !runs_once {
            gate.await?;
            return invocation.run(tool.idempotent).await.map(GuardResult::Ran);
        }

        let store = open_store()?;
        let attempt = IdempotentCall::new(&store, tool, arguments, key.as_deref());
        if runs_once && let Some(body) = attempt.earlier_result().await? {
            return Ok(GuardResult::Replayed(body));
        }
        if must_ask {
            let prompt = self.prompt().await?;
            let held = confirm::hold(self, &store, call, prompt, &reasons, key.as_deref());
            return held.await.map(GuardResult::Held);
        }
        gate.await?;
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
