//! The listing: the address, encoding and source of each line.

use std::collections::BTreeMap;

use super::page::{Page, Tone};
use crate::asm::{FileId, Image, Line, LineKind, Loc, Sources};
use crate::isa::Isa;

/// The columns for a row's encoding.
const ENCODING_WIDTH: usize = 20;
/// Rows shown of one statement's data.
const MOST_DATA_ROWS: usize = 4;

pub fn render(page: &mut Page, isa: &dyn Isa, sources: &Sources, image: &Image) {
    let mut statements: BTreeMap<Loc, Vec<&Line>> = BTreeMap::new();
    for line in image.lines().iter().filter(|line| line.size > 0) {
        statements.entry(line.loc).or_default().push(line);
    }
    let unit = isa.abi().unit;
    let address_width = if unit > 1 { 4 } else { 8 };
    for (index, file) in sources.files().iter().enumerate() {
        if sources.files().len() > 1 {
            page.heading(Tone::Strong.of(&file.name));
        }
        for line in 1..=file.line_count() {
            let file = FileId(index as u32);
            let loc = Loc { file, line };
            let made = statements.get(&loc).into_iter().flatten();
            let mut rows = made.flat_map(|line| rows(isa, image, line));
            let columns = |row: Option<(u64, String)>| {
                let (address, encoding) =
                    row.map_or_else(Default::default, |(address, encoding)| {
                        (format!("{:0address_width$x}", address / unit), encoding)
                    });
                [
                    Tone::Dim.of(format!("{address:address_width$}  ")),
                    Tone::Command.of(format!("{encoding:ENCODING_WIDTH$} ")),
                ]
            };
            let source = [
                Tone::Dim.of(format!("{line:4}  ")),
                Tone::Plain.of(super::untabbed(&sources.line_text(loc))),
            ];
            page.line(columns(rows.next()).into_iter().chain(source));
            rows.for_each(|row| page.line(columns(Some(row))));
        }
    }
}

/// A statement's bytes, cut into rows, each with its address.
fn rows(isa: &dyn Isa, image: &Image, line: &Line) -> Vec<(u64, String)> {
    let is_code = line.kind == LineKind::Instruction;
    let has_cells = isa.abi().unit > 1;
    let (group, per_row) = match isa.listing_group().bytes() as usize {
        cell if has_cells => (cell, 4 * cell),
        1 => (1, 7),
        word if is_code => (word, word),
        _ => (1, 6),
    };
    let digits = if has_cells { 4 } else { 2 * group };
    let number = |bytes: &[u8]| {
        let value = bytes
            .iter()
            .rev()
            .fold(0, |high, &low| high << 8 | u64::from(low));
        format!("{value:0digits$x}")
    };
    let bytes = image.bytes_of(line);
    let most = if is_code { usize::MAX } else { MOST_DATA_ROWS };
    let row = |(index, bytes): (usize, &[u8])| {
        let numbers: Vec<_> = bytes.chunks(group).map(number).collect();
        (line.address + (index * per_row) as u64, numbers.join(" "))
    };
    let mut rows: Vec<_> = bytes
        .chunks(per_row)
        .take(most)
        .enumerate()
        .map(row)
        .collect();
    let shown = bytes.len().min(rows.len() * per_row) as u64;
    if let rest @ 1.. = u64::from(line.size) - shown {
        let noun = if has_cells { "cell" } else { "byte" };
        let rest = super::counted(rest / isa.abi().unit, noun);
        rows.push((line.address + shown, format!("({rest})")));
    }
    rows
}
