//! Grades one submission: every chosen test on every input, and the rules that span them.

use std::borrow::Cow;

use super::explain::{Allowance, Explanation};
use super::grader::Grader;
use super::lines::{finding_of, student_line};
use super::program::{Program, Submission};
use super::reach::{Footprints, Reached};
use super::result::{FORMAT_VERSION, Graded, Levels, Repeat, TestResult};
use super::rules::Ban;
use super::run::{Case, Run, play};
use super::shrinking::Shrinker;
use super::{budget, facts, labels};
use crate::asm::Role;
use crate::diagnose::{Extent, Finding, Kind};
use crate::lab::{Convention, Form, Frozen, Part, Spanned, Test, Value};

/// A test, and the inputs to try it on.
pub struct Chosen<'g> {
    pub test: Cow<'g, Test>,
    pub cases: Cow<'g, [Frozen]>,
    pub may_shrink: bool,
    /// Whether the student wrote it, and wants to see all that it gives.
    pub is_own: bool,
}

pub struct Attempt<'g> {
    grader: &'g Grader,
    program: Program,
    /// For visible tests and for hidden ones, so that those cannot affect what these show.
    allowances: [Allowance; 2],
    shrinker: Shrinker<'g>,
    judges_recursion: bool,
    /// The lab's `recursive` functions that have not been seen to call themselves.
    unseen: Vec<&'g Spanned<String>>,
    /// What visible tests and hidden ones have reached, if data among the code makes that matter.
    reached: Option<[Reached; 2]>,
}

/// One input's result, and the part of the test's points that it leaves.
struct Told {
    result: TestResult,
    share: f64,
}

