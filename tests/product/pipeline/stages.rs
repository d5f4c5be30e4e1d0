//! Five stages, simulated cycle by cycle as a textbook draws them, for a small part of RISC-V. It
//! shares nothing with the product: it fetches down the wrong path, and squashes what it fetched.

use asmgrade::machine::{PipelineShape, Predictor};

#[derive(Clone, Copy, Debug)]
pub enum Line {
    /// Registers are `zero` and `a1` to `a4`, and targets are indexes of lines.
    Add {
        rd: usize,
        a: usize,
        b: usize,
    },
    AddImmediate {
        rd: usize,
        a: usize,
        value: i32,
    },
    Load {
        rd: usize,
        cell: usize,
    },
    Store {
        from: usize,
        cell: usize,
    },
    BranchIfLess {
        a: usize,
        b: usize,
        target: usize,
    },
    Jump {
        rd: usize,
        target: usize,
    },
    JumpByRegister {
        target: usize,
    },
}

pub const CELLS: usize = 4;
/// Where QtRvSim's code starts.
const CODE: usize = 0x200;

impl Line {
    pub fn text(self) -> String {
        let x = |register: usize| ["zero", "a1", "a2", "a3", "a4"][register];
        let address = |cell: usize| format!("{}(zero)", 0x700 + 4 * cell);
        match self {
            Self::Add { rd, a, b } => format!("add {}, {}, {}", x(rd), x(a), x(b)),
            Self::AddImmediate { rd, a, value } => format!("addi {}, {}, {value}", x(rd), x(a)),
            Self::Load { rd, cell } => format!("lw {}, {}", x(rd), address(cell)),
            Self::Store { from, cell } => format!("sw {}, {}", x(from), address(cell)),
            Self::BranchIfLess { a, b, target } => format!("blt {}, {}, at{target}", x(a), x(b)),
            Self::Jump { rd, target } => format!("jal {}, at{target}", x(rd)),
            Self::JumpByRegister { target } => format!("jalr zero, {}(zero)", CODE + 4 * target),
        }
    }

    fn reads(self, register: usize) -> bool {
        match self {
            Self::Add { a, b, .. } | Self::BranchIfLess { a, b, .. } => [a, b].contains(&register),
            Self::AddImmediate { a, .. } | Self::Store { from: a, .. } => a == register,
            _ => false,
        }
    }

    fn written(self) -> Option<usize> {
        match self {
            Self::Add { rd, .. }
            | Self::AddImmediate { rd, .. }
            | Self::Load { rd, .. }
            | Self::Jump { rd, .. } => Some(rd).filter(|&rd| rd != 0),
            _ => None,
        }
    }
}

/// The index of each line that runs, `length` in all, and of the one after them.
fn path(program: &[Line], length: usize) -> Vec<usize> {
    let (mut registers, mut memory, mut path) = ([0_i32; 5], [0; CELLS], vec![0]);
    for step in 0..length {
        let (at, mut next) = (path[step], path[step] + 1);
        match program[at] {
            Line::Add { rd, a, b } => registers[rd] = registers[a].wrapping_add(registers[b]),
            Line::AddImmediate { rd, a, value } => registers[rd] = registers[a].wrapping_add(value),
            Line::Load { rd, cell } => registers[rd] = memory[cell],
            Line::Store { from, cell } => memory[cell] = registers[from],
            Line::BranchIfLess { a, b, target } if registers[a] < registers[b] => next = target,
            Line::BranchIfLess { .. } => {}
            Line::Jump { rd, target } => (registers[rd], next) = ((CODE + 4 * next) as i32, target),
            Line::JumpByRegister { target } => next = target,
        }
        registers[0] = 0;
        path.push(next);
    }
    path
}

/// What a stage holds.
#[derive(Clone, Copy)]
enum Latch {
    /// With its place in the path, unless it was fetched by mistake, and where fetching went on.
    Busy(Line, Option<usize>, usize),
    Stall,
    Flush,
    Empty,
}

struct Fetcher<'p> {
    program: &'p [Line],
    path: Vec<usize>,
    shape: PipelineShape,
    counters: Vec<i32>,
    at: usize,
    /// The place in the path of the line at `at`.
    place: Option<usize>,
}

impl Fetcher<'_> {
    fn fetch(&mut self) -> Latch {
        let (at, place) = (self.at, self.place);
        let line = self.program[at % self.program.len()];
        let went = place.and_then(|place| self.path.get(place + 1)).copied();
        self.at = match (line, self.shape.predictor) {
            (_, Predictor::NotTaken) => at + 1,
            (Line::Jump { target, .. }, _) => target,
            (Line::BranchIfLess { target, .. }, _) if self.guess(at, target, went) => target,
            _ => at + 1,
        };
        self.place = place.filter(|_| went == Some(self.at)).map(|it| it + 1);
        Latch::Busy(line, place, self.at)
    }

    fn guess(&mut self, at: usize, target: usize, went: Option<usize>) -> bool {
        // From 0 up means taken.
        let bound = match self.shape.predictor {
            Predictor::OneBit => 1,
            Predictor::TwoBit => 2,
            fixed => return fixed == Predictor::Taken || target < at,
        };
        let counter = &mut self.counters[(CODE / 4 + at) % self.shape.entries];
        let guess = *counter >= 0;
        if let Some(went) = went.filter(|_| target != at + 1) {
            *counter = (*counter + if went == target { 1 } else { -1 }).clamp(-bound, bound - 1);
        }
        guess
    }
}

/// The stalls and the flushes of the first `length` instructions of a program that never ends.
pub fn simulate(program: &[Line], shape: PipelineShape, length: usize) -> (u64, u64) {
    let [fetch, decode, execute, memory, write_back] = [0, 1, 2, 3, 4];
    let mut fetcher = Fetcher {
        program,
        path: path(program, length),
        shape,
        counters: vec![-1; shape.entries],
        at: 0,
        place: Some(0),
    };
    let (mut stages, mut stalls, mut flushes) = ([Latch::Empty; 5], 0, 0);
    stages[fetch] = fetcher.fetch();
    let mut done = 0;
    loop {
        // A bubble is counted as it leaves. Stalls belong to the instruction behind them.
        match stages[write_back] {
            Latch::Flush => flushes += 1,
            _ if done == length => return (stalls, flushes),
            Latch::Stall => stalls += 1,
            Latch::Busy(..) => done += 1,
            Latch::Empty => {}
        }
        let blocks = |stage: usize| match (stages[stage], stages[decode]) {
            (Latch::Busy(earlier, ..), Latch::Busy(later, ..)) => {
                let is_late = stage == execute && matches!(earlier, Line::Load { .. });
                earlier.written().is_some_and(|it| later.reads(it))
                    && (is_late || !shape.forwarding)
            }
            _ => false,
        };
        let must_wait = blocks(execute) || blocks(memory);
        let resolving = usize::from(shape.flush);
        let redirected = match stages[resolving] {
            Latch::Busy(..) if resolving == decode && must_wait => None,
            Latch::Busy(_, Some(place), guessed) => (fetcher.path.get(place + 1))
                .filter(|&&right| right != guessed)
                .map(|&right| (right, Some(place + 1))),
            _ => None,
        };
        if let Some(right) = redirected {
            stages[..resolving].fill(Latch::Flush);
            (fetcher.at, fetcher.place) = right;
        }
        if must_wait && redirected.is_none() {
            stages.copy_within(execute..write_back, memory);
            stages[execute] = Latch::Stall;
        } else {
            stages.rotate_right(1);
            stages[fetch] = fetcher.fetch();
        }
    }
}
