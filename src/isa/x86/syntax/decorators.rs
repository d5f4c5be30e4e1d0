//! What AVX-512 writes in braces: `{k1}`, `{z}`, `{1to8}` and `{rn-sae}`.

use iced_x86::{Register, RoundingControl};

use super::registers;
use super::word::Word;
use crate::asm::gnu::{Kind, Statement};
use crate::asm::{Parsed, Problem};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Decorators {
    pub mask: Register,
    pub zeroing: bool,
    pub broadcast: bool,
    pub rounding: RoundingControl,
    pub suppresses_exceptions: bool,
}

impl Decorators {
    /// Takes those that come next, and says whether there were any.
    pub fn take(&mut self, statement: &mut Statement) -> Parsed<bool> {
        let first = statement.at;
        while statement.peek().kind == Kind::Other && statement.text(statement.peek()) == b"{" {
            let start = statement.take().end;
            while statement.text(statement.peek()) != b"}" && !statement.at_end() {
                statement.take();
            }
            let end = statement.expect(Kind::Other, "`}`")?.start;
            let inside = statement.line[start as usize..end as usize].trim_ascii();
            self.note(&Word::new(inside.strip_prefix(b"%").unwrap_or(inside)))
                .map_err(|problem| problem.at(start - 1..end + 1))?;
        }
        Ok(statement.at > first)
    }

    fn note(&mut self, word: &Word) -> Parsed<()> {
        match word.as_bytes() {
            b"z" => self.zeroing = true,
            [b'1', b't', b'o', ..] => self.broadcast = true,
            b"sae" => self.suppresses_exceptions = true,
            b"rn-sae" => self.rounding = RoundingControl::RoundToNearest,
            b"rd-sae" => self.rounding = RoundingControl::RoundDown,
            b"ru-sae" => self.rounding = RoundingControl::RoundUp,
            b"rz-sae" => self.rounding = RoundingControl::RoundTowardZero,
            name => {
                self.mask =
                    (registers::find(name).filter(|mask| mask.is_k())).ok_or_else(|| {
                        Problem::new("braces hold a mask, `z`, a broadcast or a rounding mode")
                    })?;
            }
        }
        Ok(())
    }

    pub fn apply(self, iced: &mut iced_x86::Instruction) {
        iced.set_op_mask(self.mask);
        iced.set_zeroing_masking(self.zeroing);
        iced.set_is_broadcast(self.broadcast);
        iced.set_rounding_control(self.rounding);
        iced.set_suppress_all_exceptions(self.suppresses_exceptions);
    }
}
