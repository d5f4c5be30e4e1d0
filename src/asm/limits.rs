//! What one program may ask of the assembler. Each limit lies well above real use.

/// The size of a source file as saved, and of all included files together.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;
/// Units and included files together.
pub const MAX_FILES: usize = 256;
/// Errors, and apart from them warnings, that are kept.
pub const MAX_DIAGNOSTICS: usize = 50;
/// Brackets and operators inside one another in an expression.
pub const MAX_EXPRESSION_DEPTH: usize = 200;
/// Macros, repetitions and includes inside one another.
pub const MAX_NESTING: usize = 200;
/// Lines that macros, repetitions and includes may produce in all.
pub const MAX_EXPANDED_LINES: usize = 1_000_000;
/// Text that macros, definitions, repetitions and includes may produce in all.
pub const MAX_EXPANDED_BYTES: usize = 32 << 20;
/// Code and data together, reserved space included.
pub const MAX_IMAGE_BYTES: u64 = 256 << 20;
/// Rounds of layout before the addresses must have settled.
pub const MAX_LAYOUT_PASSES: usize = 64;
