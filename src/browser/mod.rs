//! The web app's side of the core: what its page holds, and the answers to what it asks.

mod course;
mod debugger;
mod desk;
mod player;
mod setting;

pub use course::Course;
pub use desk::Desk;
