//! ARM as the C runtime sees it, with floats in registers, and its way into Linux.

use crate::isa::arm::registers::{ABI, FLOAT_ARGUMENTS, d, r};
use crate::isa::handbook::{self, SystemCall};
use crate::isa::nzcv::{C, Flags, Z};
use crate::isa::runtime::linux::{Gate, Numbering, SERVICES, Service};
use crate::isa::runtime::{
    AddressMap, CallingConvention, Cursor, DataLayout, LongDouble, Pairs, Platform, Real,
    StatusLayout,
};
use crate::machine::{FaultKind, Guest, Stop, Width};

/// Where `sbrk` must stop, and `malloc` starts.
pub(crate) const BREAK_LIMIT: u64 = 0x2000_0000;

const ILP32: DataLayout = DataLayout {
    word: Width::W32,
    offset: Width::W32,
    long_double: LongDouble::Double,
    status: StatusLayout {
        length: 88,
        mode_at: 16,
        size_at: 44,
    },
    mapping_unit: 1,
    exit_status: Width::W8,
};

pub(crate) static PLATFORM: Platform = Platform {
    abi: &ABI,
    convention: CallingConvention {
        float_arguments: &FLOAT_ARGUMENTS,
        packs_singles: true,
        variadic_floats: false,
        pairs: Pairs::Even,
        wide_alignment: 8,
        open_list: |_, list| Ok(Cursor::of_list(Default::default(), list)),
        results: [r(0), r(1)],
        give_real: |guest, real| match real {
            Real::Single(value) => guest.set(d(0), value.to_bits().into()),
            Real::Double(value) => guest.set(d(0), value.to_bits()),
        },
        record_in_registers: 4,
        // Courses push one register or three, and the library copes with all but doubles.
        stack_alignment: 4,
        destroy_rest: |guest| Flags::give(guest, Z | C),
        review: |_| {},
        explain: |_| None,
    },
    data: ILP32,
    map: AddressMap {
        // Within the reach of a `bl` from the start of the code.
        functions: 0x8000,
        heap_limit: 0x3F00_0000,
        block_header: 8,
        break_limit: BREAK_LIMIT,
        mappings: 0x6000_0000..0x7000_0000,
    },
};

static GATE: Gate = Gate {
    numbering: Numbering::I386,
    arguments: &[r(0), r(1), r(2), r(3), r(4), r(5)],
    result: r(0),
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

/// Below this, ARM numbers its calls as 32-bit x86 does.
const FIRST_OWN: u64 = 222;
const OWN: [(&str, u64); 4] = [
    ("exit_group", 248),
    ("clock_gettime", 263),
    ("openat", 322),
    ("getrandom", 384),
];
/// The old ABI adds a call's number to this, in the instruction itself.
const OLD_BASE: u32 = 0x90_0000;

fn number_of(service: &Service) -> Option<u64> {
    let own = OWN.iter().find(|(name, _)| *name == service.name);
    let shared = service.numbers[Numbering::I386 as usize].map(u64::from);
    own.map(|&(_, number)| number).or(shared)
}

pub(crate) fn call(guest: &mut Guest<'_>, written: u32) -> Result<(), Stop> {
    let number = match written.checked_sub(OLD_BASE) {
        Some(number) => number.into(),
        None => guest.get(r(7), Width::W32),
    };
    if let Some(service) = SERVICES.iter().find(|it| number_of(it) == Some(number)) {
        return GATE.call(guest, &PLATFORM, service);
    }
    let refusal = match number {
        _ if written == super::armsim::semihosting::NUMBER => {
            return Err(Stop::fault(FaultKind::BadCall, "Linux has no semihosting"));
        }
        ..FIRST_OWN => Numbering::I386.refuse(number),
        _ => Stop::fault(
            FaultKind::BadCall,
            format!("system call {number} is not offered"),
        ),
    };
    let help = "Linux takes the call's number from `r7`: 1 is `exit`, 3 is `read` and 4 is `write`";
    Err(refusal.with_help(help.to_owned()))
}

pub(crate) fn listed() -> Vec<SystemCall> {
    let registers = ["r0", "r0", "r1", "r2"].map(String::from);
    let describe = |service: &Service| {
        Some(SystemCall {
            instruction: "svc",
            register: "r7".to_owned(),
            number: number_of(service)?,
            name: service.name,
            summary: handbook::linux::describe(service.name, &registers),
        })
    };
    SERVICES.iter().filter_map(describe).collect()
}
