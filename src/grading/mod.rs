//! Binds a lab to its ISA; sets up each test, runs it, compares and scores.

mod binding;
mod case;
mod compare;
mod edits;
mod launch;
mod live;
mod marking;
mod plain;
mod proof;
pub mod result;
mod rules;
mod setup;
mod stage;
mod suspects;
mod validator;
mod values;

pub(crate) use binding::bound_lab::BoundLab;
#[cfg(feature = "host")]
pub(crate) use binding::bound_lab::on_machine;
pub use binding::lines::finding_of;
pub use binding::program::{Program, Submission};
pub use launch::Launch;
pub(crate) use live::{Beat, Live};
pub use marking::choice::Choice;
pub use marking::grader::Grader;
pub use plain::{Ended, Plain, PlainError};
pub(crate) use proof::Survivor;
pub use proof::{Checked, check};
pub use stage::Staged;
pub(crate) use values::layout::parse_address;
pub use values::place::Place;
pub(crate) use values::place::{Cell, Reading};
pub(crate) use values::show::datum;
