//! x86's handbook, in the words of one syntax.

mod directives;
mod floats;
mod forms;
mod habits;
mod integers;
mod memory;

use std::sync::{LazyLock, OnceLock};

use iced_x86::{Mnemonic, Register};

use super::instruction::{Operation, Syntax};
use super::mnemonics;
use super::word::Word;
use crate::asm::gnu::Style;
use crate::isa::Abi;
use crate::isa::handbook::{
    self, DirectiveHelp, Form, Habits, Handbook, MemoryWord, RegisterHelp, SystemCall,
    gnu_directives, look_up,
};
use crate::isa::runtime::linux::{Numbering, SERVICES};

pub(crate) struct X86Handbook {
    pub abi: &'static Abi,
    pub syntax: Syntax,
}

#[rustfmt::skip]
const NOTES: &[(&str, &str)] = &[
    ("eax rax", "The accumulator, which `mul` and `div` use, and which takes the number of a system call."),
    ("ecx rcx", "The counter of `loop` and `rep`."),
    ("edx rdx", "The high half for `mul` and `div`, and the remainder of a division."),
    ("esi rsi", "Where string instructions read."),
    ("edi rdi", "Where string instructions write."),
    ("ebp rbp", "The frame pointer, where one is kept."),
    ("st0", "The top of the x87 stack."),
];

/// The names that only GNU as knows, or that only its users write.
const ATT_NAMES: &str = "cbtw cwtl cltq cwtd cltd cqto movzbw movzbl movzbq movzwl movzwq movsbw \
    movsbl movsbq movswl movswq movslq movsl cmpsl lodsl stosl scasl";

impl X86Handbook {
    fn bits(&self) -> u32 {
        self.abi.word.bits()
    }

    fn prefix(&self) -> &'static str {
        if self.syntax == Syntax::Att { "%" } else { "" }
    }

    /// What a name can stand for. In GNU as, `movq` is `mov` too.
    fn operations(&self, name: &str) -> Vec<Operation> {
        let word = Word::new(name.as_bytes());
        let found = match self.syntax {
            Syntax::Nasm => mnemonics::plain(&word),
            _ => mnemonics::gnu(&word),
        };
        let also = (self.syntax == Syntax::Att && word.as_bytes() == b"movq").then(|| Operation {
            size: 8,
            ..Mnemonic::Mov.into()
        });
        let can_run = |operation: &Operation| sentence(operation.mnemonic).is_some();
        found
            .into_iter()
            .chain(also)
            .filter(can_run)
            .rev()
            .collect()
    }

    /// The suffixes that say something about an instruction, in AT&T syntax.
    fn suffixed(&self, name: &str) -> Vec<String> {
        let suffixes: &[&str] = match name.starts_with('f') {
            true => &["s", "l", "t", "ll"],
            false => &["b", "w", "l", "q"],
        };
        let mnemonic = |name: &str| self.operations(name).first().map(|it| it.mnemonic);
        let forms = self.forms(name);
        let is_vector = forms.iter().any(|form| form.display.contains("xmm"));
        if is_vector && !name.starts_with("cvt") {
            return Vec::new();
        }
        let whole = forms.len();
        let narrows = |spelt: &String| {
            mnemonic(spelt) == mnemonic(name) && (1..whole).contains(&self.forms(spelt).len())
        };
        let spelt = suffixes.iter().map(|suffix| format!("{name}{suffix}"));
        spelt.filter(narrows).collect()
    }
}

