//! Getting into and out of the library by the calling convention.

use std::collections::BTreeSet;

use super::{Export, SPACING, Value, lifetime, tasks};
use crate::asm::Image;
use crate::isa::runtime::call::{Call, Caller, Cursor, Outcome};
use crate::isa::runtime::{Platform, Real};
use crate::isa::{Duty, Link, junk};
use crate::machine::{FaultKind, Flow, Guest, Lowering, Slot, Stop, Width};

/// What getting in and out costs, against one byte that a call moves.
const WORK_PER_CALL: u64 = 32;

/// The steps of a function that calls back. Each has an address of its own, so that the calls and
/// returns pair up for whatever explains the run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Glue {
    Start,
    CallBack,
    Resume,
    Return,
}

impl Glue {
    const ALL: [Self; 4] = [Self::Start, Self::CallBack, Self::Resume, Self::Return];

    pub(crate) fn address(self, platform: &Platform) -> u64 {
        platform.map.functions - SPACING * (Self::ALL.len() as u64 - self as u64)
    }

    fn at(platform: &Platform, address: u64) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|glue| glue.address(platform) == address)
    }
}

/// The library, as linked to one program. No code lies at its addresses: reaching one traps, and
/// counts as no instruction.
pub(crate) struct Runtime {
    platform: &'static Platform,
    /// What the program names, in order of address.
    linked: Vec<(u64, Export)>,
    /// The caller-saved registers, and what every call leaves in them.
    junk: Vec<(Slot, u64)>,
}

impl Runtime {
    pub(crate) fn new(platform: &'static Platform, image: &Image) -> Self {
        let names: BTreeSet<&str> = image.library_uses.iter().map(|used| &*used.name).collect();
        let addresses = names
            .into_iter()
            .filter_map(|name| super::locate(platform, name));
        let export = |address| Some((address, Export::at(platform, address)?));
        let mut linked: Vec<_> = addresses.filter_map(export).collect();
        linked.sort_unstable_by_key(|(address, _)| *address);
        let junk = (platform.abi.registers.iter())
            .filter(|register| matches!(register.duty, Duty::Scratch | Duty::Result))
            .map(|register| (register.slot, junk(register.slot) & register.width.mask()));
        Self {
            platform,
            linked,
            junk: junk.collect(),
        }
    }

    /// As with a real linker, a function that nothing names is not there.
    fn export(&self, address: u64) -> Outcome<Export> {
        match self.linked.binary_search_by_key(&address, |it| it.0) {
            Ok(index) => Ok(self.linked[index].1),
            Err(_) if Export::at(self.platform, address).is_none() => {
                Err(Stop::of_kind(FaultKind::BadJump))
            }
            Err(_) => {
                let message = "the program went to a library function that it does not name";
                Err(Stop::fault(FaultKind::BadJump, message))
            }
        }
    }

    /// Lowers what lies at `pc` to the trap that leads to [`Self::reach`], and says whether that
    /// address is the library's.
    pub(crate) fn lower(&self, pc: u64, trap: u32, out: &mut Lowering) -> Outcome<bool> {
        let flow = match Glue::at(self.platform, pc) {
            Some(Glue::CallBack) => Flow::Call,
            Some(Glue::Return) => Flow::Return,
            Some(Glue::Start | Glue::Resume) => Flow::Plain,
            None if Export::at(self.platform, pc).is_none() => return Ok(false),
            None if self.export(pc)?.returns_at_once() => Flow::Return,
            None => Flow::Plain,
        };
        out.set_length(SPACING);
        out.set_uncounted();
        out.set_flow(flow);
        out.trap(trap);
        out.memo = Default::default();
        Ok(true)
    }

    /// Carries out what lies at `address`, which was reached with a return address in its place.
    pub(crate) fn reach(&self, guest: &mut Guest, address: u64) -> Outcome<()> {
        let (platform, glue) = (self.platform, Glue::at(self.platform, address));
        let mut call = Call::of_library(guest, platform, "main");
        if glue == Some(Glue::CallBack) {
            return call_back(&mut call);
        }
        if glue != Some(Glue::Resume) {
            take_return_address(&mut call)?;
        }
        let value = match glue {
            Some(Glue::Start) => lifetime::enter(&mut call)?,
            Some(Glue::Resume) => tasks::resume(&mut call)?,
            Some(Glue::CallBack | Glue::Return) => {
                go_back(&mut call);
                return Ok(());
            }
            None => {
                let export = self.export(address)?;
                let value = enter(&mut call, export)?;
                if !export.calls_back() {
                    leave(&mut call, value, &self.junk);
                    return Ok(());
                }
                value
            }
        };
        if matches!(value, Value::Paused) {
            leave(&mut call, value, &self.junk);
        } else {
            // The return is a step of its own, since this one might not have been a return.
            place_result(&mut call, value, &self.junk);
            let Caller { address, stack } = call.caller;
            link(&mut call, stack, address)?;
            call.guest.next = Glue::Return.address(platform);
        }
        Ok(())
    }

    /// A call instruction and the function that it calls, done in one step.
    pub(crate) fn call_directly(&self, guest: &mut Guest, address: u64) -> Outcome<()> {
        let export = self.export(address)?;
        let mut call = Call::of_library(guest, self.platform, export.name());
        // The return address still lands on whatever was kept just below the stack pointer.
        let Caller { address, stack } = call.caller;
        call.store(stack.wrapping_sub(call.word.bytes()), call.word, address)?;
        let value = enter(&mut call, export)?;
        leave(&mut call, value, &self.junk);
        Ok(())
    }
}

