//! What the stepper remembers beyond its session, and what each key does.

use ratatui::crossterm::event::KeyCode;

use super::keys::{self, Action};
use super::prompt::{Prompt, Question};
use crate::asm::Loc;
use crate::editor::{Guide, Help};
use crate::report::step::{Answer, Command, Line, Notice, Row, Session, WindowRequest};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pane {
    Source,
    Stack,
    Registers,
    Memory,
    Output,
    Window,
    /// The one of the answer's panels that is shown.
    Panel,
}

/// What covers the panes until the next key.
pub(crate) enum Overlay {
    Keys,
    Instruction(Help),
}

pub(crate) struct Stepper {
    pub session: Session,
    pub answer: Answer,
    pub focus: Pane,
    /// The pane beside the source while memory or a panel is viewed: the last that had the focus.
    pub beside: Pane,
    /// The selected line of the source.
    pub cursor: Loc,
    /// The selected row of any other pane that has the focus.
    pub selected: usize,
    pub window: Option<WindowRequest>,
    /// Which panel is shown. One past the last is none.
    pub panel: usize,
    pub overlay: Option<Overlay>,
    pub prompt: Option<Prompt>,
    /// Whether the files have since been saved in a state that cannot run.
    pub is_stale: bool,
}

impl Stepper {
    pub(crate) fn new(mut session: Session) -> Self {
        let mut stepper = Self {
            answer: session.obey(Command::Look),
            cursor: Self::first_line(&session),
            session,
            focus: Pane::Source,
            beside: Pane::Registers,
            selected: 0,
            window: None,
            panel: 0,
            overlay: None,
            prompt: None,
            is_stale: false,
        };
        stepper.go(Command::Look);
        stepper
    }

    pub(super) fn first_line(session: &Session) -> Loc {
        let file = session.replay().sources().ids().next().unwrap_or_default();
        Loc { file, line: 1 }
    }

    /// The panes that have something to show at some step.
    pub(crate) fn panes(&self) -> Vec<Pane> {
        use Pane::{Memory, Output, Panel, Registers, Source, Stack, Window};
        let has_rows = |pane: &Pane| match pane {
            Source | Stack => true,
            Output => self.session.replay().has_output(),
            Window => self.answer.window.is_some(),
            Panel => self.shown_panel().is_some() && self.answer.window.is_none(),
            Registers | Memory => !self.rows(*pane).is_empty(),
        };
        [Source, Stack, Registers, Memory, Output, Window, Panel]
            .into_iter()
            .filter(has_rows)
            .collect()
    }

    pub(crate) fn rows(&self, pane: Pane) -> &[Row] {
        match pane {
            Pane::Stack => &self.answer.stack,
            Pane::Registers => &self.answer.registers,
            Pane::Memory => &self.answer.memory,
            Pane::Source | Pane::Output | Pane::Window | Pane::Panel => &[],
        }
    }

