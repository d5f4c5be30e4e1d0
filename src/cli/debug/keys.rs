//! The stepper's keys. One table serves the keyboard and the help screen.

use ratatui::crossterm::event::KeyCode::{
    self, BackTab, Char, Down, End, Esc, Home, Left, PageDown, PageUp, Right, Tab, Up,
};

use crate::replay::Direction::{self, Backwards, Forwards};
use crate::replay::Stride;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Go(Stride, Direction),
    Start,
    Finish,
    Problem,
    Breakpoint,
    LastWrite,
    Watch,
    Memory,
    Format,
    Close,
    Explain,
    Panel,
    Focus(isize),
    Select(isize),
    Input,
    EndInput,
    Help,
    Quit,
}

pub(crate) struct Binding {
    codes: &'static [KeyCode],
    pub name: &'static str,
    pub action: Action,
    pub meaning: &'static str,
}

const fn key(
    codes: &'static [KeyCode],
    name: &'static str,
    action: Action,
    meaning: &'static str,
) -> Binding {
    Binding {
        codes,
        name,
        action,
        meaning,
    }
}

const PAGE: isize = 10;

/// In pairs, as the help screen shows them.
#[rustfmt::skip]
pub(crate) const BINDINGS: [Binding; 29] = [
    key(&[Right, Char('s'), Char(' ')], "→ s", Action::Go(Stride::Into, Forwards), "step, into calls"),
    key(&[Left, Char('S')], "← S", Action::Go(Stride::Into, Backwards), "step back"),
    key(&[Char('n')], "n", Action::Go(Stride::Over, Forwards), "step over a call"),
    key(&[Char('N')], "N", Action::Go(Stride::Over, Backwards), "step back over a call"),
    key(&[Char('o')], "o", Action::Go(Stride::Out, Forwards), "run out of this function"),
    key(&[Char('O')], "O", Action::Go(Stride::Out, Backwards), "go back to its call"),
    key(&[Char('r')], "r", Action::Go(Stride::Run, Forwards), "run to a breakpoint"),
    key(&[Char('R')], "R", Action::Go(Stride::Run, Backwards), "run back to a breakpoint"),
    key(&[End, Char('G')], "End G", Action::Finish, "go to the end"),
    key(&[Home, Char('g')], "Home g", Action::Start, "go to the start"),
    key(&[Down, Char('j')], "↓ j", Action::Select(1), "select the next row"),
    key(&[Up, Char('k')], "↑ k", Action::Select(-1), "select the row before"),
    key(&[PageDown], "PgDn", Action::Select(PAGE), "ten rows down"),
    key(&[PageUp], "PgUp", Action::Select(-PAGE), "ten rows up"),
    key(&[Tab], "Tab", Action::Focus(1), "go to the next pane"),
    key(&[BackTab], "⇧Tab", Action::Focus(-1), "go to the pane before"),
    key(&[Char('b')], "b", Action::Breakpoint, "set or clear a breakpoint"),
    key(&[Char('p')], "p", Action::Problem, "go to the suspect or problem"),
    key(&[Char('w')], "w", Action::LastWrite, "who last wrote this value?"),
    key(&[Char('W')], "W", Action::Watch, "stop when it changes"),
    key(&[Char('m')], "m", Action::Memory, "view any memory"),
    key(&[Char('f')], "f", Action::Format, "as hex, decimal or text"),
    key(&[Esc], "Esc", Action::Close, "close the view of memory"),
    key(&[Char('e')], "e", Action::Explain, "explain this instruction"),
    key(&[Char('i')], "i", Action::Input, "type input (with no lab)"),
    key(&[Char('I')], "I", Action::EndInput, "end the input"),
    key(&[Char('?'), Char('h')], "? h", Action::Help, "show these keys"),
    key(&[Char('v')], "v", Action::Panel, "the next diagram, or none"),
    key(&[Char('q')], "q", Action::Quit, "quit"),
];

/// The two rows that are always on the screen.
pub(crate) const FOOTER: [&[(&str, &str)]; 2] = [
    &[
        ("→", "step"),
        ("←", "back"),
        ("n", "over"),
        ("o", "out"),
        ("r", "run"),
        ("N O R", "backwards"),
        ("p", "problem"),
        ("q", "quit"),
    ],
    &[
        ("Tab", "pane"),
        ("b", "break"),
        ("W", "watch"),
        ("w", "who wrote?"),
        ("m", "memory"),
        ("e", "explain"),
        ("?", "all keys"),
    ],
];

pub(crate) fn action(code: KeyCode) -> Option<Action> {
    let binding = BINDINGS
        .iter()
        .find(|binding| binding.codes.contains(&code));
    binding.map(|binding| binding.action)
}
