//! With delay slots, a trace can start or end in the midst of a branch.

use asmgrade::asm::{Options, Sources};
use asmgrade::isa::{self, Process};
use asmgrade::machine::{Hierarchy, Limits};
use proptest::prelude::*;

use super::shape;
use crate::common::seeded;

const PIECES: usize = 16;
/// `@` is a register, and `#` the number of a piece.
const BRANCHES: [&str; 7] = [
    "nop",
    "bne @, @, at#",
    "bgez @, at#",
    "bnel @, @, at#",
    "bltzall @, at#",
    "jal at#",
    "la $t9, at#; jr $t9",
];
const SLOTS: [&str; 6] = [
    "addiu @, @, -1",
    "subu @, @, @",
    "lw @, 0($sp)",
    "sw @, 0($sp)",
    "movz @, @, @",
    "syscall",
];

fn program() -> impl Strategy<Value = String> {
    let patterns = (
        prop::sample::select(&BRANCHES[..]),
        prop::sample::select(&SLOTS[..]),
    );
    let piece = (patterns, prop::array::uniform5(8..11), 0..PIECES);
    prop::collection::vec(piece, PIECES).prop_map(|pieces| {
        let mut text = String::from("li $v0, 1\n");
        for (at, ((branch, slot), registers, target)) in pieces.into_iter().enumerate() {
            let piece = format!("at{at}: {branch}; {slot}\n").replace('#', &target.to_string());
            let fill = |piece: String, number| piece.replacen('@', &format!("${number}"), 1);
            text += &registers.into_iter().fold(piece, fill);
        }
        text + "j at0; nop"
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn both_engines_agree(source in program(), pipeline in prop::option::weighted(0.8, shape()), length in 1..900_u64) {
        let isa = isa::named("mips").unwrap().with_delay_slots().unwrap();
        let mut sources = Sources::single("a.s", source.as_bytes());
        let image = isa.assemble(&mut sources, Options::default()).into_result().unwrap();
        let hierarchy = Hierarchy { pipeline, ..Hierarchy::default() };
        let mut process = Process::new(isa, image.into(), hierarchy, Limits::default());
        let [exact, first, again] = [true, false, false].map(|is_exact| {
            process.reset(Some(&[]));
            process.start();
            let stop = match is_exact {
                true => process.machine.observe(length, &mut ()),
                false => process.machine.run_until(length),
            };
            let state = process.state();
            (stop, state.pc, state.cost(), state.slots.0[..32].to_vec())
        });
        prop_assert_eq!(&first, &exact);
        prop_assert_eq!(&again, &exact);
    }
}
