//! Writing the image, once every address is known.

use super::content::{fill_size, too_large, too_wide};
use super::layout::NEAR;
use super::link::{Linked, is_offered};
use super::section::{Content, Item, Section};
use super::symbols::Definition;
use super::{Builder, Marked, Padding, SectionKind};
use crate::asm::limits::MAX_IMAGE_BYTES;
use crate::asm::{
    Base, Diagnostics, Image, Line, Parsed, Place, Problem, Segment, Severity, Symbol, SymbolId,
    SymbolKind, Value,
};

impl Builder {
    pub(super) fn write_image(&mut self, linked: Linked) -> Image {
        let mut diagnostics = std::mem::take(&mut self.diagnostics);
        for entry in &self.symbols {
            if let Definition::Expr(expr) = &entry.definition
                && let Err(problem) = expr.evaluate(&linked.values)
            {
                diagnostics.push(problem.into_diagnostic(Severity::Error, entry.origin));
            }
        }
        let segments = self.write_segments(&linked.values, &mut diagnostics);
        self.diagnostics = diagnostics;
        // Taken by value, the marks leave their memory to the lines.
        let lines = std::mem::take(&mut self.lines)
            .into_iter()
            .filter_map(|marked| self.line(&marked))
            .collect();
        let mut image = Image::new(segments, self.list_symbols(&linked.values), lines);
        if !self.graft.lent.is_empty() {
            let value =
                |&(loc, id): &(_, SymbolId)| (loc, linked.values[id.0 as usize].number as u64);
            image.references = self.references.iter().map(value).collect();
            image.references.sort_unstable();
        }
        image.undefined = linked.undefined;
        image.library_uses = linked.library_uses;
        let units = self.units.iter().filter(|unit| unit.has_library);
        image.library_units = units.map(|unit| unit.file).collect();
        let tables = self.sections.iter().filter(|section| section.is_table());
        image.tables = tables
            .map(|table| {
                (
                    String::from_utf8_lossy(&table.name).into(),
                    table.base..table.end(),
                )
            })
            .collect();
        image
    }

    fn write_segments(&self, values: &[Value], diagnostics: &mut Diagnostics) -> Vec<Segment> {
        let wanted = |section: &&Section| section.kind.is_loaded() && !section.is_blank();
        let mut sections: Vec<&Section> = self.sections.iter().filter(wanted).collect();
        sections.sort_by_key(|section| (section.base, section.size()));
        let mut segments: Vec<Segment> = Vec::new();
        let mut extent = 0;
        for section in sections {
            let kind = self.layout.segment_kind(section.kind);
            let last = segments.last();
            let gap = last.and_then(|last| section.base.checked_sub(last.end()));
            let joins =
                last.is_some_and(|last| last.kind == kind) && gap.is_some_and(|gap| gap <= NEAR);
            extent += section.size() + gap.filter(|_| joins).unwrap_or(0);
            let overlaps = last.is_some() && gap.is_none();
            if overlaps && section.size() == 0 {
                continue;
            }
            if let Some(problem) = misplaced(section, overlaps, extent) {
                diagnostics.push(problem.into_diagnostic(Severity::Error, section.opened));
                break;
            }
            if !joins {
                segments.push(Segment {
                    kind,
                    base: section.base,
                    bytes: Vec::new(),
                    zeros: 0,
                });
            }
            if let Some(segment) = segments.last_mut() {
                let mut writer = Writer {
                    segment,
                    section,
                    values,
                    nops: self.layout.nops,
                    scratch: Vec::new(),
                };
                writer.write(diagnostics);
            }
        }
        segments.retain(|segment| segment.end() > segment.base);
        segments
    }

    fn line(&self, marked: &Marked) -> Option<Line> {
        let section = &self.sections[marked.start.section.0 as usize];
        let address = section.address(marked.start);
        let size = (section.address(marked.end) - address) as u32;
        (size > 0 && section.kind.is_loaded()).then_some(Line {
            address,
            size,
            loc: marked.origin.loc,
            in_macro: marked.origin.in_macro,
            mnemonic: marked.mnemonic,
            kind: marked.kind,
            role: self.units[section.unit].role,
        })
    }

