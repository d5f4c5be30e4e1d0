//! Assembles one instruction: at once if its operands are known, or else when the layout settles.

use super::matching::fitting;
use super::operands::{Written, WrittenList};
use super::table::Form;
use super::{Bank, Emitter, Given, Kind, MAX_OPERANDS, Operand, Slot, Table};
use crate::asm::gnu::{OperandHook, Statement};
use crate::asm::{Deferred, Mnemonic, Parsed, Place, Problem, did_you_mean_if, shown};

/// An ISA's table, with the names and the advice that go with it.
pub(crate) struct Syntax<A: 'static> {
    pub table: Table<A>,
    pub register: fn(&[u8]) -> Option<(Bank, u8)>,
    /// Help for a name that looks like a slip for a register.
    pub explain_name: fn(&str) -> Option<String>,
    /// Help for a mnemonic that is unknown or does not take these operands, where the mistake is
    /// a common one. An unknown mnemonic comes with no operands.
    pub advise: fn(&str, &[Operand]) -> Option<String>,
}

impl<A> Syntax<A> {
    /// In any letter case.
    pub(crate) fn is_mnemonic(&self, name: &[u8]) -> bool {
        self.table
            .index()
            .contains_key(Mnemonic::new(name).as_str())
    }

    /// Does the work of [`crate::asm::gnu::Target::instruction`].
    pub(crate) fn assemble(
        &'static self,
        statement: &mut Statement,
        hook: OperandHook,
    ) -> Parsed<()> {
        let name = Mnemonic::new(statement.mnemonic());
        let Some((mnemonic, forms)) = self.table.index().get_key_value(name.as_str()) else {
            return Err(self.unknown(statement, name.as_str(), hook));
        };
        let mut read = |statement: &mut Statement, label| {
            statement.at = 1;
            let written = self.operands(statement, forms, hook, label)?;
            let found = fitting(forms, &written).next();
            match found {
                Some((form, operands)) => Ok((written, form, operands)),
                None => Err(self.mismatch(mnemonic, forms, &written, statement.line)),
            }
        };
        let (written, form, operands) = read(statement, None).or_else(|problem: Problem| {
            let mut labels = self.labels_like_registers(statement, forms).into_iter();
            labels
                .find_map(|label| read(statement, Some(label)).ok())
                .ok_or(problem)
        })?;
        if written.iter().all(|operand| operand.pending.is_none()) {
            let emitter = Emitter::run(self.table.index(), mnemonic, form, operands, 0);
            if !emitter.used_address() {
                statement.builder.bytes(&emitter.finish()?);
                return Ok(());
            }
        }
        let waiting = Waiting {
            syntax: self,
            mnemonic,
            forms,
            written,
        };
        statement.builder.defer(4, waiting);
        Ok(())
    }

    /// The tokens that name a register but may mean a label, as a function called `f1` does.
    fn labels_like_registers(&self, statement: &Statement, forms: &[Form]) -> Vec<usize> {
        let takes_float = |slot: &Slot| matches!(slot.kind, Kind::Register(Bank::Float));
        let is_short = forms
            .iter()
            .all(|form| form.slots.len() <= 2 && !form.slots.iter().any(takes_float));
        let may_be_label = |&index: &usize| {
            let name = statement.text(statement.tokens[index]);
            let Some((bank, number)) = (self.register)(name).filter(|_| !name.starts_with(b"$"))
            else {
                return false;
            };
            statement.style.compiled
                || statement.style.labelled_registers >> number & 1 == 1
                || statement.builder.is_defined(name)
                || is_short && bank == Bank::Float
        };
        (1..statement.tokens.len().min(2 * MAX_OPERANDS))
            .rev()
            .filter(may_be_label)
            .collect()
    }

    fn unknown(&self, statement: &mut Statement, name: &str, hook: OperandHook) -> Problem {
        let takes_operands = |candidate: &str| {
            let forms = &self.table.index()[candidate];
            statement.at = 1;
            let written = self.operands(statement, forms, hook, None);
            written.is_ok_and(|written| fitting(forms, &written).next().is_some())
        };
        let help = (self.advise)(name, &[])
            .or_else(|| did_you_mean_if(name, self.table.mnemonics(), takes_operands));
        let written = shown(statement.mnemonic());
        Problem::new(format!("there is no instruction `{written}`"))
            .at(statement.tokens[0].columns())
            .with_help(help)
    }
}

/// An instruction that depends on an address, its own or a label's.
struct Waiting<A: 'static> {
    syntax: &'static Syntax<A>,
    mnemonic: &'static str,
    forms: &'static [Form],
    written: WrittenList,
}

impl<A> Waiting<A> {
    fn emit(&self, place: &Place) -> Parsed<Emitter<'static>> {
        let mut settled = WrittenList::new();
        for written in &self.written {
            let mut operand = written.operand;
            if let Some(expr) = &written.pending {
                let value = place.value(expr)?;
                let given = if value.is_address() {
                    Given::Label
                } else {
                    Given::Constant
                };
                operand = Operand::number(value.number, given, self.syntax.table.word);
            }
            settled.push(Written {
                operand,
                pending: None,
                columns: written.columns.clone(),
            });
        }
        let (index, address) = (self.syntax.table.index(), place.address as u32);
        let mut attempts = fitting(self.forms, &settled)
            .map(|(form, operands)| Emitter::run(index, self.mnemonic, form, operands, address));
        let Some(first) = attempts.next() else {
            return Err(self
                .syntax
                .mismatch(self.mnemonic, self.forms, &settled, &[]));
        };
        // Where a target is out of reach, a later form may go the long way round.
        let further = first
            .has_failed()
            .then(|| attempts.find(|later| !later.has_failed()));
        Ok(further.flatten().unwrap_or(first))
    }
}

impl<A> Deferred for Waiting<A> {
    fn encode(&self, place: &Place, out: &mut Vec<u8>) -> Parsed<()> {
        out.extend(self.emit(place)?.finish()?);
        Ok(())
    }

    fn size(&self, place: &Place, _: &mut Vec<u8>) -> usize {
        self.emit(place).map_or(0, |emitter| emitter.size())
    }
}
