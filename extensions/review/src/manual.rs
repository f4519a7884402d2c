//! The pages of the manual that go beyond [the front page](crate).

#[doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/lint.md"))]
pub mod lint {}
