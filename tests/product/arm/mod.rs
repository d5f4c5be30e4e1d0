//! ARM, through the real binary.

mod armsim;
mod changing;
mod labs;
mod programs;

use asmgrade::isa::arm::Arm;

use crate::common::assert_generated;

#[test]
fn the_manual_lists_the_table() {
    assert_generated("docs/isas/arm.md", &Arm::manual());
}
