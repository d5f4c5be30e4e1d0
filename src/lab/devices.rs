//! `machine.display` and `machine.keyboard`, and the pictures that a test gives and expects.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::spanned::Either;
use super::{Mistake, Named, Part, Span, Spanned, Test};
use crate::machine::{Display, Picture};

/// A bitmap display: a word of memory for each pixel, row by row.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as { base = 0x10008000, width = 32, height = 32 }"
)]
#[schemars(rename = "Display")]
pub(crate) struct Screen {
    /// The address or the label of the top left pixel.
    pub base: Spanned<Base>,
    /// In pixels, of which there may be 1,024 a side and 524,288 in all.
    pub width: u64,
    /// In pixels.
    pub height: u64,
    /// The colour for which a character stands in a picture, such as `{ o = 0xff8800 }`.
    #[serde(default)]
    colours: Named<Colour>,
}

/// An address, or a label.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Either<IgnoredAny>")]
#[schemars(!try_from, inline, extend("type" = ["integer", "string"]))]
pub(crate) struct Base(pub String);

/// 0xRRGGBB, or text such as `"#ff8800"`.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Either<IgnoredAny>")]
#[schemars(!try_from, inline, extend("type" = ["integer", "string"]))]
struct Colour(u32);

/// The keyboard at 0xffff0000, which types `given.stdin`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { interval = 1000 }")]
pub(crate) struct Keyboard {
    /// The instructions before the first key, and from the reading of each to the next; 1,000 by default.
    pub interval: u32,
}

/// Text with a character for each pixel, or a list of rows such as `"ff0000*3 000000*13"`.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "Either<IgnoredAny, String>")]
#[schemars(!try_from, inline, untagged)]
pub enum Drawing {
    /// None is left once a lab is loaded.
    Sketch(String),
    Exact(#[schemars(with = "Vec<String>")] Picture),
}

impl Drawing {
    pub(crate) fn picture(&self) -> Option<&Picture> {
        match self {
            Self::Sketch(_) => None,
            Self::Exact(picture) => Some(picture),
        }
    }
}

impl fmt::Display for Drawing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.picture().map(Picture::rows).unwrap_or_default();
        write!(out, "{rows:?}")
    }
}

/// Checks the display, and brings each picture of the tests to its size.
pub(super) fn validate(
    screen: Option<&Spanned<Screen>>,
    tests: &mut [Spanned<Test>],
    mistakes: &mut Vec<Mistake>,
) {
    let palette = match screen
        .map(|screen| screen.palette(&screen.span))
        .transpose()
    {
        Ok(palette) => palette,
        Err(mistake) => return mistakes.push(mistake),
    };
    let undeclared = |span: &Span| {
        let help =
            "add one, as in `machine.display = { base = 0x10008000, width = 32, height = 32 }`";
        Mistake::at(span, "this lab has no display").help(help)
    };
    for test in tests {
        let parts = test.steps.iter().flat_map(|step| &step.same_as_solution);
        let copied = parts.filter(|part| part.item == Part::Display && screen.is_none());
        mistakes.extend(copied.map(|part| undeclared(&part.span)));
        let mut given = test.given.display.take();
        let expected = test.expectations_mut().flat_map(|it| &mut it.display);
        for drawing in expected.chain(&mut given) {
            let Some((screen, palette)) = screen.zip(palette.as_ref()) else {
                mistakes.push(undeclared(&drawing.span));
                continue;
            };
            match screen.fit(drawing, palette) {
                Ok(picture) => drawing.item = Drawing::Exact(picture),
                Err(mistake) => mistakes.push(mistake),
            }
        }
        let is_open = |drawing: &&Spanned<Drawing>| {
            drawing
                .picture()
                .is_some_and(|it| it.pixels().contains(&Picture::ANY))
        };
        let open = given.iter().filter(is_open);
        mistakes.extend(open.map(|it| Mistake::at(&it.span, "`?` can be expected, but not given")));
        test.given.display = given;
    }
}

