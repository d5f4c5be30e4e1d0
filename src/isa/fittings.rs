//! The devices as a lab sets them up, whichever program is loaded.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default)]
pub struct Fittings {
    pub screen: Option<Screen>,
    /// The instructions before each key.
    pub key_interval: Option<u64>,
}

/// Where a display is to lie.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Screen {
    /// A label, or an address as the program would write it.
    pub base: String,
    pub width: u32,
    pub height: u32,
}
