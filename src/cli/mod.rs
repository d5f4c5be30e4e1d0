//! Arguments, the terminal and files. Each command has a file.

mod asm;
mod batch;
mod console;
mod files;
mod hint;
mod includes;
mod labs;
mod manual;
mod new;
mod package;
mod program;
mod reads;
mod run;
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
    /// Show a lab's next hint
    Hint(hint::Args),
    /// Run a program with no lab, on the real standard input and output
    Run(run::Args),
    /// Print the address, encoding and source of each line
    Asm(program::Args),
    /// Start a lab
    New(new::Args),
    /// Grade a folder or archive of submissions
    Batch(batch::Args),
    /// Build the students' copy of labs, or a platform's bundle
    Package(package::Args),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, in roff
    Manual,
    /// Print the JSON Schema of a lab's spec
    Schema,
}

pub fn main() -> ExitCode {
    dispatch(&Cli::parse()).unwrap_or_else(|error| {
        terminal::eprint(&terminal::describe(&error));
        ExitCode::from(TROUBLE)
    })
}

fn dispatch(cli: &Cli) -> Result<ExitCode> {
    match &cli.command {
        Command::Hint(args) => hint::run(args),
        Command::Run(args) => run::run(args),
        Command::Asm(args) => asm::run(args),
        Command::New(args) => new::run(args),
        Command::Manual => emit(&manual::page(Cli::command())?),
        Command::Schema => emit(&new::schema()),
        Command::Batch(args) => batch::run(args),
        Command::Package(args) => package::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "grade", &mut script);
            emit(&String::from_utf8(script)?)
        }
    }
}

fn emit(text: &str) -> Result<ExitCode> {
    terminal::print(text).map(|()| ExitCode::SUCCESS)
}

fn is_command(word: &str) -> bool {
    word == "help" || Command::has_subcommand(word)
}
