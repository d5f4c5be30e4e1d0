//! Help for the mistakes that students of RISC-V often make.

use super::registers;
use super::table::{SYNTAX_32, SYNTAX_64};
use crate::isa::risc::{Given, Operand};

/// Help for a name that looks like a slip for a register.
pub(crate) fn explain_name(name: &str) -> Option<String> {
    let bare = name.trim_start_matches('$').to_ascii_lowercase();
    if registers::named(bare.as_bytes()).is_some() && bare != name {
        let reason = if name.starts_with('$') {
            "has no `$` on RISC-V"
        } else {
            "is in lower case"
        };
        return Some(format!("write `{bare}`: a register's name {reason}"));
    }
    let stem = bare.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let numbered = stem.len() < bare.len();
    let help = match stem {
        "t" if numbered => "the temporary registers are t0 to t6",
        "s" if numbered => "the saved registers are s0 to s11",
        "a" if numbered => "the argument registers are a0 to a7",
        "x" | "r" if numbered => "the registers are x0 to x31",
        "v" if numbered => {
            "v0 and v1 belong to MIPS: a result goes in a0, and a system call's number in a7"
        }
        "f" | "ft" | "fs" | "fa" if numbered => {
            "the floating-point registers are ft0 to ft11, fs0 to fs11 and fa0 to fa7"
        }
        "printf" | "scanf" => "there is no C library here: print and read with `ecall`",
        _ => return None,
    };
    Some(help.to_owned())
}

/// Help on RV32 for a mnemonic that is unknown, or that does not take these operands.
pub(crate) fn advise_32(mnemonic: &str, operands: &[Operand]) -> Option<String> {
    let name = mnemonic.as_bytes();
    let constant = operands.last().filter(|last| last.given == Given::Constant);
    let remedy = match (mnemonic, constant.map(|constant| constant.value)) {
        ("ld" | "sd" | "lwu", _) => "use `lw` and `sw`",
        ("slli" | "srli" | "srai" | "sll" | "srl" | "sra", Some(32..64)) => "shift by less than 32",
        ("li", Some(value)) if i32::try_from(value).is_err() => "use a register for each half",
        _ if SYNTAX_32.is_mnemonic(name) || !SYNTAX_64.is_mnemonic(name) => {
            return advise(mnemonic, operands);
        }
        ("sext.w" | "zext.w", _) => "use `mv`",
        _ if mnemonic.ends_with('w') => "leave out the `w`",
        _ => "it needs the ISA `riscv64`",
    };
    Some(format!(
        "that belongs to 64-bit RISC-V, and this machine has 32 bits: {remedy}"
    ))
}

/// The same on RV64.
pub(crate) fn advise_64(mnemonic: &str, operands: &[Operand]) -> Option<String> {
    let last = operands
        .get(2)
        .map(|operand| (operand.is_register(), operand.value));
    let help = match (mnemonic, last) {
        ("push" | "pop", _) => "move `sp` with `addi`, and use `sd` or `ld` at `0(sp)`",
        ("subiw", _) | ("subw", Some((false, _))) => {
            "add a negative constant, as in `addiw t0, t0, -1`"
        }
        ("addiw" | "slliw" | "srliw" | "sraiw", Some((true, _))) => {
            return Some(format!(
                "for two registers, use `{}`",
                mnemonic.replace('i', "")
            ));
        }
        ("slliw" | "srliw" | "sraiw", Some((false, 32..64))) => {
            "to shift all 64 bits, leave out the `w`"
        }
        ("andw" | "orw" | "xorw" | "andiw" | "oriw" | "xoriw" | "sltw" | "notw" | "mvw", _) => {
            "leave out the `w`: this works on 32-bit values as it is"
        }
        ("mulw" | "divw" | "divuw" | "remw" | "remuw", _) => return advise("mul", operands),
        ("rdcycleh" | "rdinstreth" | "rdtimeh", _) => {
            "leave out the `h`: the whole counter fits in a register"
        }
        _ => return advise(mnemonic, operands),
    };
    Some(help.to_owned())
}

