//! Tries hundreds of edits on one assembly and one machine.
//!
//! All their new lines are assembled at once, after the program's own. An edit is then a few
//! detours: on coming to this address, go on at that one. What passes here is only a likely mend,
//! which is proven afterwards on its real source.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::detours::{Detour, Detours, Misprint, Places, Tally};
use super::input::Outcome;
use super::trials::Trials;
use super::version::Focus;
use super::work;
use crate::asm::outline::TokenKind;
use crate::asm::{Loc, Span};
use crate::grading::binding::program::{Program, Submission};
use crate::grading::edits::{Acts, Change, Listing, Reference, Row, RowKind, code_by_line};

/// How often lines that do not assemble are weeded out before a bench is given up.
const MOST_ASSEMBLIES: usize = 8;

/// Whether each text that has been met assembles.
pub(crate) type Verdicts = FxHashMap<Arc<str>, bool>;

pub(crate) struct Bench<'l> {
    program: Program,
    listing: &'l Listing,
    reference: &'l Reference,
    /// Where each row of code lies. A label has the empty range at the next instruction.
    rows: Vec<Range<u64>>,
    texts: FxHashMap<Arc<str>, Acts>,
    /// The addresses of the new lines, which the last instruction's follower comes after.
    added: Range<u64>,
    last: usize,
}

impl<'l> Bench<'l> {
    /// Whether changes can be made by detours: they are to code, which is all in one file.
    pub(crate) fn takes(listing: &Listing, changes: &[Change]) -> bool {
        let file = |row: usize| listing.rows[row].span.loc.file;
        let is_fit =
            |row| row < listing.code && file(row) == file(0) && file(row) == file(listing.code - 1);
        changes.iter().all(|change| is_fit(change.row()))
    }

