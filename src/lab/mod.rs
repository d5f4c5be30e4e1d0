//! Reads and validates a lab's spec into plain types.
