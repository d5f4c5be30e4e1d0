//! What RISC-V adds to the shared assembler: `%hi` and its kin, and a few directives.

use rustc_hash::FxHashMap;

use super::base::Base;
use super::dialect::Dialect;
use super::table::{high, low};
use super::{RiscV, registers};
use crate::asm::gnu::{Kind, Statement, Style, Target, Vocabulary};
use crate::asm::{
    BinaryOp, Builder, Expr, Operand, Parsed, Problem, SectionKind, SourceFile, SymbolId, UnaryOp,
    did_you_mean, shown,
};
use crate::isa::runtime::library;
use crate::isa::runtime::linux::Numbering;
use crate::machine::Width;

pub(crate) struct Assembler {
    base: Base,
    dialect: Dialect,
    /// For the label of an `auipc`, the distance that its `%pcrel_hi` takes a part of.
    distances: FxHashMap<SymbolId, SymbolId>,
    /// The label that the last `%pcrel_hi` named, which QtRvSim's `%pcrel_lo` names again.
    last_target: Option<(SymbolId, Expr)>,
    /// The address of an `.org` that nothing has followed yet.
    origin: Option<u64>,
}

impl Assembler {
    pub(crate) fn new(RiscV { base, dialect }: RiscV) -> Self {
        Self {
            base,
            dialect,
            distances: FxHashMap::default(),
            last_target: None,
            origin: None,
        }
    }

    fn operand(&mut self, statement: &mut Statement) -> Parsed<Option<Operand>> {
        match (statement.peek().kind, statement.peek_at(1).kind) {
            (Kind::Percent, Kind::Name) => self.relocation(statement).map(Some),
            // GNU ld defines this, for start-up code to load.
            (Kind::Name, _) if statement.text(statement.peek()) == b"__global_pointer$" => {
                statement.take();
                let address = self.dialect.memory_map().global_pointer;
                Ok(Some(Operand::Leaf(Expr::Number(address as i64))))
            }
            // There is no dynamic linker for `@plt` to go through.
            (Kind::Name, Kind::At) => {
                let name = statement.leaf()?;
                statement.take();
                statement.name()?;
                Ok(Some(Operand::Leaf(name)))
            }
            _ => Ok(None),
        }
    }

    fn relocation(&mut self, statement: &mut Statement) -> Parsed<Operand> {
        let first = statement.at;
        statement.take();
        let (part, value): (fn(i64) -> i64, _) = match statement.name()? {
            b"hi" => return Ok(Operand::Prefix(UnaryOp::Apply(high))),
            b"lo" => return Ok(Operand::Prefix(UnaryOp::Apply(low))),
            b"pcrel_hi" => (high, self.distance_from_here(statement)?),
            b"pcrel_lo" => (low, self.distance_from_label(statement)?),
            other => {
                let name = format!("%{}", shown(other));
                let help = did_you_mean(&name, ["%hi", "%lo", "%pcrel_hi", "%pcrel_lo"]);
                let message =
                    format!("`{name}` is neither an operator nor a parameter of a macro here");
                return Err(Problem::new(message)
                    .at(statement.columns_from(first))
                    .with_help(help));
            }
        };
        Ok(Operand::Leaf(Expr::unary(UnaryOp::Apply(part), value)))
    }

    fn distance_from_here(&mut self, statement: &mut Statement) -> Parsed<Expr> {
        let target = bracketed(statement)?;
        let builder = &mut *statement.builder;
        let distance = Expr::binary(BinaryOp::Subtract, target.clone(), builder.here());
        if let Expr::Symbol(label) = target {
            self.last_target = Some((label, distance.clone()));
        }
        for label in builder.labels_here().to_vec() {
            let symbol = self.distance_at(label, builder);
            builder.define_symbol(symbol, distance.clone());
        }
        Ok(distance)
    }

