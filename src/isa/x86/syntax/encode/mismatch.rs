//! Why no form takes an instruction's operands, and what to write instead.

use iced_x86::{Mnemonic, Register};

use super::super::instruction::{Instruction, Operand, Syntax};
use super::super::registers;
use super::forms::{self, Form, Slot};
use super::matcher;
use super::wording::{self, bytes, either, example, name, size_spelling};
use crate::asm::Problem;

pub(crate) fn explain(instruction: &Instruction, bits: u32) -> Problem {
    let forms = forms::of(instruction.operation.mnemonic, bits);
    wide_register(instruction, bits)
        .or_else(|| other_width(instruction, forms, bits))
        .or_else(|| instruction_pointer(instruction))
        .or_else(|| operand_count(instruction, forms))
        .or_else(|| stack_size(instruction, bits))
        .or_else(|| misplaced_operand(instruction, bits))
        .or_else(|| sizes_differ(instruction, bits))
        .or_else(|| register_size(instruction, bits))
        .unwrap_or_else(|| wrong_operands(instruction, forms))
}

pub(crate) fn wide_register(instruction: &Instruction, bits: u32) -> Option<Problem> {
    let mut registers = instruction.operands.iter().flat_map(Operand::registers);
    let wide = registers.find(|&one| bits == 32 && registers::needs_64_bits(one))?;
    let quoted = |one| format!("`{}`", wording::register(instruction.syntax, one));
    let problem = Problem::new(format!(
        "{} exists only in 64-bit code, and this is 32-bit x86",
        quoted(wide)
    ));
    let narrow = registers::resized(wide, 4)
        .filter(|&one| wide.is_gpr64() && !registers::needs_64_bits(one));
    Some(problem.with_help(narrow.map(|narrow| format!("use {}", quoted(narrow)))))
}

fn other_width(instruction: &Instruction, forms: &[Form], bits: u32) -> Option<Problem> {
    use Mnemonic::*;
    let name = name(instruction);
    if bits == 32 && instruction.operation.size == 8 {
        let problem = Problem::new("the suffix `q` means 64 bits, and this is 32-bit x86");
        return Some(problem.with_help(format!("write `{name}l`")));
    }
    let problem = Problem::new(format!("`{name}` does not exist in {bits}-bit code"));
    forms
        .is_empty()
        .then(|| match instruction.operation.mnemonic {
            Pusha | Pushad | Popa | Popad => {
                problem.with_help("push and pop the registers that you need, one by one".to_owned())
            }
            Pushfd | Popfd | Pushfq | Popfq => {
                problem.with_help("use `pushf` and `popf`".to_owned())
            }
            Cqo => problem.with_help("use `cdq`, which extends eax into edx".to_owned()),
            Jcxz | Jrcxz => problem.with_help("use `jecxz`".to_owned()),
            _ => problem,
        })
}

fn instruction_pointer(instruction: &Instruction) -> Option<Problem> {
    let mut registers = instruction.operands.iter().filter_map(Operand::register);
    let pointer = wording::register(instruction.syntax, registers.find(|one| one.is_ip())?);
    Some(
        Problem::new(format!("`{pointer}` cannot be an operand")).with_help(
            "`jmp`, `call` and `ret` change it; for an address in the code, use a label".to_owned(),
        ),
    )
}

fn operand_count(instruction: &Instruction, forms: &[Form]) -> Option<Problem> {
    let name = name(instruction);
    if instruction.operation.any_size {
        let stem = &name.as_str()[..name.as_str().len() - 1];
        let problem = Problem::new(format!("`{stem}` needs a size"));
        return Some(
            problem.with_help(format!("write `{stem}b` for bytes, or `{stem}w` for words")),
        );
    }
    let mut counts: Vec<usize> = forms.iter().map(|form| form.slots.len()).collect();
    counts.sort_unstable();
    counts.dedup();
    let given = instruction.operands.len();
    if counts.contains(&given) {
        return None;
    }
    let wanted = match counts[..] {
        [0] => "no operands".to_owned(),
        [1] => "1 operand".to_owned(),
        _ => format!("{} operands", either(counts.iter().map(usize::to_string))),
    };
    let problem = Problem::new(format!("`{name}` takes {wanted}, but has {given}"));
    Some(match instruction.operation.mnemonic {
        Mnemonic::Mul => problem.with_help("`mul` multiplies the accumulator by its operand; `imul` can take two".to_owned()),
        Mnemonic::Div | Mnemonic::Idiv => problem.with_help(format!(
            "`{name}` divides edx:eax (or rdx:rax) by its operand, and leaves the quotient in eax and the remainder in edx"
        )),
        _ => problem.with_help(shapes(instruction, forms)),
    })
}

