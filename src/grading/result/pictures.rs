//! The expected picture and the student's, for a report to set side by side.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::machine::Picture;

/// Pictures with more stretches of colour than this are kept only around the first wrong pixel.
const MOST_RUNS: usize = 16_384;
const SIDE_KEPT: u32 = 64;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pictures {
    /// The whole display's width and height.
    pub size: (u32, u32),
    /// How many of all its pixels are wrong, and the x and y of the first.
    pub wrong: usize,
    pub first: (u32, u32),
    /// Where on the display the two pictures start.
    pub corner: (u32, u32),
    pub expected: Picture,
    pub actual: Picture,
}

impl Pictures {
    pub(crate) fn around(
        first: (u32, u32),
        wrong: usize,
        expected: Picture,
        actual: Picture,
    ) -> Self {
        let whole = Self {
            size: (expected.width(), expected.height()),
            wrong,
            first,
            corner: (0, 0),
            expected,
            actual,
        };
        let runs = [&whole.expected, &whole.actual].map(|it| it.runs().flatten());
        match runs.into_iter().flatten().nth(MOST_RUNS) {
            Some(_) => whole.within(SIDE_KEPT, SIDE_KEPT),
            None => whole.clone(),
        }
    }

    /// The part around the first wrong pixel that has at most this size.
    pub(crate) fn within(&self, width: u32, height: u32) -> Self {
        let span = |middle: u32, most: u32, whole: u32| -> Range<u32> {
            let start = middle
                .saturating_sub(most / 3)
                .min(whole.saturating_sub(most));
            start..whole.min(start + most)
        };
        let (x, y) = self.first_shown();
        let columns = span(x, width, self.expected.width());
        let rows = span(y, height, self.expected.height());
        Self {
            corner: (self.corner.0 + columns.start, self.corner.1 + rows.start),
            expected: self.expected.part(&columns, &rows),
            actual: self.actual.part(&columns, &rows),
            ..*self
        }
    }

    /// The first wrong pixel's place in the pictures.
    pub(crate) fn first_shown(&self) -> (u32, u32) {
        (self.first.0 - self.corner.0, self.first.1 - self.corner.1)
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.size == (self.expected.width(), self.expected.height())
    }

    pub(crate) fn is_wrong(&self, x: u32, y: u32) -> bool {
        Picture::differ(self.expected.at(x, y), self.actual.at(x, y))
    }

    /// The share of what there is to draw that is wrong.
    pub(crate) fn share_wrong(&self) -> f32 {
        let (pixels, background) = (self.expected.pixels(), self.expected.background());
        let drawn = pixels
            .iter()
            .filter(|&&colour| colour != background)
            .count();
        self.wrong as f32 / (self.wrong + drawn) as f32
    }
}
