//! A picture, and its one written form: a text for each row, such as `ff0000*3 000000 ?*12`.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Display;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Vec<String>", try_from = "Vec<String>")]
pub struct Picture {
    width: u32,
    /// 0xRRGGBB, row by row.
    pixels: Arc<[u32]>,
}

impl Picture {
    /// In an expected picture, a pixel that may have any colour.
    pub(crate) const ANY: u32 = u32::MAX;
    /// The colours that a picture in a spec may use unasked, with their characters.
    pub(crate) const NAMED: [(char, &str, u32); 8] = [
        ('.', "black", 0),
        ('#', "white", 0xFF_FFFF),
        ('R', "red", 0xFF_0000),
        ('G', "green", 0x00_FF00),
        ('B', "blue", 0x00_00FF),
        ('Y', "yellow", 0xFF_FF00),
        ('C', "cyan", 0x00_FFFF),
        ('M', "magenta", 0xFF_00FF),
    ];

    pub(crate) fn differ(expected: u32, actual: u32) -> bool {
        expected != actual && expected != Self::ANY
    }

    /// `pixels` are whole rows, and there is at least one.
    pub(crate) fn new(width: u32, pixels: Arc<[u32]>) -> Self {
        Self { width, pixels }
    }

    pub(crate) fn drawn(width: u32, height: u32, colour: impl Fn(u32, u32) -> u32) -> Self {
        let pixels = (0..width * height).map(|index| colour(index % width, index / width));
        Self::new(width, pixels.collect())
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn height(&self) -> u32 {
        self.pixels.len() as u32 / self.width
    }

    pub(crate) fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    pub fn at(&self, x: u32, y: u32) -> u32 {
        self.pixels[(y * self.width + x) as usize]
    }

    /// The colour of most of its pixels, if one has more than half; otherwise some colour of it.
    pub(crate) fn background(&self) -> u32 {
        let vote = |(leader, lead): (u32, u32), &colour: &u32| match lead {
            0 => (colour, 1),
            _ if colour == leader => (leader, lead + 1),
            _ => (leader, lead - 1),
        };
        self.pixels.iter().fold((0, 0), vote).0
    }

    pub(crate) fn part(&self, columns: &Range<u32>, rows: &Range<u32>) -> Self {
        Self::drawn(columns.len() as u32, rows.len() as u32, |x, y| {
            self.at(columns.start + x, rows.start + y)
        })
    }

    /// For each row, its stretches of one colour.
    pub(crate) fn runs(&self) -> impl Iterator<Item = impl Iterator<Item = &[u32]>> {
        let rows = self.pixels.chunks(self.width as usize);
        rows.map(|row| row.chunk_by(u32::eq))
    }

    pub(crate) fn rows(&self) -> Vec<String> {
        let add = |mut text: String, run: &[u32]| {
            let space = if text.is_empty() { "" } else { " " };
            _ = match run[0] {
                Self::ANY => write!(text, "{space}?"),
                colour => write!(text, "{space}{colour:06x}"),
            };
            if run.len() > 1 {
                _ = write!(text, "*{}", run.len());
            }
            text
        };
        self.runs()
            .map(|row| row.fold(String::new(), add))
            .collect()
    }

    /// Six hexadecimal digits, with or without `#` or `0x`.
    pub(crate) fn colour_named(text: &str) -> Option<u32> {
        let digits = text
            .strip_prefix('#')
            .or(text.strip_prefix("0x"))
            .unwrap_or(text);
        let is_colour = digits.len() == 6 && digits.bytes().all(|it| it.is_ascii_hexdigit());
        u32::from_str_radix(digits, 16).ok().filter(|_| is_colour)
    }
}

fn read_run(word: &str) -> Option<(u32, u32)> {
    let (colour, count) = word.split_once('*').unwrap_or((word, "1"));
    let colour = Picture::colour_named(colour).or((colour == "?").then_some(Picture::ANY));
    colour.zip(count.parse().ok())
}

impl From<Picture> for Vec<String> {
    fn from(picture: Picture) -> Self {
        picture.rows()
    }
}

impl TryFrom<Vec<String>> for Picture {
    type Error = String;

    fn try_from(rows: Vec<String>) -> Result<Self, String> {
        let (mut pixels, mut first_width) = (Vec::new(), None);
        for (number, row) in (1..).zip(&rows) {
            let read = |word| {
                let help = "write a colour such as ff0000, or ff0000*8 for eight of it";
                read_run(word).ok_or_else(|| format!("row {number} holds `{word}`: {help}"))
            };
            let runs: Vec<_> = row.split_whitespace().map(read).collect::<Result<_, _>>()?;
            let length: u64 = runs.iter().map(|&(_, count)| u64::from(count)).sum();
            let width = *first_width.get_or_insert(length);
            if length != width {
                return Err(format!(
                    "row {number} has {length} pixels, and row 1 has {width}"
                ));
            }
            Display::flaw(width, rows.len() as u64).map_or(Ok(()), Err)?;
            for (colour, count) in runs {
                pixels.extend(std::iter::repeat_n(colour, count as usize));
            }
        }
        let width = first_width.ok_or("a picture needs at least one row")?;
        Ok(Self::new(width as u32, pixels.into()))
    }
}
