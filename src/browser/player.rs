//! A run that the page shows as it happens.

use serde::Serialize;

use crate::grading::{Beat, Live};
use crate::machine::Picture;
use crate::report::{outline, printable};

/// Of the end of the output.
const BYTES_SHOWN: usize = 8 << 10;

pub(super) struct Player {
    live: Live,
    output: Vec<u8>,
    shown: Option<Picture>,
}

#[derive(Serialize)]
pub(super) struct Frame {
    /// Only if it has changed.
    picture: Option<Picture>,
    output: String,
    status: String,
    /// When the next frame is due, unless the run is over.
    milliseconds: Option<u64>,
}

impl Player {
    pub(super) fn new(live: Live) -> Self {
        Self {
            live,
            output: Vec::new(),
            shown: None,
        }
    }

    pub(super) fn advance(&mut self, keys: &str) -> Frame {
        const WAIT: u64 = 50;
        let beat = self.live.advance(keys.as_bytes());
        self.output.extend(self.live.take_output());
        // A form feed clears the console of MARS and RARS.
        let cleared = memchr::memrchr(b'\x0C', &self.output).map_or(0, |at| at + 1);
        let old = self.output.len().saturating_sub(BYTES_SHOWN);
        self.output.drain(..old.max(cleared));
        let state = self.live.state();
        let (status, milliseconds) = match beat {
            Beat::Running(due) if state.world.devices.uses_keyboard() => (
                "The program is running, and takes each key as you press it.".to_owned(),
                Some(due),
            ),
            Beat::Running(due) => ("The program is running.".to_owned(), Some(due)),
            Beat::Waiting => {
                let typed = String::from_utf8_lossy(state.world.unread_input());
                let typed = printable(&typed);
                (
                    format!("The program waits for a line. Type it, then Enter: {typed}"),
                    Some(WAIT),
                )
            }
            Beat::Ended(status) => (
                format!("The program has ended, with status {status}."),
                None,
            ),
            Beat::Failed(why) => {
                let why = why.map(|found| format!(": {}", outline::located(&found)));
                (
                    format!("The program has stopped{}.", why.unwrap_or_default()),
                    None,
                )
            }
        };
        let picture = state
            .picture()
            .filter(|now| Some(now) != self.shown.as_ref());
        self.shown = picture.clone().or(self.shown.take());
        Frame {
            picture,
            output: printable(&String::from_utf8_lossy(&self.output)).into_owned(),
            status,
            milliseconds,
        }
    }
}
