//! What a debugger remembers between commands, and what each command does. It does no I/O.

use super::panel::Panel;
use super::protocol::{Answer, Command, Line, LineHeat, Notice, Overview, Row, RunState, Spent};
use super::trouble::Trouble;
use super::watching;
use super::window::{Window, WindowRequest};
use super::words::Worded;
use crate::grading::result::Graded;
use crate::grading::{Choice, Grader, Launch, PlainError, Staged, Submission};
use crate::lab::LabError;
use crate::machine::Cost;
use crate::replay::{Direction, Ending, Replay, Room, Stops, Stride};
use crate::report::{grouped, printable};

const ROOM: Room = Room {
    stack_rows: 400,
    list_rows: 200,
    output_bytes: 16 << 10,
};

pub struct Session {
    title: String,
    test: String,
    replay: Replay,
    trouble: Trouble,
    /// How to run a program with no lab again, with more input.
    launch: Option<Launch>,
    room: Room,
    stops: Stops,
    window: Option<WindowRequest>,
    /// Where the last move began, if it was forwards. After a wait for input it is made again.
    last_move: Option<(u64, Stride)>,
}

impl Session {
    /// Opens the test that [`Grader::stage`] picks. If nothing can run, the result says why.
    pub fn of_test(
        grader: &Grader,
        submission: &Submission,
        choice: &Choice,
    ) -> Result<Result<Self, Box<Graded>>, LabError> {
        Ok(grader.stage(submission, choice)?.map(|staged| {
            let call = staged.result.inputs.iter().rfind(|fact| fact.is_call());
            let call = call
                .map(|fact| format!(" · {}", fact.value))
                .unwrap_or_default();
            let title = format!("{} · {}{call}", grader.lab.name, staged.result.name);
            Self::new(title, staged, ROOM)
        }))
    }

    pub fn of_program(launch: Launch) -> Result<Self, PlainError> {
        let first = launch.sources.files().first();
        let title = first.map(|file| file.name.clone()).unwrap_or_default();
        let session = Self::new(title, launch.stage()?, ROOM);
        Ok(Self {
            launch: Some(launch),
            ..session
        })
    }

