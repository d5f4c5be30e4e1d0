//! Decodes x86 and lowers it to micro-operations.
