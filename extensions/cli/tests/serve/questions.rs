//! A server's own question, here the confirmation of `sign`.

use serde_json::json;

use crate::notebook::Notebook;
use crate::stdio::{Session, approval, serve, text};

async fn start(flags: &[&str]) -> (Notebook, Session) {
    let notebook = Notebook::start().await;
    let session = Session::start(serve(&["--mcp", &notebook.url]).args(flags));
    (notebook, session)
}

#[tokio::test]
async fn an_answer_resumes_its_call_once_and_progress_follows_the_answer() {
    let (notebook, mut session) = start(&[]).await;
    let asked = session.call("sign", json!({})).await;
    assert!(asked.to_string().contains("sign asks:"), "{asked}");
    let stolen = session
        .answer("add", json!({"text": "Milk"}), &asked, approval())
        .await;
    assert!(text(&stolen).starts_with("OUTCOME_UNKNOWN"), "{stolen}");
    let asked = session
        .answer("sign", json!({}), &asked, json!({"action": "shrug"}))
        .await;
    assert!(notebook.notes().is_empty());

    assert_eq!(
        text(&session.answer("sign", json!({}), &asked, approval()).await),
        "Signed."
    );
    assert_eq!(session.progress, [4]);
    let again = session.answer("sign", json!({}), &asked, approval()).await;
    assert!(text(&again).starts_with("OUTCOME_UNKNOWN"), "{again}");
    assert_eq!(notebook.notes(), ["signed"]);
}

#[tokio::test]
async fn a_refusal_is_passed_back_and_a_client_with_no_forms_refuses() {
    let (notebook, mut session) = start(&[]).await;
    let asked = session.call("sign", json!({})).await;
    let declined = session
        .answer("sign", json!({}), &asked, json!({"action": "decline"}))
        .await;
    session.can_ask = false;
    for result in [declined, session.call("sign", json!({})).await] {
        assert!(text(&result).contains("DECLINED"), "{result}");
    }
    assert!(notebook.notes().is_empty());
}

#[tokio::test]
async fn a_question_may_follow_our_own_confirmation() {
    let (notebook, mut session) = start(&["--confirm-writes"]).await;
    let ours = session.call("sign", json!({})).await;
    let theirs = session.answer("sign", json!({}), &ours, approval()).await;
    assert!(notebook.notes().is_empty());
    assert_eq!(
        text(&session.answer("sign", json!({}), &theirs, approval()).await),
        "Signed."
    );
}

#[tokio::test]
async fn an_open_question_does_not_fail_the_shutdown() {
    let (notebook, mut session) = start(&[]).await;
    assert_eq!(
        session.call("sign", json!({})).await["resultType"],
        "input_required"
    );
    assert_eq!(session.end().await.0, 0);
    assert!(notebook.notes().is_empty());
}
