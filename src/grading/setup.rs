//! Sets a machine up for one test: its givens, its values, and each of its calls in turn.

use crate::asm::{SegmentKind, Sources};
use crate::diagnose::{Finding, Placed, Provenance};
use crate::grading::binding::{devices, labels};
use crate::grading::values::layout::low;
use crate::grading::values::placer::Placer;
use crate::grading::values::probe::Probe;
use crate::grading::values::record::{self, RecordResult, record_of};
use crate::grading::values::registers;
use crate::grading::values::streams::{contents, words};
use crate::isa::{Argument, Field, Process, Record, Scalar};
use crate::lab::{Test, Value};
use crate::machine::Slots;

/// A test that has been set up on a machine.
pub(crate) struct Setup {
    pub placed: Vec<Placed>,
    /// What the student should know of how the givens were put in.
    pub notes: Vec<Finding>,
    /// One for each step; none if the whole program runs.
    pub calls: Vec<Call>,
    /// The registers that the test gave.
    pub given: Vec<Field>,
    /// The stack pointer once `given.stack` was pushed.
    pub stack_base: u64,
    /// What each finished step returned.
    results: Vec<u64>,
    /// It applies to the last step.
    stop_at: Option<u64>,
    /// The registers as the current step began.
    pub entry: Box<Slots>,
    /// How much had been printed as the current step began.
    pub printed: usize,
}

pub(crate) struct Call {
    pub target: u64,
    /// One for each of the step's `args`. That of a structure by value points to a copy of it.
    pub arguments: Vec<Argument>,
    /// The shape of each argument that is a structure by value.
    records: Vec<Option<Record>>,
    pub result: Option<RecordResult>,
    /// Each argument that is an earlier step's result, with that step's index.
    pub borrowed: Vec<(usize, usize)>,
}

impl Call {
    /// What the function is really given.
    pub(crate) fn passed(&self, process: &Process) -> Vec<Argument> {
        let in_memory = self
            .result
            .iter()
            .filter(|result| result.registers.is_none())
            .filter(|_| process.isa.result_address_register().is_none());
        let address = |result: &RecordResult| Argument {
            scalar: Scalar::Word,
            bits: process.abi().addressing.pointer(result.address),
        };
        let mut passed: Vec<_> = in_memory.map(address).collect();
        for (&argument, record) in self.arguments.iter().zip(&self.records) {
            match record {
                Some(record) => record::pass(process, record, argument, &mut passed),
                None => passed.push(argument),
            }
        }
        passed
    }
}

impl Setup {
    /// Resets the machine and puts in what `test` gives, which must hold nothing random.
    pub(crate) fn new(
        process: &mut Process,
        sources: &Sources,
        test: &Test,
    ) -> Result<Self, Box<Finding>> {
        let argv: Vec<_> = test.given.argv.iter().map(words).collect();
        process.cast(&test.lent());
        process.reset((!test.calls()).then_some(&argv));
        devices::connect(process, sources, test)?;
        let notes = labels::check_before_run(process, sources, test)?;
        let probe = Probe::of(process);
        let (abi, layout) = (process.abi(), probe.layout);
        let stop_at = test
            .stop_at
            .as_ref()
            .and_then(|label| probe.address_of(label));
        if test.calls() {
            process.scatter_junk();
        }

        let mut placer = Placer::new(process);
        let mut calls = Vec::new();
        for step in &test.steps {
            let Some(label) = &step.call else { continue };
            let arguments = step
                .args
                .iter()
                .enumerate()
                .map(|(index, arg)| placer.argument(index, arg));
            let arguments = arguments.collect();
            let shape = |value: &Value| value.by_value.then(|| record_of(layout, value));
            let result = step.expect.result.as_ref().and_then(shape);
            calls.push(Call {
                records: step.args.iter().map(shape).collect(),
                result: result.map(|record| RecordResult {
                    address: placer.room_for_result(record.size),
                    registers: placer.process.isa.record_result(&record),
                }),
                target: placer.address_of(label),
                arguments,
                borrowed: step.borrowed().collect(),
            });
        }
        for (key, value) in test.given.ram.iter() {
            placer.give_ram(key, value);
        }
        let mut given = Vec::new();
        for (name, value) in test.given.registers.iter() {
            let bits = placer.word(value, &|| Provenance::Register(name.to_string()));
            let fields = registers::holding(abi, name, value);
            registers::write(abi, placer.process.state_mut(), &fields, value, bits);
            given.extend(fields);
        }
        if given.iter().any(|field| field.slot == abi.stack_pointer) {
            let state = placer.process.state_mut();
            state.stack_mut().start = state.stack_pointer();
        }
        for value in &test.given.stack {
            let bits = placer.word(value, &|| Provenance::Stack);
            placer.process.push(low(bits, layout.word));
        }
        let placed = placer.finish()?;

        if process.state().hierarchy().cache_options.starts_warm {
            warm(process, test, &placed);
        }

        let world = &mut process.state_mut().world;
        if let Some(stdin) = &test.given.stdin {
            world.set_input(contents(stdin, layout));
        }
        for (name, value) in test.given.files.iter() {
            world.files.insert(name, contents(value, layout));
        }
        for (_, request, turns) in test.given.fail.entries() {
            world.refusals.add(request, turns.item);
        }
        let stack_base = process.state().stack_pointer();
        Ok(Self {
            placed,
            notes,
            calls,
            given,
            stack_base,
            results: Vec::new(),
            stop_at,
            entry: Box::default(),
            printed: 0,
        })
    }

