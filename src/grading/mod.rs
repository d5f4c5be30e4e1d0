//! Sets up each test, runs it, compares and scores.
