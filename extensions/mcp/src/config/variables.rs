//! The variables of Claude Code, Cursor and VS Code, such as `${env:TOKEN}`.

use std::collections::HashMap;
use std::env::{self, VarError};
use std::io;
use std::path::{self, MAIN_SEPARATOR_STR, Path, PathBuf};

pub(super) struct Variables {
    pub(super) workspace: PathBuf,
    /// The defaults of VS Code's `inputs`, by id.
    inputs: HashMap<String, String>,
}

impl Variables {
    pub(super) fn new(file: &Path, inputs: HashMap<String, String>) -> io::Result<Self> {
        let file = path::absolute(file)?;
        let folder = file.parent().unwrap_or(&file);
        let project = match folder.file_name().and_then(|name| name.to_str()) {
            Some(".vscode" | ".cursor") => folder.parent(),
            _ => file.ends_with(".mcp.json").then_some(folder),
        };
        // A file in the home folder is for every project, and must not open that folder to a server.
        let workspace = match project.filter(|it| env::home_dir().as_deref() != Some(it)) {
            Some(project) => project.to_owned(),
            None => env::current_dir()?,
        };
        Ok(Self { workspace, inputs })
    }

    /// Replaces each variable once, so that a value which holds `${` stays as it is.
    pub(super) fn expand(&self, mut text: &str) -> Result<String, String> {
        let mut expanded = String::new();
        while let Some((before, rest)) = text.split_once("${") {
            let Some((variable, after)) = rest.split_once('}') else {
                return Err("a `${` has no `}`".into());
            };
            if variable.contains("${") {
                return Err("one variable stands inside another".into());
            }
            expanded += before;
            // What is no variable of ours may be a shell's, as in `sh -c 'echo ${1}'`.
            expanded += &self
                .value(variable)?
                .unwrap_or_else(|| format!("${{{variable}}}"));
            text = after;
        }
        Ok(expanded + text)
    }

    /// As [`expand`](Self::expand), and a `~` at the start is the home folder.
    pub(super) fn expand_path(&self, text: &str) -> Result<String, String> {
        match text.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with(path::is_separator) => {
                Ok(home()? + &self.expand(rest)?)
            }
            _ => self.expand(text),
        }
    }

    fn value(&self, variable: &str) -> Result<Option<String>, String> {
        let (name, default) = match variable.split_once(":-") {
            Some((name, default)) => (name, Some(default)),
            None => (variable, None),
        };
        Ok(Some(match (name, name.split_once(':')) {
            ("workspaceFolder" | "workspaceRoot", _) => unicode(&self.workspace)?,
            ("CLAUDE_PROJECT_DIR", _) if env::var_os(name).is_none() => unicode(&self.workspace)?,
            ("workspaceFolderBasename", _) => {
                unicode(self.workspace.file_name().unwrap_or_default())?
            }
            ("cwd", _) => unicode(env::current_dir().map_err(|error| error.to_string())?)?,
            ("userHome", _) => home()?,
            ("pathSeparator" | "/", _) => MAIN_SEPARATOR_STR.into(),
            (_, Some(("env", name))) => environment(name, default)?,
            (_, Some(("input", id))) => self.input(id)?,
            (_, Some(("config" | "command" | "workspaceFolder", _))) => {
                return Err(format!(
                    "only VS Code knows `${{{name}}}`; write its value, or use `${{env:NAME}}`"
                ));
            }
            _ if is_name(name) => environment(name, default)?,
            _ => return Ok(None),
        }))
    }

    /// VS Code would prompt for it, but a server on stdio has no terminal to prompt at.
    fn input(&self, id: &str) -> Result<String, String> {
        let id_in_capitals = id
            .to_ascii_uppercase()
            .replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        let name = format!("MCP_INPUT_{id_in_capitals}");
        environment(&name, self.inputs.get(id).map(String::as_str))
            .map_err(|cause| format!("nobody can be prompted for `${{input:{id}}}`, and {cause}"))
    }
}

pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
        && text
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || it == '_')
}

fn environment(name: &str, default: Option<&str>) -> Result<String, String> {
    match (env::var(name), default) {
        (Ok(value), Some(default)) if value.is_empty() => Ok(default.to_owned()),
        (Ok(value), _) => Ok(value),
        (Err(VarError::NotPresent), Some(default)) => Ok(default.to_owned()),
        (Err(VarError::NotPresent), None) => {
            Err(format!("the environment variable {name} is not set"))
        }
        (Err(_), _) => Err(format!("the environment variable {name} is not Unicode")),
    }
}

fn home() -> Result<String, String> {
    unicode(env::home_dir().ok_or("the home folder is not known")?)
}

fn unicode(path: impl AsRef<Path>) -> Result<String, String> {
    let path = path.as_ref();
    let text = path.to_str().map(str::to_owned);
    text.ok_or_else(|| format!("the path {} is not Unicode", path.display()))
}
