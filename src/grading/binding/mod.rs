//! Binds a lab to its ISA, and a submission to that lab.

pub(crate) mod bound_lab;
pub(crate) mod devices;
pub(crate) mod labels;
pub(crate) mod lender;
pub(crate) mod lines;
pub(crate) mod overlap;
pub(crate) mod program;
