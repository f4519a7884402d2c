//! The pages of the manual that go beyond [the front page](crate).

#[doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/declarations.md"))]
pub mod declarations {}

#[doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/dispatch.md"))]
pub mod dispatch {}

#[doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/errors.md"))]
pub mod errors {}

#[doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/guards.md"))]
pub mod guards {}

#[doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/migrating.md"))]
pub mod migrating {}

#[doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/recipes.md"))]
pub mod recipes {}

#[doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/results.md"))]
pub mod results {}

#[doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/snapshots.md"))]
pub mod snapshots {}

#[doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/stores.md"))]
pub mod stores {}

#[doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/tutorial.md"))]
pub mod tutorial {}

#[doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../docs/writing-tools.md"))]
pub mod writing_tools {}
