//! `grade debug`: steps through a run in the terminal, forwards and backwards.

mod asking;
mod draw;
mod keys;
mod opener;
mod overlay;
mod panel;
mod panes;
mod picture;
mod prompt;
mod reload;
mod screen;
mod scroll;
mod stepper;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use ratatui::crossterm::event::{self, KeyCode, KeyModifiers};

pub use screen::with_screen;

use self::opener::Opener;
use self::stepper::Stepper;
use super::{choice, program};
use crate::isa::Isa;

/// How often the files are looked at, while no key is pressed.
const LOOK_EVERY: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
#[command(
    override_usage = "grade debug [OPTIONS] <LAB> [FILE]...\n       grade debug [OPTIONS] --isa <ISA> <FILE>... [-- <ARG>...]"
)]
pub(crate) struct Args {
    /// A lab's name, or the path of its spec; with --isa, the program's source
    lab: String,
    /// Your answer: a file, several, or their folder [default: the file named after the lab]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    choice: choice::Args,
    /// Step through a program for this machine, with no lab
    #[arg(long, value_parser = program::isa_parser(), ignore_case = true, conflicts_with_all = ["test", "seed"])]
    isa: Option<&'static dyn Isa>,
    /// Whose behaviour to follow where the usual tools differ
    #[arg(long, requires = "isa")]
    dialect: Option<String>,
    #[command(flatten)]
    machine: program::MachineArgs,
    /// Stop that program after this many instructions
    #[arg(long, value_name = "N", requires = "isa", default_value_t = crate::machine::Limits::default().instructions)]
    limit: u64,
    /// That program's own arguments
    #[arg(last = true, value_name = "ARG", requires = "isa")]
    argv: Vec<String>,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let opener = Opener::new(args)?;
    match opener.open(None)? {
        Ok(session) => interact(Stepper::new(session), &opener).map(|()| ExitCode::SUCCESS),
        Err(refusal) => refusal.tell().map(|()| ExitCode::FAILURE),
    }
}

fn interact(mut stepper: Stepper, opener: &Opener) -> Result<()> {
    with_screen(|screen| {
        loop {
            screen.draw(|frame| draw::draw(frame, &stepper))?;
            if !event::poll(LOOK_EVERY)? {
                if opener.has_changed() {
                    stepper.reload(opener);
                }
            } else if let Some(key) = event::read()?.as_key_press_event() {
                let interrupts = key.modifiers == KeyModifiers::CONTROL
                    && matches!(key.code, KeyCode::Char('c' | 'd'));
                if interrupts || !stepper.press(key.code) {
                    return Ok(());
                }
            }
        }
    })
}
