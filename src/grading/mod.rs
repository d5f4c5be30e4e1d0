//! Sets up each test, runs it, compares and scores.

pub mod result;
mod result_difference;