    fn list_symbols(&self, values: &[Value]) -> Vec<Symbol> {
        let offered = || {
            self.symbols
                .iter()
                .zip(values)
                .filter(|(entry, _)| is_offered(entry))
        };
        let mut starts: Vec<(u32, i64)> = offered()
            .filter_map(|(entry, value)| match entry.definition {
                Definition::Label(position) => Some((position.section.0, value.number)),
                Definition::Missing | Definition::Expr(_) => None,
            })
            .collect();
        starts.sort_unstable();
        let symbols = offered().filter_map(|(entry, value)| {
            let (kind, reserved) = match value.base {
                Base::Section(id) => {
                    let section = &self.sections[id.0 as usize];
                    if !section.kind.is_loaded() {
                        return None;
                    }
                    let next =
                        starts.get(starts.partition_point(|start| *start <= (id.0, value.number)));
                    let next = next.filter(|next| next.0 == id.0);
                    let end = next.map_or(section.end(), |next| next.1 as u64);
                    (SymbolKind::Label, end.saturating_sub(value.number as u64))
                }
                Base::Constant => (SymbolKind::Constant, 0),
                Base::Library | Base::Undefined => return None,
            };
            let unit = &self.units[entry.unit];
            Some(Symbol {
                name: String::from_utf8_lossy(entry.name.as_deref()?).into_owned(),
                address: value.number as u64,
                kind,
                unit: unit.file,
                role: unit.role,
                loc: entry.origin.loc,
                global: entry.global,
                reserved,
            })
        });
        symbols.collect()
    }
}

fn misplaced(section: &Section, overlaps: bool, extent: u64) -> Option<Problem> {
    let base = section.base;
    if overlaps {
        Some(Problem::new(format!(
            "what starts here, at {base:#x}, overlaps other code or data"
        )))
    } else if base < 1 << 32 && section.end() > 1 << 32 {
        Some(Problem::new(format!(
            "what starts here, at {base:#x}, runs past the end of memory"
        )))
    } else {
        (extent > MAX_IMAGE_BYTES).then(too_large)
    }
}

impl Section {
    fn is_blank(&self) -> bool {
        self.fixed_size == 0 && self.variable.is_empty()
    }
}

/// Adds one section to the end of a segment.
struct Writer<'a> {
    segment: &'a mut Segment,
    section: &'a Section,
    values: &'a [Value],
    nops: fn(&mut [u8]),
    scratch: Vec<u8>,
}

impl Writer<'_> {
    fn write(&mut self, diagnostics: &mut Diagnostics) {
        let section = self.section;
        for run in &section.runs {
            let bytes = &section.bytes[run.bytes.clone()];
            self.room(section.address(run.position), bytes.len())
                .copy_from_slice(bytes);
        }
        for item in section.fixed.iter().chain(&section.variable) {
            let place = item.place(section.address(item.position), self.values);
            let (severity, problem) =
                match self.write_item(item, &place).map(|()| place.warning.take()) {
                    Ok(None) => continue,
                    Ok(Some(warning)) => (Severity::Warning, warning),
                    Err(error) => (Severity::Error, error),
                };
            if !place.saw_undefined.get() {
                diagnostics.push(problem.into_diagnostic(severity, item.origin));
            }
        }
        self.segment.zeros = section.end() - self.segment.base - self.segment.bytes.len() as u64;
    }

    fn write_item(&mut self, item: &Item, place: &Place) -> Parsed<()> {
        let (address, size, nops) = (place.address, place.size, self.nops);
        match &item.content {
            Content::Integer(value) => {
                let number = place.value(value)?.number;
                self.room(address, size)
                    .copy_from_slice(&i128::from(number).to_le_bytes()[..size]);
                place.warning.set(too_wide(number, size));
            }
            Content::Fill { count, pattern } => {
                fill_size(place.value(count)?.number, pattern)?;
                if pattern.iter().any(|&byte| byte != 0) {
                    let copies = self.room(address, size).chunks_exact_mut(pattern.len());
                    copies.for_each(|copy| copy.copy_from_slice(pattern));
                }
            }
            Content::Align { padding, .. } => match padding {
                Padding::Usual if self.section.kind == SectionKind::Code => {
                    nops(self.room(address, size))
                }
                Padding::Usual | Padding::Byte(0) => {}
                Padding::Byte(byte) => self.room(address, size).fill(*byte),
            },
            Content::Instruction(instruction) => {
                let mut bytes = std::mem::take(&mut self.scratch);
                bytes.clear();
                let room = self.room(address, size);
                instruction.encode(place, &mut bytes)?;
                let (used, spare) = room
                    .split_at_mut_checked(bytes.len())
                    .ok_or_else(|| Problem::new("an operand is too large for this instruction"))?;
                used.copy_from_slice(&bytes);
                nops(spare);
                self.scratch = bytes;
            }
        }
        Ok(())
    }

    /// Bytes are stored only as far as the last that was written.
    fn room(&mut self, address: u64, size: usize) -> &mut [u8] {
        let start = (address - self.segment.base) as usize;
        if self.segment.bytes.len() < start + size {
            self.segment.bytes.resize(start + size, 0);
        }
        &mut self.segment.bytes[start..start + size]
    }
}
