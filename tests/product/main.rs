//! Tests that need nothing but Rust.

#[path = "../common/mod.rs"]
mod common;

mod aarch64;
mod analysis;
mod architecture;
mod arm;
mod asm;
mod batch;
mod circles;
mod cli;
mod course;
mod debug;
mod devices;
mod diagnose;
mod editor;
mod grading;
mod lab;
mod lc3;
mod lsp;
mod machine;
mod mips;
mod pipeline;
mod report;
mod riscv;
mod runtime;
mod tiny;
mod web;
mod x86_exec;
mod x86_syntax;
