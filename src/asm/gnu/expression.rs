//! Expressions as GNU as and the teaching simulators write them.

use super::{Kind, Statement, literal};
use crate::asm::{
    BinaryOp, Expr, ExprTokens, Infix, Operand, Parsed, Problem, UnaryOp, parse_expr,
};

/// Sees each operand first, but for a lone number. It takes what is the ISA's own, such as `%hi` or a register, and
/// otherwise leaves the cursor alone and gives `None`.
pub(crate) type OperandHook<'h> = &'h mut dyn FnMut(&mut Statement) -> Parsed<Option<Operand>>;

impl Statement<'_, '_> {
    /// Takes one expression of a list. In the teaching style `1 -2` is two.
    pub(crate) fn expr(&mut self) -> Parsed<Expr> {
        self.expr_with(&mut |_| Ok(None))
    }

    #[inline]
    pub(crate) fn expr_with(&mut self, hook: OperandHook) -> Parsed<Expr> {
        match self.lone_decimal() {
            Some(number) => Ok(Expr::Number(number)),
            None => self.any_expr(hook),
        }
    }

    /// Takes what most expressions are: a short decimal number that no operator follows.
    fn lone_decimal(&mut self) -> Option<i64> {
        let sign = usize::from(self.peek().kind == Kind::Minus);
        let (token, next) = (self.peek_at(sign), self.peek_at(sign + 1));
        let ends = matches!(
            next.kind,
            Kind::End | Kind::Comma | Kind::Open | Kind::CloseSquare
        );
        let digits = self.text(token);
        if token.kind != Kind::Number
            || !ends
            || digits.len() > 18
            || matches!(digits, [b'0', _, ..])
        {
            return None;
        }
        let add = |number, digit: &u8| {
            digit
                .is_ascii_digit()
                .then(|| 10 * number + i64::from(digit & 15))
        };
        let number = digits.iter().try_fold(0, add)?;
        self.at += sign + 1;
        Some(if sign == 1 { -number } else { number })
    }

    fn any_expr(&mut self, hook: OperandHook) -> Parsed<Expr> {
        let in_list = self.style.teaching;
        parse_expr(&mut Tokens {
            statement: self,
            hook,
            in_list,
        })
    }

    /// Takes an expression that is not part of a list.
    pub(crate) fn lone_expr(&mut self) -> Parsed<Expr> {
        parse_expr(&mut Tokens {
            statement: self,
            hook: &mut |_| Ok(None),
            in_list: false,
        })
    }

    /// Takes an expression whose value must be known by now.
    pub(crate) fn constant(&mut self) -> Parsed<i64> {
        let first = self.at;
        let expr = self.expr()?;
        self.builder.try_constant(&expr).ok_or_else(|| {
            Problem::new("this must be a constant that is known by this line")
                .at(self.columns_from(first))
                .with_help("use a number, or define the name further up".to_owned())
        })
    }

    /// Takes a number, a character or a name. A suffix such as `@PLT` is left for the caller.
    pub(crate) fn leaf(&mut self) -> Parsed<Expr> {
        let token = self.peek();
        let text = self.text(token);
        let leaf = match (token.kind, text) {
            (Kind::Name, b".") => Ok(self.builder.here()),
            (Kind::Name, _) => Ok(self.builder.reference(text, token.columns())),
            (Kind::Number, [digits @ .., way @ (b'b' | b'f')])
                if digits.iter().all(u8::is_ascii_digit) =>
            {
                self.builder
                    .numbered_reference(label_number(digits), *way == b'f', token.columns())
            }
            (Kind::Number, _) => literal::integer(text, self.style).map(Expr::Number),
            (Kind::Char, _) => literal::character(text, self.style).map(Expr::Number),
            (Kind::Float, _) => return Err(self.expected("a whole number")),
            (Kind::String, _) => {
                let help = "a character goes in single quotes, and text under a label in `.data`";
                return Err(self
                    .expected("a number or a name")
                    .with_help(help.to_owned()));
            }
            _ => return Err(self.expected("a number or a name")),
        };
        self.at += 1;
        leaf.map_err(|problem| problem.at(token.columns()))
    }
}

