//! Runs a call, with the client's cancellation going in and the tool's progress coming out.

use rmcp::model::ProgressNotificationParam;
use tokio::sync::{oneshot, watch};
use tool_runtime::{Call, Cancel, Outcome, Progress, Registry};

use super::RequestContext;

pub(super) async fn run<C: Sync>(
    view: &Registry<C>,
    context: &C,
    call: Call,
    rpc: &RequestContext,
) -> Outcome {
    let cancel = Cancel::new();
    if rpc.ct.is_cancelled() {
        cancel.cancel();
    }
    // Only the latest report is kept, so a busy tool cannot outrun a slow client.
    let (latest, reports) = watch::channel(None);
    let call = call
        .with_id(rpc.id.to_string())
        .with_cancel(cancel.clone())
        .with_progress(move |report| {
            latest.send_if_modified(|last| keep_if_higher(last, report));
        });
    let (end, ended) = oneshot::channel::<()>();
    let work = async {
        let outcome = view.call_one(context, call).await;
        drop(end);
        outcome
    };
    let relay = async {
        tokio::select! {
            biased;
            () = rpc.ct.cancelled() => cancel.cancel(),
            () = forward_progress(reports, ended, rpc) => {}
        }
    };
    tokio::join!(work, relay).0
}

/// MCP's progress is a JSON number that rises with each notification.
fn keep_if_higher(last: &mut Option<Progress>, report: Progress) -> bool {
    let rises =
        report.done().is_finite() && last.as_ref().is_none_or(|last| report.done() > last.done());
    if rises {
        *last = Some(report);
    }
    rises
}

/// Sends progress until the call has ended and its last report is sent, since none may follow the result.
async fn forward_progress(
    mut reports: watch::Receiver<Option<Progress>>,
    mut ended: oneshot::Receiver<()>,
    rpc: &RequestContext,
) {
    let token = rpc.meta.get_progress_token();
    loop {
        let report = tokio::select! {
            biased;
            Ok(()) = reports.changed(), if token.is_some() => reports.borrow_and_update().clone(),
            _ = &mut ended => return,
        };
        // After a question, the call answers to the request that brought the answer.
        #[cfg(feature = "client")]
        let rpc = &super::caller::latest_request().unwrap_or_else(|| rpc.clone());
        if let (Some(report), Some(token)) = (report, rpc.meta.get_progress_token()) {
            let mut progress = ProgressNotificationParam::new(token, report.done());
            progress.total = report.total().filter(|total| total.is_finite());
            progress.message = report.message().map(str::to_owned);
            if let Err(error) = rpc.peer.notify_progress(progress).await {
                tracing::debug!(%error, "progress was not delivered");
            }
        }
    }
}
