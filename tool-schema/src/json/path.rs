//! Where in the arguments something is, written as `parcels[0].weight`.

use std::borrow::Cow;
use std::fmt;

use super::tree::Json;
use crate::text::quote;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Segment<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

impl Segment<'_> {
    pub(crate) fn key(key: &str) -> Segment<'static> {
        Segment::Key(key.to_owned().into())
    }

    pub(crate) fn into_owned(self) -> Segment<'static> {
        match self {
            Self::Key(key) => Segment::key(&key),
            Self::Index(index) => Segment::Index(index),
        }
    }
}

/// A path as a list linked on the stack, so that a valid call allocates nothing for it.
#[derive(Clone, Copy)]
pub(crate) enum PathRef<'p> {
    Root,
    Key(&'p PathRef<'p>, &'p str),
    Index(&'p PathRef<'p>, usize),
}

impl<'p> PathRef<'p> {
    pub(crate) fn segments(self) -> Vec<Segment<'p>> {
        let (parent, segment) = match self {
            Self::Root => return Vec::new(),
            Self::Key(parent, key) => (parent, Segment::Key(key.into())),
            Self::Index(parent, index) => (parent, Segment::Index(index)),
        };
        let mut segments = parent.segments();
        segments.push(segment);
        segments
    }

    pub(crate) fn depth(self) -> usize {
        match self {
            Self::Root => 0,
            Self::Key(parent, _) | Self::Index(parent, _) => 1 + parent.depth(),
        }
    }

    pub(crate) fn is_root(self) -> bool {
        matches!(self, Self::Root)
    }

    pub(crate) fn text(self) -> String {
        Path(&self.segments()).to_string()
    }
}

pub(crate) struct Path<'p, 'a>(pub(crate) &'p [Segment<'a>]);

impl fmt::Display for Path<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Index(index) => write!(f, "[{index}]")?,
                Segment::Key(key) if !is_plain(key) && position == 0 => f.write_str(&quote(key))?,
                Segment::Key(key) if !is_plain(key) => write!(f, "[{}]", quote(key))?,
                Segment::Key(key) if position == 0 => f.write_str(key)?,
                Segment::Key(key) => write!(f, ".{key}")?,
            }
        }
        Ok(())
    }
}

fn is_plain(key: &str) -> bool {
    (1..=64).contains(&key.len())
        && key
            .chars()
            .all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}

impl<'a> Json<'a> {
    pub(crate) fn at(&self, path: &[Segment<'_>]) -> Option<&Json<'a>> {
        path.iter()
            .try_fold(self, |value, segment| match (value, segment) {
                (Json::Array(items), Segment::Index(index)) => items.get(*index),
                (_, Segment::Key(key)) => value.get(key),
                _ => None,
            })
    }

    pub(crate) fn at_mut(&mut self, path: &[Segment<'_>]) -> Option<&mut Json<'a>> {
        path.iter()
            .try_fold(self, |value, segment| match (value, segment) {
                (Json::Array(items), Segment::Index(index)) => items.get_mut(*index),
                (Json::Object(members), Segment::Key(key)) => members
                    .iter_mut()
                    .find(|(name, _)| name == key)
                    .map(|(_, value)| value),
                _ => None,
            })
    }
}
