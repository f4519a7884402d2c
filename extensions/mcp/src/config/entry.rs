//! Reads one server's object.

use std::collections::BTreeMap;
use std::path::{self, Path};

use jsonc_parser::ast::{ObjectProp, Value};

use super::document::{Document, get, is_comment};
use super::env_file;
use super::error::ConfigError;
use super::transport::{Program, Transport};
use super::variables::Variables;

const URL_KEYS: [&str; 3] = ["url", "serverUrl", "httpUrl"];
const HTTP_KEYS: [&str; 4] = ["url", "serverUrl", "httpUrl", "headers"];
const COMMAND_KEYS: [&str; 5] = ["command", "args", "env", "envFile", "cwd"];
const OTHER_KEYS: [&str; 5] = ["type", "transport", "disabled", "enabled", "sandboxEnabled"];
/// These mean something only to an editor's own windows.
const EDITOR_KEYS: [&str; 5] = ["name", "description", "version", "gallery", "dev"];

pub(super) struct Entry<'v, 'a> {
    pub(super) document: &'v Document<'a>,
    pub(super) variables: &'v Variables,
    pub(super) whole: &'v ObjectProp<'a>,
    pub(super) members: &'v [ObjectProp<'a>],
}

impl Entry<'_, '_> {
    pub(super) fn is_disabled(&self) -> Result<bool, ConfigError> {
        Ok(self.flag("disabled")? == Some(true) || self.flag("enabled")? == Some(false))
    }

    /// The keys that have no effect, such as a misspelt one or another program's.
    pub(super) fn ignored_keys(&self) -> Vec<String> {
        let own: &[&str] = match get(self.members, "command") {
            Some(_) => &COMMAND_KEYS,
            None => &HTTP_KEYS,
        };
        let is_known = |key: &&str| {
            [own, &OTHER_KEYS, &EDITOR_KEYS]
                .iter()
                .any(|keys| keys.contains(key))
        };
        let members = self
            .members
            .iter()
            .filter(|it| !is_comment(it) && !is_empty(&it.value));
        let keys = members.map(|it| it.name.as_str());
        keys.filter(|key| !is_known(key))
            .map(str::to_owned)
            .collect()
    }

    pub(super) fn transport(&self) -> Result<Transport, ConfigError> {
        let refuse = |cause: &str| Err(self.document.error(self.whole, cause));
        self.refuse_misspelt_keys()?;
        if self.flag("sandboxEnabled")? == Some(true) {
            return refuse(
                "only VS Code can sandbox it; remove `sandboxEnabled` to run it with no sandbox",
            );
        }
        let first = |keys: &[&'static str]| {
            keys.iter()
                .find_map(|key| Some((*key, get(self.members, key)?)))
        };
        let kind =
            first(&["type", "transport"]).map(|(key, value)| self.document.string(key, value));
        let kind = kind
            .transpose()?
            .map(|it| it.to_lowercase().replace(['-', '_', ' '], ""));
        match (
            kind.as_deref(),
            get(self.members, "command"),
            first(&URL_KEYS),
        ) {
            (Some("stdio" | "local"), Some(command), _) | (None, Some(command), None) => {
                self.stdio(command)
            }
            (Some("http" | "streamablehttp" | "remote"), _, Some((key, url)))
            | (None, None, Some((key, url))) => Ok(Transport::Http {
                url: self
                    .expanded(key, url, Variables::expand)?
                    .trim()
                    .to_owned(),
                headers: self
                    .pairs("headers")?
                    .into_iter()
                    .filter_map(|(name, value)| Some((name, value?)))
                    .collect(),
            }),
            (None, Some(_), Some(_)) => refuse("it has both `command` and `url`; remove one"),
            (None, None, None) => refuse("it has neither `command` nor `url`"),
            (Some("stdio" | "local"), ..) => refuse("its `type` is stdio, but it has no `command`"),
            (Some("http" | "streamablehttp" | "remote"), ..) => {
                refuse("its `type` is http, but it has no `url`")
            }
            (Some("sse"), ..) => refuse(
                "the old SSE transport is not supported; use `\"type\": \"http\"` with the server's streamable HTTP address, which often ends in /mcp",
            ),
            (Some(_), ..) => refuse("its `type` must be \"stdio\" or \"http\""),
        }
    }

    /// Without its `Args` or `env_file`, a server would start, and do something else.
    fn refuse_misspelt_keys(&self) -> Result<(), ConfigError> {
        let squash = |key: &str| {
            key.to_lowercase()
                .replace(|it: char| !it.is_alphanumeric(), "")
        };
        for member in self.members {
            let key = member.name.as_str();
            let squashed = match squash(key).as_str() {
                "arg" | "arguments" => "args".to_owned(),
                "environment" => "env".to_owned(),
                "header" => "headers".to_owned(),
                "disable" => "disabled".to_owned(),
                other => other.to_owned(),
            };
            let mut known = HTTP_KEYS.iter().chain(&COMMAND_KEYS).chain(&OTHER_KEYS);
            // People set a key aside by putting a mark before it.
            let is_set_aside = key.starts_with(['_', '/', '#']);
            if let Some(meant) =
                known.find(|it| **it != key && squash(it) == squashed && !is_set_aside)
            {
                return Err(self
                    .document
                    .error(member, format!("`{key}` is not a key; write `{meant}`")));
            }
        }
        Ok(())
    }

