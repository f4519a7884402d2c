//! The pages of the manual that go beyond [the front page](crate).

#[doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/requests.md"))]
pub mod requests {}

#[doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/text-calls.md"))]
pub mod text_calls {}

#[doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/webmcp.md"))]
pub mod webmcp {}