impl Screen {
    fn palette(&self, span: &Span) -> Result<BTreeMap<char, u32>, Mistake> {
        if let Some(flaw) = Display::flaw(self.width, self.height) {
            return Err(Mistake::at(span, flaw));
        }
        let usual = Picture::NAMED.map(|(letter, _, colour)| (letter, colour));
        let mut palette = BTreeMap::from(usual);
        palette.insert('?', Picture::ANY);
        for (name, colour) in self.colours.iter() {
            let letter = name.parse().ok().filter(|it: &char| !it.is_whitespace());
            let message = "a colour's name is the one character that stands for it, and no space";
            palette.insert(
                letter.ok_or_else(|| Mistake::at(&name.span, message))?,
                colour.0,
            );
        }
        Ok(palette)
    }

    /// In a smaller picture, each pixel stands for a square of the display's.
    fn fit(
        &self,
        drawing: &Spanned<Drawing>,
        palette: &BTreeMap<char, u32>,
    ) -> Result<Picture, Mistake> {
        let picture = match &drawing.item {
            Drawing::Sketch(text) => sketched(text, palette, &drawing.span)?,
            Drawing::Exact(picture) => picture.clone(),
        };
        let (width, height) = (self.width as u32, self.height as u32);
        let scale = width / picture.width();
        if (picture.width() * scale, picture.height() * scale) != (width, height) {
            let message = format!(
                "this picture is {} by {}, and the display is {width} by {height}",
                picture.width(),
                picture.height()
            );
            let help = "give it the display's size, or that divided by one whole number";
            return Err(Mistake::at(&drawing.span, message).help(help));
        }
        Ok(Picture::drawn(width, height, |x, y| {
            picture.at(x / scale, y / scale)
        }))
    }
}

/// White space means nothing, so that rows may be indented and their pixels spread out.
fn sketched(text: &str, palette: &BTreeMap<char, u32>, span: &Span) -> Result<Picture, Mistake> {
    let (mut pixels, mut first_width) = (Vec::new(), None);
    for (number, row) in (1..).zip(text.lines().filter(|row| !row.trim().is_empty())) {
        let before = pixels.len();
        for letter in row.chars().filter(|letter| !letter.is_whitespace()) {
            pixels.push(*palette.get(&letter).ok_or_else(|| {
                let known = palette.keys().map(|known| format!("`{known}`"));
                let known = known.collect::<Vec<_>>().join(" ");
                Mistake::at(
                    span,
                    format!("`{letter}`, in row {number}, stands for no colour"),
                )
                .help(format!(
                    "use one of {known}, or add it to the display's `colours`"
                ))
            })?);
        }
        let length = pixels.len() - before;
        let width = *first_width.get_or_insert(length);
        if length != width {
            let message = format!("row {number} has {length} pixels, and row 1 has {width}");
            return Err(Mistake::at(span, message));
        }
    }
    let width = first_width.ok_or_else(|| Mistake::at(span, "this picture is empty"))?;
    Ok(Picture::new(width as u32, pixels.into()))
}

impl TryFrom<Either<IgnoredAny>> for Base {
    type Error = &'static str;

    fn try_from(written: Either<IgnoredAny>) -> Result<Self, Self::Error> {
        match written {
            Either::Whole(address @ 0..) => Ok(Self(format!("{address:#x}"))),
            Either::Text(label) => Ok(Self(label)),
            _ => Err("expected an address such as 0x10008000, or a label such as \"screen\""),
        }
    }
}

impl TryFrom<Either<IgnoredAny>> for Colour {
    type Error = &'static str;

    fn try_from(written: Either<IgnoredAny>) -> Result<Self, Self::Error> {
        let colour = match written {
            Either::Whole(colour @ 0..=0xFF_FFFF) => Some(colour as u32),
            Either::Text(text) => Picture::colour_named(&text),
            _ => None,
        };
        colour
            .map(Self)
            .ok_or("expected a colour such as 0xff8800 or \"#ff8800\"")
    }
}

impl TryFrom<Either<IgnoredAny, String>> for Drawing {
    type Error = String;

    fn try_from(written: Either<IgnoredAny, String>) -> Result<Self, String> {
        match written {
            Either::Text(sketch) => Ok(Self::Sketch(sketch)),
            Either::List(rows) => rows.try_into().map(Self::Exact),
            _ => Err("expected text with a line for each row, or a list of rows".to_owned()),
        }
    }
}
