//! Plugs MIPS into the shared assembler.

use super::memory::{DATA, EXTERN, KERNEL_DATA, KERNEL_TEXT, TEXT};
use super::step::Action;
use super::{Branches, Dialect, advice, delay, registers, table};
use crate::asm::gnu::{self, Kind, Statement, Style, Target, Token, Vocabulary};
use crate::asm::{
    Analysis, Layout, LineKind, Mnemonic, Operand, Options, Parsed, Problem, SourceFile, Sources,
    UnaryOp,
};
use crate::isa::risc::{Syntax, Table};

pub(crate) static SYNTAX: Syntax<Action> = Syntax {
    table: Table::new(table::FAMILIES),
    register: registers::named,
    explain_name: advice::on_name,
    advise: advice::on_statement,
};

const LAYOUT: Layout = Layout {
    data: Some(DATA),
    apart: &[
        (".extern", EXTERN),
        (".ktext", KERNEL_TEXT),
        (".kdata", KERNEL_DATA),
    ],
    // Nothing is there, yet a branch can reach it.
    undefined: TEXT - 4,
    explain_undefined: advice::on_name,
    ..Layout::starting_at(TEXT)
};

/// Directives of the old MIPS compilers, which SPIM reads and ignores.
const IGNORED: &str = ".alias .asm0 .bgnb .endb .livereg .noalias .struct .verstamp .vreg";

pub(super) fn assemble(
    sources: &mut Sources,
    dialect: Dialect,
    branches: Branches,
    mut options: Options,
) -> Analysis {
    options.allow_undefined |= dialect == Dialect::Spim;
    let mut analysis = gnu::assemble(
        sources,
        options,
        LAYOUT,
        &mut Reader::new(dialect, branches),
    );
    if branches == Branches::Delayed {
        let image = &mut analysis.image;
        let doubts: Vec<_> = delay::warnings(image).collect();
        image.warnings.extend(doubts);
        image.warnings.sort_by_key(|warning| warning.loc);
    }
    analysis
}

pub(crate) fn style(dialect: Dialect) -> Style {
    Style {
        c_precedence: true,
        octal: dialect == Dialect::Mars,
        keep_unknown_escapes: true,
        ..Style::TEACHING
    }
}

struct Reader {
    dialect: Dialect,
    branches: Branches,
    /// After `.set reorder`, a delay slot is the assembler's to fill.
    reorders: bool,
    /// Whether the last instruction was a branch or a jump.
    after_branch: bool,
    told_of_slots: bool,
}

impl Reader {
    fn new(dialect: Dialect, branches: Branches) -> Self {
        Self {
            dialect,
            branches,
            reorders: false,
            after_branch: false,
            told_of_slots: false,
        }
    }

    /// Says, once, that work put in a delay slot is not done there. A label marks other code.
    fn check_delay_slot(&mut self, statement: &mut Statement) {
        let name = Mnemonic::new(statement.mnemonic());
        let branches = delay::is_branch(name.as_str());
        let in_slot = std::mem::replace(&mut self.after_branch, branches);
        let is_zero = |token: &Token| {
            token.kind == Kind::Comma || matches!(statement.text(*token), b"0" | b"$0" | b"$zero")
        };
        let is_nop = name.as_str().ends_with("nop")
            || name.as_str() == "sll" && statement.tokens[1..].iter().all(is_zero);
        let builder = &mut *statement.builder;
        if in_slot
            && !is_nop
            && !self.told_of_slots
            && builder.labels_here().is_empty()
            && !builder.is_borrowing()
        {
            self.told_of_slots = true;
            let message = "this instruction fills a delay slot, but delay slots are off here, even after `.set noreorder`";
            let help = "a branch or jump takes effect at once: do this work before it, and leave `nop` in the slot";
            builder.warn(Problem::new(message).with_help(help.to_owned()));
        }
    }
}

impl Target for Reader {
    fn begin_unit(&mut self, _: &SourceFile) -> Style {
        (self.after_branch, self.reorders) = (false, false);
        style(self.dialect)
    }

    fn instruction(&mut self, statement: &mut Statement) -> Parsed<()> {
        let has_slots = self.branches == Branches::Delayed;
        if statement.style.fills_slots && !has_slots {
            self.check_delay_slot(statement);
        }
        SYNTAX.assemble(statement, &mut address_half)?;
        if has_slots
            && self.reorders
            && delay::is_branch(Mnemonic::new(statement.mnemonic()).as_str())
        {
            statement.builder.mark(b"nop", LineKind::Instruction);
            statement.builder.bytes(&[0; 4]);
        }
        Ok(())
    }

    fn directive(&mut self, name: &[u8], statement: &mut Statement) -> Parsed<bool> {
        if let (b".set", option @ (b"reorder" | b"noreorder")) =
            (name, statement.text(statement.peek()))
        {
            statement.style.fills_slots = option == b"noreorder";
            (self.after_branch, self.reorders) = (false, option == b"reorder");
        }
        if name == b".lab" {
            let label = statement.name()?;
            return statement.builder.define_label(label).map(|()| true);
        }
        Ok(IGNORED.split(' ').any(|ignored| ignored.as_bytes() == name))
    }

    fn vocabulary(&self) -> &'static dyn Vocabulary {
        &SYNTAX
    }

    fn is_mnemonic(&self, name: &[u8]) -> bool {
        SYNTAX.is_mnemonic(name)
    }

    fn is_register(&self, name: &[u8]) -> bool {
        registers::named(name).is_some()
    }
}

/// Takes `%hi` or `%lo`. The low half is signed, and the high half makes up for that.
fn address_half(statement: &mut Statement) -> Parsed<Option<Operand>> {
    let half: fn(i64) -> i64 = match (statement.peek().kind, statement.text(statement.peek_at(1))) {
        (Kind::Percent, b"hi") => |address| address.wrapping_add(0x8000) >> 16 & 0xFFFF,
        (Kind::Percent, b"lo") => |address| (address as i16).into(),
        _ => return Ok(None),
    };
    statement.at += 2;
    Ok(Some(Operand::Prefix(UnaryOp::Apply(half))))
}
