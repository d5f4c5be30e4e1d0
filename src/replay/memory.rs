//! The memory that the test names, and the rest that the program uses.

use std::ops::Range;

use super::survey::extent;
use super::{Item, Replay};
use crate::diagnose::Target;
use crate::grading::Place;
use crate::lab::Width as Named;
use crate::machine::Width;

/// Characters shown of a text.
const MOST_TEXT: u64 = 40;

impl Replay {
    /// Each list shows at most `most` of its values, around the one that was used last.
    pub(super) fn memory_items(&self, most: u64) -> Vec<Item> {
        let places = self.survey.places.iter();
        places
            .flat_map(|place| self.place_items(place, most))
            .collect()
    }

    fn place_items(&self, place: &Place, most: u64) -> Vec<Item> {
        let range = extent(place);
        if let Some(text) = self.text_in(place) {
            return vec![self.memory_item(place.name.clone(), text, range)];
        }
        let size = place.size;
        let mut addresses = self
            .tracker
            .accesses
            .iter()
            .map(|access| access.reach.address);
        let used = addresses.rfind(|address| range.contains(address));
        // The window moves in halves, so that it is still while a loop walks through it.
        let half = (most / 2).max(1);
        let centre = used.map_or(0, |address| (address - range.start) / size);
        let first = (centre / half * half)
            .saturating_sub(half / 2)
            .min(place.count.saturating_sub(most));
        let item = |index: u64| {
            let address = range.start + index * size;
            let bits = self.state().memory().peek_number(address, size);
            let value = match (place.width, size) {
                (Some(Named::F32), _) => format!("{:?}", f32::from_bits(bits as u32)),
                (Some(Named::F64), _) => format!("{:?}", f64::from_bits(bits)),
                (Some(Named::I8), _) => (bits as i8).to_string(),
                (Some(Named::I16), _) => (bits as i16).to_string(),
                (_, 4) => self.number(bits, Width::W32),
                (_, 8) => self.number(bits, Width::W64),
                _ => bits.to_string(),
            };
            let name = match place.count {
                1 => place.name.clone(),
                _ => format!("{}[{index}]", place.name),
            };
            self.memory_item(name, value, address..address + size)
        };
        (first..place.count.min(first + most)).map(item).collect()
    }

    /// The quoted text at a place, if bytes are what it holds and they read as one.
    fn text_in(&self, place: &Place) -> Option<String> {
        let size = place.size;
        let character = |index| {
            self.state()
                .memory()
                .peek_number(place.address + index * size, size) as u8
        };
        let all = (0..place.count.min(MOST_TEXT)).map(character);
        let bytes: Vec<u8> = all.take_while(|&byte| byte != 0).collect();
        let readable = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        let guessed = size == 1 && bytes.len() > 1 && bytes.iter().all(readable);
        (place.is_text || guessed).then(|| format!("\"{}\"", bytes.escape_ascii()))
    }

    fn memory_item(&self, name: String, value: String, range: Range<u64>) -> Item {
        Item {
            name,
            value,
            note: String::new(),
            mark: self.mark(&range),
            target: Some(Target::Memory(range)),
        }
    }
}
