//! A debugging session, and the words for each step of it. The terminal, the report's page and the
//! browser app all give it [`Command`]s and draw its [`Answer`]s.

mod caches;
mod panel;
mod protocol;
mod screen;
mod session;
mod stages;
mod status;
mod trouble;
mod watching;
mod window;
mod words;

pub use panel::{Panel, PanelRow, Shade};
pub use protocol::{Answer, Command, Line, Notice, Row, RunState, Tone, Watch};
pub(crate) use protocol::{LineHeat, Overview, Part, Spent};
pub use session::Session;
pub use window::{Window, WindowCell, WindowRequest, WindowRow};
pub use words::Worded;