impl Handbook for X86Handbook {
    fn syntax(&self) -> &'static str {
        match self.syntax {
            Syntax::Nasm => "nasm",
            Syntax::Att => "att",
            Syntax::Intel => "intel",
        }
    }

    fn memory_words(&self) -> &'static [MemoryWord] {
        memory::words(self.syntax, self.bits())
    }

    fn mnemonics(&self) -> Vec<String> {
        let is_att = self.syntax == Syntax::Att;
        let mut names: Vec<_> = mnemonics::names().iter().map(Word::to_string).collect();
        names.retain(|name| !ATT_NAMES.split(' ').any(|att| att == name));
        names.extend(ATT_NAMES.split(' ').filter(|_| is_att).map(String::from));
        names.retain(|name| !self.forms(name).is_empty());
        if is_att {
            let suffixed: Vec<_> = names.iter().flat_map(|name| self.suffixed(name)).collect();
            names.extend(suffixed);
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    fn describe(&self, mnemonic: &str) -> Option<String> {
        let prefix = look_up(integers::PREFIXES, &mnemonic.to_ascii_lowercase());
        let operation = || {
            let operation = *self.operations(mnemonic).first()?;
            // Each of these names stands for two instructions, unless its spelling tells which.
            sentence(match operation.mnemonic {
                Mnemonic::Movsd if forms::is_on_strings(operation) => Mnemonic::Movsb,
                Mnemonic::Cmpsd if forms::is_on_strings(operation) => Mnemonic::Cmpsb,
                Mnemonic::Cmpsd if operation.predicate.is_some() => return by_family("cmpsd"),
                mnemonic => mnemonic,
            })
            .map(str::to_owned)
        };
        prefix.map(str::to_owned).or_else(operation)
    }

    fn forms(&self, mnemonic: &str) -> Vec<Form> {
        let name = mnemonic.to_ascii_lowercase();
        let of = |operation| forms::of(&name, operation, self.syntax, self.bits());
        self.operations(&name).into_iter().flat_map(of).collect()
    }

    fn directives(&self) -> Vec<DirectiveHelp> {
        let own = |rows: &[_]| handbook::directives(rows.iter().copied());
        match self.syntax {
            Syntax::Nasm => own(directives::NASM),
            _ => [gnu_directives(&Style::GNU), own(directives::GNU)].concat(),
        }
    }

    fn habits(&self) -> &'static Habits {
        match self.syntax {
            Syntax::Nasm => &habits::NASM,
            Syntax::Att => &habits::ATT,
            Syntax::Intel => &habits::INTEL,
        }
    }

    fn registers(&self) -> Vec<RegisterHelp> {
        let prefix = self.prefix();
        let mut all = handbook::registers(self.abi, prefix, NOTES);
        let x87 = |register| format!("{prefix}{}", forms::register_name(register, self.syntax));
        // The ABI tells only what the machine's slots hold of the float registers.
        for register in &mut all {
            match (register.float, register.names[0].contains("xmm")) {
                (true, true) => register.bits = 128,
                (true, false) => {
                    register.bits = 80;
                    register.names = vec![x87(Register::ST0), format!("{prefix}st")];
                }
                _ if register.bits == 32 && self.bits() == 64 => {
                    register.summary += " Writing it clears the upper half.";
                }
                _ => {}
            }
        }
        let unslotted = |name, bits, float, summary| RegisterHelp {
            names: vec![name],
            bits,
            float,
            field: None,
            summary,
        };
        all.extend((1..8).map(|depth: u32| {
            let summary = format!("The x87 register {depth} below the top of its stack.");
            unslotted(x87(Register::ST0 + depth), 80, true, summary)
        }));
        if self.bits() == 64 {
            let summary = "The address of the next instruction, as the base of an address.";
            all.push(unslotted(
                format!("{prefix}rip"),
                64,
                false,
                summary.to_owned(),
            ));
        }
        all
    }

    fn system_calls(&self) -> Vec<SystemCall> {
        let interrupt = if self.syntax == Syntax::Att {
            "int $0x80"
        } else {
            "int 0x80"
        };
        let gates = [
            (Numbering::X86_64, "syscall", ["rax", "rdi", "rsi", "rdx"]),
            (Numbering::I386, interrupt, ["eax", "ebx", "ecx", "edx"]),
        ];
        let open = gates.into_iter().skip(usize::from(self.bits() == 32));
        let through = |(numbering, instruction, registers): (_, _, [&str; 4])| {
            let registers = registers.map(|name| format!("{}{name}", self.prefix()));
            SERVICES.iter().filter_map(move |service| {
                Some(SystemCall {
                    instruction,
                    register: registers[0].clone(),
                    number: service.numbers[numbering as usize]?.into(),
                    name: service.name,
                    summary: handbook::linux::describe(service.name, &registers),
                })
            })
        };
        open.flat_map(through).collect()
    }
}

fn sentence(mnemonic: Mnemonic) -> Option<&'static str> {
    static KNOWN: LazyLock<Vec<OnceLock<Option<String>>>> =
        LazyLock::new(|| Mnemonic::values().map(|_| OnceLock::new()).collect());
    let find = || {
        let name = Word::of_variant(mnemonic);
        let mut tables = [integers::SENTENCES, floats::SENTENCES].into_iter();
        let plain = tables.find_map(|table| look_up(table, name.as_str()));
        plain
            .map(str::to_owned)
            .or_else(|| by_family(name.as_str()))
    };
    KNOWN[mnemonic as usize].get_or_init(find).as_deref()
}

/// The sentence of a name's stem, filled in with what its ending means.
fn by_family(name: &str) -> Option<String> {
    let family = |stems, endings: &[(&str, &str)]| {
        endings.iter().find_map(|(ending, meaning)| {
            Some(look_up(stems, name.strip_suffix(ending)?)?.replace("{}", meaning))
        })
    };
    const CONDITIONAL: &[(&str, &str)] = &[
        ("j", "Jumps if {}."),
        ("set", "Sets a byte to 1 if {}, or else to 0."),
        ("cmov", "Copies the source to a register if {}."),
    ];
    family(CONDITIONAL, integers::CONDITIONS)
        .or_else(|| family(floats::BY_SHAPE, floats::SHAPES))
        .or_else(|| family(floats::BY_LANE, floats::LANES))
}
