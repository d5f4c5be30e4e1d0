//! The stack as labelled frames.

use std::ops::Range;

use super::{Item, Replay};
use crate::diagnose::{Frame, Target, counted};
use crate::isa::{Abi, Duty, Link, Register};
use crate::machine::{Slot, Stack, State};

/// A larger frame shows only so many words at each of its ends.
const FRAME_END: i64 = 12;
/// How far before the stack's start a program's arguments may lie, in words.
const BEFORE_START: i64 = 64;

/// Numbers the stack's words from 0, oldest first. Those before its start are negative.
#[derive(Clone, Copy)]
pub struct Words {
    stack: Stack,
    /// Powers of two: the bytes in a step of the stack pointer, and in a word.
    unit_shift: u32,
    word_shift: u32,
}

impl Words {
    pub fn of(abi: &Abi, state: &State) -> Self {
        Self {
            stack: *state.stack(),
            unit_shift: abi.unit.trailing_zeros(),
            word_shift: abi.word.bytes().trailing_zeros(),
        }
    }

    /// How many words the stack holds when its pointer is `pointer`.
    pub fn depth(self, pointer: u64) -> i64 {
        let bytes = self.stack.depth_at(pointer) << self.unit_shift;
        -(bytes.saturating_neg() >> self.word_shift)
    }

    /// The word that a byte address lies in.
    pub fn index(self, address: u64) -> i64 {
        let offset = address.wrapping_sub(self.stack.start << self.unit_shift) as i64;
        (if self.stack.grows_up { offset } else { !offset }) >> self.word_shift
    }

    pub fn holds(self, address: u64) -> bool {
        let first = if self.stack.grows_up {
            0
        } else {
            -BEFORE_START
        };
        (first..self.capacity()).contains(&self.index(address))
    }

    fn capacity(self) -> i64 {
        (self.stack.limit << self.unit_shift >> self.word_shift) as i64
    }

    fn address(self, index: i64) -> u64 {
        let words = if self.stack.grows_up { index } else { !index };
        (self.stack.start << self.unit_shift).wrapping_add_signed(words << self.word_shift)
    }
}

impl Replay {
    /// Newest first, to about `most` rows.
    pub(super) fn stack_items(&self, most: usize) -> Vec<Item> {
        let words = self.words();
        let depth = words.depth(self.state().stack_pointer());
        if !(-BEFORE_START..=words.capacity() + BEFORE_START).contains(&depth) {
            return vec![Item::heading("", "the stack pointer has left the stack")];
        }
        let mut items = Vec::new();
        let mut end = depth.max(self.tracker.stored.len() as i64);
        let frames = self.tracker.calls.frames();
        for (older, frame) in frames.iter().enumerate().rev() {
            if items.len() >= most {
                items.push(Item::heading(
                    "",
                    format!("⋮ {}", counted(older as u64 + 1, "older frame")),
                ));
                return items;
            }
            let first = self.first_word(frame).clamp(-BEFORE_START, end);
            items.push(self.frame_heading(frame));
            self.push_words(&mut items, Some(frame), first..end);
            end = first;
        }
        if end > 0 {
            items.push(Item::heading("", "left on the stack"));
            self.push_words(&mut items, None, 0..end);
        }
        items
    }

    pub(super) fn words(&self) -> Words {
        Words::of(self.process.abi(), self.state())
    }

    /// The oldest word after a frame's arguments.
    fn first_own_word(&self, frame: &Frame) -> i64 {
        let pushed = self.process.abi().link == Link::Stack && frame.return_address.is_some();
        self.words().depth(frame.stack_pointer) - i64::from(pushed)
    }

    fn first_word(&self, frame: &Frame) -> i64 {
        let first = self.first_own_word(frame) - self.survey.arguments(frame.entry);
        if frame.call_site.is_some() {
            first
        } else {
            first.min(0)
        }
    }

