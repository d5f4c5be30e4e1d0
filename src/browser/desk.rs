//! Answers the page's requests, JSON for JSON. web/src/engine/protocol.ts has the same types.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::course::Text;
use super::debugger::{Debugger, cannot_run, launch};
use super::player::Player;
use super::setting::{Setting, Trial, Wanted, in_words};
use crate::editor::{Editor, Position, Snapshot};
use crate::grading::Live;
use crate::isa::Screen;
use crate::report::step::Command;
use crate::report::verdict::Verdict;
use crate::text::plain_text;

/// One worker's state.
#[derive(Default)]
pub struct Desk {
    setting: Option<Setting>,
    editor: Option<Editor>,
    /// The files that were last asked about, since one change brings several questions.
    analysed: Option<(Vec<Text>, Snapshot)>,
    debugger: Option<Debugger>,
    player: Option<Player>,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
enum Request {
    /// Chooses what later requests are about.
    Open {
        setting: Wanted,
    },
    /// The text of a file that the student opens.
    Decode {
        bytes: Vec<u8>,
    },
    Analyse {
        files: Vec<Text>,
        file: String,
    },
    Complete(Cursor),
    Hover(Cursor),
    Definition(Cursor),
    Grade {
        files: Vec<Text>,
        trial: Trial,
        /// Whether to find suspects and each line's cycles, which takes far longer than the verdict.
        search: bool,
    },
    /// Opens a run, and then obeys.
    Debug {
        files: Vec<Text>,
        /// With none, the whole program runs on typed input.
        trial: Option<Trial>,
        /// The display of a machine with no lab.
        screen: Option<Screen>,
        commands: Vec<Command>,
    },
    Obey {
        commands: Vec<Command>,
    },
    /// Starts a live run.
    Play {
        files: Vec<Text>,
        screen: Option<Screen>,
    },
    /// Its next frame, after these keys.
    Advance {
        keys: String,
    },
}

#[derive(Deserialize)]
struct Cursor {
    files: Vec<Text>,
    file: String,
    at: Position,
}

const NOTHING_OPEN: &str = "nothing is open";

impl Desk {
    /// The reply is `{"value": …}`, or `{"refusal": "why"}`.
    pub fn serve(&mut self, request: &[u8]) -> String {
        let request = serde_json::from_slice(request).map_err(|error| error.to_string());
        let reply = match request.and_then(|request| self.answer(request)) {
            Ok(value) => json!({ "value": value }),
            Err(why) => json!({ "refusal": why }),
        };
        reply.to_string()
    }

    fn answer(&mut self, request: Request) -> Result<Value, String> {
        match request {
            Request::Open { setting } => {
                *self = Self::default();
                self.setting = Some(Setting::open(setting)?);
                written(())
            }
            Request::Decode { bytes } => written(plain_text(&bytes)),
            Request::Analyse { files, file } => {
                let snapshot = self.snapshot(files)?;
                Ok(json!({
                    "tokens": snapshot.tokens(&file),
                    "diagnostics": snapshot.diagnostics(),
                    "symbols": snapshot.symbols(&file),
                }))
            }
            Request::Complete(it) => written(self.snapshot(it.files)?.complete(&it.file, it.at)),
            Request::Hover(it) => written(self.snapshot(it.files)?.hover(&it.file, it.at)),
            Request::Definition(it) => {
                written(self.snapshot(it.files)?.definition(&it.file, it.at))
            }
            Request::Grade {
                files,
                trial,
                search,
            } => written(self.grade(&files, trial, search)?),
            Request::Debug {
                files,
                trial,
                screen,
                commands,
            } => {
                self.debugger = None;
                let debugger = Debugger::open(self.setting()?, &files, trial, screen)?;
                written(self.debugger.insert(debugger).obey(commands))
            }
            Request::Play { files, screen } => {
                let live = Live::start(launch(self.setting()?, &files, screen)?);
                self.player = Some(Player::new(live.map_err(|lack| cannot_run([&*lack]))?));
                written(())
            }
            Request::Advance { keys } => {
                written(self.player.as_mut().ok_or(NOTHING_OPEN)?.advance(&keys))
            }
            Request::Obey { commands } => {
                written(self.debugger.as_mut().ok_or(NOTHING_OPEN)?.obey(commands))
            }
        }
    }

    fn setting(&self) -> Result<&Setting, &'static str> {
        self.setting.as_ref().ok_or(NOTHING_OPEN)
    }

    fn snapshot(&mut self, files: Vec<Text>) -> Result<&Snapshot, String> {
        let analysed = match self.analysed.take() {
            Some(known) if known.0 == files => known,
            _ => {
                let editor = match self.editor.take() {
                    Some(editor) => editor,
                    None => self.setting()?.editor()?,
                };
                let texts: Vec<_> = files.iter().map(|it| (&*it.name, &*it.text)).collect();
                let snapshot = self.editor.insert(editor).analyse(&texts);
                (files, snapshot)
            }
        };
        Ok(&self.analysed.insert(analysed).1)
    }

    fn grade(&self, files: &[Text], trial: Trial, search: bool) -> Result<Verdict, String> {
        let setting = self.setting()?;
        let (grader, submission) = (setting.grader()?, setting.submission(files));
        let choice = trial.into();
        let mut graded = grader
            .grade_chosen(&submission, &choice)
            .map_err(in_words)?;
        let mut staged = None;
        if search {
            graded = grader.with_suspects(&submission, graded);
            staged = grader
                .stage_graded(&submission, &choice, &graded)
                .into_iter()
                .next();
        }
        Verdict::of(graded, staged).map_err(|error| error.to_string())
    }
}

fn written(value: impl Serialize) -> Result<Value, String> {
    serde_json::to_value(value).map_err(|error| error.to_string())
}
