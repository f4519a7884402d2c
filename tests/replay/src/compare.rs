//! Decides whether a request is the one that was recorded.

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use crate::recording::Request;

/// Everything must be equal but the order of keys, and the wording of descriptions in `tools`.
pub(crate) fn check(recorded: &Request, sent: &Request) -> Result<()> {
    let line = |request: &Request| format!("{} {}", request.method, request.path);
    let (was, is) = (line(recorded), line(sent));
    ensure!(was == is, "recorded {was}, but got {is}");
    same("", Some(&recorded.body), Some(&sent.body))
}

fn same(at: &str, recorded: Option<&Value>, sent: Option<&Value>) -> Result<()> {
    match (recorded, sent) {
        (Some(Value::Object(was)), Some(Value::Object(is))) => {
            let added = is.keys().filter(|key| !was.contains_key(*key));
            (was.keys().chain(added))
                .try_for_each(|key| same(&format!("{at}/{key}"), was.get(key), is.get(key)))
        }
        (Some(Value::Array(was)), Some(Value::Array(is))) => (0..was.len().max(is.len()))
            .try_for_each(|index| same(&format!("{at}/{index}"), was.get(index), is.get(index))),
        _ if recorded == sent => Ok(()),
        // A parameter that is named `description` is an object, and so is still compared.
        (None | Some(Value::String(_)), None | Some(Value::String(_)))
            if at.starts_with("/tools/") && at.ends_with("/description") =>
        {
            Ok(())
        }
        _ => {
            let show = |value: Option<&Value>| value.map_or("nothing".into(), Value::to_string);
            bail!(
                "at {at}: recorded {}, but got {}",
                show(recorded),
                show(sent)
            )
        }
    }
}