/// `push`, `pop`, `call` and `jmp` work on whole registers.
fn stack_size(instruction: &Instruction, bits: u32) -> Option<Problem> {
    use Mnemonic::*;
    let (name, syntax) = (name(instruction), instruction.syntax);
    let whole = bits as u16 / 8;
    let (Push | Pop | Call | Jmp, &[operand]) =
        (instruction.operation.mnemonic, &instruction.operands[..])
    else {
        return None;
    };
    let size = operand.size().max(instruction.operation.size);
    let problem = Problem::new(format!(
        "`{name}` works on {} in {bits}-bit code, and {} is {}",
        bytes(whole),
        match operand {
            Operand::Register(_) => wording::operand_kind(syntax, &operand),
            _ => "this operand".to_owned(),
        },
        bytes(size)
    ));
    let help = match operand {
        _ if size == 0 || size == whole => return None,
        Operand::Register(one) => {
            example(syntax, name.as_str(), &[registers::resized(one, whole)?])
        }
        _ => format!("`{}`", size_spelling(instruction, whole)),
    };
    Some(problem.with_help(format!("use {help}")))
}

fn misplaced_operand(instruction: &Instruction, bits: u32) -> Option<Problem> {
    use Mnemonic::*;
    use Operand::{Immediate, Memory, Register as Reg};
    let (name, syntax) = (name(instruction), instruction.syntax);
    let (first, last) = match syntax {
        Syntax::Att => ("last", "first"),
        _ => ("first", "last"),
    };
    let into_register = "`mov` it into a register first, and use the register here";
    let takes_it_in_register = |index: usize| {
        let mut changed = instruction.clone();
        [Register::EAX, Register::RAX, Register::AX, Register::AL]
            .into_iter()
            .any(|one| {
                changed.operands[index] = Reg(one);
                matcher::possible(&changed, bits).next().is_some()
            })
    };
    let (message, help) = match (instruction.operation.mnemonic, &instruction.operands[..]) {
        (_, [Memory(_), Memory(_)]) => (
            format!("`{name}` cannot have two memory operands"),
            match syntax {
                Syntax::Att => "load one into a register first; a number or label with no `$` before it means memory",
                _ => "load one into a register first",
            }
            .to_owned(),
        ),
        (Cmp | Test, [Immediate(_), _]) => (
            format!("`{name}` can have a constant only as its {last} operand"),
            "swap the operands, and mirror the condition of the jump that follows".to_owned(),
        ),
        (Mul | Imul | Div | Idiv, [Immediate(_)]) => {
            (format!("`{name}` cannot take a constant as its only operand"), into_register.to_owned())
        }
        (_, [Immediate(constant), ..]) if takes_it_in_register(0) || constant.value.is_address() => (
            format!("the {first} operand of `{name}` is where the result goes, so it cannot be a constant"),
            match (syntax, constant.value.is_address()) {
                (Syntax::Att, true) => "to store at a label, leave out the `$`".to_owned(),
                (_, true) => "this is no register, and a label alone is its address; to store there, put it in brackets".to_owned(),
                _ => format!("in this syntax the destination comes {first}"),
            },
        ),
        (Shl | Shr | Sar | Rol | Ror | Rcl | Rcr, [_, count @ (Reg(_) | Memory(_))]) if count.register() != Some(Register::CL) => (
            format!("the count of `{name}` must be a constant or `{}`", wording::register(syntax, Register::CL)),
            "move the count into ecx first".to_owned(),
        ),
        (Lea, [Reg(_), Reg(_) | Immediate(_)]) => (
            "`lea` takes an address in the form of a memory operand".to_owned(),
            "to copy a register or a constant, use `mov`".to_owned(),
        ),
        // Memory may stand first, with a register of another size.
        (_, [Memory(_), Reg(_)]) if takes_it_in_register(1) => return None,
        (_, [Memory(_), ..]) if takes_it_in_register(0) => (
            format!("the {first} operand of `{name}` must be a register"),
            "work in a register, and store it with `mov`".to_owned(),
        ),
        (_, [_, Immediate(_)]) if takes_it_in_register(1) && !takes_constant(instruction, bits) => {
            (format!("`{name}` cannot take a constant"), into_register.to_owned())
        }
        _ => return None,
    };
    Some(Problem::new(message).with_help(help))
}

fn takes_constant(instruction: &Instruction, bits: u32) -> bool {
    let forms = forms::of(instruction.operation.mnemonic, bits).iter();
    forms
        .flat_map(|form| &form.slots)
        .any(|slot| matches!(slot, Slot::Immediate { .. }))
}

