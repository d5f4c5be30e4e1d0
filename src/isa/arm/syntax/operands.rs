//! Reads an instruction's operands as one row of the table has them.

use super::Assembler;
use super::fix::{Fix, Late};
use crate::asm::gnu::{Kind, Statement, Token};
use crate::asm::{Expr, Parsed, Problem, UnaryOp};
use crate::isa::arm::registers::{self, Named, PC};
use crate::isa::arm::table::{Action, Part, Row, Suffix, Variant};
use crate::isa::nzcv::Condition;

const BY_REGISTER: u32 = 0x10;
const ROR: u32 = 3;
const RRX: u32 = 4;

/// A shift's number in an encoding, or [`RRX`].
pub(crate) fn shift_named(word: &[u8]) -> Option<u32> {
    let names = [
        (b"lsl", 0),
        (b"asl", 0),
        (b"lsr", 1),
        (b"asr", 2),
        (b"ror", ROR),
        (b"rrx", RRX),
    ];
    let found = names
        .iter()
        .find(|(name, _)| word.eq_ignore_ascii_case(*name));
    found.map(|&(_, kind)| kind)
}

pub(crate) struct Reader<'r, 'b, 'a> {
    pub statement: &'r mut Statement<'b, 'a>,
    pub assembler: &'r mut Assembler,
    pub row: &'static Row,
    pub word: u32,
    /// The number of the first register, and of the latest.
    pub destination: Option<u32>,
    pub latest: u32,
    late: Option<Late>,
}

impl<'r, 'b, 'a> Reader<'r, 'b, 'a> {
    pub(crate) fn new(
        statement: &'r mut Statement<'b, 'a>,
        assembler: &'r mut Assembler,
        variant: Variant,
        condition: Condition,
    ) -> Self {
        let has_condition = variant.row.suffix != Suffix::None;
        Self {
            statement,
            assembler,
            row: variant.row,
            word: variant.bits() | (u32::from(has_condition) * u32::from(condition.0)) << 28,
            destination: None,
            latest: 0,
            late: None,
        }
    }

    pub(crate) fn read(&mut self) -> Parsed<()> {
        for &part in self.row.parts {
            if self.is_left_out(part) {
                self.supply(part);
                continue;
            }
            if self.statement.at > 1 && !self.statement.eat(Kind::Comma) {
                let what = if self.statement.at_end() {
                    "another operand"
                } else {
                    "a comma"
                };
                return Err(self.statement.expected(what));
            }
            self.part(part)?;
        }
        self.statement.expect_end()
    }

    pub(crate) fn emit(&mut self) {
        if matches!(self.row.action, Action::Call) {
            self.assembler.is_hosted.set(true);
        }
        let builder = &mut *self.statement.builder;
        match self.late.take() {
            None => builder.bytes(&self.word.to_le_bytes()),
            Some(late) => {
                let (size, word) = (if late.fix == Fix::Far { 8 } else { 4 }, self.word);
                builder.defer_fixed(size, Late { word, ..late });
            }
        }
    }

    fn is_left_out(&self, part: Part) -> bool {
        let ahead = |count| self.statement.peek_at(count);
        match part {
            Part::Source(..) | Part::FloatSource => {
                let is_shifted = shift_named(self.statement.text(ahead(3))).is_some();
                ahead(2).kind != Kind::Comma && !self.looks_unparted() || is_shifted
            }
            Part::Partner => self.named(ahead(1)).is_none(),
            _ => part.is_optional() && self.statement.at_end(),
        }
    }

    /// Whether a register comes next, and then more with no comma between.
    fn looks_unparted(&self) -> bool {
        let ahead = |count| self.statement.peek_at(count);
        self.named(ahead(1)).is_some() && ahead(2).kind != Kind::End
    }

    fn supply(&mut self, part: Part) {
        let destination = self.destination.unwrap_or(0);
        match part {
            Part::Source(_, at) | Part::Last(_, at) => self.word |= destination << at,
            Part::FloatSource => self.repeat_float(),
            Part::Scope => self.word |= 15,
            // `pkhtb` with no shift is `pkhbt` with its sources swapped.
            Part::Shift if self.word & 0x40 != 0 => {
                self.word = self.word & 0xFFF0_FFB0 | self.word >> 16 & 15 | (self.word & 15) << 16;
            }
            _ => {}
        }
    }

