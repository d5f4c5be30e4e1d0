//! Giving every section and label an address, again and again until no size changes.

use std::cell::Cell;

use super::content::{fill_size, too_large};
use super::link::Linked;
use super::section::{Content, Item, Section, gap};
use super::symbols::Definition;
use super::{Builder, Place, SectionKind};
use crate::asm::limits::{MAX_IMAGE_BYTES, MAX_LAYOUT_PASSES};
use crate::asm::{Base, Origin, Problem, Role, SegmentKind, Severity, SymbolId, Value};

/// Sections no farther apart than this share a segment.
pub(super) const NEAR: u64 = 1 << 20;

/// An ISA's memory map, and what else the builder must know of it.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// Where code starts.
    pub code: u64,
    /// Where data starts, with read-only data after it and as writable as the rest. Without this,
    /// read-only data starts on the page after the code, and data on the page after that.
    pub data: Option<u64>,
    /// The size of a page, for that purpose.
    pub page: u64,
    /// Sections that start at an address of their own, by name, such as `.kdata`.
    pub apart: &'static [(&'static str, u64)],
    /// The least alignment of each unit's part of a section.
    pub section_alignment: u64,
    /// The address that an undefined name stands for, where those are allowed.
    pub undefined: u64,
    /// Fills a gap in code, which holds zeros, with no-ops.
    pub nops: fn(&mut [u8]),
    /// Help for an undefined name that looks like a slip of the ISA's own, such as a register's.
    pub explain_undefined: fn(&str) -> Option<String>,
}

impl Layout {
    /// Code at `code`, and the rest on the pages that follow.
    pub const fn starting_at(code: u64) -> Self {
        Self {
            code,
            data: None,
            page: 4096,
            apart: &[],
            section_alignment: 4,
            undefined: 0,
            nops: |_| {},
            explain_undefined: |_| None,
        }
    }

    pub(super) fn segment_kind(&self, kind: SectionKind) -> SegmentKind {
        match kind {
            SectionKind::Code => SegmentKind::Code,
            SectionKind::ReadOnly if self.data.is_none() => SegmentKind::ReadOnly,
            _ => SegmentKind::Data,
        }
    }
}

impl Item {
    pub(super) fn place<'a>(&self, address: u64, values: &'a [Value]) -> Place<'a> {
        Place {
            address,
            section: self.position.section,
            size: self.size as usize,
            values,
            moved: &|_| 0,
            saw_undefined: Cell::new(false),
            warning: Cell::new(None),
        }
    }
}

impl Builder {
    /// Whether the layout settled, within the limits.
    pub(super) fn settle(&mut self, linked: &mut Linked) -> bool {
        let order = self.section_order();
        let mut changed = None;
        for _ in 0..MAX_LAYOUT_PASSES {
            self.assign_addresses(&order);
            self.evaluate_symbols(linked);
            if self.sections.iter().map(Section::size).sum::<u64>() > MAX_IMAGE_BYTES {
                let items = self.sections.iter().flat_map(|section| &section.variable);
                let largest = items.max_by_key(|item| item.size);
                let origin = largest.map_or(self.origin, |item| item.origin);
                self.report(Severity::Error, too_large(), origin);
                return false;
            }
            changed = self.resize(&linked.values);
            if changed.is_none() {
                return true;
            }
        }
        let problem = Problem::new(format!(
            "the size of this line depends on itself, and has not settled in {MAX_LAYOUT_PASSES} passes"
        ));
        self.report(Severity::Error, problem, changed.unwrap_or(self.origin));
        false
    }

