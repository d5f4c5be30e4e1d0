//! `grade run`: a program with no lab, on the real standard input and output.

use std::process::ExitCode;

use anyhow::Result;

use super::console::Terminal;
use super::{program, terminal};
use crate::asm::Options;
use crate::grading::result::Levels;
use crate::machine::{Limits, Stop};
use crate::report::page::Tone;
use crate::report::text;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    program: program::Args,
    /// Print the accesses and cycles of each level
    #[arg(long)]
    stats: bool,
    /// Stop after this many instructions
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// The program's own arguments
    #[arg(last = true, value_name = "ARG")]
    argv: Vec<String>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let Some(program) = args.program.assemble(Options::default())? else {
        return Ok(ExitCode::FAILURE);
    };
    let limits = Limits {
        instructions: args.limit.unwrap_or(u64::MAX),
        ..Limits::default()
    };
    let mut process = program.start(limits, &args.argv);
    let console = Terminal::open();
    process.state_mut().output.console = Some(console.clone());
    let stop = process.machine.run();
    let mid_line = console.close()?;
    let mut page = terminal::error_page();
    let status = match stop {
        Stop::Exit(status) => status,
        Stop::Returned => program.isa.status_on_return(process.state()),
        other => {
            let line = program
                .image
                .line_at(process.state().pc)
                .map(|line| line.loc.line);
            page.prose(0, Tone::Bad, &format!("line {line:?}: {other:x?}"));
            1
        }
    };
    if args.stats {
        let levels = Levels::from(process.state().hierarchy());
        text::account(
            &mut page,
            &process.state().cost(),
            &levels,
            program.isa.name(),
        );
    }
    let report = page.finish();
    if !report.is_empty() {
        terminal::eprint(&[if mid_line { "\n" } else { "" }, &report].concat());
    }
    Ok(ExitCode::from(status as u8))
}
