//! An error as the model gets it, in text and in JSON.

use std::fmt;

use serde::{Serialize, Serializer};
use tool_schema::text::{append, count, either, quote};

use super::kind::ErrorKind;
use super::tool_error::{Problem, Stage, ToolError};

/// More suggestions than this are a search result, not a correction.
const SUGGESTED: usize = 10;

impl ToolError {
    /// What the model is told to do next: the text of [`with_hint`](Self::with_hint), or else the kind's own advice.
    ///
    /// It also names any tool to use instead, says how long to wait, and warns if the call may have taken effect.
    pub fn hint(&self) -> String {
        let parts = &*self.0;
        let mut hint = parts.hint.clone().unwrap_or_default();
        if let Some(tool) = &parts.use_instead {
            append(&mut hint, &format!("Use {tool} instead."));
        }
        let in_doubt = parts.stage
            == Stage::Ran {
                safe_to_repeat: false,
            }
            && parts.kind.may_have_taken_effect();
        if in_doubt && parts.retryable != Some(true) {
            append(
                &mut hint,
                "It may have taken effect: check before you call it again.",
            );
        } else if let Some(seconds) = self.retry_after_seconds() {
            append(
                &mut hint,
                &format!("Try again in {}.", count(seconds, "second")),
            );
        } else if hint.is_empty() || parts.kind == ErrorKind::Forbidden {
            append(&mut hint, self.advice());
        }
        hint
    }

    fn advice(&self) -> &'static str {
        match self.0.kind {
            ErrorKind::Forbidden => "Do not try another way: stop and tell the user.",
            ErrorKind::InProgress => "Wait, then make the same call again to get its result.",
            ErrorKind::RateLimited if self.is_retryable() => "Wait a little, then try again.",
            ErrorKind::Timeout if self.is_retryable() => {
                "Try again, asking for less if you can; if it keeps failing, tell the user."
            }
            _ if self.is_retryable() => "Try again; if it keeps failing, tell the user.",
            ErrorKind::InvalidArguments => "Fix the arguments and call it again.",
            ErrorKind::NotFound => {
                "Do not repeat this call: check the arguments, or tell the user."
            }
            ErrorKind::Conflict => {
                "Do not repeat this call: look at the present state, then decide."
            }
            ErrorKind::UnknownTool => "Call one of your tools by its exact name.",
            ErrorKind::ConfirmationRequired => {
                "Do not call it again: tell the user that it awaits their approval."
            }
            ErrorKind::Cancelled => "Do not call it again unless the user asks.",
            ErrorKind::LimitReached => "Call no more tools: answer with what you have.",
            _ => "Do not repeat this call: tell the user.",
        }
    }

    fn retry_after_seconds(&self) -> Option<usize> {
        let wait = self.0.retry_after?;
        let seconds = wait
            .as_secs()
            .saturating_add(u64::from(wait.subsec_nanos() > 0));
        Some(usize::try_from(seconds).unwrap_or(usize::MAX))
    }

    fn suggestions(&self) -> &[String] {
        let all = self.did_you_mean();
        &all[..all.len().min(SUGGESTED)]
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: {}", self.code().to_uppercase(), self.message())?;
        for Problem { path, message } in self.problems() {
            let colon = if path.is_empty() { "" } else { ": " };
            writeln!(f, "- {path}{colon}{message}")?;
        }
        let suggestions: Vec<_> = self
            .suggestions()
            .iter()
            .map(|value| quote(value))
            .collect();
        if !suggestions.is_empty() {
            writeln!(f, "Did you mean {}?", either(&suggestions))?;
        }
        f.write_str(&self.hint())
    }
}

impl Serialize for ToolError {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Shape<'a> {
            code: &'a str,
            message: &'a str,
            hint: String,
            retryable: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            retry_after_seconds: Option<usize>,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            did_you_mean: &'a [String],
            #[serde(skip_serializing_if = "Option::is_none")]
            use_instead: Option<&'a str>,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            problems: &'a [Problem],
        }
        Shape {
            code: self.code(),
            message: self.message(),
            hint: self.hint(),
            retryable: self.is_retryable(),
            retry_after_seconds: self.retry_after_seconds(),
            did_you_mean: self.suggestions(),
            use_instead: self.use_instead(),
            problems: self.problems(),
        }
        .serialize(serializer)
    }
}
