use std::fmt;

use serde::{Deserialize, Serialize};

use super::media::{Audio, Image};
use super::resource::Resource;

/// One part of a result, from [`Outcome::content`](crate::Outcome::content) or
/// [`Output::content`](crate::Output::content).
///
/// Its `Display` is the text that stands for it where only text can be sent.
///
/// ```
/// # use tool_runtime::{Content, Output};
/// let output = Output::image(b"GIF89a", "image/gif");
/// let part = &output.content()[0];
/// assert_eq!(part.to_string(), "[image: image/gif]");
///
/// let Content::Image(image) = part else { panic!("not an image") };
/// assert_eq!((image.mime_type(), image.base64()), ("image/gif", "R0lGODlh"));
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Content {
    /// Text.
    Text(String),
    /// An image.
    Image(Image),
    /// A document, or a link to one.
    Resource(Resource),
    /// A sound.
    Audio(Audio),
}

impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Image(image) => write!(f, "[image: {}]", image.mime_type),
            Self::Resource(resource) => resource.describe(f),
            Self::Audio(audio) => write!(f, "[audio: {}]", audio.mime_type),
        }
    }
}
