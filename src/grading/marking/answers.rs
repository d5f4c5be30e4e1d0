//! Runs the solution on one input, and keeps what a test wants of it as an expectation.

use crate::diagnose::{Finding, Kind};
use crate::grading::binding::labels;
use crate::grading::binding::program::Program;
use crate::grading::compare::budget;
use crate::grading::compare::ending;
use crate::grading::compare::result_of;
use crate::grading::compare::stack::StackItems;
use crate::grading::setup::Setup;
use crate::grading::values::layout::parse_address;
use crate::grading::values::numerals::numbers_in;
use crate::grading::values::probe::Probe;
use crate::grading::values::reader::{Purpose, Reader};
use crate::grading::values::show::is_node;
use crate::grading::values::streams::is_textual;
use crate::isa::Process;
use crate::lab::{
    Drawing, Draws, Expect, Form, Frozen, Lab, Linked, Part, Shape, Spanned, Test, Value, Width,
    Wording,
};
use crate::machine::Stop;

/// The answers to `test`, which holds the values of `draws`, or why the solution gave none.
pub(crate) fn answer(
    lab: &Lab,
    solution: &mut Program,
    test: &Test,
    draws: Draws,
) -> Result<Frozen, Box<Finding>> {
    let Program { process, sources } = solution;
    let mut setup = Setup::new(process, sources, test)?;
    let mut expect = Vec::new();
    for step in 0..test.steps.len() {
        setup.begin(process, step);
        let stop = process.machine.run();
        setup.end(process, step);
        let wanted = &test.steps[step];
        let may_exit = wanted.expect.exit.is_some()
            || wanted
                .same_as_solution
                .iter()
                .any(|part| part.item == Part::Exit);
        if let Some(finding) = ending::judge(process, test, step, &stop, may_exit).into_finding() {
            return Err(finding.into());
        }
        let observation = Observation {
            lab,
            process,
            probe: Probe::of(process),
            test,
            setup: &setup,
            step,
            stop: &stop,
        };
        expect.push(observation.expectation()?);
    }
    Ok(Frozen {
        draws,
        expect,
        budget: budget::resolve(&test.budget, &process.state().cost()),
    })
}

/// The solution's machine after one step.
struct Observation<'o> {
    lab: &'o Lab,
    process: &'o Process,
    probe: Probe<'o>,
    test: &'o Test,
    setup: &'o Setup,
    step: usize,
    stop: &'o Stop,
}

