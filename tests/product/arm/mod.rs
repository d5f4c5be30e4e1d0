//! ARM, through the real binary.

mod changing;
mod labs;
mod programs;

use asmgrade::isa::arm::Arm;

use crate::common::assert_generated;

/// `|` parts the lines of a short source.
fn lines(source: &str) -> String {
    source.replace(" | ", "\n") + "\n"
}

#[test]
fn the_manual_lists_the_table() {
    assert_generated("docs/isas/arm.md", &Arm::manual());
}
