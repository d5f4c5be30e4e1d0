//! Compares the state after a step with what was expected of it.

pub(crate) mod budget;
pub(crate) mod ending;
mod picture;
mod ram;
mod record;
pub(crate) mod stack;
mod text;
mod wording;

use super::result::Difference;
use super::setup::Setup;
use super::values::layout::{bits_of, scalar_of};
use super::values::probe::{Probe, Trail};
use super::values::reader::{Purpose, Reader};
use super::values::registers;
use super::values::show::{show, show_expected};
use crate::diagnose::{Finding, Kind, Target, argument_name, counted};
use crate::isa::{Process, Returned};
use crate::lab::{Expect, Form, Test, Value};
use crate::machine::Stop;

/// Which line a problem names.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Blame {
    /// The last to write the first of these that was written at all.
    Writer(Vec<(Target, Clue)>),
    /// The last to draw each of these pixels.
    Painter(Vec<(Target, Clue)>),
    /// The student's last line to run.
    LastLine,
    Nothing,
}

/// What a place has to do with a wrong value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clue {
    /// It holds the value.
    Value,
    /// It bears on the value, as these words under its writer say.
    Other(&'static str),
}

impl Clue {
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Value => "last written here",
            Self::Other(label) => label,
        }
    }
}

impl Blame {
    /// Each try plays the run again.
    const MOST_TRIED: usize = 3;

    /// The wrong bytes' writer, or else that of a pointer to them. `start` holds the first pointer.
    pub(crate) fn along(trail: Trail, start: Option<Target>) -> Self {
        let nearest = trail.into_iter().take(Self::MOST_TRIED).map(Target::Memory);
        let pointers = std::iter::repeat(Clue::Other(
            "a pointer that leads to it was last written here",
        ));
        let labels = [Clue::Value].into_iter().chain(pointers);
        Self::Writer(nearest.chain(start).zip(labels).collect())
    }

    pub(crate) fn or(mut self, target: Target, label: &'static str) -> Self {
        if let Self::Writer(targets) = &mut self {
            targets.push((target, Clue::Other(label)));
        }
        self
    }
}

/// A problem that has no line yet.
#[derive(Clone, Debug)]
pub(crate) struct Wrong {
    pub finding: Finding,
    pub blame: Blame,
}

/// How a step fell short. It has at most one problem of each kind: the first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shortfall {
    pub wrongs: Vec<Wrong>,
    pub differences: Vec<Difference>,
}

impl Shortfall {
    pub(crate) fn has(&self, kind: Kind) -> bool {
        self.wrongs.iter().any(|wrong| wrong.finding.kind == kind)
    }

    pub(crate) fn add(&mut self, finding: Finding, blame: Blame) {
        if !self.has(finding.kind) {
            self.wrongs.push(Wrong { finding, blame });
        }
    }

    pub(crate) fn differ(&mut self, difference: Difference) {
        if !self.differences.contains(&difference) {
            self.differences.push(difference);
        }
    }
}

/// The machine after step `step` of a test, and what has been found wrong with it.
pub(crate) struct Comparison<'c> {
    pub process: &'c Process,
    pub probe: Probe<'c>,
    pub test: &'c Test,
    pub setup: &'c Setup,
    pub step: usize,
    pub stop: &'c Stop,
    pub found: Shortfall,
}

