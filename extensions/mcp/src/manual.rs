//! The pages of the manual that go beyond [the front page](crate).

#[doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/client.md"))]
pub mod client {}

#[doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/config.md"))]
pub mod config {}
