//! One lab of a term, with its folder of results.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use indicatif::ProgressBar;

use super::plan::{Assignment, Term};
use super::record::{Fingerprint, LabMark, Record, row_numbers};
use super::sheets::Sheets;
use crate::batch::enrolment::Enrolment;
use crate::batch::output::Output;
use crate::batch::run::{Enrolled, Job, RECORD};
use crate::batch::settling::Rules;
use crate::batch::sheet::{Adjustment, Worksheet};
use crate::batch::staff::changes::Change;
use crate::grading::Grader;

pub(crate) struct Slot<'a> {
    pub assignment: &'a Assignment,
    pub output: Output,
    rows: Vec<&'a Adjustment>,
    out: PathBuf,
    /// These two are made only for a lab that is graded.
    worksheet: OnceLock<Worksheet>,
    grader: OnceLock<Grader>,
}

pub(crate) enum Step<'a> {
    Keep(Record),
    Grade(Box<(Job<'a>, Enrolled, Fingerprint)>),
}

impl<'a> Slot<'a> {
    pub(crate) fn open(
        assignment: &'a Assignment,
        rows: Vec<&'a Adjustment>,
        term: &Path,
    ) -> Result<Self> {
        let out = term.join(&assignment.lab.name);
        let output = Output::open(&out)?;
        output.guard_against_interrupts();
        Ok(Self {
            assignment,
            output,
            rows,
            out,
            worksheet: OnceLock::new(),
            grader: OnceLock::new(),
        })
    }

    pub(crate) fn failure(&self) -> String {
        format!("cannot grade {}", self.assignment.lab.name)
    }

    /// What the last run kept, if all of its files are still there.
    pub(crate) fn record(&self) -> Option<Record> {
        let kept = self
            .output
            .earlier(RECORD)
            .filter(|_| self.output.is_intact())?;
        serde_json::from_slice(&kept).ok()
    }

    pub(crate) fn enrolment(&'a self, term: &Term, sheets: &'a Sheets) -> Enrolment<'a> {
        let own = [&term.adjust, &term.gradebook, &self.assignment.worksheet];
        let own = own.into_iter().flatten().chain([&term.roster, &term.out]);
        Enrolment {
            downloads: &self.assignment.downloads,
            own_files: own.cloned().collect(),
            layout: self.assignment.layout,
            roster: Some(&sheets.roster),
            worksheet: self.worksheet.get(),
        }
    }

    pub(crate) fn rules(&self, sheets: &'a Sheets) -> Rules<'a> {
        Rules {
            sheet: sheets.adjustments.as_ref(),
            rows: self.rows.clone(),
            deadline: self.assignment.deadline.clone(),
            zero_missing: self.assignment.zero_missing,
        }
    }

    pub(crate) fn job(&'a self, term: &Term, sheets: &'a Sheets) -> Result<Job<'a>> {
        if let Some(path) = &self.assignment.worksheet {
            let worksheet = Worksheet::read(path)
                .and_then(|read| read.context("it has no column `Last modified (submission)`"));
            let worksheet = worksheet
                .with_context(|| format!("cannot use the worksheet {}", path.display()))?;
            self.worksheet.get_or_init(|| worksheet);
        }
        let grader = Grader::new(self.assignment.lab.clone(), self.assignment.seed)?;
        Ok(Job {
            grader: self.grader.get_or_init(|| grader),
            enrolment: self.enrolment(term, sheets),
            rules: self.rules(sheets),
            gradebook: None,
            feedback: term.feedback,
            remarks: Vec::new(),
            out: &self.out,
        })
    }

    /// The lab's record and, if it was graded now, whose score changed.
    pub(crate) fn finish(
        &self,
        step: Step,
        progress: &ProgressBar,
    ) -> Result<(Record, Option<Vec<Change>>)> {
        let (job, enrolled, fingerprint) = match step {
            Step::Keep(record) => return Ok((record, None)),
            Step::Grade(work) => *work,
        };
        let rows = enrolled
            .standing
            .has_strays
            .then(|| row_numbers(&job.rules));
        let outcome = job
            .grade(enrolled, &self.output, progress)
            .with_context(|| self.failure())?;
        let kept = serde_json::to_vec(&Record {
            fingerprint,
            rows,
            max_score: outcome.max_score,
            remarks: outcome.remarks,
            entries: outcome.rows.into_iter().map(LabMark::from).collect(),
        })?;
        self.output.add(RECORD, &kept)?;
        // Read back, so that a later run adds up the very same numbers.
        Ok((
            serde_json::from_slice(&kept)?,
            Some(outcome.changes.unwrap_or_default()),
        ))
    }
}
