//! The registers that the program uses.

use super::{Item, Mark, Replay};
use crate::diagnose::Target;
use crate::isa::{Duty, Field, Register, junk};
use crate::machine::Slot;

impl Replay {
    pub(super) fn register_items(&self) -> Vec<Item> {
        let survey = &self.survey;
        let is_upper_half = |slot: Slot| survey.pairs.contains(&Slot(slot.0.wrapping_sub(1)));
        let shown = |register: &&Register| {
            register.duty != Duty::Zero
                && survey.registers.contains(&register.slot)
                && !is_upper_half(register.slot)
        };
        let registers = self.process.abi().registers.iter().filter(shown);
        registers
            .map(|register| self.register_item(register))
            .chain(self.flags_item())
            .collect()
    }

    fn register_item(&self, register: &Register) -> Item {
        let Register { slot, width, .. } = *register;
        let slots = &self.state().slots;
        let bits = slots[slot];
        let value = match bits >> 32 {
            _ if !register.float || bits == junk(slot) & width.mask() => self.number(bits, width),
            _ if self.survey.pairs.contains(&slot) => {
                format!("{:?}", f64::from_bits(slots[Slot(slot.0 + 1)] << 32 | bits))
            }
            // A single lies in the low half of a wide register, under all ones or all zeros.
            0 | 0xFFFF_FFFF => format!("{:?}", f32::from_bits(bits as u32)),
            _ => format!("{:?}", f64::from_bits(bits)),
        };
        let written = self.tracker.latest.is_some_and(|latest| latest.wrote(slot));
        Item {
            name: register.names[0].to_owned(),
            value,
            note: String::new(),
            mark: if written { Mark::Written } else { Mark::Plain },
            target: Some(Target::Register(Field {
                slot,
                width,
                shift: 0,
            })),
        }
    }

    fn flags_item(&self) -> Option<Item> {
        let flags = self.process.isa.flags(self.state());
        let set: Vec<_> = flags
            .iter()
            .filter(|(_, set)| *set)
            .map(|(name, _)| *name)
            .collect();
        (!flags.is_empty()).then(|| Item {
            name: "flags".to_owned(),
            value: if set.is_empty() {
                "none".to_owned()
            } else {
                set.join(" ")
            },
            ..Item::default()
        })
    }
}
