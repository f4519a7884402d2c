//! The file that `envFile` names. As in VS Code, a value is taken as written. The dotenv crates
//! expand `$` in it, which would silently change a password.

use std::path::Path;

use super::error::ConfigError;
use super::text;
use super::variables::is_name;

pub(super) fn read(path: &Path) -> Result<Vec<(String, String)>, ConfigError> {
    let text = text::read(path)?;
    let (mut rest, mut pairs) = (text.trim_start(), Vec::new());
    while !rest.is_empty() {
        let after = match rest.starts_with('#') {
            true => split_line(rest).1,
            false => {
                let (name, value, after) = assignment(rest).map_err(|cause| {
                    let line = text[..text.len() - rest.len()].matches('\n').count() + 1;
                    ConfigError::new(path, format!("line {line}: {cause}"))
                })?;
                pairs.push((name.to_owned(), value));
                after
            }
        };
        rest = after.trim_start();
    }
    Ok(pairs)
}

/// The name and the value at the start of `text`, and the lines after them.
fn assignment(text: &str) -> Result<(&str, String, &str), &'static str> {
    let text = text.strip_prefix("export ").unwrap_or(text);
    let (name, rest) = (text.split_once('='))
        .map(|(name, rest)| (name.trim_matches([' ', '\t']), rest))
        .filter(|(name, _)| is_name(&name.replace(['.', '-'], "_")))
        .ok_or("write it as NAME=value")?;
    let value = rest.trim_start_matches([' ', '\t']);
    let Some(quote) = value
        .chars()
        .next()
        .filter(|it| matches!(it, '"' | '\'' | '`'))
    else {
        let (line, after) = split_line(rest);
        let comment = [" #", "\t#"]
            .into_iter()
            .filter_map(|mark| line.find(mark))
            .min();
        return Ok((
            name,
            line[..comment.unwrap_or(line.len())].trim().to_owned(),
            after,
        ));
    };
    let (mut characters, mut unquoted) = (value[1..].chars(), String::new());
    loop {
        match characters.next().ok_or("its quote is never closed")? {
            end if end == quote => break,
            '\\' if quote == '"' => match characters.next() {
                Some('n') => unquoted.push('\n'),
                Some('r') => unquoted.push('\r'),
                Some('"') => unquoted.push('"'),
                other => unquoted.extend(['\\'].into_iter().chain(other)),
            },
            other => unquoted.push(other),
        }
    }
    match split_line(characters.as_str()) {
        (tail, after) if tail.trim().is_empty() || tail.trim().starts_with('#') => {
            Ok((name, unquoted, after))
        }
        _ => Err("text follows its closing quote"),
    }
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}
