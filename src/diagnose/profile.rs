//! Where the cost of a run went, by line and by function, and so what to say over a budget.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::scene::{Position, counted};
use super::{
    Calls, Event, Excerpt, Finding, Inquiry, Moment, Runner, Scene, Stage, excerpt, grouped,
};
use crate::machine::{
    CacheId, Cost, Hierarchy, Instruction, Level, Machine, Measure, Observer, Op, Prices, State,
    Stop, Transfer,
};

const LINES_SHOWN: usize = 3;
/// Past so many accounts, the instructions of a line share one. At twice as many, the cheaper half goes.
const MANY_ACCOUNTS: usize = 1 << 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineCost {
    pub at: Excerpt,
    pub executions: u64,
    /// With that of any lab code or library that it called. `stack` is the depth that it added.
    pub cost: Cost,
    /// When it first ran.
    pub first: Moment,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionCost {
    pub name: String,
    pub calls: u64,
    /// Its own instructions, without its callees'.
    pub cost: Cost,
}

/// Each list has the costliest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    pub lines: Vec<LineCost>,
    pub functions: Vec<FunctionCost>,
    pub total: Cost,
    pub hierarchy: Hierarchy,
}

#[derive(Default)]
struct Account {
    times: u64,
    counts: Cost,
    first_step: u64,
}

fn make_room(accounts: &mut FxHashMap<u64, Account>, prices: &Prices) {
    if accounts.len() >= 2 * MANY_ACCOUNTS {
        let mut all: Vec<_> = accounts.drain().collect();
        all.sort_by_cached_key(|(key, account)| {
            (Reverse(account.counts.priced(prices).cycles), *key)
        });
        accounts.extend(all.into_iter().take(MANY_ACCOUNTS));
    }
}

pub(crate) struct Profiler<'a> {
    scene: Scene<'a>,
    hierarchy: Hierarchy,
    prices: Prices,
    position: Position,
    calls: Calls,
    by_address: FxHashMap<u64, Account>,
    by_function: FxHashMap<u64, Account>,
    /// The totals before the running instruction, and when the running function last resumed.
    before: Cost,
    resumed: Cost,
    function: u64,
}

impl<'a> Profiler<'a> {
    pub(crate) fn new(scene: Scene<'a>) -> Self {
        Self {
            scene,
            hierarchy: Hierarchy::default(),
            prices: Prices::default(),
            position: Position::new(scene.image),
            calls: Calls::new(scene.abi),
            by_address: FxHashMap::default(),
            by_function: FxHashMap::default(),
            before: Cost::default(),
            resumed: Cost::default(),
            function: 0,
        }
    }

    /// Watches a machine that is ready to run, up to a count of instructions.
    pub(crate) fn run_until(&mut self, machine: &mut Machine, until: u64) -> Stop {
        let state = &machine.state;
        (self.hierarchy, self.prices) = (*state.hierarchy(), state.hierarchy().prices());
        self.calls.begin(state);
        (self.before, self.resumed, self.function) = (state.counts(), state.counts(), state.pc);
        self.by_function.entry(state.pc).or_default().times += 1;
        let stop = machine.observe(until, self);
        self.settle_function();
        stop
    }

    fn settle_function(&mut self) {
        self.by_function
            .entry(self.function)
            .or_default()
            .counts
            .add_between(&self.resumed, &self.before);
        self.resumed = self.before;
        make_room(&mut self.by_function, &self.prices);
    }

    pub(crate) fn finish(self) -> Profile {
        let Self { scene, prices, .. } = self;
        let mut by_line: BTreeMap<_, (Account, Moment)> = BTreeMap::new();
        for (pc, account) in self.by_address.into_iter().collect::<BTreeMap<_, _>>() {
            let Some(loc) = scene.loc(pc) else { continue };
            let first = Moment {
                pc,
                step: account.first_step,
            };
            let (line, _) = by_line.entry(loc).or_insert((Account::default(), first));
            line.times = line.times.max(account.times);
            line.counts.add_between(&Cost::default(), &account.counts);
        }
        let line = |(loc, (account, first)): (_, (Account, _))| LineCost {
            at: excerpt(scene.sources, loc),
            executions: account.times,
            cost: account.counts.priced(&prices),
            first,
        };
        let function = |(entry, account): (u64, Account)| FunctionCost {
            name: scene.function_name(entry).replace('`', ""),
            calls: account.times,
            cost: account.counts.priced(&prices),
        };
        let mut lines: Vec<_> = by_line.into_iter().map(line).collect();
        let mut functions: Vec<_> = self.by_function.into_iter().map(function).collect();
        lines.sort_by_key(|line| Reverse(line.cost.cycles));
        functions.sort_by(|a, b| (b.cost.cycles, &a.name).cmp(&(a.cost.cycles, &b.name)));
        Profile {
            lines,
            functions,
            total: self.before.priced(&prices),
            hierarchy: self.hierarchy,
        }
    }
}

