//! Truncates a result to its cap. JSON loses whole items first, then the middle of long strings.

mod limits;

use serde_json::Value;

use self::limits::Limits;
use crate::json::{Json, quoted_size, size, width};

/// Strings are not cut below this: shorter ones are ids and names, which are useless in part.
const SHORTEST: usize = 64;

/// What truncation left out.
#[derive(Debug, Default)]
pub struct Truncated {
    /// How many items of lists and maps were dropped.
    pub items: usize,
    /// How many items the shortened lists had.
    pub of_items: usize,
    /// How many characters were dropped from the middle of texts.
    pub characters: usize,
}

impl Truncated {
    /// Whether nothing was left out.
    pub fn is_nothing(&self) -> bool {
        self.items + self.characters == 0
    }
}

/// Keeps the start and the end of `text` in `cap` characters.
pub fn truncate_text(text: &mut String, cap: usize, truncated: &mut Truncated) {
    if let Some(kept) = keep_ends(text, cap, |_| 1, truncated) {
        *text = kept;
    }
}

fn keep_ends(
    text: &str,
    room: usize,
    width: fn(char) -> usize,
    truncated: &mut Truncated,
) -> Option<String> {
    if text.chars().map(width).sum::<usize>() <= room {
        return None;
    }
    let bytes_within = |characters: &mut dyn Iterator<Item = char>, room: usize| {
        let mut used = 0;
        let fitting = characters.take_while(|character| {
            used += width(*character);
            used <= room
        });
        fitting.map(char::len_utf8).sum::<usize>()
    };
    let (gap, available) = if room == 0 {
        ("", 0)
    } else {
        ("…", room - 1)
    };
    let start = bytes_within(&mut text.chars(), available - available / 3);
    let end = text.len() - bytes_within(&mut text.chars().rev(), available / 3);
    truncated.characters += text[start..end].chars().count();
    Some([&text[..start], gap, &text[end..]].concat())
}

/// Cuts `value` to `cap` characters of compact JSON, if `schema` leaves a way.
pub fn truncate_json(value: &mut Json<'_>, cap: usize, schema: &Value) -> Option<Truncated> {
    let limits = Limits::new(schema);
    // Try items alone, then strings too. An empty list reads as "there are none", so it comes last.
    let ways = [(false, 1), (true, 1), (true, 0)].map(|(cuts_strings, keep)| Truncator {
        cuts_strings,
        keep,
        truncated: Truncated::default(),
    });
    let mut truncator = ways
        .into_iter()
        .find(|truncator| truncator.min_size(value, &limits) <= cap)?;
    truncator.fit(value, cap, &limits);
    Some(truncator.truncated)
}

struct Truncator {
    /// Whether strings may lose their middle.
    cuts_strings: bool,
    /// How many items a list keeps at least.
    keep: usize,
    truncated: Truncated,
}

/// An item of a list or a member of an object.
struct Part<'s> {
    /// Its key, colon and comma.
    overhead: usize,
    limits: Limits<'s>,
}

impl Truncator {
    /// How many of a container's parts must stay.
    fn kept(&self, value: &Json<'_>, limits: &Limits<'_>) -> usize {
        match value {
            Json::Array(items) => limits.least("minItems").max(self.keep).min(items.len()),
            Json::Object(members) if limits.is_map(members.len()) => limits
                .least("minProperties")
                .max(self.keep)
                .min(members.len()),
            _ => children(value).count(),
        }
    }

    /// The fewest characters that `value` can be brought down to.
    fn min_size(&self, value: &Json<'_>, limits: &Limits<'_>) -> usize {
        match value {
            Json::String(text) if self.cuts_strings && !limits.is_rigid() => {
                // Six is the widest that one character can be written.
                quoted_size(text).min(SHORTEST.max(limits.least("minLength").saturating_mul(6)) + 2)
            }
            Json::Array(_) | Json::Object(_) => {
                let kept = parts(value, limits).take(self.kept(value, limits));
                1 + kept
                    .map(|(part, child)| part.overhead + self.min_size(child, &part.limits))
                    .sum::<usize>()
                    .max(1)
            }
            _ => size(value),
        }
    }

    /// `room` is at least the value's `min_size`.
    fn fit(&mut self, value: &mut Json<'_>, room: usize, limits: &Limits<'_>) {
        if let Json::String(text) = value {
            if let Some(kept) = keep_ends(text, room.saturating_sub(2), width, &mut self.truncated)
            {
                *text = kept.into();
            }
            return;
        }
        let (had, mut used) = (children(value).count(), 1);
        let whole = children(value).take_while(|(key, child)| {
            used += overhead(*key) + size(child);
            used <= room
        });
        let whole = whole.count();
        let kept = whole.max(self.kept(value, limits));
        if kept < had {
            self.truncated.items += had - kept;
            self.truncated.of_items += had;
        }
        match value {
            Json::Array(items) => items.truncate(kept),
            Json::Object(members) => members.truncate(kept),
            _ => {}
        }
        if whole < kept {
            self.share(value, room, limits);
        }
    }

    /// Finds the one size that every part may have, so that only the largest are cut.
    fn share(&mut self, value: &mut Json<'_>, room: usize, limits: &Limits<'_>) {
        let parts: Vec<_> = parts(value, limits)
            .map(|(part, child)| (self.min_size(child, &part.limits), size(child), part))
            .collect();
        let needs = |level: usize| {
            1 + parts
                .iter()
                .map(|(min_size, size, part)| part.overhead + level.min(*size).max(*min_size))
                .sum::<usize>()
        };
        let (mut level, mut too_high) = (0, room + 1);
        while too_high - level > 1 {
            let middle = level.midpoint(too_high);
            if needs(middle) <= room {
                level = middle
            } else {
                too_high = middle
            }
        }
        let children: Vec<&mut Json<'_>> = match value {
            Json::Array(items) => items.iter_mut().collect(),
            Json::Object(members) => members.iter_mut().map(|(_, value)| value).collect(),
            _ => Vec::new(),
        };
        for (child, (min_size, size, part)) in children.into_iter().zip(&parts) {
            if level.max(*min_size) < *size {
                self.fit(child, level.max(*min_size), &part.limits);
            }
        }
    }
}

fn children<'v, 'a>(value: &'v Json<'a>) -> impl Iterator<Item = (Option<&'v str>, &'v Json<'a>)> {
    let (items, members) = match value {
        Json::Array(items) => (&items[..], &[][..]),
        Json::Object(members) => (&[][..], &members[..]),
        _ => (&[][..], &[][..]),
    };
    items
        .iter()
        .map(|item| (None, item))
        .chain(members.iter().map(|(key, value)| (Some(&**key), value)))
}

fn overhead(key: Option<&str>) -> usize {
    1 + key.map_or(0, |key| quoted_size(key) + 1)
}

fn parts<'v, 'a, 's>(
    value: &'v Json<'a>,
    limits: &Limits<'s>,
) -> impl Iterator<Item = (Part<'s>, &'v Json<'a>)> {
    children(value).enumerate().map(|(index, (key, child))| {
        let limits = key.map_or_else(|| limits.item(index), |key| limits.member(key));
        (
            Part {
                overhead: overhead(key),
                limits,
            },
            child,
        )
    })
}
