//! The exact engine: one instruction at a time, as it was lowered, with an observer.

use super::decoded::Decoded;
use super::{
    Code, Effect, FaultKind, Guest, Instruction, Observer, Op, Place, Program, Reach, Resource,
    StandIn, State, Stop, Transfer, Value, devices,
};

/// The least work that a call is charged.
const WORK_PER_TRAP: u64 = 16;

#[derive(Debug, Default)]
pub(super) struct Stepper {
    decoded: Decoded,
    effects: Vec<Effect>,
}

impl Stepper {
    /// Runs until `state.instructions` reaches `until`.
    pub(super) fn run(
        &mut self,
        code: &Code,
        state: &mut State,
        until: u64,
        observer: &mut impl Observer,
    ) -> Stop {
        loop {
            if let Err(stop) = self.step(code, state, until, observer) {
                return stop;
            }
        }
    }

    #[inline(always)]
    fn step(
        &mut self,
        code: &Code,
        state: &mut State,
        until: u64,
        observer: &mut impl Observer,
    ) -> Result<(), Stop> {
        code.check_stops(state.pc)?;
        let instruction = self.decoded.fetch(code, state)?;
        let count = u64::from(instruction.count);
        if state.instructions + count > state.limits.instructions {
            return Err(Stop::Limit(Resource::Instructions));
        }
        if state.instructions + count > until {
            return Err(Stop::Paused);
        }
        observer.before(state, instruction);
        if let Some(model) = &mut state.bus.model {
            model.fetch(instruction, state.instructions, &mut |_| {});
        }
        let (next, transfer, ending) = match execute(
            &*code.program,
            instruction,
            state,
            &mut self.effects,
            observer,
        ) {
            Ok((next, exit)) => (next, Transfer::of(instruction, exit, next), None),
            Err(stop @ Stop::Exit(_)) => (state.pc, None, Some(stop)),
            Err(stop) => (devices::catch(state, stop)?, None, None),
        };
        state.pc = next;
        state.instructions += count;
        state.register_accesses += u64::from(instruction.register_accesses);
        if let Some(pipeline) = &mut state.pipeline {
            pipeline.retire(instruction.usage(), next);
        }
        let pause = observer
            .after(state, instruction, transfer)
            .break_value()
            .map(|()| Stop::Paused);
        if state.instructions >= state.world.devices.alarm()
            && ending.is_none()
            && !instruction.is_within_branch()
        {
            devices::ring(state, code.check_stops(state.pc).is_ok())?;
        }
        ending.or(pause).map_or(Ok(()), Err)
    }
}

/// Gives the address of the next instruction, and the operation that chose it.
#[inline(always)]
fn execute<'a>(
    program: &dyn Program,
    instruction: &'a Instruction,
    state: &mut State,
    effects: &mut Vec<Effect>,
    observer: &mut impl Observer,
) -> Result<(u64, Option<&'a Op>), Stop> {
    for op in &instruction.ops {
        observer.op(state, op);
        match *op {
            Op::Load { place, .. } | Op::Store { place, .. } => {
                let address = place.address.resolve(&state.slots);
                if let Err(stop) = perform(op, state).or_else(|stop| in_spare(op, stop, state)) {
                    let served = observed(state, instruction, effects, observer, |guest| {
                        devices::serve(op, guest)
                    });
                    if served.transpose()?.is_some() {
                        continue;
                    }
                    let number = StandIn::after(program, stop)?;
                    let next =
                        observed_trap(program, number, instruction, state, effects, observer);
                    return Ok((next?, None));
                }
                state.bus.accesses += u64::from(place.mode.is_counted());
                state.bus.caches.settle();
                let write = matches!(op, Op::Store { .. });
                observer.accessed(
                    state,
                    Reach {
                        address,
                        size: place.width.bytes(),
                        write,
                    },
                );
            }
            Op::Branch { test, target } if test.holds(&state.slots) => {
                return Ok((target, Some(op)));
            }
            Op::Jump { target } => return Ok((target.read(&state.slots), Some(op))),
            Op::Trap { number } => {
                let next = observed_trap(program, number, instruction, state, effects, observer);
                return Ok((next?, Some(op)));
            }
            _ => perform(op, state)?,
        }
    }
    Ok((instruction.next, None))
}

fn observed_trap(
    program: &dyn Program,
    number: u32,
    instruction: &Instruction,
    state: &mut State,
    effects: &mut Vec<Effect>,
    observer: &mut impl Observer,
) -> Result<u64, Stop> {
    observed(state, instruction, effects, observer, |guest| {
        call(program, number, guest)
    })
}

/// Tells the observer what `act` did.
fn observed<T>(
    state: &mut State,
    instruction: &Instruction,
    effects: &mut Vec<Effect>,
    observer: &mut impl Observer,
    act: impl FnOnce(&mut Guest<'_>) -> T,
) -> T {
    let outcome = act(&mut Guest {
        state,
        effects: Some(effects),
        next: instruction.next,
    });
    effects
        .drain(..)
        .for_each(|effect| observer.effect(state, &effect));
    outcome
}

/// Tries a refused load or store again, if it needed only spare memory.
#[cold]
fn in_spare(op: &Op, stop: Stop, state: &mut State) -> Result<(), Stop> {
    match &stop {
        Stop::Fault(fault) if fault.reach.is_some_and(|it| state.open_spare(it)) => {
            perform(op, state)
        }
        _ => Err(stop),
    }
}

/// Carries out any operation but one that transfers control. It counts nothing that is fixed.
#[inline(always)]
pub(super) fn perform(op: &Op, state: &mut State) -> Result<(), Stop> {
    let mut access = |place: Place, stored: Option<Value>| {
        let (address, stored) = (
            place.address.resolve(&state.slots),
            stored.map(|value| value.read(&state.slots)),
        );
        state.bus.access(address, place.width, place.mode, stored)
    };
    match *op {
        Op::Load { to, place, signed } => {
            let value = access(place, None)?;
            state.slots[to] = place.extended(value, signed);
        }
        Op::Store { from, place } => _ = access(place, Some(from))?,
        Op::FaultIf { test, failure } if test.holds(&state.slots) => return Err(failure.into()),
        Op::Halt => return Err(Stop::Exit(0)),
        Op::WatchStack => watch_stack(state)?,
        _ => {
            if let Some((to, value)) = op.evaluate(&state.slots) {
                state.slots[to] = value;
            }
        }
    }
    Ok(())
}

fn watch_stack(state: &mut State) -> Result<(), Stop> {
    if state.record_depth() {
        Ok(())
    } else {
        Err(Stop::of_kind(FaultKind::StackOverflow))
    }
}

/// Makes a system or library call, and gives the address of the next instruction.
pub(super) fn trap(
    program: &dyn Program,
    number: u32,
    state: &mut State,
    next: u64,
) -> Result<u64, Stop> {
    let mut guest = Guest {
        state,
        effects: None,
        next,
    };
    call(program, number, &mut guest)
}

fn call(program: &dyn Program, number: u32, guest: &mut Guest<'_>) -> Result<u64, Stop> {
    guest.work(WORK_PER_TRAP)?;
    if let Err(stop) = program.trap(number, guest) {
        return devices::catch(guest.state, stop);
    }
    devices::after_trap(guest.state);
    watch_stack(guest.state)?;
    Ok(guest.next)
}
