//! The instruction sets.

pub mod mips;
pub mod risc;
pub mod riscv;
pub mod services;
pub mod tiny;
pub mod x86;
