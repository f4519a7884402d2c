//! Keywords that carry what a Rust signature knows to the check. They are never published.

pub(crate) const PREFIX: &str = "$rust:";
/// Null is taken, though it is not declared.
pub(crate) const NULL: &str = "$rust:null";
/// The numeric format that names the Rust type.
pub(crate) const NUMBER: &str = "$rust:number";
pub(crate) const EXACT: &str = "$rust:exact";
/// Anything is taken here: `true` for a `Value`, `false` for a field that is left to its variant.
pub(crate) const ANY: &str = "$rust:any";
pub(crate) const UNTAGGED: &str = "$rust:untagged";
/// An optional property, whose null is left undeclared.
pub(crate) const OPTIONAL: &str = "$rust:optional";
/// A struct that we closed, and whose own parser skips unknown keys.
pub(crate) const LOOSE: &str = "$rust:loose";
/// An enum whose values schemars may have put out of source order.
pub(crate) const SHUFFLED: &str = "$rust:shuffled";
/// On the root: a list of `{"tag": key, "variants": [[value, schema], ..]}`.
pub(crate) const FLAT_ENUMS: &str = "$rust:flat";
