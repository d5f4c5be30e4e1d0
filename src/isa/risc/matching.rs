//! Chooses the form of a mnemonic that its operands fit.

use super::operands::Written;
use super::table::Form;
use super::{Absent, Bank, Given, Kind, MAX_OPERANDS, Operand, Operands, Slot};

/// Why a form does not fit. Of several, the greatest tells a student the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Misfit {
    Count,
    /// The operand at this index, and then the slot that refused it.
    Operand {
        index: usize,
        /// Whether it is the right sort of thing, with a wrong value.
        near: bool,
        /// Whether the form needed nothing left out.
        whole: bool,
        slot: usize,
    },
}

impl Slot {
    fn takes_sort(&self, given: Given) -> bool {
        let number = matches!(given, Given::Constant | Given::Label);
        match self.kind {
            Kind::Register(bank) => given == Given::Register(bank),
            Kind::Pair => given == Given::Register(Bank::Float),
            Kind::Base => given == Given::Base,
            Kind::Constant { .. } => number || given == Given::Omitted,
            Kind::Source => number || given == Given::Register(Bank::Integer),
            Kind::Relative { .. } => given == Given::Label,
            Kind::Absolute => number,
            Kind::Real => given == Given::Real,
            Kind::Keyword(_) => matches!(given, Given::Keyword | Given::Constant),
        }
    }

    fn takes_value(&self, value: i64) -> bool {
        match self.kind {
            Kind::Pair => value % 2 == 0,
            Kind::Relative { .. } => i32::try_from(value).is_ok(),
            _ => self.range().contains(&value),
        }
    }
}

impl Form {
    /// An operand whose value is pending fits any slot of its sort.
    pub(super) fn fit(&self, written: &[Written]) -> Result<Operands, Misfit> {
        let left_out = match self.slots.len().checked_sub(written.len()) {
            Some(0) => None,
            Some(1) => {
                let optional = self.slots.iter().position(Slot::is_optional);
                Some(optional.ok_or(Misfit::Count)?)
            }
            _ => return Err(Misfit::Count),
        };
        let mut operands = [Operand::omitted(0); MAX_OPERANDS];
        let positions = (0..self.slots.len()).filter(|&position| Some(position) != left_out);
        for (index, (position, written)) in positions.zip(written).enumerate() {
            let slot = &self.slots[position];
            let near = slot.takes_sort(written.operand.given);
            if !near || written.pending.is_none() && !slot.takes_value(written.operand.value) {
                return Err(Misfit::Operand {
                    index,
                    near,
                    whole: left_out.is_none(),
                    slot: position,
                });
            }
            operands[position] = written.operand;
        }
        if let Some(position) = left_out {
            operands[position] = match self.slots[position].absent {
                Absent::Value(value) => Operand::omitted(value),
                Absent::First | Absent::Refused => operands[0],
            };
        }
        Ok(operands)
    }
}

/// The forms that fit, in the order of the table.
pub(super) fn fitting<'f>(
    forms: &'f [Form],
    written: &[Written],
) -> impl Iterator<Item = (&'f Form, Operands)> {
    forms
        .iter()
        .filter_map(|form| Some((form, form.fit(written).ok()?)))
}
