//! The table of instructions as a handbook.

use super::ABI;
use super::table::{self, Action, FORMS, Role};
use crate::isa::handbook::{Form, Habits, Handbook, Operand, OperandKind, RegisterHelp, registers};
use crate::machine::{Alu, Cond};

pub(crate) struct TinyHandbook;

impl Handbook for TinyHandbook {
    fn mnemonics(&self) -> Vec<String> {
        let mut names: Vec<_> = FORMS.iter().map(|form| form.name.to_owned()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    fn describe(&self, mnemonic: &str) -> Option<String> {
        self.forms(mnemonic).into_iter().next()?.summary
    }

    fn forms(&self, mnemonic: &str) -> Vec<Form> {
        let is_named = |row: &&table::Form| row.name.eq_ignore_ascii_case(mnemonic);
        FORMS.iter().filter(is_named).map(form).collect()
    }

    fn habits(&self) -> &'static Habits {
        &super::habits::HABITS
    }

    fn registers(&self) -> Vec<RegisterHelp> {
        let summary = "A register, which starts at zero and is cheaper to use than a cell.";
        let described = |register| RegisterHelp {
            summary: summary.to_owned(),
            ..register
        };
        registers(&ABI, "", &[])
            .into_iter()
            .map(described)
            .collect()
    }
}

fn form(row: &table::Form) -> Form {
    let usage = row.usage();
    let names: Vec<&str> = usage.split(' ').skip(1).collect();
    let operand = |(&name, &role)| Operand::new(name, kinds(role));
    let operands = names.iter().zip(row.roles).map(operand).collect();
    Form {
        summary: Some(summary(row, &names)),
        ..Form::new(row.name, operands, " ")
    }
}

fn kinds(role: Role) -> Vec<OperandKind> {
    let cell = OperandKind::Memory { bytes: None };
    let register = OperandKind::Register {
        bits: 32,
        float: false,
    };
    let constant = OperandKind::Constant {
        min: i32::MIN.into(),
        max: u32::MAX.into(),
    };
    match role {
        Role::Place => vec![cell, register],
        Role::Cell => vec![cell],
        Role::Register => vec![register],
        Role::Constant => vec![constant, OperandKind::Label],
        Role::Target => vec![OperandKind::Label],
    }
}

fn summary(row: &table::Form, names: &[&str]) -> String {
    let operand = |index: usize| match (row.roles[index], row.name.ends_with('d')) {
        (Role::Constant, true) => ["the first constant", "the second"][index].to_owned(),
        (Role::Constant, false) => "the constant".to_owned(),
        _ => format!("`{}`", names[index]),
    };
    let verb = |op| match op {
        Alu::Add => "plus",
        Alu::Sub => "minus",
        Alu::Mul => "times",
        _ => "divided by",
    };
    match row.action {
        Action::Arithmetic(op) => {
            format!("Sets `c` to {} {} {}.", operand(0), verb(op), operand(1))
        }
        Action::StackArithmetic(op) => {
            format!("Pops `b` and then `a`, and pushes `a` {} `b`.", verb(op))
        }
        Action::Branch(condition) => {
            let relation = match condition {
                Cond::Eq => "equals",
                Cond::Ne => "differs from",
                Cond::Lt => "is less than",
                _ => "is at most",
            };
            format!("Goes to `target` if `a` {relation} {}.", operand(1))
        }
        Action::Jump if row.roles == [Role::Target] => "Goes to `target`.".to_owned(),
        Action::Jump => "Goes to the address that `a` holds.".to_owned(),
        Action::Push => format!("Puts {} on top of the stack.", operand(0)),
        Action::Pop => "Takes the top of the stack into `a`.".to_owned(),
        Action::Copy => format!("Copies {} to {}.", operand(0), operand(1)),
        Action::Halt => "Stops the program.".to_owned(),
    }
}
