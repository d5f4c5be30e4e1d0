//! `.if` and its kin.

use super::directives::lowered;
use super::driver::Driver;
use super::words::Words;
use super::{Kind, literal};
use crate::asm::{Origin, Parsed, Problem, shown};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Taken,
    /// No branch has been taken yet.
    Awaited,
    /// One has been, or the whole `.if` is being skipped.
    Over,
}

#[derive(Default)]
pub(super) struct Conditions {
    open: Vec<(Branch, Origin)>,
}

impl Conditions {
    pub fn skipping(&self) -> bool {
        self.open
            .last()
            .is_some_and(|(branch, _)| *branch != Branch::Taken)
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn close_to(&mut self, depth: usize) {
        self.open.truncate(depth);
    }

    pub fn unclosed(&self) -> Option<(Origin, Problem)> {
        let (_, origin) = self.open.last()?;
        Some((*origin, Problem::new("this `.if` has no `.endif`")))
    }
}

impl Driver<'_> {
    pub(super) fn skipped_statement(&mut self, words: Words) -> Parsed<()> {
        let tokens = &words.tokens[words.after_labels()..];
        let words = Words { tokens, ..words };
        self.condition_directive(&lowered(words.text(0)), words)
            .map(drop)
    }

    pub(super) fn condition_directive(&mut self, name: &[u8], words: Words) -> Parsed<bool> {
        let test = match name {
            b".else" | b".elseif" | b".elif" | b".endif" => {
                let Some((branch, origin)) = self.conditions.open.pop() else {
                    return Err(Problem::new(format!("this `{}` has no `.if`", shown(name))));
                };
                if name == b".endif" {
                    return Ok(true);
                }
                self.conditions.open.push((Branch::Over, origin));
                (branch == Branch::Awaited).then_some(if name == b".else" { name } else { b".if" })
            }
            _ if name.starts_with(b".if") => {
                let skipping = self.conditions.skipping();
                self.conditions.open.push((Branch::Over, self.origin));
                (!skipping).then_some(name)
            }
            _ => return Ok(false),
        };
        if let Some(test) = test {
            let holds = self.holds(test, words)?;
            if let Some((branch, _)) = self.conditions.open.last_mut() {
                *branch = if holds {
                    Branch::Taken
                } else {
                    Branch::Awaited
                };
            }
        }
        Ok(true)
    }

    fn holds(&mut self, test: &[u8], words: Words) -> Parsed<bool> {
        let is_defined =
            self.defines.contains(words.text(1)) || self.builder.is_defined(words.text(1));
        let mut statement = self.cursor(words, 1);
        Ok(match test {
            b".else" => true,
            b".if" | b".ifne" => statement.constant()? != 0,
            b".ifeq" => statement.constant()? == 0,
            b".ifgt" => statement.constant()? > 0,
            b".ifge" => statement.constant()? >= 0,
            b".iflt" => statement.constant()? < 0,
            b".ifle" => statement.constant()? <= 0,
            b".ifdef" => is_defined,
            b".ifndef" | b".ifnotdef" => !is_defined,
            b".ifb" => statement.at_end(),
            b".ifnb" => !statement.at_end(),
            b".ifc" | b".ifeqs" => same_text(words)?,
            b".ifnc" | b".ifnes" => !same_text(words)?,
            _ => {
                return Err(Problem::new(format!(
                    "there is no directive `{}`",
                    shown(test)
                )));
            }
        })
    }
}

fn same_text(words: Words) -> Parsed<bool> {
    let comma = words
        .tokens
        .iter()
        .position(|token| token.kind == Kind::Comma);
    let comma =
        comma.ok_or_else(|| Problem::new("expected two texts with a comma between them"))?;
    let (left, right) = (words.span(1..comma), words.rest(comma + 1));
    Ok(literal::unquoted(left).unwrap_or(left) == literal::unquoted(right).unwrap_or(right))
}
