//! Small changes to a program's source, of the kinds that undo a beginner's slip, or make one.
//!
//! They are worked out once for all ISAs, from a file's outline and its ISA's handbook. Each has a
//! weight, which is how readily a person writes the one for the other: 1 for `blt` and `ble`.

mod additions;
mod addressing;
mod change;
mod data;
mod ideas;
mod kin;
mod listing;
mod moves;
mod numbers;
mod offers;
mod operands;
mod phrases;
mod place;
mod reference;
mod rewrites;
mod row;
mod saves;
mod slots;
mod sorts;
mod spread;
mod widths;

pub(crate) use change::{Change, Edit};
pub(crate) use ideas::Idea;
pub(crate) use listing::{Listing, code_by_line};
pub(crate) use numbers::numbers_in;
pub(crate) use offers::{Leads, Offers};
pub(crate) use reference::Reference;
pub(crate) use row::{Acts, FLAGS, Row, RowKind};

/// Every edit to which `leads` gives one of these urgencies, the most urgent first. Some may not assemble.
pub(crate) fn edits(
    listing: &Listing,
    reference: &Reference,
    leads: &Leads,
    urgencies: std::ops::Range<f32>,
) -> Vec<Edit> {
    let mut offers = Offers::new(listing, reference, leads, urgencies);
    for (index, row) in listing.rows.iter().enumerate() {
        match row.kind {
            _ if leads.rows[index] == 0.0 => {}
            RowKind::Instruction => {
                offers.other_mnemonics(index);
                offers.other_keywords(index);
                offers.rewrites(index);
                offers.other_operands(index);
                offers.other_numbers(index);
                offers.other_widths(index);
                offers.empty_slot(index);
            }
            RowKind::Data => offers.other_data(index),
            RowKind::Label => {}
        }
    }
    for function in &listing.functions {
        offers.moves(function);
        offers.additions(function);
        offers.saves(function);
    }
    offers.finish()
}
