//! Reads a statement's operands, whatever its mnemonic will make of them.

use std::ops::Range;

use smallvec::SmallVec;

use super::table::Form;
use super::{Bank, Given, Kind, MAX_OPERANDS, Operand, Syntax};
use crate::asm::gnu::{Kind as Token, OperandHook, Statement};
use crate::asm::{Expr, Parsed, shown};
use crate::machine::Width;

#[derive(Clone)]
pub(super) struct Written {
    pub operand: Operand,
    /// What gives the value, until the layout has settled it.
    pub pending: Option<Expr>,
    pub columns: Range<u32>,
}

pub(super) type WrittenList = SmallVec<[Written; 4]>;

impl Operand {
    /// 0xFFFFFFFF and -1 are one value on a 32-bit machine.
    pub(super) fn number(value: i64, given: Given, word: Width) -> Self {
        let value = u32::try_from(value).map_or(value, |bits| word.signed(bits.into()));
        Self { value, given }
    }

    pub(super) fn is_number(self) -> bool {
        matches!(self.given, Given::Constant | Given::Label)
    }
}

impl<A> Syntax<A> {
    /// The token at index `label`, if there is one, is not taken for a register.
    pub(super) fn operands(
        &self,
        statement: &mut Statement,
        forms: &[Form],
        hook: OperandHook,
        label: Option<usize>,
    ) -> Parsed<WrittenList> {
        let mut list = WrittenList::new();
        let (mut end, word) = (0, self.table.word);
        // One too many is enough to say so.
        while statement.skip_commas() && list.len() <= MAX_OPERANDS + 1 {
            let first = statement.at;
            let has_offset = list.last().is_some_and(|last| last.operand.is_number());
            let (operand, pending) = if self.starts_base(statement, has_offset && first == end) {
                (self.base(statement)?, None)
            } else if label != Some(first)
                && let Some(operand) = self.word_or_real(statement, forms)?
            {
                (operand, None)
            } else {
                let help = help_for_start(statement.peek().kind);
                let expr = statement.expr_with(hook).map_err(|problem| match help {
                    Some(help) => problem.with_help(help.to_owned()),
                    None => problem,
                })?;
                match statement.builder.try_constant(&expr) {
                    Some(value) => (Operand::number(value, Given::Constant, word), None),
                    None => (Operand::number(0, Given::Label, word), Some(expr)),
                }
            };
            let columns = statement.columns_from(first);
            if operand.given == Given::Base && !has_offset {
                list.push(Written {
                    operand: Operand::omitted(0),
                    pending: None,
                    columns: columns.clone(),
                });
            }
            list.push(Written {
                operand,
                pending,
                columns,
            });
            end = statement.at;
        }
        Ok(list)
    }

    fn register_ahead(&self, statement: &Statement, ahead: usize) -> Option<(Bank, u8)> {
        let token = Some(statement.peek_at(ahead)).filter(|token| token.kind == Token::Name)?;
        (self.register)(statement.text(token))
    }

    fn starts_base(&self, statement: &Statement, follows_number: bool) -> bool {
        statement.peek().kind == Token::Open
            && (follows_number || self.register_ahead(statement, 1).is_some())
    }

    fn base(&self, statement: &mut Statement) -> Parsed<Operand> {
        statement.take();
        let Some((Bank::Integer, number)) = self.register_ahead(statement, 0) else {
            let name = shown(statement.text(statement.peek()));
            let help = (self.explain_name)(&name).unwrap_or_else(|| {
                "an address is a constant or a label, and then a register in parentheses".into()
            });
            let problem = statement.expected("a register that holds an address");
            return Err(problem.with_help(help));
        };
        statement.take();
        if !statement.eat(Token::Close) {
            let help = "an offset goes before the parentheses".to_owned();
            return Err(statement
                .expected("`)`")
                .with_help((!statement.at_end()).then_some(help)));
        }
        Ok(Operand {
            value: number.into(),
            given: Given::Base,
        })
    }

    /// Takes a register, or a keyword or a real number if the mnemonic has a use for one.
    fn word_or_real(&self, statement: &mut Statement, forms: &[Form]) -> Parsed<Option<Operand>> {
        if let Some((bank, number)) = self.register_ahead(statement, 0) {
            statement.take();
            return Ok(Some(Operand {
                value: number.into(),
                given: Given::Register(bank),
            }));
        }
        let text = statement.text(statement.peek());
        let is_text = |(word, _): &&(&str, i64)| word.as_bytes().eq_ignore_ascii_case(text);
        for slot in forms.iter().flat_map(|form| form.slots) {
            let (value, given) = match slot.kind {
                Kind::Real => (statement.float::<f64>()?.to_bits() as i64, Given::Real),
                Kind::Keyword(words) => {
                    let Some(&(_, value)) = words.iter().find(is_text) else {
                        continue;
                    };
                    statement.take();
                    (value, Given::Keyword)
                }
                _ => {
                    let mut words = slot.words.iter();
                    let Some(value) = words.position(|word| word.as_bytes() == text) else {
                        continue;
                    };
                    statement.take();
                    (value as i64, Given::Constant)
                }
            };
            return Ok(Some(Operand { value, given }));
        }
        Ok(None)
    }
}

/// Help for an operand that starts as none can.
fn help_for_start(token: Token) -> Option<&'static str> {
    match token {
        Token::String => Some(
            "a character goes in single quotes; text goes in `.data` with a label, for `la` to find",
        ),
        Token::OpenSquare => Some("an address is written with round parentheses"),
        Token::Float => Some("only the floating-point registers can hold a fraction"),
        _ => None,
    }
}
