//! What one program may ask of the assembler. Each limit lies well above real use.

use super::{Parsed, Problem};

/// The size of a source file as saved, and of all included files together.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;
/// Units and included files together.
pub const MAX_FILES: usize = 256;
/// The length of a line.
pub const MAX_LINE_BYTES: usize = 4 << 20;
/// Statements, names and uses of names together, which is what takes memory.
pub const MAX_PARTS: usize = 1_000_000;
/// The parameters of one macro.
pub const MAX_PARAMETERS: usize = 256;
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
/// The largest boundary that a directive may align to.
pub const MAX_ALIGNMENT: u64 = 1 << 20;
/// Sections in all units together.
pub const MAX_SECTIONS: usize = 4096;

/// Counts what macros, repetitions, definitions and includes have produced.
#[derive(Debug, Default)]
pub struct ExpansionBudget {
    lines: usize,
    bytes: usize,
}

impl ExpansionBudget {
    /// Charges for text that is about to be produced. Assembly should stop at an error.
    pub fn spend(&mut self, lines: usize, bytes: usize) -> Parsed<()> {
        self.lines = self.lines.saturating_add(lines);
        self.bytes = self.bytes.saturating_add(bytes);
        if self.lines > MAX_EXPANDED_LINES || self.bytes > MAX_EXPANDED_BYTES {
            return Err(Problem::new(format!(
                "macros, repetitions and includes expand to more than {MAX_EXPANDED_LINES} lines \
                 or {} MiB, which is the limit",
                MAX_EXPANDED_BYTES >> 20
            )));
        }
        Ok(())
    }
}
