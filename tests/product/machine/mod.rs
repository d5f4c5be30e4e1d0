//! The engines and caches, driven by programs of bare micro-operations.

mod addressing;
mod bounds;
mod cache_options;
mod caches;
mod drift;
mod engines;
mod idioms;

use std::sync::Arc;

use asmgrade::machine::{
    CacheShape, Guest, Hierarchy, Limits, Lowering, Machine, Op, Permission, Program, Slot, Stack,
    Stop, Width,
};
use proptest::prelude::*;

const DATA: std::ops::Range<u64> = 0x1_0000..0x1_4000;
const STACK_POINTER: Slot = Slot(5);
const RING: Slot = Slot(8);

/// Instruction `n` lies at address `4n`. Traps 1 and 2 stand for turns of the ring.
struct Bare(Vec<Vec<Op>>);

impl Program for Bare {
    fn lower(&self, pc: u64, out: &mut Lowering) -> Result<(), Stop> {
        let ops = self.0.get(pc as usize / 4).ok_or(Stop::Exit(0))?;
        for &op in ops {
            match op {
                Op::Trap { number: way @ 1.. } => out.turn(RING, way == 1),
                op => out.push(op),
            }
        }
        Ok(())
    }

    fn trap(&self, _: u32, guest: &mut Guest<'_>) -> Result<(), Stop> {
        let value = guest.get(Slot(0), Width::W64) ^ guest.get(Slot(Slot::FIRST_FLAG), Width::W64);
        guest.print(&value.to_le_bytes())
    }
}

fn machine(program: &[Vec<Op>], hierarchy: Hierarchy, instructions: u64) -> Machine {
    let limits = Limits {
        instructions,
        ..Limits::default()
    };
    let mut machine = Machine::new(
        Arc::new(Bare(program.to_vec())),
        u64::MAX,
        hierarchy,
        limits,
    );
    restart(&mut machine);
    machine
}

fn restart(machine: &mut Machine) {
    let state = &mut machine.state;
    state.reset();
    state.map(DATA, Permission::ReadWrite);
    state.set(STACK_POINTER, DATA.end);
    *state.stack_mut() = Stack {
        pointer: STACK_POINTER,
        start: DATA.end,
        limit: 2048,
        ..Stack::default()
    };
}

fn hierarchy() -> impl Strategy<Value = Hierarchy> {
    let odd = (1..=12_u64, 1..=5_u64, 2..=8_u32);
    // Sets that span a page or two, which the quickest paths need.
    let ways = prop_oneof![1..=17_u64, Just(8), Just(16)];
    let line = prop_oneof![3 => Just(6), 1 => 4..=12_u32];
    let usual =
        (12..=13_u32, ways, line).prop_map(|(span, ways, line)| (1 << (span - line), ways, line));
    let shape =
        (prop_oneof![odd, usual], 1..50_u64).prop_map(|((sets, ways, line), cycles)| CacheShape {
            size: (sets * ways) << line,
            ways,
            line: 1 << line,
            cycles,
        });
    let caches = prop::array::uniform3(prop::option::weighted(0.85, shape));
    let pipeline = prop::option::weighted(0.4, crate::pipeline::shape());
    (caches, 0..3_u64, pipeline).prop_map(|(caches, register_cycles, pipeline)| Hierarchy {
        pipeline,
        register_cycles,
        caches,
        ..Hierarchy::default()
    })
}