    /// Says whether to go on.
    pub(crate) fn press(&mut self, code: KeyCode) -> bool {
        if let Some(prompt) = self.prompt.take() {
            self.type_into(prompt, code);
        } else if self.overlay.take().is_none()
            && let Some(action) = keys::action(code)
        {
            self.send(Command::Look);
            self.act(action);
            return action != Action::Quit;
        }
        true
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Go(stride, direction) => self.go(Command::Go { stride, direction }),
            Action::Start => self.go(Command::Seek { step: 0 }),
            Action::Finish => self.go(Command::Seek { step: u64::MAX }),
            Action::Problem => self.go(Command::Problem),
            Action::Breakpoint => self.toggle_breakpoint(),
            Action::LastWrite => self.ask_about_selected(Question::WhoWrote),
            Action::Watch => self.ask_about_selected(Question::Watch),
            Action::Memory => self.ask(Question::Memory),
            Action::Format => self.change_format(),
            Action::Explain => self.explain(),
            Action::Panel => self.next_panel(),
            Action::Close => self.close_window(),
            Action::Focus(by) => self.move_focus(by),
            Action::Select(by) => self.select(by),
            Action::Input if self.session.launch().is_some() => self.ask(Question::Input),
            Action::Input => self.say("The test gives this run its input."),
            Action::EndInput => self.go(Command::EndInput),
            Action::Help => self.overlay = Some(Overlay::Keys),
            Action::Quit => {}
        }
    }

    pub(super) fn say(&mut self, message: impl Into<String>) {
        self.answer.notices.insert(0, Notice::info(message));
    }

    /// Takes in an answer. The selection stays on the same value, if that is still shown.
    pub(super) fn send(&mut self, command: Command) {
        let target = self.selected_target();
        self.answer = self.session.obey(command);
        if !self.panes().contains(&self.focus) {
            self.focus = Pane::Source;
        }
        let same = |row: &Row| row.target.is_some() && row.target == target;
        self.selected = self
            .rows(self.focus)
            .iter()
            .position(same)
            .unwrap_or(self.selected);
        self.select(0);
    }

    /// Sends a command that may move, and follows it in the source.
    pub(super) fn go(&mut self, command: Command) {
        self.send(command);
        let sources = self.session.replay().sources();
        let line = self
            .answer
            .line
            .as_ref()
            .and_then(|line| line.locs(sources).pop());
        self.cursor = line.unwrap_or(self.cursor);
    }

    fn selected_target(&self) -> Option<String> {
        self.rows(self.focus).get(self.selected)?.target.clone()
    }

    fn ask_about_selected(&mut self, question: Question) {
        match self.selected_target() {
            Some(target) => self.take(question, target),
            None => self.ask(question),
        }
    }

    fn move_focus(&mut self, by: isize) {
        let panes = self.panes();
        let now = panes
            .iter()
            .position(|&pane| pane == self.focus)
            .unwrap_or(0);
        self.focus = panes[(now + panes.len()).saturating_add_signed(by) % panes.len()];
        if !matches!(self.focus, Pane::Source | Pane::Window | Pane::Panel) {
            self.beside = self.focus;
        }
        self.selected = match self.focus {
            Pane::Output => usize::MAX,
            pane => self
                .rows(pane)
                .iter()
                .position(|row| row.target.is_some())
                .unwrap_or(0),
        };
        self.select(0);
    }

    fn select(&mut self, by: isize) {
        let rows = match self.focus {
            Pane::Source => {
                let lines = self
                    .session
                    .replay()
                    .sources()
                    .file(self.cursor.file)
                    .line_count();
                let line = self.cursor.line.saturating_add_signed(by as i32);
                return self.cursor.line = line.clamp(1, lines.max(1));
            }
            Pane::Window => return self.scroll_window(by),
            Pane::Output => self.answer.output.lines().count(),
            Pane::Panel => self.shown_panel().map_or(0, |panel| panel.rows.len()),
            pane => self.rows(pane).len(),
        };
        self.selected = self
            .selected
            .saturating_add_signed(by)
            .min(rows.saturating_sub(1));
    }

    fn explain(&mut self) {
        let replay = self.session.replay();
        let (sources, process) = (replay.sources(), replay.process());
        match Guide::new(process.isa).instruction_at(sources, &process.image, self.cursor) {
            Some(help) => self.overlay = Some(Overlay::Instruction(help)),
            None => self.say("The selected line holds no instruction."),
        }
    }

    fn toggle_breakpoint(&mut self) {
        let replay = self.session.replay();
        self.cursor = replay.instruction_from(self.cursor).unwrap_or(self.cursor);
        let line = Line::of(replay.sources(), self.cursor);
        let mut lines = self.answer.breakpoints.clone();
        match lines.iter().position(|known| *known == line) {
            Some(index) => _ = lines.remove(index),
            None => lines.push(line.clone()),
        }
        self.send(Command::Breakpoints { lines });
        if self.answer.breakpoints.contains(&line) {
            let line = line.line;
            self.say(format!(
                "A breakpoint is on line {line}: r runs to it, and R runs back to it."
            ));
        }
    }
}
