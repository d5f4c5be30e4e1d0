//! Tests against outside tools, which `.ci/run` installs.

#[path = "../common/mod.rs"]
mod common;

mod aarch64;
mod arm;
mod caches;
mod debug;
mod editors;
mod lc3;
mod linked;
mod mips;
mod records;
mod riscv;
mod x86_exec;
mod x86_syntax;
