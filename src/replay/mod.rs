//! The machine's state and frames at any step of a test.