    pub(crate) fn new(title: String, staged: Staged, room: Room) -> Self {
        Self {
            title,
            test: staged.result.name.clone(),
            trouble: Trouble::of(&staged),
            replay: Replay::new(staged),
            launch: None,
            room,
            stops: Stops::default(),
            window: None,
            last_move: None,
        }
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    /// The name of the test, if there is one.
    pub fn test(&self) -> &str {
        &self.test
    }

    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// A program with no lab, and all the input that it has been given.
    pub fn launch(&self) -> Option<&Launch> {
        self.launch.as_ref()
    }

    pub fn suspect(&self) -> Option<Line> {
        self.trouble.suspect_line()
    }

    /// The steps of the first suspect and of the first problem.
    pub(crate) fn leads(&mut self) -> [Option<u64>; 2] {
        [
            self.trouble.suspect_step(&mut self.replay),
            self.trouble.problem_step(&self.replay),
        ]
    }

    /// It plays the whole run once.
    pub fn overview(&mut self) -> Overview {
        let lines = LineHeat::of(self.replay.profile());
        let [suspect_step, problem_step] = self.leads();
        Overview {
            title: self.title.clone(),
            last_step: self.replay.last_step(),
            problem_step: suspect_step.or(problem_step),
            suspect: self.suspect(),
            takes_input: self
                .launch
                .as_ref()
                .is_some_and(|launch| !launch.input_ended),
            has_output: self.replay.has_output(),
            cost: self.spent(&self.replay.total()),
            lines,
            labels: self.replay.data_names(),
        }
    }

    /// A command that cannot be carried out changes nothing, and the first notice says why.
    pub fn obey(&mut self, command: Command) -> Answer {
        let either = |reply: Result<String, String>| Some(reply.unwrap_or_else(|refusal| refusal));
        let (replay, watches) = (&mut self.replay, &mut self.stops.watches);
        let reply = match command {
            Command::Look => None,
            Command::Go { stride, direction } => self.go(stride, direction),
            Command::Seek { step } => self.seek(step),
            Command::Problem => return self.go_to_problem(),
            Command::Breakpoints { lines } => self.set_breakpoints(&lines),
            Command::Watch { target } => either(watching::watch(replay, watches, &target)),
            Command::Unwatch { target } => either(watching::unwatch(replay, watches, &target)),
            Command::WhoWrote { target } => either(watching::who_wrote(replay, &target)),
            Command::Window(request) => match replay.address_of(&request.at) {
                Some(_) => self.show(Some(request)),
                None => Some(watching::unknown(&request.at)),
            },
            Command::CloseWindow => self.show(None),
            Command::Input { text } => self.give_input(Some(text)),
            Command::EndInput => self.give_input(None),
        };
        self.answer(reply.into_iter().map(Notice::info).collect())
    }

    fn go(&mut self, stride: Stride, direction: Direction) -> Option<String> {
        self.last_move = (direction == Direction::Forwards).then_some((self.replay.step(), stride));
        let change = self.replay.travel(stride, direction, &self.stops)?;
        Some(watching::changed(&mut self.replay, &change, direction))
    }

    fn seek(&mut self, step: u64) -> Option<String> {
        self.last_move = None;
        self.replay.seek_line(step);
        None
    }

    fn show(&mut self, window: Option<WindowRequest>) -> Option<String> {
        self.window = window;
        None
    }

    fn go_to_problem(&mut self) -> Answer {
        let [suspect, problem] = self.leads();
        let has_seen_suspect = suspect.is_some_and(|step| self.replay.is_about_to_take(step));
        match suspect
            .filter(|_| !has_seen_suspect)
            .or(problem)
            .or(suspect)
        {
            Some(step) => self.obey(Command::Seek { step }),
            None => self.answer(self.trouble.nowhere()),
        }
    }

    fn set_breakpoints(&mut self, lines: &[Line]) -> Option<String> {
        self.stops.breakpoints.clear();
        let mut refusal = None;
        for line in lines {
            let locs = line.locs(self.replay.sources()).into_iter();
            let found: Vec<_> = locs
                .filter_map(|loc| self.replay.instruction_from(loc))
                .collect();
            if found.is_empty() {
                refusal = Some(format!(
                    "There is no instruction on or below line {}.",
                    line.line
                ));
            }
            self.stops.breakpoints.extend(found);
        }
        refusal
    }

    /// The run is the same up to where it waited, so it is recorded afresh and taken up there.
    fn give_input(&mut self, line: Option<String>) -> Option<String> {
        let launch = match &mut self.launch {
            None => return Some("The test gives this run its input.".to_owned()),
            Some(launch) if launch.input_ended => {
                return Some("The input has been ended.".to_owned());
            }
            Some(launch) => launch,
        };
        match line {
            Some(line) => launch.input.extend(line.bytes().chain([b'\n'])),
            None => launch.input_ended = true,
        }
        let staged = launch.stage().ok()?;
        let (present, was_waiting) = (self.replay.step(), self.replay.is_waiting());
        self.trouble = Trouble::of(&staged);
        self.replay = Replay::new(staged);
        if !was_waiting {
            self.replay.seek(present);
            return Some("The program will get that when it next asks for input.".to_owned());
        }
        let (from, stride) = self.last_move.unwrap_or((present, Stride::Into));
        self.replay.seek(from);
        self.go(stride, Direction::Forwards)
    }

    fn spent(&self, cost: &Cost) -> Spent {
        Spent::of(cost, &self.replay.state().hierarchy().prices())
    }

    fn answer(&self, mut notices: Vec<Notice>) -> Answer {
        let Self { replay, stops, .. } = self;
        let view = replay.view(self.room);
        let line_of = |loc| Line::of(replay.sources(), loc);
        let line = view.line.map(line_of);
        for notice in self.trouble.notices(replay, &view, line.as_ref()) {
            if notices.iter().all(|told| told.text != notice.text) {
                notices.push(notice);
            }
        }
        let watches = stops.watches.iter();
        let watches: Vec<_> = watches
            .map(|target| watching::describe(replay, target))
            .collect();
        let marked = |mut rows: Vec<Row>| {
            for row in &mut rows {
                row.is_watched = watches
                    .iter()
                    .any(|watch| Some(&watch.target) == row.target.as_ref());
            }
            rows
        };
        let (worded, last_step) = (Worded::of(&view), replay.last_step());
        let mut breakpoints: Vec<_> = stops.breakpoints.iter().copied().map(line_of).collect();
        breakpoints.sort();
        breakpoints.dedup();
        Answer {
            step: view.step,
            last_step,
            position: format!("Step {} of {}", grouped(view.step), grouped(last_step)),
            line,
            state: match view.ending {
                Some(Ending::Waiting) => RunState::Waiting,
                _ if view.step == last_step => RunState::Ended,
                _ => RunState::Paused,
            },
            registers: marked(worded.registers),
            stack: marked(worded.stack),
            memory: marked(worded.memory),
            window: self
                .window
                .as_ref()
                .and_then(|request| Window::of(replay, request)),
            panels: Panel::all(replay),
            output: printable(&view.output).into_owned(),
            cost: self.spent(&view.cost),
            status: worded.status.unwrap_or_default(),
            notices,
            breakpoints,
            watches,
        }
    }
}