impl<'g> Attempt<'g> {
    pub fn grade(
        grader: &'g Grader,
        submission: &Submission,
        chosen: &[Chosen<'_>],
        is_whole: bool,
    ) -> Graded {
        let spec = &grader.lab.spec;
        let (problems, mut tests) = match grader.bench.build(submission) {
            Err(errors) => (
                errors,
                chosen.iter().map(|chosen| blank(&chosen.test)).collect(),
            ),
            Ok(program) => {
                let mut attempt = Self {
                    grader,
                    allowances: [Allowance::new(), Allowance::new()],
                    shrinker: Shrinker::new(grader),
                    judges_recursion: is_whole,
                    unseen: spec.rules.recursive.iter().filter(|_| is_whole).collect(),
                    reached: Ban::of_lab(&spec.rules)
                        .may_be_hidden(&program)
                        .then(Default::default),
                    program,
                };
                let mut tests: Vec<_> = chosen.iter().map(|chosen| attempt.test(chosen)).collect();
                if let Some(first) = tests.iter_mut().find(|test| !test.hidden) {
                    first.notes.extend(attempt.warnings());
                }
                (attempt.broken_rules(), tests)
            }
        };
        for test in tests.iter_mut().filter(|_| !problems.is_empty()) {
            test.problems.splice(0..0, problems.iter().cloned());
            (test.passed, test.score) = (false, 0.0);
        }
        Graded {
            format_version: FORMAT_VERSION,
            lab: grader.lab.name.clone(),
            title: spec.title.clone(),
            isa: spec.isa.item.clone(),
            seed: grader.seed,
            files: submission
                .files
                .iter()
                .map(|file| file.name.clone())
                .collect(),
            score: total(tests.iter().map(|test| test.score)),
            max_score: total(tests.iter().map(|test| test.max_score)),
            problems,
            levels: Levels::from(&grader.bench.hierarchy),
            tests,
        }
    }

    fn warnings(&self) -> impl Iterator<Item = Finding> {
        let warnings = self.program.process.image.warnings.iter();
        warnings
            .map(|warning| finding_of(&self.program.sources, warning))
            .filter(|note| note.at.is_some())
    }

    fn test(&mut self, chosen: &Chosen<'_>) -> TestResult {
        let test = &*chosen.test;
        let has_budget = chosen
            .cases
            .first()
            .is_some_and(|case| !case.budget.is_empty());
        let ban = Ban::of_test(&self.grader.lab.spec.rules, test, has_budget);
        let is_suspect = !ban.written(&self.program).is_empty() || ban.may_be_hidden(&self.program);
        let mut reached = (is_suspect || self.reached.is_some()).then(Reached::default);
        let mut unseen: Vec<_> = test
            .rules
            .recursive
            .iter()
            .filter(|_| self.judges_recursion)
            .collect();
        let mut worst = Told {
            result: blank(test),
            share: 1.0,
        };
        for (index, answer) in chosen.cases.iter().enumerate() {
            let case = Case::new(test, Cow::Borrowed(answer));
            let run = match self.program.run(&case) {
                Ok(run) => run,
                Err(missing) => {
                    worst.result.problems.push(*missing);
                    worst.share = 0.0;
                    unseen.clear();
                    break;
                }
            };
            let repeat = test.is_random().then_some(Repeat {
                number: index as u32 + 1,
                of: chosen.cases.len() as u32,
            });
            if let Some(told) = self.tell(chosen, &case, &run, index == 0, worst.share) {
                worst.add(told, repeat);
            }
            self.watch_recursion(&case, &run, &mut unseen);
            if let Some(reached) = &mut reached {
                self.trace(&case, &run, reached);
            }
            if worst.share == 0.0 {
                break;
            }
        }
        let Told {
            mut result,
            mut share,
        } = worst;
        let mut broken: Vec<_> = unseen
            .into_iter()
            .map(|name| self.not_recursive(name))
            .collect();
        broken.extend(
            reached
                .iter()
                .filter(|_| is_suspect)
                .flat_map(|reached| ban.reached(&self.program, reached)),
        );
        if let (Some(all), Some(reached)) = (&mut self.reached, reached) {
            all[usize::from(test.hidden)].0.extend(reached.0);
        }
        if !broken.is_empty() {
            result.problems.splice(0..0, broken);
            share = 0.0;
        }
        TestResult {
            passed: result.problems.is_empty(),
            score: test.points() * share,
            ..result
        }
    }

    /// Tells of an input if it is the first, or leaves fewer points than `share`.
    fn tell(
        &mut self,
        chosen: &Chosen<'_>,
        case: &Case<'_>,
        run: &Run,
        is_first: bool,
        share: f64,
    ) -> Option<Told> {
        let test = &*case.test;
        let is_strict = test
            .rules
            .convention
            .or(self.grader.lab.spec.rules.convention)
            == Some(Convention::Strict);
        let shares = run.budgets.iter().map(|(_, spent)| budget::share(spent));
        let mut own_share = if run.is_right() {
            shares.fold(1.0, f64::min)
        } else {
            0.0
        };
        if !(is_first || is_strict || own_share < share) {
            return None;
        }
        let process = &self.program.process;
        let mut result = TestResult {
            cost: Some(run.cost),
            budgets: run.budgets.iter().map(|(_, spent)| spent.clone()).collect(),
            ..blank(test)
        };
        if chosen.is_own {
            result.outcome = facts::of_call(
                process,
                test,
                &run.trial,
                &run.stop,
                self.result_of_call(test).as_ref(),
            );
        }
        if chosen.is_own || !run.passed() {
            let is_shown = run
                .found
                .wrongs
                .iter()
                .any(|wrong| wrong.finding.kind == Kind::WrongOutput);
            result.outcome.extend(facts::printed(process, !is_shown));
        }

        let allowance = &mut self.allowances[usize::from(test.hidden)];
        let extent = match run.is_right() {
            true if is_strict => Some(Extent::Whole),
            true if test.hidden => None,
            true => allowance.for_notes(run),
            false => allowance.for_failure(run),
        };
        if extent.is_some() || !run.passed() {
            let Explanation { problems, notes } = self.program.explain(case, run, extent);
            (result.problems, result.notes) = (problems, notes);
        }
        if is_strict && !result.notes.is_empty() {
            result.problems.append(&mut result.notes);
            own_share = 0.0;
        }
        if chosen.is_own || !result.problems.is_empty() {
            result.inputs = facts::inputs(&self.program.process, test, run.step);
            result.differences = run.found.differences.clone();
        }
        if chosen.may_shrink && !run.passed() && share == 1.0 {
            result.shrunk = self
                .shrinker
                .shrink(&mut self.program, &chosen.test, case, run);
        }
        (is_first || own_share < share).then_some(Told {
            result,
            share: own_share,
        })
    }

    /// A value like what the lab's tests expect back from the function that `own` calls.
    fn result_of_call(&self, own: &Test) -> Option<Value> {
        let called = own.steps[0].call.as_deref();
        let tests = self.grader.lab.spec.tests.iter().zip(&self.grader.cases);
        tests
            .filter(|(test, _)| !test.hidden)
            .find_map(|(test, cases)| {
                let index = test
                    .steps
                    .iter()
                    .position(|step| step.call.as_deref() == called)?;
                let step = &test.steps[index];
                let answer = cases
                    .first()
                    .and_then(|case| case.expect.get(index)?.result.clone());
                let is_text = step
                    .same_as_solution
                    .iter()
                    .any(|part| part.item == Part::ResultText);
                is_text
                    .then(|| Form::Text(String::new()).into())
                    .or(step.expect.result.clone())
                    .or(answer)
            })
    }

    /// Crosses off the functions that call themselves in this run, for the lab and for one test.
    fn watch_recursion(&mut self, case: &Case<'_>, run: &Run, of_test: &mut Vec<&Spanned<String>>) {
        let mut is_unseen = |name: &&Spanned<String>| {
            let entry = self
                .program
                .process
                .image
                .symbol_in(Role::Submission, name)
                .map(|symbol| symbol.address);
            !entry.is_some_and(|entry| {
                self.program
                    .inquire(case, run, |inquiry| inquiry.calls_itself(entry))
            })
        };
        of_test.retain(&mut is_unseen);
        self.unseen.retain(is_unseen);
    }

    fn not_recursive(&self, name: &str) -> Finding {
        let Program { process, sources } = &self.program;
        let Some(symbol) = process.image.symbol_in(Role::Submission, name) else {
            let finding = Finding::new(
                Kind::Rule,
                format!("`{name}` must be recursive, but there is no such label"),
            );
            return labels::missing(finding, &process.image, sources, name);
        };
        Finding::new(Kind::Rule, format!("`{name}` must be recursive, but it was never seen to call itself"))
            .at(student_line(sources, symbol.loc))
            .help("let it call itself on a smaller problem; a loop, or a jump back to its start, is not a call")
    }

    fn trace(&mut self, case: &Case<'_>, run: &Run, reached: &mut Reached) {
        let Program { process, sources } = &mut self.program;
        let mut ran = Reached::default();
        play(
            process,
            sources,
            case,
            run.step,
            &mut Footprints {
                reached: &mut ran,
                instructions: run.cost.instructions,
            },
        );
        let calls = run.trial.calls.iter().map(|call| call.target);
        calls
            .chain(ran.0.into_keys())
            .for_each(|pc| reached.follow(process, pc));
    }

    /// The rules of the whole lab that the submission breaks.
    fn broken_rules(&self) -> Vec<Finding> {
        let spec = &self.grader.lab.spec;
        let ban = Ban::of_lab(&spec.rules);
        let mut broken = ban.written(&self.program);
        if let Some([visible, hidden]) = &self.reached {
            let disguised = ban.reached(&self.program, visible).into_iter();
            let disguised: Vec<_> = disguised
                .filter(|found| broken.iter().all(|known| known.at != found.at))
                .collect();
            broken.extend(disguised);
            // Which line a hidden test reached is a value from its run.
            if broken.is_empty() && !ban.reached(&self.program, hidden).is_empty() {
                broken.push(Finding::new(
                    Kind::Rule,
                    "data among the code runs as an instruction that this lab forbids",
                ));
            }
        }
        // A function that is still to be written fails only the tests that call it.
        let is_called = |name: &str| {
            spec.tests
                .iter()
                .flat_map(|test| &test.steps)
                .any(|step| step.call.as_ref().is_some_and(|call| call.item == name))
        };
        let is_unwritten =
            |name: &str| self.program.process.image.symbol(name).is_none() && is_called(name);
        broken.extend(
            self.unseen
                .iter()
                .filter(|name| !is_unwritten(name))
                .map(|name| self.not_recursive(name)),
        );
        broken
    }
}

impl Told {
    /// The result tells of the first input to fail. One that costs more points adds its problems.
    fn add(&mut self, later: Self, repeat: Option<Repeat>) {
        if self.share == 1.0 {
            self.result = TestResult {
                repeat,
                ..later.result
            };
        } else {
            let number = repeat.map_or(1, |repeat| repeat.number);
            let inputs = later
                .result
                .inputs
                .iter()
                .map(|fact| format!("{}: {}", fact.name, fact.value));
            self.result
                .problems
                .retain(|problem| !problem.message.starts_with(LATER));
            self.result
                .problems
                .extend(later.result.problems.into_iter().map(|problem| {
                    Finding {
                        message: format!("{LATER} {number}, {}", problem.message),
                        ..problem
                    }
                    .details(inputs.clone())
                }));
        }
        self.share = later.share;
    }
}

const LATER: &str = "on input";

fn blank(test: &Test) -> TestResult {
    TestResult {
        name: test.name.item.clone(),
        max_score: test.points(),
        hidden: test.hidden,
        ..TestResult::default()
    }
}

/// Adds points without the dust that binary fractions leave: 0.1 + 0.2 is 0.3.
fn total(points: impl Iterator<Item = f64>) -> f64 {
    (points.sum::<f64>() * 1e9).round() / 1e9 + 0.0
}
