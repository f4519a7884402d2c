//! Every link in the manual leads somewhere, both on the web and in rustdoc.

use std::fs;
use std::path::Path;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};
use tool_tests::PAGES;

/// The anchor of each heading, as GitHub and rustdoc make it.
fn anchors(page: &Path) -> Vec<String> {
    let (text, mut anchors, mut heading) = (fs::read_to_string(page).unwrap(), Vec::new(), None);
    for event in Parser::new(&text) {
        match (event, &mut heading) {
            (Event::Start(Tag::Heading { .. }), _) => heading = Some(String::new()),
            (Event::Text(words) | Event::Code(words), Some(anchor)) => {
                let words = words.to_lowercase().replace(' ', "-");
                anchor.extend(
                    words
                        .chars()
                        .filter(|c| c.is_alphanumeric() || "-_".contains(*c)),
                );
            }
            (Event::End(TagEnd::Heading(_)), _) => anchors.extend(heading.take()),
            _ => {}
        }
    }
    anchors
}

/// Each link that stays in the repository, with its label if it is a reference.
fn links(text: &str) -> Vec<(String, Option<String>)> {
    let local = Parser::new_ext(text, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Start(Tag::Link {
            dest_url,
            id,
            link_type,
            ..
        }) if !dest_url.contains("://") => {
            let label = (link_type != LinkType::Inline).then(|| id.to_string());
            Some((dest_url.to_string(), label))
        }
        _ => None,
    });
    local.collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in PAGES.iter().map(Path::new) {
        for (link, _) in links(&fs::read_to_string(page).unwrap()) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = match file {
                "" => page.to_owned(),
                file => page.with_file_name(file),
            };
            if !(target.exists()
                && (anchor.is_empty() || anchors(&target).contains(&anchor.into())))
            {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(PAGES.len() > 30 && broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_link_between_files_has_a_target_in_rustdoc() {
    let mut missing = Vec::new();
    for page in PAGES.iter().map(Path::new) {
        let mut folders = page.ancestors().skip(1).take(3);
        let read = |folder: &Path| fs::read_to_string(folder.join("docs/rustdoc-links.md")).ok();
        let Some(targets) = folders.find_map(read) else {
            continue;
        };
        for (link, label) in links(&fs::read_to_string(page).unwrap()) {
            let has_target = label.is_some_and(|label| targets.contains(&format!("[{label}]: ")));
            if !link.starts_with('#') && !has_target {
                missing.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(missing.is_empty(), "{missing:#?}");
}
