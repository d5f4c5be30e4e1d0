//! `term.html` for staff, and a page of each student across the labs that may be handed to them.

use anyhow::Result;
use askama::Template;
use rayon::prelude::*;

use super::ledger::{Account, Ledger};
use super::plan::Term;
use super::record::{LabMark, Record};
use crate::batch::output::Output;
use crate::batch::pages::{several, shown};
use crate::batch::quoting::who;
use crate::batch::staff::outcome::Scores;
use crate::grading::result::format_points;
use crate::report::printable;

pub(crate) const NAME: &str = "term.html";

#[derive(Template)]
#[template(path = "batch/term/term.html", config = "src/askama.toml")]
struct TermPage<'a> {
    term: &'a Term,
    ledger: &'a Ledger<'a>,
    totals: Scores,
    remarks: &'a [String],
}

#[derive(Template)]
#[template(path = "batch/term/student.html", config = "src/askama.toml")]
struct StudentPage<'a> {
    term: &'a Term,
    ledger: &'a Ledger<'a>,
    account: &'a Account<'a>,
}

pub(crate) fn write(
    output: &Output,
    term: &Term,
    ledger: &Ledger,
    remarks: &[String],
) -> Result<()> {
    ledger.accounts.par_iter().try_for_each(|account| {
        let page = StudentPage {
            term,
            ledger,
            account,
        };
        output.add(&account.page, page.render()?.as_bytes())
    })?;
    let totals = Scores::new(ledger.accounts.iter().filter_map(|it| it.total));
    let page = TermPage {
        term,
        ledger,
        totals,
        remarks,
    };
    output.add_with(NAME, |out| page.write_into(out))
}

/// A score, or why there is none.
fn standing(entry: &LabMark, record: &Record) -> String {
    let score = entry.mark.score.map(|score| score.cell(record.max_score));
    score.unwrap_or_else(|| entry.status.name().to_owned())
}
