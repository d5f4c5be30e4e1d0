//! Arguments, the terminal and files.

mod call;
mod choice;
mod commands;
mod console;
mod debug;
mod files;
mod labs;
mod lsp;
mod platform;
mod program;
mod starter;
mod terminal;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::commands::{asm, batch, check, grade, hint, list, manual, new, package, run, term};
use crate::report::{Escape, printable};

pub use debug::with_screen;

const AFTERWORD: &str = "\
To begin, try `grade list` and then `grade lab1`.

Exit status: 0 if all passed, 1 if the submission or a checked lab fails, and 2 for wrong usage, a \
bad spec or an unreadable file.";

#[derive(Parser)]
#[command(name = "grade", version, about, after_help = AFTERWORD)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    grade: grade::Args,
}

#[derive(Subcommand)]
enum Command {
    /// List the labs, and how far you are with each
    List,
    /// Show a lab's next hint
    Hint(hint::Args),
    /// Step through a test or a program, forwards and backwards
    Debug(debug::Args),
    /// Run a program with no lab, on the real standard input and output
    Run(run::Args),
    /// Print the address, encoding and source of each line
    Asm(program::Args),
    /// Start a lab
    New(new::Args),
    /// Prove labs: each solution must pass, and each starter fail
    Check(check::Args),
    /// Grade a folder or archive of submissions
    Batch(Box<batch::Args>),
    /// Grade every lab of a term that has changed, and add them up
    Term(term::Args),
    /// Build the students' copy of labs, or a platform's bundle
    Package(package::Args),
    /// Serve an editor: errors as you type, help, and tests at each save
    Lsp(lsp::Args),
    /// Print completions for a shell
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    #[command(alias = "man")]
    Manual,
    /// Print the JSON Schema of a lab's spec
    Schema,
}

pub fn main() -> ExitCode {
    // The old console shows colours only when asked to.
    #[cfg(windows)]
    colored::control::set_virtual_terminal(true).ok();
    dispatch(parse()).unwrap_or_else(|error| {
        terminal::eprint(&terminal::describe(&error));
        ExitCode::from(terminal::TROUBLE)
    })
}

/// Lets each option that chooses among names take them in any letter case.
fn in_any_case(command: clap::Command) -> clap::Command {
    let loosen = |arg: clap::Arg| {
        let takes_values = arg.get_action().takes_values();
        arg.ignore_case(takes_values)
    };
    command.mut_args(loosen).mut_subcommands(in_any_case)
}

/// A shell's `*` can make an option of a student's file name, which the complaint then quotes.
fn parse() -> Cli {
    // Windows leaves it to each program to expand that `*`.
    let matches = in_any_case(Cli::command()).try_get_matches_from(wild::args_os());
    let parsed = matches.and_then(|matches| Cli::from_arg_matches(&matches));
    parsed.unwrap_or_else(|error| {
        let complaint = error.to_string();
        let harmless = Escape::Text.commands_in(printable(&complaint).into_owned());
        if harmless == complaint {
            error.exit();
        }
        terminal::eprint(&harmless);
        std::process::exit(error.exit_code())
    })
}

fn dispatch(cli: Cli) -> Result<ExitCode> {
    let Some(command) = &cli.command else {
        return grade::run(cli.grade, Cli::command);
    };
    match command {
        Command::List => list::run(),
        Command::Hint(args) => hint::run(args),
        Command::Debug(args) => debug::run(args),
        Command::Run(args) => run::run(args),
        Command::Asm(args) => asm::run(args),
        Command::New(args) => new::run(args, Cli::command),
        Command::Check(args) => check::run(args),
        Command::Batch(args) => batch::run(args),
        Command::Term(args) => term::run(args),
        Command::Package(args) => package::run(args),
        Command::Lsp(args) => lsp::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "grade", &mut script);
            emit(&String::from_utf8(script)?)
        }
        Command::Manual => emit(&manual::page(Cli::command())?),
        Command::Schema => emit(&new::schema()),
    }
}

fn emit(text: &str) -> Result<ExitCode> {
    terminal::print(text).map(|()| ExitCode::SUCCESS)
}