    /// Gets step `index` ready to run, once those before it have.
    pub(crate) fn begin(&mut self, process: &mut Process, index: usize) {
        process
            .machine
            .stop_at(self.stop_at.filter(|_| index + 1 >= self.calls.len()));
        if index > 0 {
            self.results
                .push(process.isa.returned(process.state(), Scalar::Word).bits);
            self.return_to_harness(process);
        }
        match self.calls.get_mut(index) {
            Some(call) => {
                for &(argument, step) in &call.borrowed {
                    call.arguments[argument].bits = self.results[step];
                }
                process.call(call.target, &call.passed(process));
                let in_memory = call.result.as_ref().filter(|it| it.registers.is_none());
                if let Some((result, slot)) = in_memory.zip(process.isa.result_address_register()) {
                    let pointer = process.abi().addressing.pointer(result.address);
                    process.state_mut().set(slot, pointer);
                }
            }
            None => process.start(),
        }
        let state = process.state_mut();
        let depth = state.stack().depth_at(state.stack_pointer());
        let stack = state.stack_mut();
        if (0..=stack.limit as i64).contains(&depth) {
            stack.deepest = stack.deepest.max(depth as u64);
        }
        *self.entry = state.slots.clone();
        self.printed = state.output.stdout.len();
    }

    /// Where step `index` leaves its result, if that is a structure.
    pub(crate) fn record_result(&self, index: usize) -> Option<&RecordResult> {
        self.calls.get(index)?.result.as_ref()
    }

    /// Makes the state after step `index` ready to be read.
    pub(crate) fn end(&self, process: &mut Process, index: usize) {
        if let Some(result) = self.record_result(index) {
            result.gather(process.state_mut());
        }
    }

    /// Takes the last call's arguments or result off the stack, and renews the junk.
    fn return_to_harness(&self, process: &mut Process) {
        let kept: Vec<_> = self
            .given
            .iter()
            .map(|field| field.read(process.state()))
            .collect();
        process.scatter_junk();
        let isa = process.isa;
        let state = process.state_mut();
        self.given
            .iter()
            .zip(kept)
            .for_each(|(field, bits)| field.write(state, bits));
        isa.set_stack_pointer(state, self.stack_base);
    }
}

/// Reads the program's sections into the caches, and then what the test gives.
fn warm(process: &mut Process, test: &Test, placed: &[Placed]) {
    let (mut code, mut data) = (Vec::new(), Vec::new());
    for segment in &process.image.segments {
        match segment.kind {
            SegmentKind::Code => code.push(segment.base..segment.end()),
            _ => data.push(segment.base..segment.end()),
        }
    }
    let probe = Probe::of(process);
    data.extend(test.given.ram.iter().filter_map(|(key, value)| {
        let start = probe.address_of(key)?;
        Some(start..start.saturating_add(probe.layout.size(value)))
    }));
    data.extend(placed.iter().map(|placed| placed.range.clone()));
    let pointer = process.state().stack_pointer();
    let stack_top = process.abi().addressing.address(pointer);
    process.state_mut().warm(code, stack_top, data);
}
