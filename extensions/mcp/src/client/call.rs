//! One call of a tool, with the further requests that its questions or its task need.

use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};
use tool_runtime::CallInfo;
use tool_schema::raw::members;

use super::connection::{Connection, MAX_QUESTIONS, Request, too_many_questions};
use super::error::{ClientError, ClientErrorKind};
use super::question::{self, Asker};
use super::transport::failure::Failure;

/// The wait before a server that only wants to be asked again is.
const POLL: Duration = Duration::from_millis(250);

pub(super) struct Call<'a> {
    pub(super) name: &'a str,
    pub(super) arguments: &'a Value,
    /// The tool as the server declared it, or null.
    pub(super) declared: &'a Value,
    pub(super) info: Option<&'a CallInfo>,
}

impl Call<'_> {
    pub(super) async fn run(&self, connection: &Connection) -> Result<Value, Failure> {
        let request = Request {
            schema: &self.declared["inputSchema"],
            asker: Asker {
                tool: Some(self.name.to_owned()),
                call_id: self.info.and_then(CallInfo::id).map(str::to_owned),
            },
            call: self.info,
            ..Request::new("tools/call", connection.router().settings.timeout)
        };
        let mut params = self.params();
        let is_task =
            !connection.is_stateless() && self.declared["execution"]["taskSupport"] == "required";
        if is_task {
            params["task"] = json!({});
        }
        let result = connection.request(&request, params).await?;
        let rest = match result["task"]["taskId"].as_str().filter(|_| is_task) {
            Some(task) => await_task(connection, request, task).await,
            None => self.give_input(connection, &request, result).await,
        };
        // The call has reached the server, so from here on it must not be sent again.
        rest.map_err(|failure| match failure.into_error() {
            error
                if matches!(
                    error.kind(),
                    ClientErrorKind::Unavailable | ClientErrorKind::Unauthorized
                ) =>
            {
                error.with_kind(ClientErrorKind::Disconnected).into()
            }
            error => error.into(),
        })
    }

    fn params(&self) -> Value {
        json!({"name": self.name, "arguments": self.arguments})
    }

    /// From revision 2026-07-28 on, a question is a result, and its answer goes in a further request.
    async fn give_input(
        &self,
        connection: &Connection,
        request: &Request<'_>,
        mut result: Value,
    ) -> Result<Value, Failure> {
        let settings = &connection.router().settings;
        let (mut asked, mut taken) = (0, Duration::ZERO);
        while result["resultType"] == "input_required" {
            let mut answers = Map::new();
            for (key, wanted) in members(result.get("inputRequests")) {
                if wanted["method"] != question::METHOD {
                    let message = "the server needs input of a kind that this client did not offer";
                    return Err(ClientError::protocol(message).into());
                }
                asked += 1;
                if asked > MAX_QUESTIONS {
                    return Err(too_many_questions().into());
                }
                let answer = question::ask(
                    settings.on_question.as_ref(),
                    &wanted["params"],
                    &request.asker,
                );
                answers.insert(key.clone(), answer.await);
            }
            let (mut params, start) = (self.params(), Instant::now());
            if let Some(state) = result["requestState"].as_str() {
                params["requestState"] = state.into();
            } else if answers.is_empty() {
                // The next request would be the same call again.
                return Err(
                    ClientError::protocol("the server needs input, but did not say what").into(),
                );
            }
            if answers.is_empty() {
                tokio::time::sleep(POLL).await;
            } else {
                params["inputResponses"] = answers.into();
            }
            if taken > settings.max_duration {
                let message = format!(
                    "the server did not end the call within {:?}",
                    settings.max_duration
                );
                return Err(ClientError::new(ClientErrorKind::Timeout, message).into());
            }
            result = connection.request(request, params).await?;
            taken += start.elapsed();
        }
        Ok(result)
    }
}

/// Some tools of revision 2025-11-25 run only as a task, whose result is asked for separately.
async fn await_task(
    connection: &Connection,
    call: Request<'_>,
    task: &str,
) -> Result<Value, Failure> {
    let request = Request {
        asker: call.asker,
        // Silence is normal for a task.
        ..Request::new("tasks/result", connection.router().settings.max_duration)
    };
    let mut cancel = CancelTask {
        connection,
        task: Some(task),
    };
    let result = connection
        .request(&request, json!({"taskId": task}))
        .await?;
    cancel.task = None;
    Ok(result)
}

struct CancelTask<'a> {
    connection: &'a Connection,
    task: Option<&'a str>,
}

impl Drop for CancelTask<'_> {
    fn drop(&mut self) {
        let router = self.connection.router();
        if let Some(task) = self.task
            && let Some((id, _)) = router.open()
        {
            router.abandon(id);
            router.notify(json!({"id": id, "method": "tasks/cancel", "params": {"taskId": task}}));
        }
    }
}
