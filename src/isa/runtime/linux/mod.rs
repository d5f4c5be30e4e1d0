//! Linux's system calls, simulated.

mod errno;
mod files;
mod loader;
mod memory;
mod names;
pub mod time;

use super::call::{Call, Caller, Cursor, Outcome, bad_call};
use super::{DataLayout, Platform};
use crate::machine::{Guest, Slot, Stop};
pub(crate) use errno::Errno;
pub(crate) use files::open_flags;
pub(crate) use loader::{map_last_pages, push_process_arguments};
pub use memory::Break;
pub(crate) use memory::move_break;

/// A call's result or error number, unless it ends the run.
pub type Answer = Outcome<Result<u64, Errno>>;

pub struct Service {
    pub name: &'static str,
    /// By [`Numbering`].
    pub numbers: [Option<u16>; 3],
    pub run: fn(&mut Call) -> Answer,
}

/// Linux's tables of call numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Numbering {
    X86_64,
    I386,
    /// The one that newer machines share, such as RISC-V and AArch64.
    Generic,
}

/// In place of a number that a table lacks.
const NONE: u16 = u16::MAX;

const fn service(name: &'static str, numbers: [u16; 3], run: fn(&mut Call) -> Answer) -> Service {
    const fn listed(number: u16) -> Option<u16> {
        if number == NONE { None } else { Some(number) }
    }
    Service {
        name,
        numbers: [listed(numbers[0]), listed(numbers[1]), listed(numbers[2])],
        run,
    }
}

const PROCESS_ID: u64 = 4242;
const USER_ID: u64 = 1000;

/// The C library offers each of these under the same name.
pub const SERVICES: &[Service] = &[
    service("read", [0, 3, 63], files::read),
    service("write", [1, 4, 64], files::write),
    service("open", [2, 5, NONE], names::open),
    service("close", [3, 6, 57], files::close),
    service("stat", [4, 106, NONE], names::status),
    service("fstat", [5, 108, 80], names::status_of_descriptor),
    service("lseek", [8, 19, 62], files::seek),
    service("writev", [20, 146, 66], files::write_vector),
    service("access", [21, 33, NONE], names::access),
    service("creat", [85, 8, NONE], names::create),
    service("unlink", [87, 10, NONE], names::unlink),
    service("openat", [257, 295, 56], names::open_at),
    service("fsync", [74, 118, 82], |_| Ok(Ok(0))),
    service("ioctl", [16, 54, 29], |_| Ok(Err(Errno::NotATerminal))),
    service("brk", [12, 45, 214], memory::brk),
    service("mmap", [9, 192, 222], memory::map),
    service("old_mmap", [NONE, 90, NONE], memory::map_from_block),
    service("munmap", [11, 91, 215], memory::unmap),
    service("time", [201, 13, NONE], time::time),
    service("gettimeofday", [96, 78, 169], time::time_of_day),
    service("clock_gettime", [228, 265, 113], time::clock),
    service("nanosleep", [35, 162, 101], time::sleep),
    service("getrandom", [318, 355, 278], time::random_bytes),
    service("getpid", [39, 20, 172], |_| Ok(Ok(PROCESS_ID))),
    service("getppid", [110, 64, 173], |_| Ok(Ok(PROCESS_ID - 1))),
    service("getuid", [102, 24, 174], |_| Ok(Ok(USER_ID))),
    service("geteuid", [107, 49, 175], |_| Ok(Ok(USER_ID))),
    service("getgid", [104, 47, 176], |_| Ok(Ok(USER_ID))),
    service("exit", [60, 1, 93], exit),
    service("exit_group", [231, 252, 94], exit),
];

/// Calls that programs often try, named so that the refusal can say what was asked for.
const REFUSED: [(&str, [u16; 3]); 13] = [
    ("rename", [82, 38, NONE]),
    ("mprotect", [10, 125, 226]),
    ("pipe", [22, 42, NONE]),
    ("dup2", [33, 63, NONE]),
    ("socket", [41, 359, 198]),
    ("clone", [56, 120, 220]),
    ("fork", [57, 2, NONE]),
    ("execve", [59, 11, 221]),
    ("wait4", [61, 114, 260]),
    ("kill", [62, 37, 129]),
    ("uname", [63, 122, 160]),
    ("getcwd", [79, 183, 17]),
    ("mkdir", [83, 39, NONE]),
];

/// A way into the kernel, which settles the numbers, the registers and the sizes of things.
pub struct Gate {
    pub numbering: Numbering,
    pub arguments: &'static [Slot],
    pub result: Slot,
    pub data: DataLayout,
}

impl Numbering {
    /// Each call that it has and that is offered, with its number.
    pub(crate) fn calls(self) -> Vec<(&'static str, u64)> {
        let numbered = |it: &Service| Some((it.name, it.numbers[self as usize]?.into()));
        SERVICES.iter().filter_map(numbered).collect()
    }

    pub fn service(self, number: u64) -> Option<&'static Service> {
        SERVICES
            .iter()
            .find(|service| service.numbers[self as usize].map(u64::from) == Some(number))
    }

    /// The fault of a number that [`Self::service`] does not know.
    pub fn refuse(self, number: u64) -> Stop {
        let known = REFUSED.iter().find(|(_, numbers)| {
            numbers[self as usize] != NONE && u64::from(numbers[self as usize]) == number
        });
        let name = known.map_or(String::new(), |(name, _)| format!(" (`{name}`)"));
        bad_call(format!("system call {number}{name} is not offered"))
    }
}

impl Gate {
    pub fn call(
        &'static self,
        guest: &mut Guest,
        platform: &'static Platform,
        service: &Service,
    ) -> Outcome<()> {
        guest.begin(service.name);
        let caller = Caller {
            address: guest.next,
            stack: guest.state().stack_pointer(),
        };
        let mut call = Call {
            guest,
            platform,
            data: &self.data,
            word: self.data.word,
            name: service.name,
            cursor: Cursor::new(self.arguments, 0),
            caller,
        };
        let answer = (service.run)(&mut call)?;
        let result = answer.unwrap_or_else(|error| (error as u64).wrapping_neg());
        guest.set(self.result, result & platform.abi.word.mask());
        Ok(())
    }
}

/// Takes the argument of `exit`.
pub fn exit_status(call: &mut Call) -> Outcome<i32> {
    Ok(call.integer(call.data.exit_status)? as i32)
}

fn exit(call: &mut Call) -> Answer {
    Err(Stop::Exit(exit_status(call)?))
}