fn advise(mnemonic: &str, operands: &[Operand]) -> Option<String> {
    let register = |index: usize| {
        operands
            .get(index)
            .is_some_and(|operand| operand.is_register())
    };
    let given = |index: usize, given| {
        operands
            .get(index)
            .is_some_and(|operand| operand.given == given)
    };
    let help = match mnemonic {
        "subi" => "add a negative constant, as in `addi t0, t0, -1`",
        "sub" if given(2, Given::Constant) => "add a negative constant, as in `addi t0, t0, -1`",
        "muli" | "divi" | "remi" => "load the constant into a register with `li` first",
        "mul" | "div" | "divu" | "rem" | "remu" if given(2, Given::Constant) => {
            "load the constant into a register with `li` first"
        }
        "beq" | "bne" | "blt" | "bge" | "bgt" | "ble" | "bltu" | "bgeu" | "bgtu" | "bleu"
            if given(1, Given::Constant) =>
        {
            "a branch compares two registers: use `zero`, or load the constant with `li` first"
        }
        "addi" | "andi" | "ori" | "xori" | "slti" | "slli" | "srli" | "srai" if register(2) => {
            return Some(format!(
                "for two registers, use `{}`",
                mnemonic.trim_end_matches('i')
            ));
        }
        "addi" | "andi" | "ori" | "xori" | "slti" | "sltiu" | "add" | "and" | "or" | "xor"
            if given(2, Given::Constant) && register(0) && register(1) =>
        {
            "load a larger constant into a register with `li`, and use that register"
        }
        "lui" if register(0) && operands.len() == 2 => {
            "`lui` takes only the upper 20 bits: use `li` for a whole constant, or `la` for a label"
        }
        "jalr" | "jr" if given(0, Given::Label) || given(1, Given::Label) => {
            "to go to a label, use `jal` or `j`"
        }
        "li" if register(1) => "to copy a register, use `mv`",
        "mv" if given(1, Given::Constant) => "to load a constant, use `li`",
        "j" if register(0) => "to go to the address in a register, use `jr`",
        "sd" | "sw" | "sh" | "sb" | "flw" | "fld" | "fsw" | "fsd"
            if operands.len() == 2 && given(1, Given::Label) =>
        {
            return Some(format!(
                "name a spare register for the address, as in `{mnemonic} …, label, t0`"
            ));
        }
        "ld" | "sd" | "lwu" | "lw" | "lh" | "lhu" | "lb" | "lbu" | "sw" | "sh" | "sb"
            if register(1) =>
        {
            "a register that holds an address goes in parentheses, as in `0(t1)`"
        }
        "ld" | "sd" | "lwu" | "lw" | "lh" | "lhu" | "lb" | "lbu" | "sw" | "sh" | "sb"
            if given(1, Given::Label) && given(2, Given::Base) =>
        {
            "load the label's address with `la`, add the index to it, and use `0(…)`"
        }
        "syscall" => "on RISC-V it is `ecall`",
        "mov" => "use `mv` to copy a register, or `li` to load a constant",
        "jmp" => "on RISC-V it is `j`",
        "mult" | "mflo" | "mfhi" => {
            "RISC-V has no HI and LO: `mul`, `div` and `rem` write a register"
        }
        "addu" | "addiu" | "subu" => "RISC-V never traps on overflow: use `add`, `addi` or `sub`",
        "push" | "pop" => "move `sp` with `addi`, and use `sw` or `lw` at `0(sp)`",
        "sh1add" | "sh2add" | "sh3add" | "andn" | "orn" | "xnor" | "clz" | "ctz" | "cpop"
        | "min" | "minu" | "max" | "maxu" | "rol" | "ror" | "rori" | "rev8" | "orc.b" | "bset"
        | "bclr" | "binv" | "bext" => {
            "it belongs to the B extension, which this machine does not have"
        }
        _ if mnemonic.starts_with("c.") => {
            "this machine has no compressed instructions: leave out the `c.`"
        }
        _ => return None,
    };
    Some(help.to_owned())
}
