//! Only the application's answerer can make a `confirm` tool run.

use serde_json::json;
use tool_rig::Bridge;
use tool_runtime::{Decision, Registry, Verdict, tools};

use crate::harness::{after, results};
use crate::tools::{Log, registry, scrap};

const SCRAP: (&str, &str) = ("scrap", r#"{"units": "3"}"#);

#[tokio::test]
async fn without_an_answerer_nothing_runs() {
    let log = Log::default();
    let request = after(&Bridge::new(registry(), log.clone()), &[SCRAP]).await;
    let text = results(&request)[0];
    assert!(
        text.starts_with("CONFIRMATION_UNAVAILABLE: scrap was not run"),
        "{text}"
    );
    assert!(log.entries().is_empty());
}

#[tokio::test]
async fn an_approval_runs_what_was_shown_and_the_token_stays_hidden() {
    let (log, tokens) = (Log::default(), Log::default());
    let seen = tokens.clone();
    let bridge = Bridge::new(registry(), log.clone()).confirm(move |pending| {
        assert_eq!(pending.arguments(), &json!({"units": 3}));
        seen.add(pending.token());
        async { Decision::Approve }
    });
    let request = after(&bridge, &[SCRAP]).await;
    assert_eq!(results(&request), ["Done."]);
    assert_eq!(log.entries(), ["scrapped 3"]);
    assert!(!request.to_string().contains(&tokens.entries()[0]));
}

#[tokio::test]
async fn a_denial_gives_the_model_the_reason() {
    let log = Log::default();
    let bridge = Bridge::new(registry(), log.clone())
        .confirm(|_| async { Decision::Deny("Sell them.".into()) });
    let request = after(&bridge, &[SCRAP]).await;
    assert!(results(&request)[0].contains("Their reason: Sell them."));
    assert!(log.entries().is_empty());
}

#[tokio::test]
async fn an_edit_with_a_new_reason_is_asked_about_again() {
    let builder = Registry::builder().tools(tools![scrap]).single_user();
    let builder = builder.guard(|_, call| match call.arguments()["units"].as_u64() {
        Some(100..) => Verdict::Ask("That is a lot.".into()),
        _ => Verdict::Allow,
    });
    let log = Log::default();
    let bridge = Bridge::new(builder.build().unwrap(), log.clone()).confirm(|pending| async move {
        match pending.reason() {
            "That is a lot." => Decision::Approve,
            _ => Decision::Edit(json!({"units": 300})),
        }
    });
    let request = after(&bridge, &[SCRAP]).await;
    let told = "Done.\nThe user changed this call's arguments to {\"units\":300}";
    assert_eq!(results(&request), [told]);
    assert_eq!(log.entries(), ["scrapped 300"]);
}
