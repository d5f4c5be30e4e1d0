//! Which line waits for which, and which branch is guessed wrongly, in a run that is over a budget.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::scene::Position;
use super::{Finding, Inquiry, Moment, Scene, counted, grouped};
use crate::machine::{
    Instruction, Measure, Observer, Pipeline, Predictor, State, Steering, Stop, Transfer, Wait,
};

const LINES_SHOWN: usize = 3;
/// Instructions beyond so many are not looked at, which bounds the memory.
const MOST_TALLIES: usize = 1 << 16;

#[derive(Clone, Copy)]
enum Cause {
    Wait(Wait),
    Turn(Steering),
}

/// What one instruction lost for one cause.
struct Loss {
    cause: Cause,
    first: Option<Moment>,
    /// How often the instruction ran. It is kept only for a turn.
    runs: u64,
    times: u64,
    cycles: u64,
}

struct Watcher {
    position: Position,
    /// By the address of the instruction, and of the one that it waits for.
    losses: FxHashMap<(u64, Option<u64>), Loss>,
    wait: Option<Wait>,
    flushes: u64,
}

impl Watcher {
    fn add(&mut self, on: Option<u64>, cause: Cause, cycles: u64) {
        let now = self.position.now();
        let key = (now.pc, on);
        if self.losses.len() == MOST_TALLIES && !self.losses.contains_key(&key) {
            return;
        }
        let loss = self.losses.entry(key).or_insert(Loss {
            cause,
            first: None,
            runs: 0,
            times: 0,
            cycles: 0,
        });
        loss.first = loss.first.or((cycles > 0).then_some(now));
        loss.runs += 1;
        loss.times += u64::from(cycles > 0);
        loss.cycles += cycles;
    }
}

impl Observer for Watcher {
    fn before(&mut self, state: &State, instruction: &Instruction) {
        self.position.advance(state, instruction);
        if let Some(pipeline) = state.pipeline() {
            (self.wait, self.flushes) = (pipeline.wait_of(instruction.usage()), pipeline.flushes());
        }
    }

    fn after(&mut self, state: &State, done: &Instruction, _: Option<Transfer>) -> ControlFlow<()> {
        if self.position.is_own {
            if let Some(wait) = self.wait {
                self.add(Some(wait.on), Cause::Wait(wait), wait.cycles.into());
            }
            let steering = done.usage().steering;
            if steering != Steering::Onward {
                let lost = state.pipeline().map_or(0, Pipeline::flushes) - self.flushes;
                self.add(None, Cause::Turn(steering), lost);
            }
        }
        ControlFlow::Continue(())
    }
}

impl Inquiry<'_> {
    /// Makes an `over-budget` finding name what lost the most to stalls or to flushes. For any other
    /// measure it adds the worst of each as details. With no pipeline it changes nothing.
    pub(super) fn add_hazards(&mut self, measure: Measure, finding: Finding) -> Finding {
        let (scene, (losses, predictor)) = (self.scene, self.losses());
        let (stalls, flushes): (Vec<_>, Vec<_>) = losses
            .iter()
            .partition(|(loss, _)| matches!(loss.cause, Cause::Wait(_)));
        let told = |(loss, moment): &(Loss, Moment)| tell(&scene, loss, *moment);
        let chosen = match measure {
            Measure::Stalls => stalls,
            Measure::Flushes => flushes,
            _ => {
                let worst = stalls.first().into_iter().chain(flushes.first());
                return finding.details(worst.map(|&loss| told(loss)));
            }
        };
        let Some((&worst @ (loss, moment), others)) = chosen.split_first() else {
            return finding;
        };
        let finding = scene.blame(finding, *moment).label(told(worst));
        let finding = others
            .iter()
            .take(LINES_SHOWN - 1)
            .fold(finding, |all, other| {
                all.related(scene.excerpt(other.1.pc), told(other))
            });
        match loss.cause {
            Cause::Wait(wait) => {
                let label = format!("{} is set here", awaited(&scene, wait, wait.on));
                finding.related(scene.excerpt(wait.on), label).help(
                    "put an instruction that does not need this value between the two: move one there, or start on the next item",
                )
            }
            Cause::Turn(steering) => finding.help(advice(steering, predictor)),
        }
    }

    /// The costliest first. The instructions of a macro's uses, or of one line, are taken together.
    fn losses(&mut self) -> (Vec<(Loss, Moment)>, Predictor) {
        let (scene, end, mut predictor) = (self.scene, self.end(), Predictor::default());
        let mut watcher = Watcher {
            position: Position::new(scene.image),
            losses: FxHashMap::default(),
            wait: None,
            flushes: 0,
        };
        self.replay(|machine, _| match machine.state.hierarchy().pipeline {
            Some(shape) => {
                predictor = shape.predictor;
                machine.observe(end, &mut watcher)
            }
            None => Stop::Paused,
        });
        let mut by_line = BTreeMap::<_, Loss>::new();
        for ((pc, on), loss) in watcher.losses.into_iter().collect::<BTreeMap<_, _>>() {
            let key = (scene.loc(pc), on.map(|on| scene.loc(on)));
            match by_line.get_mut(&key) {
                Some(sum) => {
                    sum.first = sum.first.or(loss.first);
                    sum.runs += loss.runs;
                    sum.times += loss.times;
                    sum.cycles += loss.cycles;
                }
                None => _ = by_line.insert(key, loss),
            }
        }
        let felt = by_line.into_values().filter_map(|loss| {
            let moment = loss.first?;
            Some((loss, moment))
        });
        let mut losses: Vec<_> = felt.collect();
        losses.sort_by_key(|(loss, _)| Reverse(loss.cycles));
        (losses, predictor)
    }
}

