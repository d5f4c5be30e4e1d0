//! x86 and x86-64 as the C runtime sees them, and their two ways into Linux.

use super::exec::flags::{PARITY, Recipe, ZERO};
use super::exec::x87;
use super::registers::{
    CDECL, FLAG_LEFT, FLAG_RECIPE, FLAG_RIGHT, INTEGER_ARGUMENTS, R8, R9, R10, R11, RAX, RBP, RBX,
    RCX, RDI, RDX, RSI, SYSTEM_V, xmm,
};
use crate::isa::runtime::linux::{Gate, Numbering};
use crate::isa::runtime::{
    AddressMap, Call, CallingConvention, Cursor, DataLayout, LongDouble, Outcome, Pairs, Platform,
    Real, StatusLayout, library,
};
use crate::machine::{FaultKind, Guest, Slot, Width};

pub(crate) const MAP: AddressMap = AddressMap {
    functions: 0x3f00_0000,
    heap_limit: 0x9000_0000,
    block_header: 16,
    break_limit: 0x3000_0000,
    mappings: 0x9000_0000..0xd000_0000,
};

#[rustfmt::skip]
const VECTORS: [Slot; 8] =
    [xmm(0)[0], xmm(1)[0], xmm(2)[0], xmm(3)[0], xmm(4)[0], xmm(5)[0], xmm(6)[0], xmm(7)[0]];

const ILP32: DataLayout = DataLayout {
    word: Width::W32,
    offset: Width::W32,
    long_double: LongDouble::Extended { alignment: 4 },
    status: StatusLayout {
        length: 88,
        mode_at: 16,
        size_at: 44,
    },
    mapping_unit: 1,
    exit_status: Width::W8,
};

const LP64: DataLayout = DataLayout {
    word: Width::W64,
    offset: Width::W64,
    long_double: LongDouble::Extended { alignment: 16 },
    status: StatusLayout {
        length: 144,
        mode_at: 24,
        size_at: 48,
    },
    ..ILP32
};

const ON_THE_STACK: CallingConvention = CallingConvention {
    float_arguments: &[],
    packs_singles: false,
    variadic_floats: true,
    pairs: Pairs::Even,
    wide_alignment: 4,
    open_list: |_, list| Ok(Cursor::of_list(Default::default(), list)),
    results: [RAX, RDX],
    give_real: push_real,
    record_in_registers: 0,
    // 32-bit courses do not align to 16, and the 32-bit library copes.
    stack_alignment: 4,
    destroy_rest: destroy_flags,
    review: |_| {},
    explain: |_| None,
};

static I386: Platform = Platform {
    abi: &CDECL,
    convention: ON_THE_STACK,
    data: ILP32,
    map: MAP,
};

static X86_64: Platform = Platform {
    abi: &SYSTEM_V,
    convention: CallingConvention {
        float_arguments: &VECTORS,
        wide_alignment: 8,
        open_list,
        give_real: |guest, real| match real {
            Real::Single(value) => guest.set(VECTORS[0], value.to_bits().into()),
            Real::Double(value) => guest.set(VECTORS[0], value.to_bits()),
        },
        record_in_registers: 16,
        stack_alignment: 16,
        review: check_vector_count,
        explain: suspect_windows,
        ..ON_THE_STACK
    },
    data: LP64,
    map: MAP,
};

pub(crate) fn of(word: Width) -> &'static Platform {
    if word == Width::W64 { &X86_64 } else { &I386 }
}

/// Where the library's function or variable of this name lies, in both widths.
pub(crate) fn library_address(name: &str) -> Option<u64> {
    library::locate(&I386, name)
}

fn open_list(call: &mut Call, list: u64) -> Outcome<Cursor> {
    const INTEGERS_END: u64 = 8 * INTEGER_ARGUMENTS.len() as u64;
    const FLOATS_END: u64 = INTEGERS_END + 16 * VECTORS.len() as u64;
    let integers = call.load(list, Width::W32)?..INTEGERS_END;
    let floats = call.load(list + 4, Width::W32)?..FLOATS_END;
    let (stack, area) = (
        call.load(list + 8, Width::W64)?,
        call.load(list + 16, Width::W64)?,
    );
    let saved = [integers, floats]
        .map(|offsets| area.saturating_add(offsets.start)..area.saturating_add(offsets.end));
    Ok(Cursor::of_list(saved, stack))
}

fn push_real(guest: &mut Guest, real: Real) {
    let value = match real {
        Real::Single(value) => value.into(),
        Real::Double(value) => value,
    };
    x87::stack::give(guest, value.to_bits());
}

fn destroy_flags(guest: &mut Guest) {
    guest.set(FLAG_RECIPE, Recipe::EXPLICIT.packed());
    guest.set(FLAG_LEFT, ZERO | PARITY);
    guest.set(FLAG_RIGHT, 0);
}

fn check_vector_count(call: &mut Call) {
    let name = call.name;
    if call.guest.state().slots[RAX] as u8 == 0 && call.cursor.took_unnamed_float_registers() {
        call.guest.note(
            FaultKind::BadCall,
            || format!("`al` is 0 at this call of `{name}`, which is given a float"),
            "a real C library would print garbage; set `eax` to the number of `xmm` arguments",
        );
    }
}

fn suspect_windows(call: &Call) -> Option<String> {
    let is_address = |slot| call.is_usable(call.guest.state().slots[slot], 1, false);
    (!is_address(RDI) && is_address(RCX)).then(|| {
        format!(
            "on Linux `{}` takes its arguments in `rdi`, `rsi`, `rdx` and `rcx`; it is Windows that starts with `rcx`",
            call.name
        )
    })
}

static SYSCALL: Gate = Gate {
    numbering: Numbering::X86_64,
    arguments: &[RDI, RSI, RDX, R10, R8, R9],
    result: RAX,
    data: LP64,
};

static INTERRUPT: Gate = Gate {
    numbering: Numbering::I386,
    arguments: &[RBX, RCX, RDX, RSI, RDI, RBP],
    result: RAX,
    data: DataLayout {
        status: StatusLayout {
            length: 64,
            mode_at: 8,
            size_at: 20,
        },
        mapping_unit: 4096,
        ..ILP32
    },
};

type NamedGate = (&'static str, &'static Gate);
static GATES: [NamedGate; 2] = [("syscall", &SYSCALL), ("int 0x80", &INTERRUPT)];

pub(crate) fn syscall(guest: &mut Guest) -> Outcome<()> {
    call_linux(guest, &X86_64, GATES[0], GATES[1])?;
    // The instruction itself keeps its return address and the flags in these.
    guest.destroy(&[(RCX, guest.next), (R11, 0x202)]);
    Ok(())
}

pub(crate) fn interrupt(guest: &mut Guest, word: Width) -> Outcome<()> {
    call_linux(guest, of(word), GATES[1], GATES[0])
}

fn call_linux(
    guest: &mut Guest,
    platform: &'static Platform,
    (this, gate): NamedGate,
    (other, other_gate): NamedGate,
) -> Outcome<()> {
    let number = guest.get(RAX, Width::W32);
    if let Some(service) = gate.numbering.service(number) {
        return gate.call(guest, platform, service);
    }
    let help = other_gate.numbering.service(number).and_then(|meant| {
        let (name, right) = (meant.name, meant.numbers[gate.numbering as usize]?);
        Some(format!(
            "{number} is `{name}` for `{other}`, but for `{this}` that call is {right}"
        ))
    });
    Err(gate.numbering.refuse(number).with_help(help))
}
