//! The handbook of a submission's syntax, kept for asking often.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Row;
use crate::asm::outline::{self, Notation, Outline, TokenKind};
use crate::asm::{Loc, SourceFile};
use crate::isa::handbook::{
    DirectiveHelp, Form, Habits, Handbook, OperandKind, RegisterHelp, SystemCall,
};
use crate::isa::{Abi, Isa};
use crate::machine::Slot;

pub(crate) struct Reference {
    pub abi: &'static Abi,
    pub(super) habits: &'static Habits,
    pub(super) directives: Vec<DirectiveHelp>,
    pub(super) services: Vec<SystemCall>,
    /// The registers that take the number of a system call.
    pub(super) service_registers: u128,
    registers: Vec<RegisterHelp>,
    by_name: FxHashMap<String, usize>,
    handbook: Box<dyn Handbook>,
    notation: Arc<dyn Notation>,
    forms: RefCell<FxHashMap<String, Rc<[Form]>>>,
}

impl Reference {
    pub(crate) fn new(isa: &dyn Isa, unit: &SourceFile) -> Self {
        let (handbook, abi) = (isa.handbook(unit), isa.abi());
        let (registers, calls) = (handbook.registers(), handbook.system_calls());
        let mut by_name = FxHashMap::default();
        for (index, register) in registers.iter().enumerate() {
            by_name.extend(register.names.iter().map(|name| (name.clone(), index)));
        }
        let fields = calls
            .iter()
            .take(1)
            .filter_map(|it| abi.field(&it.register));
        Self {
            abi,
            habits: handbook.habits(),
            directives: handbook.directives(),
            service_registers: fields.map(|field| field.slot.register_bit()).sum(),
            services: calls,
            registers,
            by_name,
            handbook,
            notation: isa.notation(unit),
            forms: RefCell::default(),
        }
    }

    pub(super) fn register(&self, name: &str) -> Option<&RegisterHelp> {
        let lowered = || self.by_name.get(&name.to_ascii_lowercase());
        Some(&self.registers[*self.by_name.get(name).or_else(lowered)?])
    }

    /// The bit of a register's slot; none for any other name.
    pub(super) fn bit(&self, name: &str) -> u128 {
        let field = self.register(name).and_then(|register| register.field);
        field.map_or(0, |field| field.slot.register_bit())
    }

    /// The name of so many low bits of a register or, with no count, of all of it.
    pub(super) fn name_of(&self, slot: Slot, bits: Option<u32>) -> Option<&str> {
        let found = self.registers.iter().find(|register| {
            let is_low = |field: crate::isa::Field| field.slot == slot && field.shift == 0;
            register.field.is_some_and(is_low) && bits.is_none_or(|bits| register.bits == bits)
        });
        found.map(|register| register.names[0].as_str())
    }

    fn forms(&self, mnemonic: &str) -> Rc<[Form]> {
        if let Some(forms) = self.forms.borrow().get(mnemonic) {
            return forms.clone();
        }
        let forms: Rc<[Form]> = self.handbook.forms(mnemonic).into();
        let mut known = self.forms.borrow_mut();
        known.insert(mnemonic.to_owned(), forms.clone());
        forms
    }

    /// A mnemonic as the handbook spells it, if it has it.
    pub(super) fn spelling(&self, mnemonic: &str) -> Option<String> {
        let forms = self.forms(mnemonic);
        Some(forms.first()?.display.split(' ').next()?.to_owned())
    }

    /// Whether a row's mnemonic, less any suffix of size, is one of these.
    pub(super) fn is_among(&self, row: &Row, names: &str) -> bool {
        let mnemonic = row.mnemonic();
        let stem = self.stem(&mnemonic);
        let mut names = names.split_ascii_whitespace();
        names.any(|name| name == stem || name == mnemonic)
    }

    /// A statement that names a local label last, so that it means the same outside `scope`.
    pub(crate) fn unscoped(&self, text: &str, scope: &str) -> Option<String> {
        let (start, last) = text.rsplit_once([' ', '\t'])?;
        let full = last
            .starts_with('.')
            .then(|| self.notation.full_name(last, scope))?;
        Some(format!("{start} {full}"))
    }

    /// Whether each line of `text` may well assemble. An assembler is slow to say why one does not.
    pub(crate) fn admits(&self, text: &str) -> bool {
        text.lines().all(|line| {
            let outline =
                Outline::of_line(line.as_bytes(), Loc::default(), &*self.notation, &mut false);
            outline.statements.iter().all(|statement| {
                let head = statement.head.map(|head| &line[head.span.range()]);
                let forms = self.forms(head.unwrap_or_default());
                let fits = |form| self.fits(form, line, &statement.operands);
                // A line that defined a name would change what other lines mean.
                statement.defines.is_empty() && (forms.is_empty() || forms.iter().any(fits))
            })
        })
    }

    fn fits(&self, form: &Form, line: &str, operands: &[outline::Operand]) -> bool {
        // What follows an address, as in `[x0], 4`, is a part of it in a form.
        let is_address = |it: &outline::Operand| line[it.span.range()].ends_with(']');
        let operands = match operands.iter().position(is_address) {
            Some(at) if at + 1 == form.operands.len() => &operands[..=at],
            _ => operands,
        };
        let is_short = operands.len() < form.operands.len();
        let wanted = || {
            form.operands
                .iter()
                .filter(|it| !(is_short && it.is_optional))
        };
        wanted().count() == operands.len()
            && wanted().zip(operands).all(|(wanted, operand)| {
                let mut kinds = wanted.kinds.iter();
                kinds.any(|kind| self.may_be(kind, line, operand))
            })
    }

    fn may_be(&self, kind: &OperandKind, line: &str, operand: &outline::Operand) -> bool {
        let text = &line[operand.span.range()];
        let mut values = operand
            .tokens
            .iter()
            .filter(|it| it.kind != TokenKind::Punctuation);
        let only = values.next().filter(|_| values.next().is_none());
        let is_bracketed = text.ends_with([')', ']', '!']) && !text.starts_with('%');
        let is_starred = text.starts_with('*');
        let is_register = matches!(kind, OperandKind::Register { .. } | OperandKind::Word(_));
        let is_memory = matches!(kind, OperandKind::Memory { .. });
        match only.map(|token| (token.kind, &line[token.span.range()])) {
            _ if is_bracketed || is_starred && is_memory => is_memory,
            Some((TokenKind::Register, name)) => {
                let suits = |it: &RegisterHelp| it.is(kind) || it.field.is_none() && is_register;
                (is_starred || name == text) && self.register(name).is_none_or(suits)
            }
            Some((TokenKind::Number(number) | TokenKind::Character(number), _)) => match *kind {
                OperandKind::Constant { min, max } => (min..=max).contains(&number),
                _ => *kind == OperandKind::Real,
            },
            Some((TokenKind::Keyword, _)) => true,
            _ => !(is_register || is_memory && text.starts_with('$')),
        }
    }
}