pub(super) fn label_number(digits: &[u8]) -> u64 {
    digits.iter().fold(0, |number: u64, digit| {
        number.wrapping_mul(10).wrapping_add(u64::from(digit & 15))
    })
}

struct Tokens<'s, 'b, 'a, 'h> {
    statement: &'s mut Statement<'b, 'a>,
    hook: OperandHook<'h>,
    in_list: bool,
}

impl Tokens<'_, '_, '_, '_> {
    /// Whether a sign stands apart from the number before it and against the number after it.
    fn sign_starts_next_value(&self) -> bool {
        let statement = &self.statement;
        let (before, sign, after) = (
            statement.tokens[statement.at - 1],
            statement.peek(),
            statement.peek_at(1),
        );
        matches!(before.kind, Kind::Number | Kind::Char)
            && after.kind == Kind::Number
            && before.end < sign.start
            && sign.end == after.start
    }
}

impl ExprTokens for Tokens<'_, '_, '_, '_> {
    fn operand(&mut self) -> Parsed<Operand> {
        if let Some(operand) = (self.hook)(self.statement)? {
            return Ok(operand);
        }
        let operand = match self.statement.peek().kind {
            Kind::Open => Operand::Open,
            Kind::Plus => Operand::Prefix(UnaryOp::Plus),
            Kind::Minus => Operand::Prefix(UnaryOp::Negate),
            Kind::Tilde => Operand::Prefix(UnaryOp::Complement),
            Kind::Bang => Operand::Prefix(UnaryOp::Not),
            _ => return self.statement.leaf().map(Operand::Leaf),
        };
        self.statement.take();
        Ok(operand)
    }

    fn peek_infix(&self, in_brackets: bool) -> Option<Infix> {
        let kind = self.statement.peek().kind;
        if matches!(kind, Kind::Plus | Kind::Minus)
            && self.in_list
            && !in_brackets
            && self.sign_starts_next_value()
        {
            return None;
        }
        const GNU_COMPARISON: u8 = 2;
        let (op, in_gnu, in_c) = match kind {
            Kind::Star => (BinaryOp::Multiply, 5, 9),
            Kind::Slash => (BinaryOp::Divide, 5, 9),
            Kind::Percent => (BinaryOp::Remainder, 5, 9),
            Kind::ShiftLeft => (BinaryOp::ShiftLeft, 5, 7),
            Kind::ShiftRight => (BinaryOp::ShiftRight, 5, 7),
            Kind::And => (BinaryOp::And, 4, 4),
            Kind::Caret => (BinaryOp::Xor, 4, 3),
            Kind::Or => (BinaryOp::Or, 4, 2),
            Kind::Plus => (BinaryOp::Add, 3, 8),
            Kind::Minus => (BinaryOp::Subtract, 3, 8),
            Kind::Less => (BinaryOp::Less, GNU_COMPARISON, 6),
            Kind::LessOrEqual => (BinaryOp::LessOrEqual, GNU_COMPARISON, 6),
            Kind::Greater => (BinaryOp::Greater, GNU_COMPARISON, 6),
            Kind::GreaterOrEqual => (BinaryOp::GreaterOrEqual, GNU_COMPARISON, 6),
            Kind::Equal => (BinaryOp::Equal, GNU_COMPARISON, 5),
            Kind::NotEqual => (BinaryOp::NotEqual, GNU_COMPARISON, 5),
            Kind::AndAnd => (BinaryOp::LogicalAnd, 1, 1),
            Kind::OrOr => (BinaryOp::LogicalOr, 0, 0),
            _ => return None,
        };
        let as_in_c = self.statement.style.c_precedence;
        let precedence = if as_in_c { in_c } else { in_gnu };
        Some(Infix {
            op,
            precedence,
            negated: !as_in_c && in_gnu == GNU_COMPARISON,
        })
    }

    fn take_infix(&mut self) {
        self.statement.take();
    }

    fn close(&mut self) -> Parsed<()> {
        self.statement.expect(Kind::Close, "`)`").map(drop)
    }
}