    fn frame_heading(&self, frame: &Frame) -> Item {
        let scene = self.scene();
        let name = match (scene.image.label_at(frame.entry), scene.loc(frame.entry)) {
            (Some(label), _) => label.name.clone(),
            (None, _) if frame.call_site.is_none() => "the program".to_owned(),
            (None, Some(loc)) => format!("line {}", loc.line),
            (None, None) => "a library function".to_owned(),
        };
        let caller = frame.call_site.and_then(|site| scene.loc(site));
        Item::heading(
            name,
            caller
                .map(|loc| format!("called at line {}", loc.line))
                .unwrap_or_default(),
        )
    }

    fn push_words(&self, items: &mut Vec<Item>, frame: Option<&Frame>, all: Range<i64>) {
        let older = all.start..all.end.min(all.start + FRAME_END);
        let newer = older.end.max(all.end - FRAME_END)..all.end;
        let folded = (newer.start - older.end) as u64;
        let mut saved = Vec::new();
        let mut word = |index| self.word(frame, index, &mut saved);
        let mut rows: Vec<Item> = older.map(&mut word).collect();
        rows.extend(
            (folded > 0).then(|| Item::heading("", format!("⋮ {}", counted(folded, "word")))),
        );
        rows.extend(newer.map(word));
        items.extend(rows.into_iter().rev());
    }

    /// `saved` gathers the registers that this frame's older words have saved.
    fn word(&self, frame: Option<&Frame>, index: i64, saved: &mut Vec<Slot>) -> Item {
        let (abi, state, scene) = (self.process.abi(), self.state(), self.scene());
        let address = self.words().address(index);
        let range = address..address.wrapping_add(abi.word.bytes());
        let bits = state.memory().peek_number(address, abi.word.bytes());
        let return_address = frame.and_then(|frame| frame.return_address);
        let (value, note) = match return_address == Some(bits.wrapping_mul(abi.unit)) {
            true => (self.code_name(bits * abi.unit), "return address".to_owned()),
            false => (self.number(bits, abi.word), self.role(frame, index, saved)),
        };
        let name = match abi.register(abi.stack_pointer) {
            Some(pointer) => format!(
                "{}{:+}",
                pointer.names[0],
                address.wrapping_sub(state.stack_pointer()) as i64
            ),
            None => scene.hex(address),
        };
        Item {
            name,
            value,
            note,
            mark: self.mark(&range),
            target: Some(Target::Memory(range)),
        }
    }

    fn role(&self, frame: Option<&Frame>, index: i64, saved: &mut Vec<Slot>) -> String {
        let (abi, Some(frame)) = (self.process.abi(), frame) else {
            return String::new();
        };
        let stored = usize::try_from(index)
            .ok()
            .and_then(|index| *self.tracker.stored.get(index)?);
        let own = self.first_own_word(frame);
        if index < own {
            let is_argument = index >= own - self.survey.arguments(frame.entry);
            let is_reused = !abi.has_conventions
                && stored.is_some_and(|word| {
                    i64::from(word.frame_depth) >= self.words().depth(frame.stack_pointer)
                });
            return match abi.arguments {
                // Where a function pops its arguments, their words soon hold other things.
                _ if !is_argument || is_reused => String::new(),
                [] if abi.has_conventions => format!("argument {}", own - index),
                _ => "argument".to_owned(),
            };
        }
        if index < self.words().depth(frame.stack_pointer) {
            return "was the return address".to_owned();
        }
        let is_kept = |register: &Register| {
            matches!(register.duty, Duty::Saved | Duty::Link) && !saved.contains(&register.slot)
        };
        match stored.map(|word| abi.register(word.from)) {
            None => "not set".to_owned(),
            Some(Some(register)) if is_kept(register) => {
                saved.push(register.slot);
                format!("saved {}", register.names[0])
            }
            _ if index >= self.words().depth(self.state().stack_pointer()) => {
                "beyond the top".to_owned()
            }
            Some(Some(register)) if register.duty != Duty::Zero => {
                format!("local, from {}", register.names[0])
            }
            _ if abi.has_conventions => "local".to_owned(),
            _ => String::new(),
        }
    }
}