    fn part(&mut self, part: Part) -> Parsed<()> {
        match part {
            Part::Core(_, at) | Part::Source(_, at) | Part::Last(_, at) => self.core_at(at)?,
            Part::Partner => self.partner()?,
            Part::Flexible if self.is_at_register() => self.shifted_register(true)?,
            Part::Flexible => self.value(Fix::Rotated)?,
            Part::Amount => self.amount(true)?,
            Part::Wide => self.wide()?,
            Part::Number(_, at, bits, least) => {
                let is_width = matches!(self.row.action, Action::ExtractField) && least == 1;
                let below = if is_width { self.word >> 7 & 31 } else { 0 };
                self.word |= (self.number(least, (1 << bits) - 1 + least - below)? - least) << at;
            }
            Part::FieldEnd => {
                let lowest = self.word >> 7 & 31;
                self.word |= (lowest + self.number(1, 32 - lowest)? - 1) << 16;
            }
            Part::Rotation => self.rotation()?,
            Part::Shift => self.constant_shift()?,
            Part::Address(reach) => self.address(reach)?,
            Part::Base => self.base()?,
            Part::List => self.list()?,
            Part::StackList => self.stack_list()?,
            Part::Target => self.target()?,
            Part::Near => self.label(Fix::Near)?,
            Part::Far => self.label(Fix::Far)?,
            Part::CallNumber => self.value(Fix::CallNumber)?,
            Part::Remark => {
                let number = self.number(0, 0xFFFF)?;
                self.word |= number >> 4 << 8 | number & 15;
            }
            Part::Status => _ = self.keyword(&["apsr", "cpsr"], "`apsr` or `cpsr`")?,
            Part::StatusFields => self.status_fields()?,
            Part::Keyword(word) => _ = self.keyword(&[word], &format!("`{word}`"))?,
            Part::Scope => {
                let scope = self.keyword(&["sy", "st", "ish", "ishst"], "`sy` or `ish`")?;
                self.word |= [15, 14, 11, 10][scope];
            }
            _ => self.float_part(part)?,
        }
        Ok(())
    }

    pub(crate) fn named(&self, token: Token) -> Option<Named> {
        let name = self.statement.text(token);
        let aliased = || self.assembler.aliases.get(name);
        (token.kind == Kind::Name).then(|| registers::named(name).or_else(aliased))?
    }

    pub(crate) fn is_at_register(&self) -> bool {
        self.named(self.statement.peek()).is_some()
    }

    /// A problem with what has been taken since token number `first`.
    pub(crate) fn refuse(&self, first: usize, message: impl Into<String>) -> Problem {
        Problem::new(message).at(self.statement.columns_from(first))
    }

    pub(crate) fn core(&mut self) -> Parsed<u32> {
        let Some(Named::Core(number)) = self.named(self.statement.peek()) else {
            return Err(self.statement.expected("a register from `r0` to `r15`"));
        };
        self.statement.take();
        self.destination.get_or_insert(number);
        self.latest = number;
        Ok(number)
    }

    fn core_at(&mut self, at: u32) -> Parsed<()> {
        use Action::{Alias, BranchToRegister, Data, Load, Store};
        let (first, number) = (self.statement.at, self.core()?);
        let takes_pc = matches!(
            self.row.action,
            Data | Alias | BranchToRegister | Load(_) | Store(_)
        );
        if number == PC && !takes_pc {
            return Err(self.refuse(first, "this instruction cannot use `pc`"));
        }
        if self.row.parts.contains(&Part::Partner) && (number % 2 == 1 || number == 14) {
            return Err(self.refuse(
                first,
                "a pair starts at an even register, from `r0` to `r12`",
            ));
        }
        self.word |= number << at;
        Ok(())
    }

    fn partner(&mut self) -> Parsed<()> {
        let (first, wanted) = (self.statement.at, self.latest + 1);
        match self.core()? == wanted {
            true => Ok(()),
            false => Err(self.refuse(
                first,
                format!("the pair's second register must be `r{wanted}`"),
            )),
        }
    }

    pub(crate) fn skip_hash(&mut self) -> bool {
        self.statement.eat(Kind::Hash) || self.statement.eat(Kind::Dollar)
    }

    /// Puts a value that was written from token number `first` on in its place, now or later.
    pub(crate) fn fix(&mut self, fix: Fix, value: Expr, first: usize) -> Parsed<()> {
        let columns = self.statement.columns_from(first);
        match value.as_number().filter(|_| !fix.is_relative()) {
            Some(number) => {
                self.word = fix.apply(self.word, number).map_err(|it| it.at(columns))?
            }
            None => {
                self.late = Some(Late {
                    word: 0,
                    fix,
                    value,
                    columns,
                    is_hosted: self.assembler.is_hosted.clone(),
                });
            }
        }
        Ok(())
    }

    fn expect_constant(&mut self) -> Parsed<()> {
        if !self.skip_hash() && self.is_at_register() {
            return Err(self.statement.expected("a constant"));
        }
        Ok(())
    }