    fn distance_from_label(&mut self, statement: &mut Statement) -> Parsed<Expr> {
        let first = statement.at;
        let inside = bracketed(statement)?;
        let columns = statement.columns_from(first);
        let (label, addend) = match &inside {
            Expr::Binary(BinaryOp::Add, sides) => (&sides[0], sides[1].clone()),
            label => (label, Expr::Number(0)),
        };
        let &Expr::Symbol(label) = label else {
            return Err(Problem::new("`%pcrel_lo` takes the label of an `auipc`").at(columns));
        };
        let distance = match &self.last_target {
            Some((target, distance)) if *target == label => distance.clone(),
            _ => {
                let symbol = self.distance_at(label, statement.builder);
                statement.builder.use_symbol(symbol, columns)
            }
        };
        Ok(Expr::binary(BinaryOp::Add, distance, addend))
    }

    fn distance_at(&mut self, label: SymbolId, builder: &mut Builder) -> SymbolId {
        *self
            .distances
            .entry(label)
            .or_insert_with(|| builder.hidden_symbol("%pcrel_hi at this label"))
    }
}

fn bracketed(statement: &mut Statement) -> Parsed<Expr> {
    statement.expect(Kind::Open, "`(`")?;
    let inside = statement.lone_expr()?;
    statement.expect(Kind::Close, "`)`")?;
    Ok(inside)
}

/// A bit for each register that a line has for its label, as GNU as and RARS allow: `zero:`.
fn labelled_registers(text: &[u8]) -> u32 {
    const MOST_BEFORE_COLON: usize = 16;
    let labelled = memchr::memchr_iter(b':', text).filter_map(|colon| {
        let before = &text[colon.saturating_sub(MOST_BEFORE_COLON)..colon];
        registers::named(before.rsplit(|&byte| byte == b'\n').next()?.trim_ascii())
    });
    labelled.fold(0, |bits, (_, number)| bits | 1 << number)
}

impl Target for Assembler {
    fn begin_unit(&mut self, file: &SourceFile) -> Style {
        Style {
            labelled_registers: labelled_registers(&file.text),
            ..self.dialect.style()
        }
    }

    fn instruction(&mut self, statement: &mut Statement) -> Parsed<()> {
        self.origin = None;
        self.base
            .syntax
            .assemble(statement, &mut |statement| self.operand(statement))
    }

    fn directive(&mut self, name: &[u8], statement: &mut Statement) -> Parsed<bool> {
        match (name, self.origin.take()) {
            // A compiler signs its work. By hand, a call of `exit` or `strlen` with no such label
            // is a mistake, as it is in RARS.
            (b".ident", _) => statement.style.library = true,
            (b".org", _) if self.dialect == Dialect::QtRvSim => {
                self.origin = statement.constant().ok().map(|address| address as u64);
                return Ok(false);
            }
            // QtRvSim has one address counter, so an `.org` holds for the section that follows it.
            (b".text" | b".data" | b".bss", Some(address)) => {
                let kind = SectionKind::of_name(name).unwrap_or(SectionKind::Data);
                statement.builder.section_at(name, kind, address)?;
            }
            (b".data_start", _) if self.dialect == Dialect::Venus => {
                let address = statement.constant()? as u64;
                let builder = &mut *statement.builder;
                let (before, kind) = (builder.current_section(), builder.section_kind());
                builder.section_at(b".data", SectionKind::Data, address)?;
                if kind != SectionKind::Data {
                    builder.resume_section(before);
                }
            }
            (b".insn", _) => {
                let help = "write the instruction's bits with `.word`".to_owned();
                return Err(Problem::new("`.insn` is not offered").with_help(help));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn predefined(&self) -> &'static [(&'static str, u32)] {
        match self.base.abi.word {
            Width::W64 => &[("__riscv", 1), ("__riscv_xlen", 64), ("__LP64__", 1)],
            _ => &[("__riscv", 1), ("__riscv_xlen", 32)],
        }
    }

    fn linux_calls(&self) -> Vec<(&'static str, u64)> {
        Numbering::Generic.calls()
    }

    fn vocabulary(&self) -> &'static dyn Vocabulary {
        self.base.syntax
    }

    fn is_mnemonic(&self, name: &[u8]) -> bool {
        self.base.syntax.is_mnemonic(name)
    }

    fn is_register(&self, name: &[u8]) -> bool {
        registers::named(name).is_some()
    }

    fn library(&self, name: &str) -> Option<u64> {
        library::locate(self.base.platform, name)
    }
}
