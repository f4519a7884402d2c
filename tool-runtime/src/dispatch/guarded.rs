//! The stages around the run, for a call that has any: hooks, replay and confirmation.

use super::replay::{self, Attempt, Turn};
use super::{Journey, confirm, deserialize, hooks, run};
use crate::call::Body;
use crate::future::Boxed;
use crate::guard::Ledger;
use crate::{CheckedCall, Outcome, Pending, ToolError};

enum Passage {
    Ran(Body),
    Replayed(Body),
    Held(Pending),
}

impl Journey<'_> {
    pub(super) fn is_guarded(&self) -> bool {
        self.entry.confirm
            || self.host.decision.is_some()
            || replay::applies(self.entry, self.host.key.as_deref())
            || self.application.hook_count() > 0
    }

    /// Boxed, so that the calls that need no guard do not carry its state, nor users' crates compile it.
    pub(super) fn guarded(&self) -> Boxed<'_, Outcome> {
        Box::pin(self.between_hooks())
    }

    async fn between_hooks(&self) -> Outcome {
        let (entry, host) = (self.entry, self.host);
        let name = entry.declaration.name();
        let arguments = match deserialize::to_value(entry, self.arguments) {
            Ok(arguments) => arguments,
            Err(report) => return Outcome::refusal(name, host, report.into_error(name)),
        };
        let mut call = CheckedCall {
            declaration: entry.declaration.clone(),
            arguments,
            id: host.id.clone(),
            approved: false,
        };
        let ending = |ended| Outcome::new(entry.name.clone(), host, ended);
        let mut outcome = match self.through_guards(&mut call).await {
            Ok(Passage::Ran(body)) => ending(Ok(body)),
            Ok(Passage::Replayed(body)) => {
                let mut outcome = ending(Ok(body));
                outcome.extras().replayed = true;
                outcome
            }
            Ok(Passage::Held(pending)) => {
                let mut outcome = ending(Err(confirm::required(name)));
                outcome.extras().pending = Some(pending);
                outcome
            }
            Err(error) => ending(Err(error)),
        };
        hooks::after(self, &call, &mut outcome).await;
        outcome
    }

    async fn through_guards(&self, call: &mut CheckedCall) -> Result<Passage, ToolError> {
        let (entry, arguments, host) = (self.entry, self.arguments, self.host);
        let options = &self.view.shared.options;
        let open_ledger = || Ledger::open(&*options.store, self.application);
        run::unless_cancelled(entry, host)?;
        let mut key = host.key.as_deref().map(str::to_owned);
        if let Some((token, decision)) = host.decision.as_deref() {
            key = confirm::redeem(&open_ledger()?, token, decision, call.tool(), arguments)
                .await?
                .key;
            call.approved = true;
        }

        let reasons = hooks::before(self, call).await?;
        let must_ask = !call.approved && (entry.confirm || !reasons.is_empty());
        let runs_once = replay::applies(entry, key.as_deref());
        if !must_ask && !runs_once {
            return self.run(entry.idempotent).await.map(Passage::Ran);
        }

        let ledger = open_ledger()?;
        let attempt = Attempt::new(&ledger, entry, arguments, key.as_deref());
        if runs_once && let Some(body) = attempt.earlier().await? {
            return Ok(Passage::Replayed(body));
        }
        if must_ask {
            return confirm::hold(
                &ledger,
                call,
                arguments,
                host,
                &reasons,
                options.confirmation_ttl,
            )
            .await
            .map(Passage::Held);
        }
        match attempt.claim().await? {
            Turn::Done(body) => Ok(Passage::Replayed(body)),
            Turn::Ours(claim) => {
                // Whatever the hints say, a repeat of this one would not be run.
                let ended = self.run(false).await;
                claim.settle(&ended).await;
                ended.map(Passage::Ran)
            }
        }
    }
}
