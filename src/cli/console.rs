//! The real standard input and output, for a program that runs with no lab.

use std::io::{self, BufRead, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::machine::Console;

/// The most input that is taken as one line.
const LONGEST_LINE: u64 = 1 << 20;
const BUFFER: usize = 64 << 10;
/// The longest that output waits while the program computes.
const FLUSH_EVERY: Duration = Duration::from_millis(30);

/// Output is gathered, since programs print a character at a time. It is passed on before each
/// read, so that a prompt is seen, and soon after it is written in any case.
#[derive(Debug, Default)]
pub(crate) struct Terminal(Mutex<Pending>);

#[derive(Debug, Default)]
struct Pending {
    bytes: Vec<u8>,
    mid_line: bool,
    failure: Option<io::Error>,
}

impl Pending {
    fn flush(&mut self) {
        let mut out = io::stdout().lock();
        if self.failure.is_none() {
            self.failure = out.write_all(&self.bytes).and_then(|()| out.flush()).err();
        }
        self.bytes.clear();
    }
}

impl Terminal {
    pub(crate) fn open() -> Arc<Self> {
        let terminal = Arc::new(Self::default());
        let flusher = Arc::downgrade(&terminal);
        std::thread::spawn(move || {
            while let Some(terminal) = flusher.upgrade() {
                terminal.pending().flush();
                std::thread::sleep(FLUSH_EVERY);
            }
        });
        terminal
    }

    /// Passes on the last of the output, and says whether it ended in the middle of a line.
    pub(crate) fn close(&self) -> Result<bool> {
        let mut pending = self.pending();
        pending.flush();
        match pending.failure.take() {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(error).context("cannot write to standard output")
            }
            _ => Ok(pending.mid_line),
        }
    }

    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Console for Terminal {
    fn read_line(&self) -> Vec<u8> {
        self.pending().flush();
        let mut line = Vec::new();
        // To the program, input that cannot be read has ended.
        io::stdin()
            .lock()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut line)
            .ok();
        // Enter gives two bytes on Windows, and a program expects one.
        if cfg!(windows) && line.ends_with(b"\r\n") {
            line.remove(line.len() - 2);
        }
        line
    }

    fn write(&self, descriptor: u64, data: &[u8]) -> bool {
        let mut pending = self.pending();
        pending.mid_line = data.last().map_or(pending.mid_line, |&last| last != b'\n');
        if descriptor == 2 {
            pending.flush();
            return io::stderr().write_all(data).is_ok();
        }
        pending.bytes.extend_from_slice(data);
        if pending.bytes.len() >= BUFFER {
            pending.flush();
        }
        pending.failure.is_none()
    }
}