fn sizes_differ(instruction: &Instruction, bits: u32) -> Option<Problem> {
    let (name, syntax) = (name(instruction), instruction.syntax);
    let operation = instruction.operation;
    let describe = |operand: &Operand| match operand {
        Operand::Register(_) => wording::operand_kind(syntax, operand),
        Operand::Memory(_) => "the memory operand".to_owned(),
        Operand::Immediate(_) => "the constant".to_owned(),
    };
    let mut unsuffixed = instruction.clone();
    (unsuffixed.operation.size, unsuffixed.operation.source_size) = (0, 0);
    if let Some(form) = matcher::possible(&unsuffixed, bits).next()
        && let Some(register) = instruction
            .operands
            .iter()
            .find(|one| one.register().is_some())
    {
        let right = match operation.source_size {
            0 => form.size,
            _ => instruction
                .operands
                .last()?
                .register()
                .map_or(operation.source_size, |one| one.size() as u16),
        };
        let register = instruction
            .operands
            .last()
            .filter(|last| operation.source_size != 0 && last.register().is_some())
            .unwrap_or(register);
        let (register, size) = (describe(register), bytes(register.size()));
        return Some(
            Problem::new(format!(
                "the suffix does not suit the operands: {register} is {size}"
            ))
            .with_help(format!(
                "write `{}`, or use registers of the suffix's size",
                size_spelling(instruction, right)
            )),
        );
    }
    let [to, from] = &instruction.operands[..] else {
        return None;
    };
    let general = |operand: &Operand| operand.register().is_none_or(Register::is_gpr);
    if to.size() == 0
        || from.size() == 0
        || to.size() == from.size()
        || !general(to)
        || !general(from)
    {
        return None;
    }
    if operation.mnemonic == Mnemonic::Movzx && from.size() == 4 {
        let half = wording::register(syntax, registers::resized(to.register()?, 4)?);
        let problem = Problem::new("`movzx` cannot extend 4 bytes");
        return Some(
            problem.with_help(format!("a `mov` to `{half}` already clears the upper half")),
        );
    }
    let problem = Problem::new(format!(
        "the operands of `{name}` differ in size: {} is {}, and {} is {}",
        describe(to),
        bytes(to.size()),
        describe(from),
        bytes(from.size())
    ));
    let resized = |one: &Operand, like: &Operand| {
        let register = registers::resized(one.register()?, like.size())?;
        let usable = bits == 64 || !registers::needs_64_bits(register);
        usable.then(|| format!("use `{}`", wording::register(syntax, register)))
    };
    let widen = (to.size() > from.size() && !from.is_immediate())
        .then(|| "widen the smaller one with `movzx` (unsigned) or `movsx` (signed)".to_owned());
    let remedies = resized(from, to)
        .filter(|_| widen.is_none() || operation.size == to.size())
        .or_else(|| resized(to, from));
    let help = remedies
        .into_iter()
        .chain(widen)
        .collect::<Vec<_>>()
        .join(", or ");
    Some(if help.is_empty() {
        problem
    } else {
        problem.with_help(help)
    })
}

/// Another part of the same register would do, or another instruction for this kind of register.
fn register_size(instruction: &Instruction, bits: u32) -> Option<Problem> {
    let problem = wrong_operands(instruction, &[]);
    let mut registers = instruction.operands.iter().filter_map(Operand::register);
    if instruction.operation.mnemonic == Mnemonic::Mov && registers.any(Register::is_xmm) {
        let help =
            "use `movss` or `movsd` for a float, and `movd` or `movq` with a general register";
        return Some(problem.with_help(help.to_owned()));
    }
    let works = |(index, operand): (usize, &Operand)| {
        let parts = [4, 8, 1, 2].map(|size| registers::resized(operand.register()?, size));
        parts.into_iter().flatten().find(|&part| {
            let mut changed = instruction.clone();
            changed.operands[index] = Operand::Register(part);
            (bits == 64 || !registers::needs_64_bits(part))
                && matcher::possible(&changed, bits).next().is_some()
        })
    };
    let part = instruction.operands.iter().enumerate().find_map(works)?;
    Some(problem.with_help(format!(
        "use `{}`",
        wording::register(instruction.syntax, part)
    )))
}

pub(crate) fn wrong_operands(instruction: &Instruction, forms: &[Form]) -> Problem {
    let mut given: Vec<String> = (instruction.operands.iter())
        .map(|operand| wording::operand_kind(instruction.syntax, operand))
        .collect();
    if instruction.syntax == Syntax::Att {
        given.reverse();
    }
    let problem = Problem::new(format!(
        "`{}` cannot take {}",
        name(instruction),
        given.join(" and ")
    ));
    if forms.is_empty() {
        problem
    } else {
        problem.with_help(shapes(instruction, forms))
    }
}

fn shapes(instruction: &Instruction, forms: &[Form]) -> String {
    const MOST: usize = 5;
    let name = name(instruction);
    let is_special = |slot: &Slot| match *slot {
        Slot::Register { first, .. } => {
            first.is_segment_register() || first.is_cr() || first.is_dr()
        }
        other => other == Slot::Offset,
    };
    let mut shapes = Vec::new();
    for form in forms
        .iter()
        .filter(|form| !form.slots.iter().any(is_special))
    {
        let shape = format!("{name} {}", wording::shape(instruction.syntax, form));
        let shape = format!("`{}`", shape.trim_end());
        let uses_accumulator = form.slots.iter().any(|slot| {
            matches!(slot, Slot::Register { first, last, .. } if first == last && first.full_register() == Register::RAX)
        });
        if !shapes.contains(&shape) && (!uses_accumulator || forms.len() <= 2 * MOST) {
            shapes.push(shape);
        }
    }
    shapes.truncate(MOST);
    format!("it is written {}", either(shapes))
}
