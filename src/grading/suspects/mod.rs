//! Names the lines most likely at fault, by trying to mend the program.
//!
//! It sees only the visible tests, and is bounded by a count of work, so it gives the same on every
//! machine and in the students' copy of a lab.

mod bench;
mod detours;
mod input;
mod leads;
mod mend;
mod oddness;
mod proofs;
mod ranking;
mod refused;
mod search;
mod second_slip;
mod seen;
mod shortcuts;
mod sieve;
mod slice;
mod trace;
mod tracer;
mod trials;
mod version;
mod work;

use self::ranking::{Ranking, Report};
use self::refused::refused;
use self::search::Search;
use self::trials::Trials;
use self::version::Version;
use super::binding::program::Submission;
use super::marking::grader::Grader;
use super::result::{Graded, Suspect, TestResult};
use crate::diagnose::{Finding, Kind};

/// A longer submission gets no suspects once it assembles.
const MOST_LINES: u32 = 3_000;

impl Grader {
    /// Fills in [`Graded::suspects`] of a result for `submission`. Grading leaves them out, since
    /// they cost far more than a verdict does.
    pub fn with_suspects(&self, submission: &Submission, graded: Graded) -> Graded {
        Graded {
            suspects: self.suspects(submission, &graded).unwrap_or_default(),
            ..graded
        }
    }

    fn suspects(&self, submission: &Submission, graded: &Graded) -> Option<Vec<Suspect>> {
        // Whether a function recurses or is called can depend on the hidden tests.
        let is_public = |found: &&Finding| {
            found.kind != Kind::Rule
                || !self.lab.spec.rules.is_about_calls()
                || !graded.problems.contains(found)
        };
        let failed = graded
            .tests
            .iter()
            .filter(|test| !test.hidden && !test.passed);
        let problems = |test: &TestResult| {
            test.problems
                .iter()
                .filter(is_public)
                .any(|it| it.kind != Kind::OverBudget)
        };
        let failed: Vec<_> = failed.filter(|test| problems(test)).collect();
        if !self.lab.spec.suspects || failed.is_empty() || self.is_starter(submission) {
            return None;
        }
        let problems = failed
            .iter()
            .flat_map(|test| &test.problems)
            .filter(is_public);
        let notes = failed.iter().flat_map(|test| &test.notes);
        let findings = problems.clone().map(|it| (it, false));
        let reports: Vec<_> = (findings.chain(notes.map(|it| (it, true))))
            .flat_map(|(found, is_note)| Report::of(found, is_note, submission))
            .collect();
        let mut visible = self.all_tests();
        visible.retain(|chosen| !chosen.test.hidden);
        visible
            .iter_mut()
            .for_each(|chosen| chosen.may_shrink = false);
        let trials = Trials::new(self, &visible, graded);
        let lines: u32 = submission.files.iter().map(|file| file.line_count()).sum();
        let refused = refused(&trials, submission, problems, lines <= MOST_LINES);
        if !refused.is_empty() || lines > MOST_LINES {
            return Some(refused);
        }
        let version = Version::new(&trials, submission.clone())?;
        if version.listing.code == 0 || version.focus.is_none() && version.failures() > 0 {
            return None;
        }
        let named: Vec<_> = reports.iter().map(|report| report.loc).collect();
        let found = Search::run(&trials, &version, &named);
        Some(Ranking::new(&version, &found, &reports).suspects())
    }

    /// Nothing is at fault where nothing has been written yet.
    fn is_starter(&self, submission: &Submission) -> bool {
        let starters = Submission::of_lab(&self.lab.starters).files;
        let texts = |file: &crate::asm::SourceFile| file.text.trim_ascii().to_vec();
        submission
            .files
            .iter()
            .all(|file| starters.iter().any(|it| texts(it) == texts(file)))
    }
}