impl Comparison<'_> {
    pub(crate) fn compare(&mut self, expect: &Expect) {
        if let Some(expected) = expect
            .result
            .as_ref()
            .filter(|_| !matches!(self.stop, Stop::Exit(_)))
        {
            self.result(expected);
        }
        for (name, expected) in expect.registers.iter() {
            let fields = registers::holding(self.process.abi(), name, expected);
            let (size, spot) = (
                registers::size(&fields),
                fields.last().copied().map(Target::Register),
            );
            let bits = Returned::in_fields(self.probe.state, fields).bits;
            self.word(Kind::WrongRegister, name, expected, (bits, size), spot);
        }
        self.arguments(&expect.args);
        self.linked_arguments(&expect.args);
        self.ram(&expect.ram);
        if let Some(expected) = expect.display.as_ref().and_then(|it| it.picture()) {
            self.picture(expected);
        }
        if let Some(expected) = &expect.stack {
            self.stack(expected);
        }
        if let Some(expected) = &expect.stdout {
            match &expected.form {
                Form::Wording(wording) => self.worded_stdout(wording),
                _ => self.stdout(expected),
            }
        }
        for (name, expected) in expect.files.iter() {
            match (&expected.form, self.probe.state.world.files.get(name)) {
                (Form::Wording(wording), Some(text)) => self.worded(Some(name), wording, text, 0),
                _ => self.file(name, expected),
            }
        }
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader::new(self.probe, Purpose::Report)
    }

    /// A list or a tree is followed from the node that was passed.
    fn linked_arguments(&mut self, expected: &[Value]) {
        let (given, plain) = (&self.test.steps[self.step].args, self.probe.layout.plain);
        for (index, (expected, given)) in expected.iter().zip(given).enumerate() {
            if given.linked().is_some() {
                let bits = self.setup.calls[self.step].arguments[index].bits;
                self.word(
                    Kind::WrongRam,
                    &argument_name(index),
                    expected,
                    (bits, plain),
                    None,
                );
            }
        }
    }

    /// Where a structure first differs, if it is too long to be shown whole.
    fn far_fork(&self, expected: &Value, bits: u64) -> Option<String> {
        const PLAIN_TO_SEE: usize = 10;
        let linked = expected.linked()?;
        let fork = self
            .probe
            .fork(linked, bits)
            .filter(|fork| fork.right >= PLAIN_TO_SEE)?;
        let item = fork.node.map(|index| linked.nodes()[index].item.clone());
        let address = self.probe.layout.address(fork.pointer);
        let found = match fork.pointer {
            0 => "null".to_owned(),
            _ if !self.probe.is_readable(address, 1) => "a bad address".to_owned(),
            _ => show(&self.reader().item(linked, &linked.like(), address)),
        };
        let wanted = item.map_or("null".to_owned(), |item| show(&item));
        let right = counted(fork.right as u64, "right node");
        Some(match found == wanted {
            true => format!("after {right}, a link leads back to one of them"),
            false => format!("after {right} comes {found}, where {wanted} was expected"),
        })
    }

    fn result(&mut self, expected: &Value) {
        if let Some(result) = self.setup.record_result(self.step) {
            return self.record(expected, result);
        }
        if self.process.abi().convention.pops_arguments && !self.left_one_value(expected) {
            return;
        }
        let (bits, spots) = result_of(self.process, expected);
        // Of a pair of registers, the high one is to blame only if the low one is right.
        let low_is_right = (bits ^ bits_of(expected)) as u32 == 0;
        let spot = if low_is_right {
            spots.last()
        } else {
            spots.first()
        };
        self.word(
            Kind::WrongReturn,
            "result",
            expected,
            (bits, self.probe.layout.plain),
            spot.cloned(),
        );
    }

    fn word(
        &mut self,
        kind: Kind,
        name: &str,
        expected: &Value,
        (bits, plain): (u64, u64),
        spot: Option<Target>,
    ) {
        let Some(miss) = self.probe.miss(expected, bits, plain) else {
            return;
        };
        let actual = show(&self.reader().word(expected, bits, plain));
        let subject = match &self.test.steps[self.step].call {
            Some(label) if kind == Kind::WrongReturn => format!("`{label}` returned"),
            _ => format!("`{name}` holds"),
        };
        let fork = self.far_fork(expected, bits);
        let expected = show_expected(expected);
        let finding = Finding::new(
            kind,
            format!("{subject} {actual}, but {expected} was expected"),
        );

        self.found
            .add(finding.details(fork), Blame::along(miss.into_trail(), spot));
        self.found.differ(Difference::Value {
            name: name.to_owned(),
            expected,
            actual,
        });
    }
}

/// The bits of a result that is like `like`, and where they lie, lowest part first.
pub(crate) fn result_of(process: &Process, like: &Value) -> (u64, Vec<Target>) {
    let probe = Probe::of(process);
    let returned = process
        .isa
        .returned(probe.state, scalar_of(like, probe.layout));
    let mut spots: Vec<_> = returned.fields.into_iter().map(Target::Register).collect();
    let abi = process.abi();
    if abi.convention.result_on_stack {
        let top = abi.stack_item(probe.state.stack(), probe.state.stack_pointer(), 0);
        spots.push(Target::Memory(top..top + probe.layout.word));
    }
    (returned.bits, spots)
}