    pub(crate) fn value(&mut self, fix: Fix) -> Parsed<()> {
        let first = self.statement.at;
        self.expect_constant()?;
        let value = self.statement.expr()?;
        self.fix(fix, value, first)
    }

    /// A constant that is known by now.
    pub(crate) fn number(&mut self, least: u32, most: u32) -> Parsed<u32> {
        let first = self.statement.at;
        self.expect_constant()?;
        let number = u32::try_from(self.statement.constant()?).ok();
        let number = number.filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| self.refuse(first, format!("this must be from {least} to {most}")))
    }

    fn wide(&mut self) -> Parsed<()> {
        let first = self.statement.at;
        self.expect_constant()?;
        let mut half = UnaryOp::Plus;
        if self.statement.eat(Kind::Colon) {
            let halves: [fn(i64) -> i64; 2] = [|it| it & 0xFFFF, |it| it >> 16 & 0xFFFF];
            let which = self.keyword(&["lower16", "upper16"], "`lower16` or `upper16`")?;
            self.statement.expect(Kind::Colon, "`:`")?;
            half = UnaryOp::Apply(halves[which]);
        }
        let value = Expr::unary(half, self.statement.expr()?);
        self.fix(Fix::Wide, value, first)
    }

    /// Takes one of these words, and says which.
    pub(crate) fn keyword(&mut self, words: &[&str], what: &str) -> Parsed<usize> {
        let found = self.statement.text(self.statement.peek());
        let index = words
            .iter()
            .position(|it| found.eq_ignore_ascii_case(it.as_bytes()));
        let index = index.ok_or_else(|| self.statement.expected(what))?;
        self.statement.take();
        Ok(index)
    }

    fn status_fields(&mut self) -> Parsed<()> {
        let name = self
            .statement
            .text(self.statement.peek())
            .to_ascii_lowercase();
        let field = |letter: &u8| Some(1 << b"cxsf".iter().position(|it| it == letter)?);
        let fields = match &name[..] {
            b"apsr" | b"apsr_nzcvq" | b"cpsr_flg" => Some(8),
            b"apsr_g" => Some(4),
            b"apsr_nzcvqg" => Some(12),
            b"cpsr" | b"cpsr_all" => Some(9),
            [b'c', b'p', b's', b'r', b'_', letters @ ..] => letters
                .iter()
                .try_fold(0, |all, letter| Some(all | field(letter)?)),
            _ => None,
        };
        self.word |= fields.ok_or_else(|| self.statement.expected("`apsr_nzcvq` or `cpsr`"))? << 16;
        self.statement.take();
        Ok(())
    }

    fn shift_kind(&mut self, is_allowed: impl Fn(u32) -> bool, what: &str) -> Parsed<u32> {
        let kind = shift_named(self.statement.text(self.statement.peek()));
        let kind = kind.filter(|&kind| is_allowed(kind));
        let kind = kind.ok_or_else(|| self.statement.expected(what))?;
        self.statement.take();
        Ok(kind)
    }

    /// `rm`, with any shift.
    pub(crate) fn shifted_register(&mut self, may_be_by_register: bool) -> Parsed<()> {
        self.word |= self.core()?;
        if !self.statement.eat(Kind::Comma) {
            return Ok(());
        }
        let kind = self.shift_kind(|_| true, "a shift, such as `lsl #2`")?;
        self.word |= kind.min(ROR) << 5;
        match kind {
            RRX => Ok(()),
            _ => self.amount(may_be_by_register),
        }
    }

    fn amount(&mut self, may_be_register: bool) -> Parsed<()> {
        if !may_be_register || !self.is_at_register() {
            return self.value(Fix::ShiftAmount);
        }
        self.word |= self.core()? << 8 | BY_REGISTER;
        Ok(())
    }

    fn rotation(&mut self) -> Parsed<()> {
        self.shift_kind(|kind| kind == ROR, "`ror`")?;
        let (first, bits) = (self.statement.at, self.number(0, 24)?);
        if !bits.is_multiple_of(8) {
            return Err(self.refuse(first, "this must be 0, 8, 16 or 24"));
        }
        self.word |= bits << 7;
        Ok(())
    }

    fn constant_shift(&mut self) -> Parsed<()> {
        let own = self.word >> 5 & 3;
        let kind = match self.row.names {
            "pkhbt" => self.shift_kind(|kind| kind == own, "`lsl`")?,
            "pkhtb" => self.shift_kind(|kind| kind == own, "`asr`")?,
            _ => self.shift_kind(|kind| kind == 0 || kind == 2, "`lsl` or `asr`")?,
        };
        let least = kind / 2;
        self.word |= kind << 5 | (self.number(least, 31 + least)? & 31) << 7;
        Ok(())
    }
}
