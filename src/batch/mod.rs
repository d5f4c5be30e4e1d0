//! Finds submissions, grades them in parallel and writes gradebooks.
