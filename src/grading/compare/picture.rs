//! Compares the display with the picture that is expected on it.

use super::{Blame, Clue, Comparison};
use crate::diagnose::{Finding, Kind, Target, counted, grouped};
use crate::grading::result::{Difference, Pictures};
use crate::machine::{Display, Picture};

impl Comparison<'_> {
    pub(super) fn picture(&mut self, expected: &Picture) {
        let state = self.probe.state;
        let Some(display) = state.world.devices.display else {
            return;
        };
        let (expected, actual) = (display.showing(expected), display.picture(state.memory()));
        let pairs = expected.pixels().iter().zip(actual.pixels()).enumerate();
        let mut wrong = pairs.filter(|(_, (wanted, found))| Picture::differ(**wanted, **found));
        let Some((first, (&wanted, &found))) = wrong.clone().next() else {
            return;
        };
        let count = wrong.clone().count();
        let (x, y) = (first as u32 % display.width, first as u32 / display.width);
        let message = format!(
            "the pixel at x = {x}, y = {y} is {}, but {} was expected",
            colour(display, found),
            colour(display, wanted)
        );
        let address = self
            .probe
            .layout
            .addressing
            .show(display.pixel(first).start);
        let extent = match count {
            1 => format!("it lies at {address}, and is the only wrong pixel"),
            _ => format!(
                "it lies at {address}, and is the first of {} among {}",
                counted(count as u64, "wrong pixel"),
                grouped(actual.pixels().len() as u64)
            ),
        };
        // A pixel that is missing here has often been drawn somewhere else.
        let other = wrong.find(|(_, (_, colour))| **colour == wanted);
        let targets = [Some(first), other.map(|(index, _)| index)]
            .into_iter()
            .flatten();
        let clues = [
            Clue::Value,
            Clue::Other("this drew that colour where it does not belong"),
        ];
        let targets = targets.map(|index| Target::Memory(display.pixel(index)));
        self.found.add(
            Finding::new(Kind::WrongPicture, message).details([extent]),
            Blame::Painter(targets.zip(clues).collect()),
        );
        let pictures = Pictures::around((x, y), count, expected, actual);
        self.found.differ(Difference::Picture(pictures));
    }
}

/// As the program would store it, and by name if it has one.
fn colour(display: Display, colour: u32) -> String {
    let digits = if display.depth == 2 { 4 } else { 6 };
    let stored = format!("0x{:0digits$x}", display.encode(colour));
    match Picture::NAMED.iter().find(|named| named.2 == colour) {
        Some((_, name, _)) => format!("{name} ({stored})"),
        None => stored,
    }
}