impl<'a, 'm> Call<'a, 'm> {
    /// A call by C's convention, made by the instruction that has trapped.
    pub(crate) fn of_library(
        guest: &'a mut Guest<'m>,
        platform: &'static Platform,
        name: &'static str,
    ) -> Self {
        let (address, stack) = (guest.next, guest.state().stack_pointer());
        Self {
            guest,
            platform,
            data: &platform.data,
            word: platform.data.word,
            name,
            cursor: Cursor::new(platform.abi.arguments, stack),
            caller: Caller { address, stack },
        }
    }
}

fn take_return_address(call: &mut Call) -> Outcome<()> {
    let (abi, stack) = (call.platform.abi, call.caller.stack);
    call.caller = match abi.link {
        Link::Register(slot) => Caller {
            address: call.guest.get(slot, call.word),
            stack,
        },
        _ => Caller {
            address: call.load(stack, call.word)?,
            stack: stack.wrapping_add(call.word.bytes()) & call.word.mask(),
        },
    };
    call.cursor = Cursor::new(abi.arguments, call.caller.stack);
    Ok(())
}

/// Leaves a return address as a call does that is made with the stack pointer at `stack`.
fn link(call: &mut Call, mut stack: u64, address: u64) -> Outcome<()> {
    let abi = call.platform.abi;
    if let Link::Register(slot) = abi.link {
        call.guest.set(slot, address);
    } else {
        stack = stack.wrapping_sub(call.word.bytes()) & call.word.mask();
        call.store(stack, call.word, address)?;
    }
    call.guest.set(abi.stack_pointer, stack);
    Ok(())
}

fn go_back(call: &mut Call) {
    if call.caller.stack != call.guest.state().stack_pointer() {
        call.guest
            .set(call.platform.abi.stack_pointer, call.caller.stack);
    }
    call.guest.next = call.caller.address;
}

fn enter(call: &mut Call, export: Export) -> Outcome<Value> {
    let (name, convention) = (export.name(), &call.platform.convention);
    call.name = name;
    call.guest.called(name);
    call.guest.work(WORK_PER_CALL)?;
    let alignment = convention.stack_alignment;
    if !call.caller.stack.is_multiple_of(alignment) {
        call.guest.note(
            FaultKind::Misaligned,
            || {
                format!(
                    "the stack pointer is not a multiple of {alignment} at this call of `{name}`"
                )
            },
            "a real C library may crash on that; push or reserve a little more before the call",
        );
    }
    let value = export
        .run(call)
        .map_err(|stop| blame_argument(stop, call))?;
    (convention.review)(call);
    Ok(value)
}

fn blame_argument(stop: Stop, call: &Call) -> Stop {
    let name = call.name;
    let help = if let Some(help) = (call.platform.convention.explain)(call) {
        help
    } else if name.contains("scanf") {
        format!("`{name}` needs the address of its format, and an address for each conversion")
    } else if name.contains("printf") {
        format!("`{name}` needs the address of its format, and of a text ending in 0 for each `%s`")
    } else {
        format!("this happened inside `{name}`: check the addresses and sizes that it is given")
    };
    match &stop {
        Stop::Fault(fault) if fault.reach.is_some() => stop.with_help(help),
        _ => stop,
    }
}

/// Goes back to the caller with a result, or on to a callback.
fn leave(call: &mut Call, value: Value, junk: &[(Slot, u64)]) {
    let is_paused = matches!(value, Value::Paused);
    place_result(call, value, junk);
    if is_paused {
        call.guest.next = Glue::CallBack.address(call.platform);
    } else {
        go_back(call);
    }
}

/// It first destroys the caller-saved registers and the flags.
fn place_result(call: &mut Call, value: Value, junk: &[(Slot, u64)]) {
    let (guest, word, convention) = (&mut *call.guest, call.word, &call.platform.convention);
    guest.destroy(junk);
    (convention.destroy_rest)(guest);
    let (bits, words): (u128, usize) = match value {
        Value::Nothing | Value::Paused => return,
        Value::Double(value) => return (convention.give_real)(guest, Real::Double(value)),
        Value::Float(value) => return (convention.give_real)(guest, Real::Single(value)),
        Value::Int(value) if call.platform.abi.convention.extends_narrow_values => {
            (value as u128, 1)
        }
        Value::Int(value) => ((value as u32).into(), 1),
        Value::Word(value) => (value.into(), 1),
        Value::Wide(value) => (value.into(), if word == Width::W64 { 1 } else { 2 }),
        Value::Pair(value) => (value, 2),
        Value::Four(value) => {
            for (&slot, index) in call.platform.abi.arguments.iter().zip(0..4) {
                guest.set(slot, (value >> (32 * index)) as u32 as u64);
            }
            return;
        }
        Value::Record(address) => {
            let pops = call.platform.abi.convention.pops_result_address;
            call.caller.stack += word.bytes() * u64::from(pops);
            (address.into(), 1)
        }
    };
    for (&slot, index) in convention.results[..words].iter().zip(0..) {
        guest.set(slot, (bits >> (index * word.bits())) as u64 & word.mask());
    }
}

fn call_back(call: &mut Call) -> Outcome<()> {
    let (platform, word) = (call.platform, call.word);
    let task = tasks::waiting(call)?;
    let (callback, above) = (task.callback.clone(), task.caller.stack);
    let own_link = word.bytes() * u64::from(platform.abi.link == Link::Stack);
    let stack = above.wrapping_sub(own_link + 16) & !15 & word.mask();
    for (index, value) in callback.arguments.into_iter().enumerate() {
        match platform.abi.arguments.get(index) {
            Some(&slot) => call.guest.set(slot, value & word.mask()),
            None => call.store(stack + index as u64 * word.bytes(), word, value)?,
        }
    }
    call.guest.next = callback.function;
    link(call, stack, Glue::Resume.address(platform))
}
