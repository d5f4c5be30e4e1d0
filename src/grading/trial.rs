//! Sets a machine up for one test: its givens, its values, and each of its calls in turn.

use super::labels;
use super::layout::{Layout, PLAIN, bits_of, parse_address};
use super::streams::{contents, words};
use super::view::View;
use crate::asm::Sources;
use crate::diagnose::{Finding, Kind, Placed};
use crate::isa::{Argument, Field, Process, Scalar};
use crate::lab::{Form, Test, Value, Width};
use crate::machine::{Permission, Slots};

/// A test that has been set up on a machine.
pub struct Trial {
    pub placed: Vec<Placed>,
    /// One for each step; none if the whole program runs.
    pub calls: Vec<Call>,
    /// The registers that the test gave.
    pub given: Vec<Field>,
    /// The stack pointer once `given.stack` was pushed.
    pub stack_base: u64,
    /// It applies to the last step.
    stop_at: Option<u64>,
    /// The registers as the current step began.
    pub entry: Slots,
    /// How much had been printed as the current step began.
    pub printed: usize,
}

pub struct Call {
    pub target: u64,
    pub arguments: Vec<Argument>,
}

impl Trial {
    /// Resets the machine and puts in what `test` gives, which must hold nothing random.
    pub fn set_up(
        process: &mut Process,
        sources: &Sources,
        test: &Test,
    ) -> Result<Self, Box<Finding>> {
        let argv: Vec<_> = test.given.argv.iter().map(words).collect();
        process.reset((!test.calls()).then_some(&argv));
        labels::check_before_run(View::of(process), sources, test)?;
        let view = View::of(process);
        let (abi, layout) = (process.abi(), view.layout);
        let stop_at = test
            .stop_at
            .as_ref()
            .and_then(|label| view.address_of(label));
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
            calls.push(Call {
                target: placer.address_of(label),
                arguments,
            });
        }
        for (key, value) in test.given.ram.iter() {
            placer.give_ram(key, value);
        }
        let mut given = Vec::new();
        for (name, value) in test.given.registers.iter() {
            let bits = placer.word(value, &|| format!("the value given in {name}"));
            given.extend(
                abi.field(name)
                    .inspect(|field| field.write(placer.process.state_mut(), bits)),
            );
        }
        for value in &test.given.stack {
            let bits = placer.word(value, &|| "a value given on the stack".to_owned());
            placer.process.push(super::layout::low(bits, layout.word));
        }
        let placed = placer.finish()?;

        let world = &mut process.state_mut().world;
        if let Some(stdin) = &test.given.stdin {
            world.set_input(contents(stdin, layout));
        }
        for (name, value) in test.given.files.iter() {
            world.files.insert(name, contents(value, layout));
        }
        let stack_base = process.state().stack_pointer();
        Ok(Self {
            placed,
            calls,
            given,
            stack_base,
            stop_at,
            entry: Slots::default(),
            printed: 0,
        })
    }

    /// Gets step `index` ready to run, once those before it have.
    pub fn begin(&mut self, process: &mut Process, index: usize) {
        process
            .machine
            .stop_at(self.stop_at.filter(|_| index + 1 >= self.calls.len()));
        match self.calls.get(index) {
            Some(call) => {
                if index > 0 {
                    self.return_to_harness(process);
                }
                process.call(call.target, &call.arguments);
            }
            None => process.start(),
        }
        let state = process.state_mut();
        let depth = state.stack().depth_at(state.stack_pointer());
        let stack = state.stack_mut();
        if (0..=stack.limit as i64).contains(&depth) {
            stack.deepest = stack.deepest.max(depth as u64);
        }
        self.entry = state.slots.clone();
        self.printed = state.output.stdout.len();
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

/// Writes values, and finds each block that they point to a place between unmapped gaps.
struct Placer<'p> {
    process: &'p mut Process,
    layout: Layout,
    line: u64,
    gap: u64,
    next: u64,
    placed: Vec<Placed>,
    is_full: bool,
}

impl<'p> Placer<'p> {
    /// Text is padded so that it may be read a vector register at a time.
    const TEXT_PADDING: u64 = 16;