impl Observation<'_> {
    fn within(&self) -> f64 {
        self.test.within.as_deref().copied().unwrap_or(0.0)
    }

    fn reader(&self) -> Reader<'_> {
        let within = self.within();
        Reader::new(self.probe, Purpose::Answer { within })
    }

    fn expectation(&self) -> Result<Expect, Box<Finding>> {
        let state = self.probe.state;
        let mut expect = Expect::default();
        for part in &self.test.steps[self.step].same_as_solution {
            let key = |name: &str| Spanned::new(name.to_owned(), 0..0);
            match &part.item {
                Part::Result(width) => expect.result = Some(self.result(&Form::Any(*width).into())),
                Part::ResultText => {
                    expect.result = Some(self.result(&Form::Text(String::new()).into()))
                }
                Part::ResultLinked(shape) => expect.result = Some(self.linked_result(*shape)?),
                Part::Numbers if expect.stdout.is_some() => {}
                Part::Numbers => {
                    let numbers = numbers_in(&state.output.stdout);
                    let wording = Wording {
                        numbers: Some(numbers.iter().map(|it| it.value).collect()),
                        within: self.within(),
                        ..Wording::default()
                    };
                    expect.stdout = Some(Form::Wording(Box::new(wording)).into());
                }
                Part::Args => expect.args = self.arguments(),
                Part::Stdout => expect.stdout = Some(stream(&state.output.stdout)),
                Part::Display => {
                    let drawing = state.picture().map(Drawing::Exact);
                    expect.display = drawing.map(|drawing| Spanned::new(drawing, 0..0));
                }
                Part::Stack => expect.stack = Some(Spanned::new(self.stack(), 0..0)),
                Part::Exit => {
                    let status = ending::status(self.process, self.test, self.stop);
                    expect.exit = status.map(|status| Spanned::new(status.into(), 0..0));
                }
                Part::Files => {
                    let files = &state.world.files;
                    expect.files.0 = files
                        .names()
                        .map(|name| (key(name), stream(files.get(name).unwrap_or_default())))
                        .collect();
                }
                Part::Ram(name) => expect.ram.0.push((key(name), self.ram(name)?)),
                Part::Register(name) => {
                    let field = self.process.abi().field(name);
                    let read = |field: crate::isa::Field| {
                        self.reader().word(
                            &Form::Any(None).into(),
                            field.read(state),
                            field.width.bytes(),
                        )
                    };
                    expect
                        .registers
                        .0
                        .extend(field.map(|field| (key(name), read(field))));
                }
                Part::Unknown(_) => {}
            }
        }
        Ok(expect)
    }

    /// The first list or tree among the inputs that `is_fit`.
    fn linked_input(&self, is_fit: impl Fn(&Linked) -> bool) -> Option<&Value> {
        let mut inputs = self.test.inputs().map(|input| match &input.form {
            Form::To(target) => target,
            _ => input,
        });
        inputs.find(|input| input.linked().is_some_and(&is_fit))
    }

    /// Its nodes are like those of an input, or else hold one plain number.
    fn linked_result(&self, shape: Shape) -> Result<Value, Box<Finding>> {
        let plain = Form::Linked(Box::new(Linked::new(shape, Vec::new()))).into();
        let like = self.linked_input(|linked| linked.shape.links() == shape.links());
        let read = self.result(like.unwrap_or(&plain));
        let message = "its result has a cycle, or a link that leads nowhere";
        match read.linked() {
            Some(_) => Ok(read),
            None => Err(Finding::new(Kind::WrongReturn, message).into()),
        }
    }

    /// A pointer to a node like those of an argument is compared as a structure, since where a
    /// program allocates its nodes is its own affair.
    fn result(&self, like: &Value) -> Value {
        let layout = self.probe.layout;
        let written = self.test.steps[self.step].expect.result.as_ref();
        if let Some((shape, result)) = written.zip(self.setup.record_result(self.step)) {
            return self.reader().at(shape, result.address);
        }
        let (bits, _) = result_of(self.process, like);
        let is_pointer = matches!(like.form, Form::Any(width) if !width.is_some_and(Width::is_float))
            && layout.scalar_size(like, layout.plain) == layout.word;
        let mut targets = self.test.inputs().filter_map(Value::target);
        let node = targets.find(|target| is_node(target));
        if let Some(node) = node.or(self.linked_input(|_| true)).filter(|_| is_pointer) {
            let address = layout.address(bits);
            let is_placed = self.setup.placed.iter().any(|placed| {
                placed.range.start == address
                    || node.linked().is_some() && placed.range.contains(&address)
            });
            let is_allocated =
                !layout.addressing.is_flat() && self.probe.is_readable(address, layout.size(node));
            if is_placed || is_allocated && self.probe.image.segment_at(address).is_none() {
                return self.reader().word(node, bits, layout.plain);
            }
        }
        self.reader().word(like, bits, layout.plain)
    }

    fn arguments(&self) -> Vec<Value> {
        let passed = self.test.steps[self.step]
            .args
            .iter()
            .zip(&self.setup.calls[self.step].arguments);
        let read = passed.map(|(given, passed)| match given.target() {
            Some(target) => Form::To(Box::new(
                self.reader()
                    .at(target, self.probe.layout.address(passed.bits)),
            )),
            None if given.linked().is_some() => {
                self.reader()
                    .word(given, passed.bits, self.probe.layout.plain)
                    .form
            }
            None => Form::Any(None),
        });
        read.map(Value::from).collect()
    }

    fn ram(&self, key: &str) -> Result<Value, Box<Finding>> {
        let Probe { image, layout, .. } = self.probe;
        let missing = || Finding::new(Kind::Assembly, format!("there is no label `{key}`"));
        let address = self.probe.address_of(key).ok_or_else(missing)?;
        let mut given = self.test.given.ram.iter();
        if let Some((_, given)) =
            given.find(|(other, _)| self.probe.address_of(other) == Some(address))
        {
            return Ok(self.reader().at(given, address));
        }
        let symbol = image.symbol(key).filter(|_| parse_address(key).is_none());
        let like = match symbol.map_or(layout.plain, |symbol| labels::reserved(image, symbol)) {
            0 => {
                return Err(Finding::new(
                    Kind::Assembly,
                    format!("nothing is reserved at `{key}`"),
                )
                .into());
            }
            size if size == layout.plain => Form::Any(None),
            size if !layout.addressing.names_bytes() => Form::List(vec![
                Form::Any(None).into();
                layout.addressing.units(size)
                    as usize
            ]),
            size => Form::Bytes(vec![0; size as usize]),
        };
        Ok(self.reader().at(&like.into(), address))
    }

    /// Another program's code lies elsewhere, so an address in it is known by a label that the
    /// lab's starter or support has, or else not at all.
    fn stack(&self) -> Vec<Value> {
        let items = StackItems::of(self.process, self.stop);
        let is_public = |name: &str| {
            let files = self.lab.starters.iter().chain(&self.lab.support);
            let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$".contains(byte);
            files
                .flat_map(|file| file.bytes.split(|byte| !is_part(byte)))
                .any(|word| word == name.as_bytes())
        };
        let item = |index| match items
            .code_address(index)
            .filter(|_| items.bits(index) >= 0x1000)
        {
            None => self.reader().word(
                &Form::Any(None).into(),
                items.bits(index),
                self.probe.layout.word,
            ),
            Some(address) => {
                let mut labels = self.probe.image.labels().iter();
                let label = labels.find(|label| label.address == address && is_public(&label.name));
                label
                    .map_or(Form::Any(None), |label| Form::Label(label.name.clone()))
                    .into()
            }
        };
        (0..items.len()).map(item).collect()
    }
}

fn stream(bytes: &[u8]) -> Value {
    match str::from_utf8(bytes) {
        Ok(text) if is_textual(bytes) => Form::Text(text.to_owned()),
        _ => Form::Bytes(bytes.to_vec()),
    }
    .into()
}