    fn section_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.sections.len()).collect();
        order.sort_by_key(|&index| {
            let section = &self.sections[index];
            let segment = self.layout.segment_kind(section.kind);
            let within = (
                section.kind == SectionKind::Zeroed,
                section.kind == SectionKind::ReadOnly,
            );
            (
                segment,
                within,
                self.units[section.unit].role == Role::Support,
            )
        });
        order
    }

    fn assign_addresses(&mut self, order: &[usize]) {
        let layout = self.layout;
        let mut apart = layout.apart.to_vec();
        let (mut next, mut segment) = (layout.code, SegmentKind::Code);
        for &index in order {
            let section = &mut self.sections[index];
            if !section.kind.is_loaded() {
                section.lay_out(section.fixed_base.unwrap_or(0));
                continue;
            }
            let kind = layout.segment_kind(section.kind);
            if std::mem::replace(&mut segment, kind) != kind {
                next = layout.data.unwrap_or(next.next_multiple_of(layout.page));
            }
            let own = apart
                .iter_mut()
                .find(|(name, _)| name.as_bytes() == &*section.name);
            let next = own.map_or(&mut next, |(_, next)| next);
            section.lay_out(
                section
                    .fixed_base
                    .unwrap_or(next.next_multiple_of(section.alignment)),
            );
            if section.size() > 0 && section.base <= *next + NEAR {
                *next = section.end().max(*next);
            }
        }
    }

    fn evaluate_symbols(&self, linked: &mut Linked) {
        for (entry, value) in self.symbols.iter().zip(&mut linked.values) {
            if let Definition::Label(position) = entry.definition {
                let section = &self.sections[position.section.0 as usize];
                let base = match section.kind {
                    SectionKind::Absolute => Base::Constant,
                    _ => Base::Section(position.section),
                };
                *value = Value {
                    number: section.address(position) as i64,
                    base,
                };
            }
        }
        for id in &linked.order {
            if let Definition::Expr(expr) = &self.symbols[id.0 as usize].definition
                && let Ok(value) = expr.evaluate(&linked.values)
            {
                linked.values[id.0 as usize] = value;
            }
        }
    }

    /// Sizes each variable item in turn, and names one that changed. Like GNU as, it takes growth to
    /// carry forward only as far as the next alignment, so that both choose the same jumps.
    fn resize(&mut self, values: &[Value]) -> Option<Origin> {
        let mut changed = None;
        let mut scratch = Vec::new();
        for section in &mut self.sections {
            let is_alignment = |item: &Item| matches!(item.content, Content::Align { .. });
            let alignments: Vec<usize> = (0..section.variable.len())
                .filter(|&index| is_alignment(&section.variable[index]))
                .collect();
            // For each count of items that have been sized, how much they have grown together.
            let mut stretches = vec![0_i64];
            for (index, item) in section.variable.iter_mut().enumerate() {
                let stretch = stretches[index];
                let address = (section.base + item.position.offset + section.growth[index])
                    .wrapping_add_signed(stretch);
                let moved = |id: SymbolId| match self.symbols[id.0 as usize].definition {
                    Definition::Label(at) if at.section == item.position.section => {
                        let before = at.variables as usize;
                        let next =
                            alignments.get(alignments.partition_point(|&other| other < index));
                        match stretches.get(before) {
                            Some(&known) => known,
                            None if stretch < 0 || next.is_none_or(|&next| next >= before) => {
                                stretch
                            }
                            None => (address as i64 - values[id.0 as usize].number).max(0),
                        }
                    }
                    _ => 0,
                };
                let size = match &item.content {
                    Content::Instruction(instruction) => {
                        scratch.clear();
                        let place = Place {
                            moved: &moved,
                            ..item.place(address, values)
                        };
                        item.size.max(instruction.size(&place, &mut scratch) as u64)
                    }
                    Content::Fill { count, pattern } => count
                        .evaluate(values)
                        .ok()
                        .filter(|count| count.base != Base::Undefined)
                        .and_then(|count| fill_size(count.number, pattern).ok())
                        .map_or(0, |size| size.min(MAX_IMAGE_BYTES + 1)),
                    &Content::Align { boundary, most, .. } => gap(address, boundary, most),
                    Content::Integer(_) => item.size,
                };
                stretches.push(stretch + size as i64 - item.size as i64);
                if std::mem::replace(&mut item.size, size) != size {
                    changed = changed.or(Some(item.origin));
                }
            }
        }
        changed
    }
}

impl Section {
    fn lay_out(&mut self, base: u64) {
        self.base = base;
        self.growth.truncate(1);
        let mut growth = 0;
        for item in &mut self.variable {
            if let Content::Align { boundary, most, .. } = item.content {
                item.size = gap(base + item.position.offset + growth, boundary, most);
            }
            growth += item.size;
            self.growth.push(growth);
        }
    }
}
