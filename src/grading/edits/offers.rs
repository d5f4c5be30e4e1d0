//! Gathers the edits that are worth a try.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::{Change, Edit, Idea, Listing, Reference, RowKind};
use crate::asm::outline::TokenKind;

/// No more of each sort of word is tried in one place.
pub(super) const MOST_WORDS: usize = 20;
/// With this many, the less urgent half is let go.
const MOST_KEPT: usize = 100_000;

/// What a failure says of where to look.
#[derive(Default)]
pub(crate) struct Leads {
    /// How suspect each row is: 1 as a rule, and 0 if no change to it can help.
    pub rows: Vec<f32>,
    /// The same for the gap before each row of code, and for the one after the last.
    pub gaps: Vec<f32>,
    /// For each gap, the registers whose values there are yet to be read.
    pub live: Vec<u128>,
    /// The registers that are read before they are set.
    pub unset: u128,
    /// Those that a row sets in vain.
    pub unread: u128,
    /// The text that was expected, and the one that was printed.
    pub output: Option<(String, String)>,
}

pub(crate) struct Offers<'a> {
    pub(super) listing: &'a Listing,
    pub(super) reference: &'a Reference,
    pub(super) leads: &'a Leads,
    /// The names of data, constants and variables.
    pub(super) data_names: Vec<&'a str>,
    pub(super) unused_names: Vec<&'a str>,
    urgencies: Range<f32>,
    edits: Vec<Edit>,
}

impl<'a> Offers<'a> {
    pub(super) fn new(
        listing: &'a Listing,
        reference: &'a Reference,
        leads: &'a Leads,
        urgencies: Range<f32>,
    ) -> Self {
        Self {
            listing,
            reference,
            leads,
            data_names: data_names(listing),
            unused_names: listing.unused_names(),
            urgencies,
            edits: Vec::new(),
        }
    }

    pub(super) fn is_urgent(&self, urgency: f32) -> bool {
        urgency >= self.urgencies.start
    }

    pub(super) fn offer(
        &mut self,
        weight: f32,
        suspicion: f32,
        idea: &'static Idea,
        changes: impl FnOnce() -> SmallVec<[Change; 1]>,
    ) {
        let urgency = weight * suspicion;
        if !self.urgencies.contains(&urgency) {
            return;
        }
        self.edits.push(Edit {
            changes: changes(),
            idea,
            weight,
            urgency,
        });
        if self.edits.len() == MOST_KEPT {
            self.sort();
            self.urgencies.start = self.edits[MOST_KEPT / 2].urgency.next_up();
            self.edits.truncate(MOST_KEPT / 2);
        }
    }

    pub(super) fn replace(&mut self, row: usize, weight: f32, idea: &'static Idea, text: String) {
        if text != self.listing.rows[row].text {
            self.offer(weight, self.leads.rows[row], idea, || {
                let text = text.into();
                smallvec![Change::Replace { row, text }]
            });
        }
    }

    /// How much more urgent an edit is for setting one of these registers.
    pub(super) fn need_of(&self, registers: u128) -> f32 {
        if registers & self.leads.unset == 0 {
            1.0
        } else {
            8.0
        }
    }

    /// How much likelier an edit is for reading one of these registers.
    pub(super) fn use_for(&self, registers: u128) -> f32 {
        if registers & self.leads.unread == 0 {
            1.0
        } else {
            4.0
        }
    }

    /// How much likelier a name is to be the one that was meant, if nothing uses it.
    pub(super) fn want_of(&self, name: &str) -> f32 {
        if self.unused_names.contains(&name) {
            3.0
        } else {
            1.0
        }
    }

    fn sort(&mut self) {
        self.edits
            .sort_by_cached_key(|edit| std::cmp::Reverse(edit.urgency.to_bits()));
    }

    pub(super) fn finish(mut self) -> Vec<Edit> {
        self.sort();
        self.edits
    }
}

fn data_names(listing: &Listing) -> Vec<&str> {
    let (labels, others): (Vec<_>, Vec<_>) = listing
        .rows
        .iter()
        .partition(|row| row.kind == RowKind::Label);
    let plain = others
        .iter()
        .filter(|row| row.acts.target.is_none() && !row.acts.calls());
    let used = plain.flat_map(|row| row.words(TokenKind::Name));
    let all = used.chain(others.iter().filter_map(|row| row.defined()));
    distinct(
        all.filter(|name| labels.iter().all(|label| label.name() != *name)),
        MOST_WORDS,
    )
}

/// Each item once, in order, and no more than `most`.
pub(super) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>, most: usize) -> Vec<T> {
    let mut known = Vec::new();
    for item in items {
        if known.len() == most {
            break;
        } else if !known.contains(&item) {
            known.push(item);
        }
    }
    known
}
