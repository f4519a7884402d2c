//! Makes a result fit its cap. JSON loses whole items first, then the middle of long strings.

use serde_json::Value;

use super::limits::Limits;
use super::write::{quoted_size, size, width};
use crate::json::Json;

/// Strings are not cut below this: shorter ones are ids and names, which are useless in part.
const SHORTEST: usize = 64;

/// What a cut left out.
#[derive(Debug, Default)]
pub(crate) struct Loss {
    pub(crate) items: usize,
    /// How many items the shortened lists had.
    pub(crate) of_items: usize,
    pub(crate) characters: usize,
}

/// Keeps the start and the end of `text` in `cap` characters.
pub(crate) fn cut_text(text: &mut String, cap: usize, loss: &mut Loss) {
    if let Some(kept) = ends(text, cap, |_| 1, loss) {
        *text = kept;
    }
}

fn ends(text: &str, room: usize, width: fn(char) -> usize, loss: &mut Loss) -> Option<String> {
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
    let (gap, shared) = if room == 0 {
        ("", 0)
    } else {
        ("…", room - 1)
    };
    let start = bytes_within(&mut text.chars(), shared - shared / 3);
    let end = text.len() - bytes_within(&mut text.chars().rev(), shared / 3);
    loss.characters += text[start..end].chars().count();
    Some([&text[..start], gap, &text[end..]].concat())
}

/// Cuts `value` to `cap` characters of compact JSON, if `schema` leaves a way.
pub(crate) fn cut_json(value: &mut Json<'_>, cap: usize, schema: &Value) -> Option<Loss> {
    let limits = Limits::new(schema);
    // An empty list reads as "there are none", so it is the last resort.
    let ways = [(false, 1), (true, 1), (true, 0)].map(|(strings, keep)| Cutter {
        strings,
        keep,
        loss: Loss::default(),
    });
    let mut cutter = ways
        .into_iter()
        .find(|cutter| cutter.floor(value, &limits) <= cap)?;
    cutter.fit(value, cap, &limits);
    Some(cutter.loss)
}

struct Cutter {
    strings: bool,
    /// How many items a list keeps at least.
    keep: usize,
    loss: Loss,
}

/// An item of a list or a member of an object.
struct Part<'s> {
    /// Its key, colon and comma.
    overhead: usize,
    limits: Limits<'s>,
}

impl Cutter {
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
    fn floor(&self, value: &Json<'_>, limits: &Limits<'_>) -> usize {
        match value {
            Json::String(text) if self.strings && !limits.is_rigid() => {
                // Six is the widest that one character can be written.
                quoted_size(text).min(SHORTEST.max(limits.least("minLength").saturating_mul(6)) + 2)
            }
            Json::Array(_) | Json::Object(_) => {
                let kept = parts(value, limits).take(self.kept(value, limits));
                1 + kept
                    .map(|(part, child)| part.overhead + self.floor(child, &part.limits))
                    .sum::<usize>()
                    .max(1)
            }
            _ => size(value),
        }
    }

    /// `room` is at least the value's floor.
    fn fit(&mut self, value: &mut Json<'_>, room: usize, limits: &Limits<'_>) {
        if let Json::String(text) = value {
            if let Some(kept) = ends(text, room.saturating_sub(2), width, &mut self.loss) {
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
            self.loss.items += had - kept;
            self.loss.of_items += had;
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
            .map(|(part, child)| (self.floor(child, &part.limits), size(child), part))
            .collect();
        let needs = |level: usize| {
            1 + parts
                .iter()
                .map(|(floor, size, part)| part.overhead + level.min(*size).max(*floor))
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
        for (child, (floor, size, part)) in children.into_iter().zip(&parts) {
            if level.max(*floor) < *size {
                self.fit(child, level.max(*floor), &part.limits);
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
