//! A drawing of some part of the machine, which only some labs have. Every front end draws any
//! panel, so a new one needs only its line in [`Panel::all`].

use serde::Serialize;

use super::{caches, screen, stages};
use crate::machine::Picture;
use crate::replay::Replay;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Panel {
    pub title: &'static str,
    /// A few words beside the title.
    pub hint: String,
    /// One over each column of cells, or none.
    pub heads: Vec<String>,
    pub rows: Vec<PanelRow>,
    /// The most rows that it has at any step, so that nothing moves as it fills.
    pub height: usize,
    /// In place of rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct PanelRow {
    pub name: String,
    pub cells: Vec<(String, Shade)>,
    pub note: String,
    /// It is marked, and kept in view.
    pub is_current: bool,
}

/// Colour only ever repeats what a cell's text says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shade {
    #[default]
    Plain,
    Accent,
    Good,
    Caution,
    Bad,
}

impl Panel {
    /// A run has the same ones, in the same order, at every step.
    pub(super) fn all(replay: &Replay) -> Vec<Self> {
        [screen::panel(replay), stages::panel(replay)]
            .into_iter()
            .flatten()
            .chain(caches::panels(replay))
            .collect()
    }
}