    fn new(process: &'p mut Process) -> Self {
        const WIDE_GAP: u64 = 4096;
        let room = &process.abi().values;
        let caches = process.state().hierarchy().caches.into_iter().flatten();
        let line = caches.map(|cache| cache.line).max().unwrap_or(64);
        // The odd line keeps small values out of each other's cache sets.
        let gap = if room.end - room.start > 1 << 20 {
            WIDE_GAP + line
        } else {
            64
        };
        let layout = Layout::of(process.abi());
        Self {
            next: room.start + gap,
            process,
            layout,
            line,
            gap,
            placed: Vec::new(),
            is_full: false,
        }
    }

    fn finish(self) -> Result<Vec<Placed>, Box<Finding>> {
        if self.is_full {
            let message = "this test's values do not fit in the machine's memory";
            return Err(Finding::new(Kind::Limit, message).into());
        }
        Ok(self.placed)
    }

    /// Every label has been checked already.
    fn address_of(&self, key: &str) -> u64 {
        View::of(self.process).address_of(key).unwrap_or(0)
    }

    fn argument(&mut self, index: usize, value: &Value) -> Argument {
        let bits = self.word(value, &|| format!("argument {}", index + 1));
        let bits = match value.form {
            Form::Number(_, None) => Width::I32.number(bits) as u64,
            _ => bits,
        };
        Argument {
            scalar: scalar_of(value, self.layout),
            bits,
        }
    }

    fn give_ram(&mut self, key: &str, value: &Value) {
        let (address, size) = (self.address_of(key), self.layout.size(value));
        let state = self.process.state_mut();
        if parse_address(key).is_some()
            && let Some(unmapped) = state.memory().first_refused(address, size, false)
        {
            state.map(unmapped..address + size, Permission::ReadWrite);
        }
        self.write(value, address, &|| {
            format!("a value that `{key}` points to")
        });
    }

    /// The bits that stand for a value in a register: its own, or its address.
    fn word(&mut self, value: &Value, name: &dyn Fn() -> String) -> u64 {
        match (value.target(), &value.form) {
            (Some(target), _) => self.place(target, name) / self.layout.unit,
            (None, Form::Label(label)) => self.address_of(label) / self.layout.unit,
            (None, _) => bits_of(value),
        }
    }

    fn place(&mut self, value: &Value, name: &dyn Fn() -> String) -> u64 {
        let align = value.align.map_or(self.line, |align| {
            self.line.max(u64::from(align) * self.layout.unit)
        });
        let address = self.next.next_multiple_of(align);
        let size = match value.form {
            Form::Text(_) => self.layout.size(value).next_multiple_of(Self::TEXT_PADDING),
            _ => self.layout.size(value),
        };
        // Where all memory is there to be used, the gaps must be made.
        let (is_flat, after_last) = (self.layout.unit > 1, self.next - self.gap);
        self.next = address + size + self.gap;
        if self.next > self.process.abi().values.end {
            self.is_full = true;
            return address;
        }
        let range = address..address + size;
        let state = self.process.state_mut();
        if is_flat {
            state.unmap(after_last..self.next);
        }
        state.map(range.clone(), Permission::ReadWrite);
        let index = self.placed.len();
        self.placed.push(Placed {
            name: name(),
            range,
        });
        let outermost = self.placed[index].name.clone();
        self.write(
            value,
            address,
            &|| match outermost.starts_with("a node of ") {
                true => outermost.clone(),
                false => format!("a node of {outermost}"),
            },
        );
        address
    }

    fn write(&mut self, value: &Value, address: u64, inner_name: &dyn Fn() -> String) {
        let layout = self.layout;
        layout.leaves(
            value,
            address,
            &mut |address, leaf| match layout.spread(leaf) {
                Some(bytes) => self.process.state_mut().memory_mut().poke(address, &bytes),
                None => {
                    let (bits, size) =
                        (self.word(leaf, inner_name), layout.scalar_size(leaf, PLAIN));
                    self.process
                        .state_mut()
                        .memory_mut()
                        .poke_number(address, size, bits);
                }
            },
        );
    }
}

/// How a value is passed or returned.
pub fn scalar_of(value: &Value, layout: Layout) -> Scalar {
    match value.width() {
        Some(Width::F32) => Scalar::F32,
        Some(Width::F64) => Scalar::F64,
        Some(width) if width.bytes() > layout.word => Scalar::Long,
        _ => Scalar::Word,
    }
}
