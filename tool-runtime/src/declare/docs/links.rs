//! Rustdoc links: which brackets are one, and what it becomes.

/// Gives the registered name of the tool that was declared under a name.
pub(crate) type Links<'l> = &'l dyn Fn(&str) -> Option<String>;

/// The path in `` `fn@crate::brew()` ``, if it is one.
fn rust_path(target: &str) -> Option<&str> {
    let target = target.trim().trim_matches('`');
    let target = target.split_once('@').map_or(target, |(_, path)| path);
    let target = target.trim_end_matches("()").trim_end_matches('!');
    let is_name = |segment: &str| {
        let segment = segment.trim_start_matches("r#");
        segment.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && segment.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    target
        .trim_start_matches("::")
        .split("::")
        .all(is_name)
        .then_some(target)
}

fn last_segment(path: &str) -> &str {
    path.rsplit("::")
        .next()
        .unwrap_or(path)
        .trim_start_matches("r#")
}

fn tool(target: &str, links: Links<'_>) -> Option<String> {
    match rust_path(target) {
        Some(path) if path.starts_with("std::") || path.starts_with("core::") => None,
        Some(path) => links(last_segment(path)),
        None => links(target.trim_matches('`')),
    }
}

/// Whether `[reference]`, which has no definition, is a link. `sizes[0]` and `[optional]` are not.
pub(super) fn is_link(reference: &str, before: &str, links: Links<'_>) -> bool {
    if reference.starts_with('`') && reference.ends_with('`') {
        return true;
    }
    let indexing =
        before.ends_with(|c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | ']' | ')'));
    let names_an_item = |path: &str| {
        let is_type = path.starts_with(char::is_uppercase) && path.contains(char::is_lowercase);
        is_type || path.contains("::") || path.len() < reference.len()
    };
    !indexing
        && (rust_path(reference).is_some_and(names_an_item) || tool(reference, links).is_some())
}

/// What stands in place of a link that showed `text`.
pub(super) fn replacement(text: &str, target: &str, links: Links<'_>) -> String {
    let text = text.replace('`', "");
    tool(target, links).unwrap_or_else(|| {
        rust_path(&text)
            .filter(|_| rust_path(target).is_some())
            .map_or(&*text, last_segment)
            .to_owned()
    })
}