    pub(crate) fn new<'c>(
        trials: &Trials<'_>,
        submission: &Submission,
        (listing, reference): (&'l Listing, &'l Reference),
        changes: impl Iterator<Item = &'c Change>,
        verdicts: &mut Verdicts,
    ) -> Option<Self> {
        let last = listing
            .code()
            .iter()
            .rposition(|row| row.kind == RowKind::Instruction)?;
        let mut texts: Vec<_> = changes
            .filter_map(|it| unscoped(listing, reference, it))
            .collect();
        texts.sort_unstable();
        texts.dedup();
        trials.spend(work::TEXT * texts.len() as u64);
        texts.retain(|text| {
            *verdicts
                .entry(text.clone())
                .or_insert_with(|| reference.admits(text))
        });
        let (row, Span { loc, end, .. }) = (&listing.rows[last], listing.rows[last].span);
        for _ in 0..MOST_ASSEMBLIES {
            // A spare line on each side keeps the new lines' addresses apart from the program's.
            let (mut added, mut line, mut lines) =
                (format!("\n{}\n", row.text), loc.line + 2, Vec::new());
            for text in &texts {
                added.extend([&**text, "\n"]);
                let start = line;
                line += text.lines().count() as u32;
                lines.push(start..line);
            }
            added += &row.text;
            let mut whole = submission.clone();
            let file = &mut whole.files[loc.file.0 as usize];
            *file = file.edited(&[(Span::new(loc, end..end), added.as_bytes())]);
            let (sources, image) = match trials.assemble(&whole) {
                (sources, Ok(image)) => (sources, image),
                (_, Err(errors)) => {
                    let (count, mut lines) = (texts.len(), lines.iter());
                    texts.retain(|text| {
                        let own = lines.next().cloned().unwrap_or_default();
                        let is_fine = !errors
                            .iter()
                            .any(|it| it.loc.file == loc.file && own.contains(&it.loc.line));
                        verdicts.insert(text.clone(), is_fine);
                        is_fine
                    });
                    (texts.len() < count).then_some(())?;
                    continue;
                }
            };
            let code = code_by_line(&image);
            let of = |lines: Range<u32>| {
                let at = |line| code.get(&Loc { line, ..loc });
                Some(at(lines.start)?.start..at(lines.end - 1)?.end)
            };
            let added = of(loc.line + 1..line + 1)?;
            let mut rows = vec![added.end..added.end; listing.code];
            for (index, row) in listing.code()[..=last].iter().enumerate().rev() {
                rows[index] = match row.kind {
                    RowKind::Label => rows[index + 1].start..rows[index + 1].start,
                    _ => code.get(&row.span.loc)?.clone(),
                };
            }
            let mut program = trials.load(sources, image);
            // What an instruction does can depend on where the stack is.
            program.process.reset(None);
            let acts = |(text, lines)| Some((text, Acts::of(&program.process, of(lines)?)));
            return Some(Self {
                texts: texts.into_iter().zip(lines).filter_map(acts).collect(),
                program,
                listing,
                reference,
                rows,
                added,
                last,
            });
        }
        None
    }

    /// What a change's new lines do, if they assemble.
    pub(crate) fn acts(&self, change: &Change) -> Option<&Acts> {
        self.texts
            .get(&unscoped(self.listing, self.reference, change)?)
    }

    /// `None` if one of the new lines does not assemble.
    pub(crate) fn detours<'c>(
        &self,
        trials: &Trials<'_>,
        changes: impl Iterator<Item = &'c Change> + Clone,
    ) -> Option<Detours> {
        let code = self.listing.code();
        let mut entering: SmallVec<[_; 4]> = SmallVec::new();
        let mut leaving: SmallVec<[usize; 4]> = SmallVec::new();
        for change in changes {
            let new = || Some(self.acts(change)?.addresses.clone());
            match *change {
                Change::Replace { row, .. } => entering.push((row, new()?, false)),
                Change::Insert { gap, .. } => entering.push((gap, new()?, false)),
                Change::Move { row, gap } => {
                    entering.push((gap, self.rows[row].clone(), code[row].acts.leaves))
                }
                Change::Drop { .. } => {}
            }
            leaving.extend((!matches!(change, Change::Insert { .. })).then(|| change.row()));
        }
        trials.spend(work::DETOURS_FOR_ROW * code.len() as u64);
        // The program's start is as good as a label.
        let mut all = Vec::with_capacity(code.len() + 4);
        let mut turning: SmallVec<[u64; 8]> = SmallVec::new();
        let mut next = self.added.end;
        let mut put = |range: &Range<u64>, leaves: bool, usual: Option<u64>| {
            let (at, is_label) = (range.end, range.is_empty());
            let to = if usual == Some(next) { at } else { next };
            if !leaves {
                all.push(Detour { at, to, is_label });
                if at != to {
                    turning.push(at);
                }
            }
            next = if is_label { next } else { range.start };
        };
        for gap in (0..=code.len()).rev() {
            if gap < code.len() && !leaving.contains(&gap) {
                let usual = self
                    .rows
                    .get(gap + 1)
                    .filter(|_| gap < self.last)
                    .map(|it| it.start);
                put(&self.rows[gap], code[gap].acts.leaves, usual);
            }
            for (_, range, leaves) in entering.iter().rev().filter(|it| it.0 == gap) {
                put(range, *leaves, None);
            }
        }
        if code[0].kind != RowKind::Label {
            put(&(self.rows[0].start..self.rows[0].start), false, None);
        }
        let places = Places::of(turning.iter().copied());
        all.retain(|it| places.may_hold(it.at) && turning.contains(&it.at));
        let mut kept = SmallVec::<[Detour; 8]>::from_slice(&all);
        kept.sort_by_key(|detour| detour.at == detour.to);
        let passing = entering.iter().flat_map(|it| self.jumps_past(it.0));
        Some(Detours {
            all: kept,
            passing: passing.collect(),
        })
    }

    /// The rows that name a label just after a gap, where another lies just before it.
    fn jumps_past(&self, gap: usize) -> impl Iterator<Item = Range<u64>> {
        let code = self.listing.code();
        let is_label = |row: &&Row| row.kind == RowKind::Label;
        let later = code[gap..].iter().take_while(is_label);
        let is_between = code[..gap].last().filter(is_label).is_some();
        later.filter(move |_| is_between).flat_map(move |label| {
            let names_it = move |row: &Row| {
                row.acts.target == Some(label.acts.addresses.start)
                    && row.words(TokenKind::Name).any(|name| name == label.name())
            };
            let rows = code.iter().zip(&self.rows);
            rows.filter(move |it| names_it(it.0)).map(|it| it.1.clone())
        })
    }

    /// Runs for at most `most` instructions. It gives nothing if the output goes wrong sooner than
    /// it did, and the outcome of `focus` if it goes wrong in the very same way.
    pub(crate) fn run(
        &mut self,
        trials: &Trials<'_>,
        detours: &Detours,
        input: usize,
        most: u64,
        focus: &Focus,
    ) -> Option<Outcome> {
        let misprint = focus.misprint.filter(|_| input == focus.input);
        let mut tally = Tally {
            marks: trials.inputs[input].marks.as_deref(),
            before: misprint.map(|it| (it, &*focus.printed)),
            ..Tally::default()
        };
        let run = trials.run_with(&mut self.program, input, |process| {
            detours.follow(&mut process.machine, most, &mut tally)
        });
        let outcome = trials.outcome(&self.program.process, input, run.as_ref());
        trials.spend((outcome.length + tally.operations) / 2);
        match tally.given_up {
            None => Some(outcome),
            Some(Misprint::Same) => Some(focus.outcome),
            Some(Misprint::Sooner) => None,
        }
    }
}

/// The text that a change writes, as it must be written after the program's end.
fn unscoped(listing: &Listing, reference: &Reference, change: &Change) -> Option<Arc<str>> {
    let (text, scope) = (change.text()?, &listing.rows[change.row()].scope);
    Some(
        reference
            .unscoped(text, scope)
            .map_or_else(|| text.clone(), Arc::from),
    )
}
