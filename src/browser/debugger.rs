//! A run that the page steps through.

use serde::Serialize;

use super::course::Text;
use super::setting::{Setting, Trial, in_words};
use crate::diagnose::Finding;
use crate::grading::{Launch, PlainError, finding_of};
use crate::isa::Screen;
use crate::report::printable;
use crate::report::step::{Answer, Command, Overview, RunState, Session};

pub(super) struct Debugger {
    session: Session,
    /// It plays the whole run, so it is kept until input makes the run longer.
    overview: Option<Overview>,
    typed: Vec<Typed>,
}

/// A line of input, to show among the output as a terminal would.
struct Typed {
    step: u64,
    /// The output until then.
    after: String,
    line: String,
}

#[derive(Serialize)]
pub(super) struct Paused<'a> {
    overview: &'a Overview,
    answer: Answer,
}

impl Debugger {
    pub(crate) fn open(
        setting: &Setting,
        files: &[Text],
        trial: Option<Trial>,
        screen: Option<Screen>,
    ) -> Result<Self, String> {
        let session = match trial {
            Some(trial) => {
                Session::of_test(setting.grader()?, &setting.submission(files), &trial.into())
                    .map_err(in_words)?
                    .map_err(|graded| cannot_run(graded.tests.iter().flat_map(|it| &it.problems)))?
            }
            None => {
                let launch = launch(setting, files, screen)?;
                Session::of_program(launch).map_err(|error| match error {
                    PlainError::Args(error) => in_words(error),
                    PlainError::Label(missing) => cannot_run([&*missing]),
                })?
            }
        };
        Ok(Self {
            session,
            overview: None,
            typed: Vec::new(),
        })
    }

    /// The answer is to the last command.
    pub(crate) fn obey(&mut self, commands: Vec<Command>) -> Paused<'_> {
        let last = commands.into_iter().map(|it| self.obey_one(it)).last();
        let mut answer = last.unwrap_or_else(|| self.session.obey(Command::Look));
        for typed in self.typed.iter().rev() {
            if typed.step < answer.step && answer.output.starts_with(&typed.after) {
                answer.output.insert_str(typed.after.len(), &typed.line);
            }
        }
        Paused {
            answer,
            overview: self.overview.get_or_insert_with(|| self.session.overview()),
        }
    }

    fn obey_one(&mut self, command: Command) -> Answer {
        if matches!(command, Command::Input { .. } | Command::EndInput) {
            self.overview = None;
        }
        if let Command::Input { text } = &command {
            let before = self.session.obey(Command::Look);
            self.typed
                .extend((before.state == RunState::Waiting).then(|| Typed {
                    step: before.step,
                    after: before.output,
                    line: format!("{}\n", printable(text)),
                }));
        }
        self.session.obey(command)
    }
}

/// The whole program, on a lab's machine or else with the display that the student chose.
pub(super) fn launch(
    setting: &Setting,
    files: &[Text],
    screen: Option<Screen>,
) -> Result<Launch, String> {
    let (sources, assembled) = setting.assemble(setting.submission(files));
    let image = assembled
        .map_err(|errors| cannot_run(&errors.first().map(|first| finding_of(&sources, first))))?;
    let mut launch = Launch::new(setting.isa(), sources, image.into());
    if let Setting::Lab(grader) = setting {
        return launch.on(&grader.lab.spec.machine).map_err(|it| it.message);
    }
    let connected = screen.map_or(Ok(()), |screen| launch.connect(screen));
    connected.map_err(|why| format!("The display cannot be connected: {why}."))?;
    Ok(launch)
}

pub(super) fn cannot_run<'a>(problems: impl IntoIterator<Item = &'a Finding>) -> String {
    let why = problems.into_iter().next().map(|found| match &found.at {
        Some(at) => format!(" Line {} of {}: {}", at.line, at.file, found.message),
        None => format!(" The reason: {}", found.message),
    });
    format!("This cannot run yet.{}", why.unwrap_or_default())
}