    fn stdio(&self, command: &Value<'_>) -> Result<Transport, ConfigError> {
        let workspace = &self.variables.workspace;
        let folder = match get(self.members, "cwd") {
            Some(folder) => workspace.join(self.path("cwd", folder)?),
            None => workspace.clone(),
        };
        if !folder.is_dir() {
            let cause = format!("its `cwd`, {}, is not a folder", folder.display());
            return Err(self.document.error(self.whole, cause));
        }
        let mut program = self.path("command", command)?;
        let mut arguments: Vec<_> = match get(self.members, "args") {
            Some(Value::Array(list)) => (list.elements.iter())
                .map(|it| self.expanded("args", it, Variables::expand_path))
                .collect::<Result<_, _>>()?,
            Some(other) => {
                let cause = r#"`args` must be a list, as in ["-y", "server"]"#;
                return Err(self.document.error(other, cause));
            }
            None => Vec::new(),
        };
        // Cursor takes a whole command line here.
        if arguments.is_empty() && program.contains(' ') && !folder.join(&program).is_file() {
            let mut words = self.words(command)?.into_iter();
            program = words.next().unwrap_or_default();
            arguments.extend(words);
        }
        if program.is_empty() {
            return Err(self.document.error(command, "`command` is empty"));
        }

        let mut environment = BTreeMap::new();
        if let Some(file) = get(self.members, "envFile") {
            let pairs = env_file::read(&workspace.join(self.path("envFile", file)?));
            environment.extend(
                pairs.map_err(|cause| self.document.error(file, format!("`envFile`: {cause}")))?,
            );
        }
        for (name, value) in self.pairs("env")? {
            match value {
                Some(value) => environment.insert(name, value),
                None => environment.remove(&name),
            };
        }
        Ok(Transport::Stdio(Program {
            // Systems differ on whether a relative path starts from the child's folder or from ours.
            path: match program.contains(path::is_separator) {
                true => folder.join(program),
                false => Path::new(&program).to_owned(),
            },
            arguments,
            environment,
            folder,
        }))
    }

    /// Splits before it expands, so that a variable's value stays one word.
    fn words(&self, command: &Value<'_>) -> Result<Vec<String>, ConfigError> {
        let error = |cause: String| self.document.error(command, format!("`command`: {cause}"));
        let line = self.document.string("command", command)?;
        let words = shlex::split(&line.replace('\\', "\\\\"))
            .ok_or_else(|| error("a quote is never closed".into()))?;
        let words = words.iter().map(|word| self.variables.expand_path(word));
        words.collect::<Result<_, _>>().map_err(error)
    }

    fn pairs(&self, key: &str) -> Result<Vec<(String, Option<String>)>, ConfigError> {
        let members = get(self.members, key).map(|it| self.document.members(key, it));
        let members = members.transpose()?.unwrap_or_default().iter();
        let pair = |member: &ObjectProp<'_>| {
            let (name, value) = (member.name.as_str(), &member.value);
            if name.is_empty() || name.contains(|it: char| it == '=' || it.is_whitespace()) {
                let cause = format!("a name in `{key}` is empty, or holds a space or `=`");
                return Err(self.document.error(member, cause));
            }
            let value = value
                .as_null_keyword()
                .is_none()
                .then(|| self.expanded(&format!("{key}.{name}"), value, Variables::expand));
            Ok((name.to_owned(), value.transpose()?))
        };
        members.filter(|it| !is_comment(it)).map(pair).collect()
    }

    fn path(&self, key: &str, value: &Value<'_>) -> Result<String, ConfigError> {
        let path = self.expanded(key, value, Variables::expand_path)?;
        if path.contains(char::is_control) {
            let cause = format!(
                r"`{key}` holds a control character, as `\n` in C:\new is; write each backslash twice"
            );
            return Err(self.document.error(value, cause));
        }
        Ok(path.trim().to_owned())
    }

    fn expanded(
        &self,
        key: &str,
        value: &Value<'_>,
        expand: fn(&Variables, &str) -> Result<String, String>,
    ) -> Result<String, ConfigError> {
        expand(self.variables, &self.document.string(key, value)?)
            .map_err(|cause| self.document.error(value, format!("`{key}`: {cause}")))
    }

    fn flag(&self, key: &str) -> Result<Option<bool>, ConfigError> {
        let value = get(self.members, key);
        value.map(|it| self.document.boolean(key, it)).transpose()
    }
}

fn is_empty(value: &Value<'_>) -> bool {
    match value {
        Value::Array(list) => list.elements.is_empty(),
        Value::Object(object) => object.properties.is_empty(),
        other => other.as_null_keyword().is_some(),
    }
}
