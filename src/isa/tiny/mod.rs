//! The course's own machine.
