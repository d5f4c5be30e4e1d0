//! Arguments, the terminal and files. Each command has a file.

mod batch;
mod package;
mod terminal;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

/// The exit status for wrong usage, a bad spec or a file that cannot be read or written.
const TROUBLE: u8 = 2;

#[derive(Parser)]
#[command(name = "grade", version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Grade a folder or archive of submissions
    Batch(batch::Args),
    /// Build the students' copy of labs, or a platform's bundle
    Package(package::Args),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    dispatch(&Cli::parse()).unwrap_or_else(|error| {
        terminal::eprint(&terminal::describe(&error));
        ExitCode::from(TROUBLE)
    })
}

fn dispatch(cli: &Cli) -> Result<ExitCode> {
    match &cli.command {
        Command::Batch(args) => batch::run(args),
        Command::Package(args) => package::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "grade", &mut script);
            terminal::print(&String::from_utf8(script)?).map(|()| ExitCode::SUCCESS)
        }
    }
}
