//! Turns matched operands into machine words.

use std::cell::Cell;

use smallvec::SmallVec;

use super::table::{Encoding, Form, Index};
use super::{Kind, Operands, Slot};
use crate::asm::{Parsed, Problem};

type Bytes = SmallVec<[u8; 16]>;

/// Collects the words of one statement.
pub struct Emitter<'a> {
    /// The statement's mnemonic, in lower case.
    pub mnemonic: &'static str,
    index: &'a Index,
    start: u32,
    used_address: Cell<bool>,
    bytes: Bytes,
    /// The first reason that the statement cannot be encoded. Its words still give its size.
    failure: Option<String>,
}

impl<'a> Emitter<'a> {
    pub(super) fn run(
        index: &'a Index,
        mnemonic: &'static str,
        form: &Form,
        operands: Operands,
        start: u32,
    ) -> Self {
        let mut emitter = Self {
            mnemonic,
            index,
            start,
            used_address: Cell::new(false),
            bytes: Bytes::new(),
            failure: None,
        };
        match form.encoding {
            Encoding::Word(bits) => emitter.encode(bits, form.slots, &operands.map(|o| o.value)),
            Encoding::Expansion(expand) => expand(&mut emitter, operands),
        }
        emitter
    }

    /// Whether the words may depend on where they lie.
    pub(super) fn used_address(&self) -> bool {
        self.used_address.get()
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub(super) fn size(&self) -> usize {
        self.bytes.len()
    }

    pub(super) fn finish(self) -> Parsed<Bytes> {
        self.failure
            .map_or(Ok(self.bytes), |message| Err(Problem::new(message)))
    }

    /// The address of the next word.
    pub fn here(&self) -> i64 {
        self.used_address.set(true);
        i64::from(self.start) + self.size() as i64
    }

    /// Adds the machine instruction `name`, with a value for every slot, optional or not.
    /// A target is given as an address.
    pub fn emit(&mut self, name: &str, values: &[i64]) {
        let form = &self.index[name][0];
        let Encoding::Word(bits) = form.encoding else {
            unreachable!("`{name}` is not a machine instruction");
        };
        debug_assert_eq!(values.len(), form.slots.len(), "operands of `{name}`");
        self.encode(bits, form.slots, values);
    }

    /// Refuses the statement.
    pub fn fail(&mut self, message: impl Into<String>) {
        self.failure.get_or_insert_with(|| message.into());
    }

    fn encode(&mut self, bits: u32, slots: &[Slot], values: &[i64]) {
        let mut word = bits;
        for (slot, &value) in slots.iter().zip(values) {
            word |= slot.insert(self.field(slot, value));
        }
        self.bytes.extend(word.to_le_bytes());
    }

    /// What goes into the slot's bits for `value`.
    fn field(&mut self, slot: &Slot, value: i64) -> i64 {
        let range = slot.range();
        match slot.kind {
            Kind::Relative { bias } => {
                let distance = i64::from((value - self.here() - bias) as i32);
                self.check_target(value, range.contains(&distance));
                return distance;
            }
            Kind::Absolute => {
                self.check_target(value, (value ^ self.here()) as u32 >> slot.width() == 0);
            }
            _ if range.contains(&value) => {}
            Kind::Register(_) | Kind::Pair => self.fail(format!(
                "`{}` also uses the register after the one named, and there is none",
                self.mnemonic
            )),
            _ => self.fail(format!(
                "{value} is out of range: `{}` takes {} to {} here",
                self.mnemonic,
                range.start(),
                range.end()
            )),
        }
        value
    }

    fn check_target(&mut self, target: i64, in_reach: bool) {
        if !in_reach || target % 4 != 0 {
            self.fail(format!(
                "`{}` cannot reach address {:#010x}: its target must be the label of an \
                 instruction, in `.text` and not too far away",
                self.mnemonic, target as u32
            ));
        }
    }
}
