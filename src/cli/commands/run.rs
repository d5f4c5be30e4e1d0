//! `grade run`: a program with no lab, on the real standard input and output.

use std::process::ExitCode;

use anyhow::Result;

use crate::asm::Options;
use crate::cli::console::Terminal;
use crate::cli::{call, labs, program, terminal};
use crate::grading::{Launch, Plain, PlainError};
use crate::report::page::Tone;
use crate::report::text::{self, Severity};
use crate::report::{cells, misses, profile};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    program: program::Args,
    #[command(flatten)]
    machine: program::MachineArgs,
    /// Print the accesses and cycles of each level
    #[arg(long)]
    stats: bool,
    /// Print the costliest lines and functions too, and why the cache missed
    #[arg(long)]
    profile: bool,
    /// Watch the whole run for broken conventions and values that were never set
    #[arg(long)]
    notes: bool,
    #[command(flatten)]
    call: call::Args,
    /// Stop after this many instructions
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// The program's own arguments
    #[arg(last = true, value_name = "ARG", conflicts_with = "call")]
    argv: Vec<String>,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let Some(assembled) = args
        .machine
        .target(&args.program)?
        .assemble(Options::default())?
    else {
        return Ok(ExitCode::FAILURE);
    };
    let limit = args.limit.unwrap_or(u64::MAX);
    let program = Launch {
        limit,
        ..args.machine.fit(assembled)?
    }
    .load();
    let prices = program.process.state().hierarchy().prices();
    let call = args.call.asked();
    let console = Terminal::open();
    let mut page = terminal::error_page();
    let mut plain = match Plain::run(program, call, &args.argv, console.clone()) {
        Ok(plain) => plain,
        Err(PlainError::Args(error)) => return Err(labs::told(error)),
        Err(PlainError::Label(missing)) => {
            text::findings(&mut page, Severity::Problem, [&*missing]);
            terminal::eprint(&page.finish());
            return Ok(ExitCode::FAILURE);
        }
    };
    let mid_line = console.close()?;
    if call.is_none() {
        text::facts(&mut page, &cells::left_by(plain.process()));
    }
    if let Some(picture) = plain.process().state().picture() {
        text::display(&mut page, &picture);
    }
    let ended = plain.ended(args.notes);
    text::facts(&mut page, &ended.outcome);
    text::findings(&mut page, Severity::Problem, &ended.problems);
    text::findings(&mut page, Severity::Note, &ended.notes);
    if args.profile {
        profile::render(&mut page, &plain.profile(), &ended.cost);
        for missed in plain.misses() {
            misses::render(&mut page, &missed);
        }
    }
    if args.stats || args.profile {
        page.heading(Tone::Strong.of("Cost"));
        text::account(&mut page, &ended.cost, &prices, args.program.isa.name());
    }
    let report = page.finish();
    if !report.is_empty() {
        terminal::eprint(&[if mid_line { "\n" } else { "" }, &report].concat());
    }
    let status = ended.status.filter(|_| ended.problems.is_empty());
    Ok(status.map_or(ExitCode::FAILURE, |status| ExitCode::from(status as u8)))
}
