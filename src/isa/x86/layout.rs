//! The parts of the address space that the assembler does not lay out. They are the same in both
//! widths, but for the stack.

use std::ops::Range;

use crate::machine::Width;

pub const PAGE: u64 = 4096;

/// `brk` moves between the program's last page and this.
pub const BREAK_END: u64 = 0x3000_0000;
pub const LIBRARY_CODE: u64 = 0x3f00_0000;
pub const LIBRARY_DATA: Range<u64> = 0x3f10_0000..0x3f10_3000;
pub const HEAP: Range<u64> = 0x4000_0000..0x9000_0000;
pub const MAPPINGS: Range<u64> = 0x9000_0000..0xd000_0000;

// What the library keeps where a program can reach it, and so where nothing can be trusted.
pub const STDIN: u64 = LIBRARY_DATA.start;
pub const STDOUT: u64 = STDIN + 0x08;
pub const STDERR: u64 = STDIN + 0x10;
pub const ENVIRON: u64 = STDIN + 0x18;
pub const ERRNO: u64 = STDIN + 0x20;
pub const NEXT_TOKEN: u64 = STDIN + 0x28;
/// Three pointers, to the tables of `<ctype.h>`.
pub const CTYPE_POINTERS: u64 = STDIN + 0x30;
/// What `fs` and `gs` point to.
pub const THREAD_BLOCK: u64 = STDIN + 0x80;
pub const ERROR_TEXT: u64 = STDIN + 0x100;
pub const STREAMS: u64 = STDIN + 0x500;
pub const CTYPE_TABLES: u64 = STDIN + 0x1000;

pub fn stack_top(word: Width) -> u64 {
    if word == Width::W64 {
        0x7fff_ffff_f000
    } else {
        0xffff_e000
    }
}
