//! What every drawing of a picture shares: its title, its difference, and colours as letters.

use std::fmt;

use super::counted;
use crate::grading::result::Pictures;
use crate::machine::Picture;

const RIGHT: u32 = 0x30_3030;
const WRONG: u32 = 0xFF_4040;
const FIRST_WRONG: u32 = 0xFF_FF00;
/// What stands for a pixel that may have any colour.
const OPEN: [u32; 2] = [0x60_6060, 0x90_9090];

pub(crate) fn title(pictures: &Pictures) -> String {
    let Pictures {
        size,
        corner,
        expected,
        ..
    } = pictures;
    let wrong = counted(pictures.wrong as u64, "wrong pixel");
    let title = format!("display, {} by {}: {wrong}", size.0, size.1);
    let ends = (
        corner.0 + expected.width() - 1,
        corner.1 + expected.height() - 1,
    );
    match pictures.is_whole() {
        true => title,
        false => format!(
            "{title}; shown are x = {}–{}, y = {}–{}",
            corner.0, ends.0, corner.1, ends.1
        ),
    }
}

/// Red where a pixel is wrong, and yellow at the first.
pub(crate) fn difference(pictures: &Pictures) -> Picture {
    let (picture, first) = (&pictures.expected, pictures.first_shown());
    Picture::drawn(picture.width(), picture.height(), |x, y| {
        match pictures.is_wrong(x, y) {
            true if (x, y) == first => FIRST_WRONG,
            true => WRONG,
            false => RIGHT,
        }
    })
}

/// The picture within a size. Each square of it takes a colour that stands out, so that no thin
/// line is lost.
pub(crate) fn shrunk(picture: &Picture, width: u32, height: u32) -> Picture {
    let (wide, high) = (picture.width(), picture.height());
    let side = wide
        .div_ceil(width.max(1))
        .max(high.div_ceil(height.max(1)));
    if side == 1 {
        return picture.clone();
    }
    let background = picture.background();
    Picture::drawn(wide.div_ceil(side), high.div_ceil(side), |x, y| {
        let within = |start: u32, end: u32| start * side..end.min((start + 1) * side);
        let mut square =
            within(y, high).flat_map(|y| within(x, wide).map(move |x| picture.at(x, y)));
        square
            .find(|&colour| colour != background)
            .unwrap_or(background)
    })
}

/// The pixel at `x`, `y` and the one below it, each as the nearest of a terminal's 256 colours.
pub(crate) fn half_blocks(picture: &Picture, x: u32, y: u32) -> (u8, Option<u8>) {
    let at = |y| match picture.at(x, y) {
        Picture::ANY => nearest(OPEN[(x + y) as usize % 2]),
        colour => nearest(colour),
    };
    (at(y), (y + 1 < picture.height()).then(|| at(y + 1)))
}

/// Among the cube of six levels from 16 on, and the greys from 232 on.
fn nearest(colour: u32) -> u8 {
    let [_, parts @ ..] = colour.to_be_bytes();
    let steps = parts.map(|part| {
        if part < 48 {
            0
        } else {
            (part.max(75) - 35) / 40
        }
    });
    let in_cube = steps.map(|step| if step == 0 { 0 } else { 55 + 40 * step });
    let mean = parts.iter().map(|&part| u32::from(part)).sum::<u32>() / 3;
    let grey = (mean.saturating_sub(3) / 10).min(23) as u8;
    let error = |other: [u8; 3]| -> u32 {
        let pairs = parts.into_iter().zip(other);
        pairs.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    match error([8 + 10 * grey; 3]) < error(in_cube) {
        true => 232 + grey,
        false => 16 + 36 * steps[0] + 6 * steps[1] + steps[2],
    }
}

/// A character for each of the first colours of some pictures.
pub(crate) struct Legend(Vec<(char, u32)>);

impl Legend {
    const MOST: usize = 9;
    const OTHERS: char = '+';

    pub(crate) fn of<'p>(pictures: impl IntoIterator<Item = &'p Picture>) -> Self {
        let (mut known, mut spare) = (Vec::new(), 'a'..='w');
        for &colour in pictures.into_iter().flat_map(Picture::pixels) {
            if known.len() <= Self::MOST && known.iter().all(|&(_, it)| it != colour) {
                let named = Picture::NAMED.iter().find(|named| named.2 == colour);
                let letter = match colour {
                    _ if known.len() == Self::MOST => None,
                    Picture::ANY => Some('?'),
                    _ => named.map(|named| named.0).or_else(|| spare.next()),
                };
                known.push((letter.unwrap_or(Self::OTHERS), colour));
            }
        }
        Self(known)
    }

    pub(crate) fn row(&self, picture: &Picture, y: u32) -> String {
        let letter = |x| self.0.iter().find(|known| known.1 == picture.at(x, y));
        let letters = (0..picture.width()).map(letter);
        letters
            .map(|known| known.map_or(Self::OTHERS, |known| known.0))
            .collect()
    }
}

impl fmt::Display for Legend {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self
            .0
            .iter()
            .map(|&(letter, colour)| match (letter, colour) {
                (Self::OTHERS, _) => format!("{letter} others"),
                (_, Picture::ANY) => format!("{letter} any"),
                _ => format!("{letter} {colour:06x}"),
            });
        out.write_str(&entries.collect::<Vec<_>>().join("  "))
    }
}
