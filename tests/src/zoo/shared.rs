//! Structs that both the enums and the other structs contain.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A postal address.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Address {
    /// The town.
    city: String,
    /// The postal code.
    zip: Option<String>,
}

/// A menu and its submenus.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Menu {
    /// What it shows.
    label: String,
    /// What it opens.
    entries: Vec<Menu>,
}