/// Such as `line 8 waits for the load on line 7, 400 times`.
fn tell(scene: &Scene<'_>, loss: &Loss, moment: Moment) -> String {
    let own = scene.loc(moment.pc).unwrap_or_default();
    let (line, times) = match loss.times {
        1 => (own.line, "once".to_owned()),
        times => (own.line, counted(times, "time")),
    };
    let what = match loss.cause {
        Cause::Wait(wait) => {
            let value = awaited(scene, wait, moment.pc);
            let source = match scene.loc(wait.on) {
                None => format!("{value} from the lab's code"),
                Some(loc) if loc == own => "an earlier part of itself".to_owned(),
                Some(loc) => {
                    let place = match loc.file == own.file {
                        true => format!("line {}", loc.line),
                        false => format!("{}:{}", scene.sources.file(loc.file).name, loc.line),
                    };
                    match wait.is_for_load {
                        true => format!("the load on {place}"),
                        false => format!("{value} from {place}"),
                    }
                }
            };
            format!("line {line} waits for {source}, {times}")
        }
        Cause::Turn(Steering::Branch(_)) if loss.runs == 1 => {
            format!("the branch on line {line} is mispredicted, once")
        }
        Cause::Turn(Steering::Branch(_)) => format!(
            "the branch on line {line} is mispredicted {} of {}",
            grouped(loss.times),
            counted(loss.runs, "time")
        ),
        Cause::Turn(_) => format!("line {line} flushes the pipeline, {times}"),
    };
    match loss.cycles == loss.times {
        true => what,
        false => format!("{what} ({})", counted(loss.cycles, "cycle")),
    }
}

/// As the line at `pc` spells it.
fn awaited(scene: &Scene<'_>, wait: Wait, pc: u64) -> String {
    match wait.slot.is_register() {
        true => format!("`{}`", scene.register_name(wait.slot, pc)),
        false => "a flag".to_owned(),
    }
}

fn advice(steering: Steering, predictor: Predictor) -> &'static str {
    match (steering, predictor) {
        (Steering::Branch(_), Predictor::NotTaken) => {
            "every branch that is taken loses cycles here: let the usual case fall through, and do more in each round of a loop"
        }
        (Steering::Branch(_), Predictor::Taken) => {
            "every branch that is not taken loses cycles here: turn the test round, so that the usual case takes it"
        }
        (Steering::Branch(_), Predictor::BackwardTaken) => {
            "a backward branch is expected to be taken, and a forward one not: branch forwards only for the rare case"
        }
        (Steering::Branch(_), _) => {
            "the predictor expects a branch to go as it did lately: split the work so that it does, or compute the answer with no branch"
        }
        (Steering::Jump(_), _) => {
            "every jump loses cycles here: test a loop at its end, so that a round needs only one branch"
        }
        (Steering::SystemCall, _) => "make fewer calls, and let each do more",
        _ => "where a return or an indirect jump leads is never guessed: make fewer calls",
    }
}
