//! Finds a class's submissions, grades them in parallel, and writes what an instructor needs.

mod changes;
mod examiner;
mod feedback;
mod grades;
mod intake;
mod layout;
mod marker;
pub mod output;
pub mod package;
mod page;
mod results;
mod row;
mod run;
mod sheet;
mod similar;
pub mod similarity;
pub mod summary;

pub use examiner::grade_upload;
pub use feedback::Feedback;
pub use layout::Layout;
pub use run::{Job, Outcome, run};
pub use sheet::{Gradebook, Roster};
