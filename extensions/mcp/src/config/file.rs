//! Finds the servers in a file.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use jsonc_parser::ast::{ObjectProp, Value};
use tool_schema::text::list;

use super::document::{Document, get, is_comment};
use super::entry::Entry;
use super::error::ConfigError;
use super::server::ConfiguredServer;
use super::text;
use super::variables::Variables;

const LISTS: [&str; 2] = ["mcpServers", "servers"];

/// The servers in a configuration file of Claude, Cursor or VS Code.
///
/// [Configuration files](crate::manual::config) gives the format, and shows how to start the servers.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join(".mcp.json");
/// let text = r#"{"mcpServers": {
///     "git": {"command": "mcp-server-git"},
///     "wiki": {"url": "https://wiki.example.com/mcp"},
///     "old": {"command": "old-server", "disabled": true}
/// }}"#;
/// std::fs::write(&path, text)?;
///
/// let config = tool_mcp::Config::read(&path)?;
/// let names: Vec<_> = config.servers().iter().map(|server| server.name()).collect();
/// assert_eq!(names, ["git", "wiki"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Config {
    servers: Vec<ConfiguredServer>,
}

impl Config {
    /// Reads the `mcpServers` or `servers` of a file, which may have comments and trailing commas.
    /// Variables such as `${env:TOKEN}` get their values now. Nothing is started.
    ///
    /// # Errors
    /// If the file cannot be read, is not JSON, or has no list of servers. A fault in one server is
    /// kept with that server, so that the others can be used.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        let path = path.as_ref();
        let text = text::read(path)?;
        let document = Document::new(path, &text);
        let root = document.parse()?;
        let mut members = match root {
            Value::Object(_) => document.members("the file", &root)?,
            _ => {
                return Err(document.error(
                    &root,
                    "the file must be an object with `mcpServers` or `servers`",
                ));
            }
        };
        let has_list =
            |members: &[ObjectProp<'_>]| LISTS.iter().any(|key| get(members, key).is_some());
        // VS Code's settings.json has them one level down.
        if let Some(nested) = get(members, "mcp").filter(|_| !has_list(members)) {
            members = document.members("mcp", nested)?;
        }
        if !has_list(members) {
            let keys = list(members.iter().map(|it| format!("`{}`", it.name.as_str())));
            let found = if keys.is_empty() {
                keys
            } else {
                format!(", only {keys}")
            };
            return Err(ConfigError::new(
                path,
                format!("it has no `mcpServers` or `servers`{found}"),
            ));
        }

        let variables = Variables::new(path, input_defaults(members));
        let variables = variables.map_err(|error| ConfigError::new(path, error))?;
        let (mut servers, mut names) = (Vec::new(), HashSet::new());
        for key in LISTS {
            let listed = get(members, key).map(|it| document.members(key, it));
            for whole in listed
                .transpose()?
                .unwrap_or_default()
                .iter()
                .filter(|it| !is_comment(it))
            {
                let name = whole.name.as_str();
                if !names.insert(name) {
                    let cause =
                        format!("`{name}` is in both `mcpServers` and `servers`; remove one");
                    return Err(document.error(whole, cause));
                }
                servers.extend(server(&document, &variables, whole));
            }
        }
        Ok(Self { servers })
    }

    /// The servers that are not disabled, in the file's order.
    pub fn servers(&self) -> &[ConfiguredServer] {
        &self.servers
    }
}

fn server<'a>(
    document: &Document<'a>,
    variables: &Variables,
    whole: &ObjectProp<'a>,
) -> Option<ConfiguredServer> {
    let (name, mut ignored_keys) = (whole.name.as_str(), Vec::new());
    let transport = document.members(name, &whole.value).and_then(|members| {
        let entry = Entry {
            document,
            variables,
            whole,
            members,
        };
        ignored_keys = entry.ignored_keys();
        (!entry.is_disabled()?)
            .then(|| entry.transport())
            .transpose()
    });
    Some(ConfiguredServer {
        name: name.to_owned(),
        transport: transport.transpose()?,
        ignored_keys,
    })
}

fn input_defaults(members: &[ObjectProp<'_>]) -> HashMap<String, String> {
    let inputs = get(members, "inputs").and_then(Value::as_array);
    let default = |input: &Value<'_>| {
        let text = |key| Some(input.as_object()?.get_string(key)?.value.to_string());
        text("id").zip(text("default"))
    };
    (inputs.iter().flat_map(|it| &it.elements))
        .filter_map(default)
        .collect()
}
