//! x86 and x86-64.

pub mod exec;
pub mod library;
pub mod syntax;
