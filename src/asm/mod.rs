//! What the assemblers share.
