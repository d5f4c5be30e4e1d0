//! What a session is told, and what it answers. `html/types.js` describes the same JSON.
//!
//! A value, an address or a count of cycles is always text, since JavaScript would round it.

use serde::{Deserialize, Serialize};

use super::panel::Panel;
use super::window::{Window, WindowRequest};
use crate::asm::{Loc, Role, Sources};
use crate::diagnose::{LineCost, Profile};
use crate::machine::{Charge, Cost, Prices};
use crate::replay::{Direction, Mark, Stride};
use crate::report::{counted, grouped};

/// A `target` is a row's, or a name as a student types it: `$t0`, `list[2]`, `list+8`, `0x100`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    Look,
    Go {
        stride: Stride,
        direction: Direction,
    },
    Seek {
        step: u64,
    },
    /// To the first suspect and, from there, to the first problem.
    Problem,
    /// The whole set. Each moves down to the next instruction.
    Breakpoints {
        lines: Vec<Line>,
    },
    Watch {
        target: String,
    },
    Unwatch {
        target: String,
    },
    WhoWrote {
        target: String,
    },
    /// It stays open in later answers.
    Window(WindowRequest),
    CloseWindow,
    /// One line, without its end.
    Input {
        text: String,
    },
    EndInput,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    pub step: u64,
    pub last_step: u64,
    pub position: String,
    /// The line that runs next or, at the end, the one where the run stopped.
    pub line: Option<Line>,
    pub state: RunState,
    pub registers: Vec<Row>,
    pub stack: Vec<Row>,
    pub memory: Vec<Row>,
    pub window: Option<Window>,
    pub panels: Vec<Panel>,
    pub output: String,
    pub cost: Spent,
    pub status: String,
    /// The reply to the command, and then what is amiss at this step.
    pub notices: Vec<Notice>,
    pub breakpoints: Vec<Line>,
    pub watches: Vec<Watch>,
}

/// What holds for the whole run.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Overview {
    pub title: String,
    pub last_step: u64,
    pub problem_step: Option<u64>,
    pub suspect: Option<Line>,
    pub takes_input: bool,
    pub has_output: bool,
    pub cost: Spent,
    pub lines: Vec<LineHeat>,
    /// Where a window on memory might start.
    pub labels: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Line {
    pub file: String,
    /// Counted from 1.
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LineHeat {
    #[serde(flatten)]
    pub at: Line,
    pub cycles: String,
    /// In per cent of the costliest line.
    pub heat: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RunState {
    Paused,
    /// For input.
    Waiting,
    Ended,
}

/// A row of a list: a value, or a heading such as a frame's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Row {
    pub name: String,
    pub value: String,
    pub note: String,
    pub mark: Mark,
    pub is_heading: bool,
    pub target: Option<String>,
    pub is_watched: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Watch {
    pub target: String,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Notice {
    pub tone: Tone,
    /// It may be empty.
    pub title: String,
    /// What stands between backticks is code.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Problem,
    Note,
    Info,
}

/// A cost, and where it went.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Spent {
    pub total: String,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Part {
    pub key: &'static str,
    pub name: &'static str,
    pub count: String,
    pub cycles: String,
    /// In per cent.
    pub share: f64,
}

impl Line {
    pub fn of(sources: &Sources, loc: Loc) -> Self {
        let file = sources.file(loc.file).name.clone();
        Self {
            file,
            line: loc.line,
        }
    }

    /// It has several places if its file is included several times.
    pub fn locs(&self, sources: &Sources) -> Vec<Loc> {
        let is_meant = |loc: &Loc| {
            let file = sources.file(loc.file);
            file.role == Role::Submission && file.name == self.file
        };
        let locs = sources.ids().map(|file| Loc {
            file,
            line: self.line,
        });
        locs.filter(is_meant).collect()
    }
}

impl Notice {
    pub fn info(text: impl Into<String>) -> Self {
        Self {
            tone: Tone::Info,
            title: String::new(),
            text: text.into(),
        }
    }
}

impl LineHeat {
    pub fn of(profile: Profile) -> Vec<Self> {
        let costliest = profile.lines.first().map_or(0, |line| line.cost.cycles);
        let heat = |LineCost { at, cost, .. }| Self {
            at: Line {
                file: at.file,
                line: at.line,
            },
            cycles: grouped(cost.cycles),
            heat: per_cent(cost.cycles, costliest),
        };
        profile.lines.into_iter().map(heat).collect()
    }
}

impl Spent {
    pub fn of(cost: &Cost, prices: &Prices) -> Self {
        let part = |charge: Charge| Part {
            key: charge.measure.key(),
            name: charge.measure.name(),
            count: grouped(charge.count),
            cycles: grouped(charge.cycles()),
            share: per_cent(charge.cycles(), cost.cycles),
        };
        Self {
            total: counted(cost.cycles, "cycle"),
            parts: cost.charges(prices).map(part).collect(),
        }
    }
}

/// To one decimal place.
fn per_cent(part: u64, whole: u64) -> f64 {
    (1000.0 * part as f64 / whole.max(1) as f64).round() / 10.0
}
