//! `grade term`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::jobs::Jobs;
use crate::batch::term::{self, Term, summary};
use crate::cli::{labs, terminal};
use crate::lab::LabError;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The term's labs, downloads, due times, weights and sheets
    #[arg(default_value = "term.toml")]
    file: PathBuf,
    /// The folder for the results [default: the file's `out`, or `marks` beside it]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Name no line at fault, which is much quicker. No mark changes
    #[arg(long)]
    no_suspects: bool,
    #[command(flatten)]
    jobs: Jobs,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let mut term = Term::read(&args.file).map_err(labs::told)?;
    term.out = args.out.clone().unwrap_or(term.out);
    for assignment in &mut term.labs {
        labs::warn_of_practice(&assignment.lab);
        assignment.lab.spec.suspects &= !args.no_suspects;
    }
    let graded = args.jobs.run(|progress| term::run(&term, progress));
    let graded = graded.map_err(|error| {
        error
            .downcast::<LabError>()
            .map_or_else(|it| it, labs::told)
    })?;
    let mut page = terminal::page();
    summary::write(&mut page, &term, &graded);
    terminal::show(page)
}
