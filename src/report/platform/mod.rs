//! The formats that grading platforms read.
