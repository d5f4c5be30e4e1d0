//! The student's last instructions, with what each branch compared.

use smallvec::SmallVec;

use super::{Moment, Scene};
use crate::isa::{Duty, Field};
use crate::machine::{Flow, Instruction, Op, Part, Reach, Slot, State, Width};

/// How many of a run's last instructions are kept.
pub(crate) const REMEMBERED: u64 = 2048;
const VALUES_SHOWN: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Register(Slot),
    Memory(u64),
}

pub(crate) struct Footprint {
    pub moment: Moment,
    pub flow: Flow,
    pub part: Part,
    /// For a conditional branch, both places that it can lead to.
    pub fork: Option<[u64; 2]>,
    /// For a return, the line that put its address in place.
    pub linker: Option<Moment>,
    uses_flags: bool,
    writes: u128,
    /// The registers that make the address of a load.
    addressing: u128,
    /// The bytes that it loaded last.
    loaded: u64,
    inputs: SmallVec<[(Source, u64); 2]>,
}

/// One of the things that a branch compared.
pub(crate) struct Operand {
    /// `None` for memory that has no label.
    pub name: Option<String>,
    pub value: u64,
    pub width: Width,
    /// Whether it only leads to the memory that is compared.
    pub is_address: bool,
    /// The instruction that read it, if that changed it too, as a decrement does.
    pub changed_by: Option<u64>,
    /// The instruction that read it, and which of its line's inputs it is.
    place: (u64, usize),
    source: Source,
    /// The part of its register that the line names.
    part: Option<Field>,
}

fn part_of(value: u64, part: Option<Field>) -> u64 {
    part.map_or(value, |part| value >> part.shift & part.width.mask())
}

/// Oldest first.
#[derive(Default)]
pub(crate) struct Trail(pub Vec<Footprint>);

impl Trail {
    pub(crate) fn push(&mut self, moment: Moment, state: &State, instruction: &Instruction) {
        let fork = instruction.ops.iter().find_map(|op| match *op {
            Op::Branch { target, .. } => Some([target, instruction.next]),
            _ => None,
        });
        let inputs = Slot::each(instruction.reads)
            .map(|slot| (Source::Register(slot), state.slots[slot]))
            .collect();
        self.0.push(Footprint {
            moment,
            flow: instruction.flow,
            part: instruction.part,
            fork,
            linker: None,
            uses_flags: instruction.flags != 0,
            writes: instruction.writes,
            addressing: instruction.ops.iter().fold(0, |set, op| match op {
                Op::Load { place, .. } => {
                    set | place.address.base.register_bit() | place.address.index.register_bit()
                }
                _ => set,
            }),
            loaded: 0,
            inputs,
        });
    }

    /// The call or return at `pc` has turned out not to be made.
    pub(crate) fn not_taken(&mut self, pc: u64) {
        if let Some(last) = self.0.last_mut().filter(|last| last.moment.pc == pc) {
            (last.flow, last.linker) = (Flow::Plain, None);
        }
    }

    pub(crate) fn loaded(&mut self, state: &State, reach: Reach) {
        if let Some(last) = self.0.last_mut() {
            last.loaded = reach.size;
            last.inputs.push((
                Source::Memory(reach.address),
                state.memory().peek_number(reach.address, reach.size),
            ));
        }
    }

    /// The steps that give the branch at `index` its operands: its own line, or the line that set
    /// the flags.
    fn comparison(&self, scene: &Scene<'_>, index: usize) -> &[Footprint] {
        // A delayed branch read them before its slot ran.
        let is_head = |step: &Footprint| step.part == Part::Head;
        let head =
            (self.0[index].part == Part::Tail).then(|| self.0[..index].iter().rposition(is_head));
        let index = head.flatten().unwrap_or(index);
        let sets_flags = |step: &Footprint| step.uses_flags && step.fork.is_none();
        let reads_flags =
            head.is_none() && self.0[index].uses_flags && self.0[index].inputs.is_empty();
        let setter = reads_flags.then(|| self.0[..index].iter().rposition(sets_flags));
        let end = setter.flatten().unwrap_or(index);
        let pc = self.0[end].moment.pc;
        let same_line =
            |step: &&Footprint| step.moment.pc < pc && scene.loc(step.moment.pc) == scene.loc(pc);
        let start = end - self.0[..end].iter().rev().take_while(same_line).count();
        &self.0[start..=end]
    }

