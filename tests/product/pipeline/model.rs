//! Both engines lose the cycles that a simulation of the five stages does.

use asmgrade::asm::{Options, Sources};
use asmgrade::isa::{self, Process};
use asmgrade::machine::{Hierarchy, Limits, PipelineShape, Predictor, Stop};
use proptest::prelude::*;

use super::stages::{CELLS, Line, simulate};
use crate::common::seeded;

const LINES: usize = 24;

pub fn shape() -> impl Strategy<Value = PipelineShape> {
    use Predictor::{BackwardTaken, NotTaken, OneBit, Taken, TwoBit};
    let predictor = prop::sample::select(&[NotTaken, Taken, BackwardTaken, OneBit, TwoBit][..]);
    let parts = (any::<bool>(), 1..=3_u8, predictor, 0..7_u32);
    parts.prop_map(|(forwarding, flush, predictor, bits)| PipelineShape {
        forwarding,
        flush,
        predictor,
        entries: 1 << bits,
    })
}

/// Its last line goes back to its first, and none goes to itself.
fn program() -> impl Strategy<Value = Vec<Line>> {
    let line = (0..16_u8, [0..5_usize, 0..5, 0..5], -3..4, 1..LINES);
    prop::collection::vec(line, LINES).prop_map(|drawn| {
        let line = |(at, (kind, [rd, a, b], value, ahead)): (usize, (u8, [usize; 3], _, usize))| {
            let (cell, target) = (ahead % CELLS, (at + ahead) % LINES);
            let forwards = at + 1 + ahead % 3;
            match kind {
                0..2 => Line::Add { rd, a, b },
                2..6 => Line::AddImmediate { rd, a, value },
                6..9 => Line::Load { rd, cell },
                9..11 => Line::Store { from: a, cell },
                11..14 => Line::BranchIfLess { a, b, target },
                14 => Line::Jump {
                    rd,
                    target: forwards.min(LINES),
                },
                _ => Line::JumpByRegister {
                    target: forwards.min(LINES),
                },
            }
        };
        let lines = drawn.into_iter().enumerate().map(line);
        lines.chain([Line::Jump { rd: 0, target: 0 }]).collect()
    })
}

fn process(program: &[Line], shape: PipelineShape) -> Process {
    let isa = isa::named("riscv").unwrap().in_dialect("qtrvsim").unwrap();
    let line = |(at, line): (usize, &Line)| format!("at{at}: {}\n", line.text());
    let text: String = program.iter().enumerate().map(line).collect();
    let mut sources = Sources::single("a.s", text.as_bytes());
    let image = isa.assemble(&mut sources, Options::default()).into_result();
    let hierarchy = Hierarchy {
        pipeline: Some(shape),
        ..Hierarchy::default()
    };
    Process::new(isa, image.unwrap().into(), hierarchy, Limits::default())
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn stalls_and_flushes_equal_a_simulation_of_the_stages(program in program(), shape in shape(), length in 1..700_u64) {
        let wanted = simulate(&program, shape, length as usize);
        let mut process = process(&program, shape);
        // The last run finds its traces compiled, and their losses remembered.
        for is_exact in [true, false, false] {
            process.reset(Some(&[]));
            process.start();
            let stop = match is_exact {
                true => process.machine.observe(length, &mut ()),
                false => process.machine.run_until(length),
            };
            let cost = process.state().cost();
            prop_assert_eq!((stop, (cost.stalls, cost.flushes)), (Stop::Paused, wanted));
        }
    }
}
