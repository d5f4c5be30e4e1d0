//! The directives that choose a section.

use rustc_hash::FxHashSet;

use super::Kind;
use super::data::optional;
use super::driver::Driver;
use super::words::Words;
use crate::asm::{LineKind, Padding, Parsed, Problem, SectionId, SectionKind};

#[derive(Default)]
pub(super) struct History {
    previous: Option<SectionId>,
    pushed: Vec<SectionId>,
    /// Names that `.local` keeps from being shared by `.comm`.
    pub locals: FxHashSet<Box<[u8]>>,
}

impl Driver<'_> {
    pub(super) fn section_directive(&mut self, name: &[u8], words: Words) -> Parsed<bool> {
        let before = self.builder.current_section();
        match name {
            b".text" | b".data" | b".bss" | b".rodata" | b".rdata" | b".sdata" | b".sbss"
            | b".ktext" | b".kdata" => {
                self.usual_section(name, words)?;
            }
            b".section" => self.named_section(words)?,
            b".pushsection" => {
                self.named_section(words)?;
                self.history.pushed.push(before);
            }
            b".popsection" | b".previous" => {
                let earlier = if name == b".previous" {
                    self.history.previous
                } else {
                    self.history.pushed.pop()
                };
                let earlier = earlier
                    .ok_or_else(|| Problem::new("there is no earlier section to go back to"))?;
                self.builder.resume_section(earlier);
            }
            _ => return Ok(false),
        }
        self.history.previous = Some(before);
        self.aligns_data = true;
        Ok(true)
    }

    fn usual_section(&mut self, name: &[u8], words: Words) -> Parsed<()> {
        /// A smaller number is one of GNU as's subsections, which are laid out as they come.
        const LOWEST_ADDRESS: i64 = 0x100;
        let kind = SectionKind::of_name(name).unwrap_or(SectionKind::Data);
        self.builder.switch_section(name, kind)?;
        let mut statement = self.cursor(words, 1);
        let is_known = statement.builder.constant_named(words.text(1)).is_some();
        if statement.style.teaching && (words.kind(1) == Kind::Number || is_known) {
            let address = statement.constant()?;
            if address >= LOWEST_ADDRESS {
                self.builder.section_at(name, kind, address as u64)?;
            }
        } else if words.kind(1) == Kind::Name && words.tokens.len() > 2 {
            // The section's first statement may share its line.
            let rest = Words {
                tokens: &words.tokens[1..],
                ..words
            };
            let is_section = |index| matches!(rest.text(index), [b'.', name @ ..] if SectionKind::of_name(name).is_some());
            if (0..rest.tokens.len()).any(is_section) {
                return Err(statement.expected("the end of the line"));
            }
            self.labelled(rest)?;
        }
        Ok(())
    }

    fn named_section(&mut self, words: Words) -> Parsed<()> {
        let mut statement = self.cursor(words, 1);
        let name = statement.word("a section's name")?;
        let mut flags = Vec::new();
        if statement.skip_commas() && statement.peek().kind == Kind::String {
            statement.string(&mut flags)?;
        }
        let has_no_bits = statement.take_rest().ends_with(b"nobits");
        let kind = match SectionKind::of_name(name) {
            _ if flags.contains(&b'x') => SectionKind::Code,
            Some(SectionKind::ReadOnly) if flags.contains(&b'w') => SectionKind::Data,
            Some(kind) => kind,
            None if has_no_bits => SectionKind::Zeroed,
            None if flags.contains(&b'a') && !flags.contains(&b'w') => SectionKind::ReadOnly,
            None => SectionKind::Data,
        };
        self.builder.switch_section(name, kind)
    }

    /// `.comm name, size, alignment` and its kin, which reserve zeros in `section`.
    pub(super) fn common(&mut self, words: Words, section: &[u8], shared: bool) -> Parsed<()> {
        let mut statement = self.cursor(words, 1);
        let name = statement.name()?;
        statement.skip_commas();
        let size = statement.expr()?;
        let boundary = optional(&mut statement)?;
        let natural = match self.builder.try_constant(&size) {
            Some(size @ 1..16) => 1 << size.ilog2(),
            _ => 16,
        };
        let before = self.builder.current_section();
        self.builder.switch_section(section, SectionKind::Zeroed)?;
        let boundary = boundary.unwrap_or(natural).max(1) as u64;
        let reserved = self
            .builder
            .align(boundary, Padding::Usual, None)
            .and_then(|()| {
                self.builder.define_label(name)?;
                self.builder.mark(words.text(0), LineKind::Data);
                self.builder.fill(size, &[0])
            });
        self.builder.resume_section(before);
        if shared && !self.history.locals.contains(name) {
            self.builder.set_common(name);
        }
        reserved
    }
}
