//! Observers that explain a run.

mod finding;
mod kind;

pub use finding::{Excerpt, Finding, Related};
pub use kind::Kind;
