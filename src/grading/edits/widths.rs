//! Another width for an instruction's operands, where its mnemonic alone does not settle that.

use super::offers::Offers;
use super::{Reference, Row, ideas};
use crate::asm::outline::{Operand, TokenKind};
use crate::isa::handbook::habits::{Size, Widening};

impl Reference {
    /// A mnemonic less the suffix that gives its operands' size, if it has one.
    pub(super) fn stem<'m>(&self, mnemonic: &'m str) -> &'m str {
        let suffixes = self.habits.sizes.iter().map(|size| size.suffix);
        let mut stems = suffixes.filter_map(|suffix| mnemonic.strip_suffix(suffix));
        let stem = stems.find(|stem| self.spelling(stem).is_some());
        stem.unwrap_or(mnemonic)
    }
}

impl Offers<'_> {
    fn resized(&self, row: &Row, operand: &Operand, size: Size) -> Option<String> {
        let text = row.spelt(operand.span);
        Some(match (&operand.tokens[..], text.find('[')) {
            ([only], _) if only.kind == TokenKind::Register => {
                let register = self.reference.register(text).filter(|it| !it.float)?;
                let name = self
                    .reference
                    .name_of(register.field?.slot, Some(size.bits));
                name?.to_owned()
            }
            ([first, ..], Some(at)) if at == 0 || first.kind == TokenKind::Keyword => {
                let address = text.split_at(at).1;
                let name = operand.tokens.iter().find(|it| it.kind == TokenKind::Name);
                let outside =
                    name.filter(|name| ((name.span.start - operand.span.start) as usize) < at);
                let outside = outside.map_or("", |name| row.spelt(name.span));
                format!("{}{outside}{address}", size.keyword)
            }
            _ => text.to_owned(),
        })
    }

    pub(super) fn other_widths(&mut self, index: usize) {
        let (row, reference) = (&self.listing.rows[index], self.reference);
        if row.operands.is_empty() || row.acts.target.is_some() {
            return;
        }
        let mnemonic = row.mnemonic();
        let moving = reference.habits.widening.as_ref();
        let moving = moving.filter(|it| mnemonic.starts_with(it.stem) && row.operands.len() == 2);
        let widens = |it: &&Widening| it.widening_stems.iter().any(|it| mnemonic.starts_with(it));
        let stem = (moving.filter(widens)).map_or(reference.stem(&mnemonic), |it| it.stem);
        let sizes = reference.habits.sizes.iter().copied();
        let sizes = sizes.filter(|size| size.bits <= reference.abi.word.bits());
        for wide in sizes.clone() {
            let operands = row.operands.iter().map(|it| self.resized(row, it, wide));
            let operands = operands.collect::<Option<Vec<_>>>();
            let name = reference.spelling(&format!("{stem}{}", wide.suffix));
            if let Some((operands, name)) = operands.zip(name) {
                let weight = if wide.bits == 16 { 0.15 } else { 0.6 };
                let text = format!("{name} {}", operands.join(", "));
                self.replace(index, weight, ideas::WIDTH, text);
            }
            for narrow in sizes.clone().filter(|it| it.bits < wide.bits) {
                if let Some(moving) = moving.filter(|_| wide.bits >= 32) {
                    self.widenings(index, moving, narrow, wide);
                }
            }
        }
    }

    /// Makes a move one that widens its source.
    fn widenings(&mut self, index: usize, moving: &Widening, narrow: Size, wide: Size) {
        let row = &self.listing.rows[index];
        let source = usize::from(!moving.source_first);
        let resized = |at: usize| {
            let size = if at == source { narrow } else { wide };
            self.resized(row, &row.operands[at], size)
        };
        let Some(operands) = (0..2).map(resized).collect::<Option<Vec<_>>>() else {
            return;
        };
        // A source that must change too is a second slip.
        let old = &row.operands[source];
        let is_sized = old.tokens.len() == 1 || old.tokens[0].kind == TokenKind::Keyword;
        let is_kept = !is_sized || row.spelt(old.span).eq_ignore_ascii_case(&operands[source]);
        let weight = if narrow.bits == 16 { 0.15 } else { 0.5 }
            * if is_kept { 1.0 } else { 0.4 }
            * if row.is_bracketed(old) { 1.2 } else { 0.7 };
        for (signed, idea) in [(true, ideas::SIGNEDNESS), (false, ideas::WIDTH)] {
            let name = (moving.mnemonic)(signed, narrow, wide);
            if self.reference.spelling(&name).is_some() {
                let text = format!("{name} {}", operands.join(", "));
                self.replace(index, weight, idea, text);
            }
        }
    }
}
