//! Each student across the labs, and `term.csv`.

use std::collections::BTreeMap;

use super::plan::{Assignment, STUDENTS};
use super::record::{LabMark, Record};
use crate::batch::layout::Student;
use crate::batch::marking::feedback::distinct;
use crate::batch::quoting::defused;
use crate::batch::score::Score;
use crate::batch::sheet::Roster;
use crate::batch::staff::grades::csv;
use crate::grading::result::format_score;

pub(crate) const NAME: &str = "term.csv";

/// The labs that have a download, and the class in the roster's order.
pub(crate) struct Ledger<'a> {
    pub labs: Vec<(&'a Assignment, &'a Record)>,
    pub accounts: Vec<Account<'a>>,
}

pub(crate) struct Account<'a> {
    pub student: Student,
    pub page: String,
    /// One for each lab.
    pub entries: Vec<Option<&'a LabMark>>,
    /// In per cent. `None` while a lab that counts has no score, or if none counts.
    pub total: Option<f64>,
}

impl Account<'_> {
    pub(crate) fn total(&self) -> String {
        self.total
            .map_or(String::new(), |it| format_score(it, 100.0))
    }

    pub(crate) fn grace(&self) -> u32 {
        self.entries
            .iter()
            .flatten()
            .map(|it| it.mark.grace())
            .sum()
    }
}

impl<'a> Ledger<'a> {
    pub(crate) fn new(roster: &Roster, labs: Vec<(&'a Assignment, &'a Record)>) -> Self {
        let open = |student: Student| Account {
            student,
            page: String::new(),
            entries: vec![None; labs.len()],
            total: None,
        };
        let listed = roster.students().map(|it| (it.identity(), open(it)));
        let mut accounts: BTreeMap<_, _> = listed.collect();
        for (at, (_, record)) in labs.iter().enumerate() {
            for entry in &record.entries {
                let account = accounts.entry(entry.student.identity());
                account
                    .or_insert_with(|| open(entry.student.clone()))
                    .entries[at] = Some(entry);
            }
        }
        let mut accounts: Vec<Account> = accounts.into_values().collect();
        let stems: Vec<_> = distinct(accounts.iter().map(|it| it.student.id.as_str())).collect();
        for (account, stem) in accounts.iter_mut().zip(stems) {
            account.page = format!("{STUDENTS}/{stem}.html");
            account.total = total(&labs, &account.entries);
            // A bare list of ids has no names, and a download may.
            let named = account
                .entries
                .iter()
                .flatten()
                .find(|it| it.student.name != it.student.id);
            if let Some(named) = named.filter(|_| account.student.name == account.student.id) {
                account.student.name.clone_from(&named.student.name);
            }
        }
        Self { labs, accounts }
    }

    pub(crate) fn table(&self) -> Vec<u8> {
        let names = self.labs.iter().map(|(it, _)| defused(&it.lab.name));
        let header = ["student", "id", "total_percent", "grace_days", "note"].map(String::from);
        let record = |account: &Account| {
            let each = || self.labs.iter().zip(&account.entries);
            let unscored = each().filter(|(_, entry)| score(entry).is_none());
            let unscored = Vec::from_iter(unscored.map(|((it, _), _)| it.lab.name.as_str()));
            let notes = [
                account
                    .student
                    .listed
                    .is_none()
                    .then(|| "not on the roster".to_owned()),
                (!unscored.is_empty()).then(|| format!("no score in {}", unscored.join(", "))),
            ];
            let mut cells = vec![
                defused(&account.student.name),
                defused(&account.student.id),
                account.total(),
                account.grace().to_string(),
                defused(&Vec::from_iter(notes.into_iter().flatten()).join("; ")),
            ];
            let scores =
                each().map(|((_, record), entry)| score(entry).map(|it| it.cell(record.max_score)));
            cells.extend(scores.map(Option::unwrap_or_default));
            cells
        };
        let header = header.into_iter().chain(names).collect();
        csv([header].into_iter().chain(self.accounts.iter().map(record)))
    }
}

fn score(entry: &Option<&LabMark>) -> Option<Score> {
    entry.and_then(|entry| entry.mark.score)
}

/// An excused lab's weight is left out.
fn total(labs: &[(&Assignment, &Record)], entries: &[Option<&LabMark>]) -> Option<f64> {
    let (mut earned, mut weights) = (0.0, 0.0);
    for ((lab, record), entry) in labs.iter().zip(entries) {
        if lab.weight > 0.0
            && record.max_score > 0.0
            && let Score::Points(points) = score(entry)?
        {
            earned += lab.weight * points / record.max_score;
            weights += lab.weight;
        }
    }
    (weights > 0.0).then(|| 100.0 * earned / weights)
}
