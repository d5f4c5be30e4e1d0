//! What a term keeps of a graded lab, with a digest of all that its results depend on.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::plan::{Assignment, Term};
use crate::batch::enrolment::Enrolment;
use crate::batch::intake::sent_file::SentFile;
use crate::batch::layout::Student;
use crate::batch::marking::row::Row;
use crate::batch::refusal::Status;
use crate::batch::settling::{Grace, Mark, Rules};
use crate::batch::sheet::Adjustment;
use crate::batch::staff::outcome::Scores;

pub(crate) type Fingerprint = [u8; 32];

#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    pub fingerprint: Fingerprint,
    /// The numbers of the lab's rows of adjustments, if a remark names one.
    pub rows: Option<Vec<usize>>,
    pub max_score: f64,
    pub remarks: Vec<String>,
    pub entries: Vec<LabMark>,
}

/// One student in one lab.
#[derive(Serialize, Deserialize)]
pub(crate) struct LabMark {
    pub student: Student,
    pub status: Status,
    /// What the instructor has yet to settle.
    pub open: Option<String>,
    pub is_absent: bool,
    pub mark: Mark,
    pub feedback: String,
    pub page: String,
}

impl From<Row> for LabMark {
    fn from(row: Row) -> Self {
        Self {
            student: row.student,
            status: row.status,
            open: row.is_open.then_some(row.note),
            is_absent: row.is_absent,
            mark: row.mark,
            feedback: row.feedback,
            page: row.page,
        }
    }
}

impl Record {
    pub(crate) fn scores(&self) -> Scores {
        Scores::new(self.entries.iter().filter_map(|it| it.mark.score?.points()))
    }

    pub(crate) fn late(&self) -> usize {
        self.entries
            .iter()
            .filter(|it| it.mark.late.is_some())
            .count()
    }

    pub(crate) fn open(&self) -> usize {
        self.entries.iter().filter(|it| it.open.is_some()).count()
    }

    /// Whether it still holds, given what earlier labs have now used of each student's grace days.
    pub(crate) fn holds(&self, fingerprint: &Fingerprint, rules: &Rules, grace: &Grace) -> bool {
        let has_same_grace = |entry: &LabMark| {
            let late = entry.mark.late.as_ref().filter(|late| late.days.is_some());
            late.is_none_or(|late| late.grace_spent_before == grace.spent(&entry.student))
        };
        self.fingerprint == *fingerprint
            && self
                .rows
                .as_ref()
                .is_none_or(|rows| *rows == row_numbers(rules))
            && self.entries.iter().all(has_same_grace)
    }
}

pub(crate) fn row_numbers(rules: &Rules) -> Vec<usize> {
    rules.rows.iter().map(|row| row.row).collect()
}

#[derive(Clone)]
pub(crate) struct Inputs(Sha256);

impl Inputs {
    /// What all labs depend on. A build of `grade` is known by its file's place, size and time.
    pub(crate) fn of_term(term: &Term) -> Result<Self> {
        let build = || -> io::Result<String> {
            let path = std::env::current_exe()?;
            let file = path.metadata()?;
            Ok(format!("{:?}", (path, file.len(), file.modified()?)))
        };
        let mut inputs = Self(Sha256::new());
        inputs.add(build().context("cannot tell which build of grade this is")?);
        inputs.add(format!("{:?}", (env!("CARGO_PKG_VERSION"), term.feedback)));
        inputs.add_file(&term.roster)?;
        Ok(inputs)
    }

    /// Files count by their content, since a copy or a checkout may keep a time or a size.
    pub(crate) fn of_lab(
        mut self,
        assignment: &Assignment,
        enrolment: &Enrolment,
        rules: &Rules,
    ) -> Result<Fingerprint> {
        let lab = &assignment.lab;
        self.add(&lab.text);
        let solution = lab.solution().unwrap_or_default().into_iter();
        for (name, bytes) in solution
            .map(|it| (it.name, it.bytes))
            .chain(lab.attachments.clone())
        {
            self.add(name);
            self.add(bytes);
        }
        let sheet = rules.sheet.map(|sheet| (&sheet.path, &sheet.form));
        let choices = (assignment.seed, assignment.layout, rules.zero_missing);
        self.add(format!(
            "{:?}",
            (
                lab.path(),
                lab.spec.suspects,
                choices,
                sheet,
                &rules.deadline
            )
        ));
        for &row in &rules.rows {
            self.add(format!(
                "{:?}",
                Adjustment {
                    row: 0,
                    ..row.clone()
                }
            ));
        }
        if let Some(worksheet) = &assignment.worksheet {
            self.add_file(worksheet)?;
        }
        for download in enrolment.downloads {
            self.add(download.as_os_str().as_encoded_bytes());
            let entries = enrolment.entries(download)?;
            let digests: Vec<Fingerprint> = entries.par_iter().map(digest).collect();
            self.add(digests.as_flattened());
        }
        Ok(self.0.finalize().into())
    }

    fn add(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.update(bytes.as_ref().len().to_le_bytes());
        self.0.update(bytes);
    }

    fn add_file(&mut self, path: &Path) -> Result<()> {
        let digest = std::fs::File::open(path).and_then(|mut file| of_stream(&mut file));
        self.add(digest.with_context(|| format!("cannot read {}", path.display()))?);
        Ok(())
    }
}

fn digest(file: &SentFile) -> Fingerprint {
    let mut inputs = Inputs(Sha256::new());
    inputs.add(&file.path);
    match file.stream(of_stream) {
        Ok(digest) => inputs.add(digest),
        Err(error) => inputs.add(error.to_string()),
    }
    inputs.0.finalize().into()
}

fn of_stream(reader: &mut dyn Read) -> io::Result<Fingerprint> {
    let (mut digest, mut buffer) = (Sha256::new(), [0; 16 << 10]);
    loop {
        match reader.read(&mut buffer)? {
            0 => return Ok(digest.finalize().into()),
            length => digest.update(&buffer[..length]),
        }
    }
}