impl Runner for Profiler<'_> {
    fn run(&mut self, machine: &mut Machine, _: &Stage<'_>) -> Stop {
        self.run_until(machine, u64::MAX)
    }
}

impl Observer for Profiler<'_> {
    fn before(&mut self, state: &State, instruction: &Instruction) {
        self.position.advance(state, instruction);
    }

    fn op(&mut self, state: &State, op: &Op) {
        self.calls.op(state, op);
    }

    fn after(
        &mut self,
        state: &State,
        instruction: &Instruction,
        transfer: Option<Transfer>,
    ) -> ControlFlow<()> {
        let (now, moment) = (state.counts(), self.position.now());
        let mut key = moment.pc;
        if self.by_address.len() >= MANY_ACCOUNTS && !self.by_address.contains_key(&key) {
            make_room(&mut self.by_address, &self.prices);
            key = self
                .scene
                .image
                .line_at(key)
                .map_or(key, |line| line.address);
        }
        let account = self.by_address.entry(key).or_insert_with(|| Account {
            first_step: moment.step,
            ..Account::default()
        });
        account.times += u64::from(self.position.is_own && key == moment.pc);
        account.counts.add_between(&self.before, &now);
        self.before = now;
        self.calls.after(state, instruction, transfer)?;
        if let (Some(event), Some(frame)) =
            (self.calls.event(), self.calls.frames().last().copied())
        {
            self.settle_function();
            self.function = frame.entry;
            self.by_function.entry(frame.entry).or_default().times +=
                u64::from(event == Event::Called);
        }
        ControlFlow::Continue(())
    }
}

impl Inquiry<'_> {
    pub(crate) fn profile(&mut self) -> Profile {
        let (mut profiler, end) = (Profiler::new(self.scene), self.end());
        self.replay(|machine, _| profiler.run_until(machine, end));
        profiler.finish()
    }

    /// Makes an `over-budget` finding name the costliest line, and list the next ones.
    pub(crate) fn costliest(
        &mut self,
        measure: Measure,
        allowed: u64,
        finding: Finding,
    ) -> Finding {
        if matches!(measure, Measure::Stalls | Measure::Flushes) {
            return self.add_hazards(measure, finding);
        }
        let finding = match measure {
            Measure::Cycles => self.add_hazards(measure, finding),
            _ => finding,
        };
        let profile = self.profile();
        let excess = self.excess(measure, allowed, &profile);
        let mut lines = profile.lines;
        lines.retain(|line| line.cost.of(measure) > 0);
        lines.sort_by_key(|line| Reverse(line.cost.of(measure)));
        if let Some(excess) = excess.as_ref().filter(|_| measure != Measure::Cycles) {
            lines.sort_by_key(|line| Reverse(excess.avoidable_at(&line.at)));
        }
        let Some(worst) = lines.first() else {
            return finding;
        };
        let finding = self
            .scene
            .blame(finding, worst.first)
            .label(self.account(measure, worst));
        let others = lines.iter().take(LINES_SHOWN).skip(1);
        let finding = others.fold(finding, |finding, line| {
            finding.related(Some(line.at.clone()), self.account(measure, line))
        });
        match excess {
            Some(excess) => excess.add_to(finding, &self.scene),
            None => finding,
        }
    }

    /// Such as `410 cycles in 2 runs: 2 from RAM`.
    fn account(&self, measure: Measure, line: &LineCost) -> String {
        let amount = line.cost.of(measure);
        let served = |level: Level| {
            (line.cost[level] > 0)
                .then(|| format!("{} from {}", grouped(line.cost[level]), level.name()))
        };
        let mut levels: Vec<String> = Level::ALL.into_iter().rev().filter_map(served).collect();
        for (lost, how) in [
            (line.cost.stalls, "stalled"),
            (line.cost.flushes, "flushed"),
        ] {
            let is_told = lost > 0 && measure == Measure::Cycles;
            levels.extend(is_told.then(|| format!("{} {how}", grouped(lost))));
        }
        let levels = if levels.is_empty() {
            String::new()
        } else {
            format!(": {}", levels.join(", "))
        };
        let runs = counted(line.executions, "run");
        match measure {
            Measure::Cycles => format!("{} in {runs}{levels}", counted(amount, "cycle")),
            Measure::Instructions => format!("{} in {runs}", counted(amount, "instruction")),
            Measure::L1Misses => format!("missed L1 {}{levels}", counted(amount, "time")),
            _ if let Some(cache) = CacheId::missed_in(measure) => {
                format!("missed {} {}", cache.name(), counted(amount, "time"))
            }
            Measure::Stack => format!(
                "deepened the stack by {}",
                self.scene.distance(self.scene.abi.addressing.span(amount))
            ),
            _ => format!("{}: {} in {runs}", measure.name(), grouped(amount)),
        }
    }
}
