//! Finds a simpler input that still fails, among those that the generator could give.

use super::{Draws, Generator};

/// Moves each draw towards zero for as long as `fails` holds.
///
/// `fails` answers `None` when its time is up; the best input so far is then the result.
pub fn shrink(
    generator: &Generator,
    failing: Draws,
    fails: impl FnMut(&Draws) -> Option<bool>,
) -> Draws {
    let goal = generator.uniform(super::Slot::simplest).0;
    let mut search = Search {
        best: failing,
        goal,
        fails,
    };
    search.run();
    search.best
}

struct Search<F> {
    best: Draws,
    goal: Vec<i128>,
    fails: F,
}

impl<F: FnMut(&Draws) -> Option<bool>> Search<F> {
    fn run(&mut self) -> Option<()> {
        loop {
            let before = self.best.clone();
            self.clear_runs()?;
            for index in 0..self.goal.len() {
                self.lower(index)?;
            }
            if self.best == before {
                return Some(());
            }
        }
    }

    /// Keeps `numbers` from `start` on, if the input then still fails.
    fn attempt(&mut self, start: usize, numbers: &[i128]) -> Option<bool> {
        let mut candidate = self.best.clone();
        candidate.0[start..start + numbers.len()].copy_from_slice(numbers);
        let fails = (self.fails)(&candidate)?;
        if fails {
            self.best = candidate;
        }
        Some(fails)
    }

    /// Sets ever shorter runs of draws to their simplest, skipping those that already are.
    fn clear_runs(&mut self) -> Option<()> {
        let total = self.goal.len();
        let mut length = total.next_power_of_two();
        while length > 0 {
            for start in (0..total).step_by(length) {
                let run = start..total.min(start + length);
                let simplest = self.goal[run.clone()].to_vec();
                if self.best.0[run] != simplest {
                    self.attempt(start, &simplest)?;
                }
            }
            length /= 2;
        }
        Some(())
    }

    /// Tries the smallest few numbers, since failures need not be monotonic, then bisects.
    fn lower(&mut self, index: usize) -> Option<()> {
        const SMALLEST: i128 = 8;
        let goal = self.goal[index];
        let direction = (self.best.0[index] - goal).signum();
        let (mut passes, mut fails) = (0, (self.best.0[index] - goal).abs());
        while fails - passes > 1 {
            let distance = if passes < SMALLEST {
                passes + 1
            } else {
                passes.midpoint(fails)
            };
            if self.attempt(index, &[goal + direction * distance])? {
                fails = distance;
            } else {
                passes = distance;
            }
        }
        Some(())
    }
}
