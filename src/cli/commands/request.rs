//! What a student asks to have graded, once or at each save.

use std::path::PathBuf;

use anyhow::Result;

use crate::cli::{choice, labs, terminal};
use crate::grading::result::Graded;
use crate::grading::{Grader, Submission};
use crate::report::{text, with_slashes};

#[derive(clap::Args, Default)]
#[group(skip)]
pub(crate) struct Request {
    /// A lab's name, or the path of its spec
    #[arg(required = true)]
    pub lab: Option<String>,
    /// Your answer: a file, several, or their folder [default: the file named after the lab]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub choice: choice::Args,
    /// Show the cost even though a test fails
    #[arg(long)]
    pub cost: bool,
}

impl Request {
    /// As if only the lab had been named.
    pub(crate) fn of_lab(name: &str) -> Self {
        let lab = Some(name.to_owned());
        Self {
            lab,
            ..Self::default()
        }
    }

    /// The full result, hidden tests and suspects included.
    pub(crate) fn grade(&self, grader: &Grader, submission: &Submission) -> Result<Graded> {
        grader
            .grade_chosen(submission, &self.choice.choice())
            .map(|graded| grader.with_suspects(submission, graded))
            .map_err(labs::told)
    }

    /// The report for the terminal. `graded` is the student's view.
    pub(crate) fn text(&self, graded: &Graded) -> String {
        text::render_with_cost(
            graded,
            &self.invocation(),
            terminal::has_colour(),
            self.cost,
        )
    }

    /// As [`Self::text`], cut down to `rows` if it is longer.
    pub(crate) fn glance(&self, graded: &Graded, rows: usize) -> Option<String> {
        let colour = terminal::has_colour();
        text::glance(graded, &self.invocation(), colour, self.cost, rows)
    }

    pub(crate) fn invocation(&self) -> Vec<String> {
        let files = self.files.iter().map(with_slashes);
        self.lab
            .iter()
            .map(with_slashes)
            .chain(files)
            .chain(self.choice.words())
            .collect()
    }
}
