//! A bitmap display: a window on plain memory, row by row from the top left.

use std::ops::Range;

use super::Picture;
use crate::machine::{Memory, State};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Display {
    /// A byte address.
    pub base: u64,
    pub width: u32,
    pub height: u32,
    /// The bytes of a pixel: 4 for 0xRRGGBB, or 2 for five bits of each colour.
    pub depth: u64,
}

impl Display {
    pub(crate) const LONGEST_SIDE: u32 = 1024;
    pub(crate) const MOST_PIXELS: u32 = 1024 * 512;

    /// Why there can be no display of this size.
    pub(crate) fn flaw(width: u64, height: u64) -> Option<String> {
        let fits = |side| (1..=Self::LONGEST_SIDE.into()).contains(&side);
        let is_possible = fits(width) && fits(height) && width * height <= Self::MOST_PIXELS.into();
        (!is_possible).then(|| {
            format!(
                "a display has from 1 to {} pixels a side, and at most {} in all",
                Self::LONGEST_SIDE,
                Self::MOST_PIXELS
            )
        })
    }

    pub(crate) fn range(self) -> Range<u64> {
        let size = u64::from(self.width * self.height) * self.depth;
        self.base..self.base.saturating_add(size)
    }

    /// The bytes of the pixel with this place in a picture.
    pub(crate) fn pixel(self, index: usize) -> Range<u64> {
        let start = self.base.saturating_add(index as u64 * self.depth);
        start..start.saturating_add(self.depth)
    }

    /// What a program stores for a colour.
    pub(crate) fn encode(self, colour: u32) -> u32 {
        match self.depth {
            2 => (0..3)
                .map(|part| (colour >> (8 * part + 3) & 31) << (5 * part))
                .sum(),
            _ => colour,
        }
    }

    fn decode(self, stored: u32) -> u32 {
        let widen = |level: u32| level << 3 | level >> 2;
        match self.depth {
            2 => (0..3)
                .map(|part| widen(stored >> (5 * part) & 31) << (8 * part))
                .sum(),
            _ => stored & 0xFF_FFFF,
        }
    }

    /// A picture in the nearest colours that the display has.
    pub(crate) fn showing(self, picture: &Picture) -> Picture {
        if self.depth != 2 {
            return picture.clone();
        }
        Picture::drawn(self.width, self.height, |x, y| match picture.at(x, y) {
            Picture::ANY => Picture::ANY,
            colour => self.decode(self.encode(colour)),
        })
    }

    pub(crate) fn picture(self, memory: &Memory) -> Picture {
        let range = self.range();
        let bytes = memory.peek_bytes(range.start, range.end - range.start);
        let pixels = match self.depth {
            2 => {
                let stored = bytes.as_chunks().0.iter();
                stored
                    .map(|&it| self.decode(u16::from_le_bytes(it).into()))
                    .collect()
            }
            _ => {
                let stored = bytes.as_chunks().0.iter();
                stored
                    .map(|&it| self.decode(u32::from_le_bytes(it)))
                    .collect()
            }
        };
        Picture::new(self.width, pixels)
    }

    /// Puts a picture of the display's size on it, at no cost.
    pub(crate) fn paint(self, memory: &mut Memory, picture: &Picture) {
        let stored = |&colour: &u32| self.encode(colour).to_le_bytes().into_iter();
        let pixels = picture.pixels().iter();
        let bytes: Vec<u8> = pixels
            .flat_map(|it| stored(it).take(self.depth as usize))
            .collect();
        memory.poke(self.base, &bytes);
    }
}

impl State {
    /// Its memory is the program's to use, whether or not the program reserves it.
    pub(crate) fn connect(&mut self, display: Display) {
        self.world.devices.display = Some(display);
        self.map_gaps(display.range());
    }

    /// What the display shows, if there is one.
    pub(crate) fn picture(&self) -> Option<Picture> {
        Some(self.world.devices.display?.picture(self.memory()))
    }
}
