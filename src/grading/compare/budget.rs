//! Holds a run's cost against a budget.

use crate::diagnose::{Finding, Kind, grouped};
use crate::grading::result::{Budget, Cost};
use crate::lab::{self, Allowance, Amount, Slope};
use crate::machine::Measure;

/// The most that a run over its budget earns, however long the slope.
const NEARLY_ALL: f64 = 0.9999;

/// Turns each share of the solution's figure into a number.
pub(crate) fn resolve(budget: &lab::Budget, solution: &Cost) -> lab::Budget {
    budget.map(|measure, allowance| {
        let resolve = |amount: Amount| amount.resolve(solution.of(measure));
        let full = resolve(allowance.full());
        match allowance.zero().map(resolve) {
            Some(zero) if zero > full => Allowance::Sliding(Slope {
                full: Amount::Exactly(full),
                zero: Amount::Exactly(zero),
            }),
            _ => Allowance::Most(Amount::Exactly(full)),
        }
    })
}

/// What was spent against each bound of a resolved budget.
pub(crate) fn account(budget: &lab::Budget, cost: &Cost) -> Vec<Budget> {
    let line = |(measure, allowance): (Measure, &lab::Spanned<Allowance>)| Budget {
        measure,
        used: cost.of(measure),
        allowed: allowance.full().resolve(0),
        zero: allowance.zero().map(|zero| zero.resolve(0)),
    };
    budget.entries().map(line).collect()
}

/// The part of the points that a right answer earns at this cost.
pub(crate) fn share(budget: &Budget) -> f64 {
    match budget.zero {
        _ if budget.used <= budget.allowed => 1.0,
        Some(zero) if budget.used < zero => {
            ((zero - budget.used) as f64 / (zero - budget.allowed) as f64).min(NEARLY_ALL)
        }
        _ => 0.0,
    }
}

/// A share rounded down to tenths. Finer points would spell a hidden test's cost, and so its input.
pub(crate) fn in_tenths(share: f64) -> f64 {
    (share * 10.0 + 1e-9).floor() / 10.0
}

/// `stack_unit` is what the stack's depth is counted in.
pub(crate) fn finding(budget: &Budget, stack_unit: &str) -> Finding {
    let figure = |number: u64| {
        if number < 10_000 {
            number.to_string()
        } else {
            grouped(number)
        }
    };
    let [used, allowed] = [budget.used, budget.allowed].map(figure);
    let cycles = |used: &str| format!("{used} cycle{}", if budget.used == 1 { "" } else { "s" });
    let spent = match budget.measure {
        Measure::Cycles => format!("the run took {used} cycles"),
        Measure::Instructions => format!("the run took {used} instructions"),
        Measure::Stack => format!("the stack grew to {used} {stack_unit}"),
        Measure::Stalls => format!("the pipeline stalled for {}", cycles(&used)),
        Measure::Flushes => format!("flushes of the pipeline lost {}", cycles(&used)),
        Measure::L1Misses => format!("{used} accesses missed L1"),
        Measure::L2Misses => format!("{used} accesses missed L2"),
        Measure::L3Misses => format!("{used} accesses missed L3"),
        Measure::IcacheMisses => format!("{used} fetches missed the instruction cache"),
        other => format!("{} came to {used}", other.name()),
    };
    let message = match budget.zero.map(figure) {
        Some(zero) => format!("{spent}; full marks need at most {allowed}, and {zero} earns none"),
        None => format!("{spent}, but the budget is {allowed}"),
    };
    Finding::new(Kind::OverBudget, message).help(match budget.measure {
        Measure::Cycles => {
            "start with the costliest line: keep values in registers, and walk memory in order"
        }
        Measure::Instructions => {
            "start with the line that runs most: do less in each round, or take fewer rounds"
        }
        Measure::Stalls => "put other work between an instruction and the first use of its result",
        Measure::Flushes => "take fewer branches and jumps, or make them easier to predict",
        Measure::Stack => "keep less on the stack, or turn the recursion into a loop",
        Measure::L1Misses | Measure::L2Misses | Measure::L3Misses => {
            "walk memory in order, and finish with a cache line before leaving it"
        }
        Measure::IcacheMisses => "keep each loop short, and what it calls close to it",
        Measure::L2Writes | Measure::L3Writes | Measure::RamWrites => {
            "keep a value in a register until it is final, and finish with a cache line before leaving it"
        }
        _ => "start with the costliest line",
    })
}
