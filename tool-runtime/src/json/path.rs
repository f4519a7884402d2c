//! Where in the arguments something is, written as `parcels[0].weight`.

use std::borrow::Cow;
use std::fmt;

use super::Json;
use crate::text::quote;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Step<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

impl Step<'_> {
    pub(crate) fn key(key: &str) -> Step<'static> {
        Step::Key(key.to_owned().into())
    }

    pub(crate) fn into_owned(self) -> Step<'static> {
        match self {
            Self::Key(key) => Step::key(&key),
            Self::Index(index) => Step::Index(index),
        }
    }
}

/// The way down to a value, kept on the stack so that a valid call allocates nothing for it.
#[derive(Clone, Copy)]
pub(crate) enum Trail<'p> {
    Root,
    Key(&'p Trail<'p>, &'p str),
    Index(&'p Trail<'p>, usize),
}

impl<'p> Trail<'p> {
    pub(crate) fn steps(self) -> Vec<Step<'p>> {
        let (parent, step) = match self {
            Self::Root => return Vec::new(),
            Self::Key(parent, key) => (parent, Step::Key(key.into())),
            Self::Index(parent, index) => (parent, Step::Index(index)),
        };
        let mut steps = parent.steps();
        steps.push(step);
        steps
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
        Path(&self.steps()).to_string()
    }
}

pub(crate) struct Path<'p, 'a>(pub(crate) &'p [Step<'a>]);

impl fmt::Display for Path<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Index(index) => write!(f, "[{index}]")?,
                Step::Key(key) if !is_plain(key) && position == 0 => f.write_str(&quote(key))?,
                Step::Key(key) if !is_plain(key) => write!(f, "[{}]", quote(key))?,
                Step::Key(key) if position == 0 => f.write_str(key)?,
                Step::Key(key) => write!(f, ".{key}")?,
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
    pub(crate) fn at(&self, path: &[Step<'_>]) -> Option<&Json<'a>> {
        path.iter()
            .try_fold(self, |value, step| match (value, step) {
                (Json::Array(items), Step::Index(index)) => items.get(*index),
                (_, Step::Key(key)) => value.get(key),
                _ => None,
            })
    }

    pub(crate) fn at_mut(&mut self, path: &[Step<'_>]) -> Option<&mut Json<'a>> {
        path.iter()
            .try_fold(self, |value, step| match (value, step) {
                (Json::Array(items), Step::Index(index)) => items.get_mut(*index),
                (Json::Object(members), Step::Key(key)) => members
                    .iter_mut()
                    .find(|(name, _)| name == key)
                    .map(|(_, value)| value),
                _ => None,
            })
    }
}
