//! Words for what does not assemble.

use crate::asm::gnu::{Kind, Statement};
use crate::asm::{Problem, did_you_mean, shown};
use crate::isa::arm::registers::{self, Named};
use crate::isa::arm::table::{self, Spelt, Variant, display};
use crate::isa::nzcv::Condition;

const NEON: &str = "this is one of NEON's vector instructions, which are not offered";

/// Words of other machines and assemblers, and what to write here.
#[rustfmt::skip]
const FOREIGN: &[(&str, &str)] = &[
    ("cbz cbnz tbb tbh orn addw subw", "only Thumb has it, and Thumb is not offered"),
    ("ldp stp adrp csel cset madd msub", "that is AArch64's, and this is 32-bit ARM"),
    ("mcr mrc cps cpsie cpsid rfe srs", "it controls a board's processor, which is not simulated"),
    ("ret", "a function returns with `bx lr`"),
    ("call jal", "`bl` calls a function"),
    ("jmp j", "`b` goes to a label"),
    ("div", "write `sdiv` or `udiv`"),
    ("mod rem", "divide with `sdiv`, and then take the remainder with `mls`"),
    ("or", "write `orr`"),
    ("xor", "write `eor`"),
    ("not", "write `mvn`"),
    ("inc dec", "add or subtract `#1`"),
    ("area dcd dcb dcw equ entry export end", "this is the syntax of GNU as, with `.text`, `.word`, `.equ`, `.global` and `.end`"),
];

fn is_vector(statement: &Statement) -> bool {
    let is_quad = |token: &_| registers::named(statement.text(*token)) == Some(Named::Quad);
    matches!(statement.mnemonic(), [b'v' | b'V', ..]) && statement.tokens.iter().any(is_quad)
}

pub(crate) fn unknown(statement: &Statement) -> Problem {
    let (written, columns) = (shown(statement.mnemonic()), statement.tokens[0].columns());
    let name = written.to_ascii_lowercase();
    let (stem, types) = name.split_once('.').unwrap_or((&name, ""));
    let is_scalar =
        table::rows().any(|row| row.stem() == stem) && !types.starts_with(['i', 's', 'u']);
    if is_vector(statement) || name.starts_with('v') && !types.is_empty() && !is_scalar {
        return Problem::new(NEON).at(columns);
    }
    let is_listed = |(names, _): &&(&str, &str)| names.split(' ').any(|it| it == name);
    let branches = Condition::names().map(|condition| format!("b{condition}"));
    let known = table::spellings()
        .into_iter()
        .map(String::from)
        .chain(branches);
    let help = match FOREIGN.iter().find(is_listed) {
        Some((_, help)) => Some((*help).to_owned()),
        None if matches!(types, "w" | "n") => Some(format!(
            "`.{types}` chooses a width in Thumb, which is not offered: leave it off"
        )),
        None if stem == "b" => Some(format!("in 32-bit ARM, write `b{types}`")),
        None if is_scalar && stem.starts_with('v') => {
            Some(format!("give the types, as in `{}`", typed(stem)))
        }
        None => did_you_mean(&name, known),
    };
    let problem = Problem::new(format!("there is no instruction `{written}`"));
    problem.at(columns).with_help(help)
}

fn typed(stem: &str) -> String {
    let row = table::rows().find(|row| row.stem() == stem);
    let name = row.and_then(|row| row.variants().next()?.names().next());
    name.unwrap_or_default()
}

/// Adds help to a problem with an operand, where it has none.
pub(crate) fn with_form(
    problem: Problem,
    spelt: Spelt,
    variant: Variant,
    statement: &Statement,
) -> Problem {
    if is_vector(statement) {
        return Problem::new(NEON).at(statement.tokens[0].columns());
    }
    let (next, is_product) = (statement.peek(), variant.row.summary.contains(['×', '/']));
    let wants_register = problem.message().starts_with("expected a register");
    let help = match next.kind {
        _ if problem.has_help() => return problem,
        Kind::Hash if problem.message().contains("end of the line") => {
            "after an instruction, a comment starts with `@` or `//`".to_owned()
        }
        Kind::Hash | Kind::Number if wants_register && is_product => {
            format!(
                "`{}` takes no constant, so put it in a register first",
                spelt.name
            )
        }
        Kind::Assign => "only `ldr` takes `=value`".to_owned(),
        Kind::OpenSquare => "only loads and stores reach memory, so use `ldr` or `str`".to_owned(),
        _ => explain_name(&shown(statement.text(next)))
            .filter(|_| registers::named(statement.text(next)).is_none())
            .unwrap_or_else(|| format!("the form is `{}`", display(spelt.name, variant))),
    };
    problem.with_help(help)
}

/// Help for an undefined name that looks like a register's.
pub(crate) fn explain_name(name: &str) -> Option<String> {
    let (letter, digits) = name.split_at_checked(1)?;
    let number: u32 = digits.parse().ok()?;
    match letter {
        "x" | "w" | "X" | "W" => Some(format!(
            "`{name}` is a register of AArch64; 32-bit ARM has `r0` to `r15`"
        )),
        "r" | "R" if number > 15 => Some("the registers are `r0` to `r15`".to_owned()),
        "r" | "R" => {
            Some("a register takes no `#` or `=` before it, and is no part of a sum".to_owned())
                .filter(|_| registers::named(name.as_bytes()).is_some())
        }
        _ => None,
    }
}