    /// What the branch at `index` compared.
    pub(crate) fn compared(&self, scene: &Scene<'_>, index: usize) -> Vec<Operand> {
        let steps = self.comparison(scene, index);
        let Some((last, earlier)) = steps.split_last() else {
            return Vec::new();
        };
        let own = earlier.iter().fold(0, |set, step| set | step.writes);
        let operand = |(position, &(source, value)): (usize, &(Source, u64))| {
            let (name, part) = match source {
                Source::Register(slot) if own & slot.register_bit() != 0 => return None,
                Source::Register(slot) => {
                    let shown = |duty| !matches!(duty, Duty::Reserved | Duty::StackPointer);
                    scene
                        .abi
                        .register(slot)
                        .filter(|register| shown(register.duty) && !register.float)?;
                    let name = scene.register_name(slot, last.moment.pc);
                    let part = scene.abi.field(&name);
                    (Some(name), part)
                }
                Source::Memory(address) => (
                    scene
                        .image
                        .label_at(address)
                        .map(|label| label.name.clone()),
                    None,
                ),
            };
            let (bit, width) = match source {
                Source::Register(slot) => (slot.register_bit(), part.map(|part| part.width)),
                Source::Memory(_) => (0, (last.loaded == 4).then_some(Width::W32)),
            };
            Some(Operand {
                name,
                width: width.unwrap_or(scene.abi.word),
                is_address: last.addressing & bit != 0,
                changed_by: (last.writes & bit != 0).then_some(last.moment.pc),
                value: part_of(value, part),
                place: (last.moment.pc, position),
                source,
                part,
            })
        };
        let inputs = steps.iter().flat_map(|step| &step.inputs);
        inputs.enumerate().filter_map(operand).collect()
    }

    /// What the same operands held at another run of their branch, unless it then compared others.
    pub(crate) fn values_of(
        &self,
        scene: &Scene<'_>,
        operands: &[Operand],
        index: usize,
    ) -> Option<Vec<u64>> {
        let steps = self.comparison(scene, index);
        let value = |operand: &Operand| {
            let (pc, position) = operand.place;
            let &(source, value) = steps.iter().flat_map(|step| &step.inputs).nth(position)?;
            let is_same = source == operand.source || operand.name.is_none();
            (steps.last()?.moment.pc == pc && is_same).then(|| part_of(value, operand.part))
        };
        operands.iter().map(value).collect()
    }

    /// Such as "`t0` is 4, `a1` is 4".
    pub(crate) fn values_at(&self, scene: &Scene<'_>, index: usize) -> Option<String> {
        let show = |it: Operand| Some(format!("`{}` is {}", it.name?, scene.number(it.value)));
        listed(self.compared(scene, index).into_iter().filter_map(show))
    }

    /// Such as "`t0` goes 7, 9, 11, `a1` stays 4", over the last runs of the branch at `pc`.
    pub(crate) fn history_of(&self, scene: &Scene<'_>, pc: u64) -> Option<String> {
        let runs = (0..self.0.len())
            .rev()
            .filter(|&index| self.0[index].moment.pc == pc);
        let mut runs: Vec<_> = runs
            .take(VALUES_SHOWN)
            .map(|index| self.compared(scene, index))
            .collect();
        runs.reverse();
        let show = |(position, operand): (usize, &Operand)| {
            let (name, last) = (operand.name.as_ref()?, &operand.value);
            let values: Vec<u64> = runs
                .iter()
                .filter_map(|run| Some(run.get(position)?.value))
                .collect();
            if values.iter().all(|value| value == last) {
                return Some(format!("`{name}` stays {}", scene.number(*last)));
            }
            let values: Vec<String> = values
                .into_iter()
                .map(|value| scene.number(value))
                .collect();
            Some(format!("`{name}` goes {}", values.join(" → ")))
        };
        listed(runs.last()?.iter().enumerate().filter_map(show))
    }
}

fn listed(parts: impl Iterator<Item = String>) -> Option<String> {
    Some(parts.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
}
