//! The two widths of the machine, which its manual calls bases.

use super::calls::library;
use super::table::{self, Action};
use super::{habits, registers};
use crate::isa::Abi;
use crate::isa::handbook::Habits;
use crate::isa::risc::Syntax;
use crate::isa::runtime::Platform;
use crate::isa::runtime::linux::Gate;

#[derive(Clone, Copy)]
pub(crate) struct Base {
    pub name: &'static str,
    pub syntax: &'static Syntax<Action>,
    pub abi: &'static Abi,
    pub habits: &'static Habits,
    pub platform: &'static Platform,
    pub linux: &'static Gate,
}

pub(crate) const RV32: Base = Base {
    name: "riscv",
    syntax: &table::SYNTAX_32,
    abi: &registers::ILP32D,
    habits: &habits::HABITS_32,
    platform: &library::PLATFORM_32,
    linux: &library::LINUX_32,
};

pub(crate) const RV64: Base = Base {
    name: "riscv64",
    syntax: &table::SYNTAX_64,
    abi: &registers::LP64D,
    habits: &habits::HABITS_64,
    platform: &library::PLATFORM_64,
    linux: &library::LINUX_64,
};
