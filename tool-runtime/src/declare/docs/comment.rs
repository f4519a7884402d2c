//! From the raw text of comments to Markdown: no indentation, no `*` margin, no carriage returns.

/// Joins the values of `#[doc]` attributes. One with several lines is a block comment or a file.
pub(super) fn join(attributes: &[&str]) -> String {
    let single = attributes
        .iter()
        .copied()
        .filter(|text| !text.contains('\n'));
    let margin = indentation(single);
    let fragments = attributes.iter().map(|text| {
        let text = text.trim_start_matches('\u{feff}');
        match text.split_once('\n') {
            None => text
                .get(margin..)
                .unwrap_or_default()
                .trim_end_matches('\r')
                .to_owned(),
            // A file starts in its first column, and keeps its own layout.
            Some(_) if !text.starts_with(char::is_whitespace) => text.replace("\r\n", "\n"),
            Some((first, rest)) => block(first, rest),
        }
    });
    fragments.collect::<Vec<_>>().join("\n")
}

/// schemars trims a block comment, which leaves the margin's first `*` at the very start.
pub(super) fn undecorate_trimmed(text: &str) -> String {
    match text.split_once('\n') {
        Some((first, rest)) if first.starts_with('*') && has_stars(rest) => {
            block(&first[1..], rest)
        }
        Some((first, rest))
            if indentation(rest.lines()) >= 4 && !rest.starts_with(['\n', '\r']) =>
        {
            block(first, rest)
        }
        _ => text.to_owned(),
    }
}

fn block(first: &str, rest: &str) -> String {
    let stars = has_stars(rest);
    let lines: Vec<_> = rest
        .lines()
        .map(|line| {
            if stars {
                line.trim_start().get(1..).unwrap_or_default()
            } else {
                line
            }
        })
        .collect();
    let margin = indentation(lines.iter().copied());
    let rest = lines
        .iter()
        .map(|line| line.get(margin..).unwrap_or_default());
    std::iter::once(first.trim())
        .chain(rest)
        .collect::<Vec<_>>()
        .join("\n")
}

fn has_stars(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.all(|line| line.starts_with([' ', '\t']) && line.trim_start().starts_with('*'))
}

fn indentation<'t>(lines: impl Iterator<Item = &'t str>) -> usize {
    let filled = lines.filter(|line| !line.trim().is_empty());
    filled
        .map(|line| line.len() - line.trim_start_matches([' ', '\t']).len())
        .min()
        .unwrap_or(0)
}
