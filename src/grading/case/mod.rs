//! One input of one test: running it, and explaining the run.

pub(crate) mod explain;
pub(crate) mod facts;
mod painter;
pub(crate) mod run;
mod surprises;
