//! Finds a lab, and tells its mistakes.

use anyhow::Result;

use super::terminal::{self, Told};
use crate::grading::Grader;
use crate::lab::{Lab, LabError};
use crate::report::spec;

/// A lab by its path or name.
pub fn find(wanted: &str) -> Result<Lab> {
    Lab::find(wanted).map_err(told)
}

/// A lab that is ready to grade.
pub fn grader(wanted: &str, seed: Option<u64>) -> Result<Grader> {
    Grader::new(find(wanted)?, seed).map_err(told)
}

/// A spec's mistakes, laid out at their lines.
pub fn told(error: LabError) -> anyhow::Error {
    let mut page = terminal::error_page();
    spec::render(&mut page, &error);
    Told(page.finish()).into()
}
