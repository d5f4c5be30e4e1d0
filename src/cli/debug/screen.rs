//! Takes over the terminal, and gives it back however the stepper ends.

use std::io::{self, IsTerminal};

use anyhow::{Context, Result, ensure};
use ratatui::DefaultTerminal;
use ratatui::crossterm::{cursor, execute};

/// The exit status of a process that a signal ended, by the shells' custom for Ctrl-C.
const INTERRUPTED: i32 = 130;

/// Runs `work` on the alternate screen. Ratatui's own hook restores the terminal after a panic.
pub fn with_screen<T>(work: impl FnOnce(&mut DefaultTerminal) -> Result<T>) -> Result<T> {
    ensure!(
        io::stdout().is_terminal(),
        "the stepper needs a terminal; `--format html` makes a page with the same replay"
    );
    // The Ctrl-C key arrives as a key. This is for a signal from elsewhere.
    ctrlc::set_handler(|| {
        ratatui::restore();
        execute!(io::stdout(), cursor::Show).ok();
        std::process::exit(INTERRUPTED);
    })?;
    let outcome = ratatui::try_init()
        .context("cannot use the terminal")
        .and_then(|mut terminal| work(&mut terminal));
    ratatui::restore();
    outcome
}
