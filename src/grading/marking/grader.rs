//! A lab that is ready to grade with: bound to its ISA, and holding the solution's answers.

use std::cell::OnceCell;
use std::sync::Arc;

use super::answers;
use super::loan::{ENTANGLED, NO_ROOM, try_loan};
use super::secret::Secret;
use crate::asm::{Assembled, Image, Sources};
use crate::diagnose::Finding;
use crate::grading::binding::bound_lab::BoundLab;
use crate::grading::binding::lender::Lender;
use crate::grading::binding::program::{Program, Submission};
use crate::grading::compare::budget;
use crate::grading::result::Cost;
use crate::grading::validator::Validator;
use crate::isa::Isa;
use crate::lab::{Draws, Expect, Form, Frozen, Generator, Lab, LabError, Mistake, Test};

/// The most memory that a lab's answers may take.
const MOST_KEPT: usize = 512 << 20;

/// One value serves every submission of a class, from any thread.
pub struct Grader {
    pub lab: Lab,
    pub seed: u64,
    pub(crate) bound: BoundLab,
    solution: Option<(Sources, Arc<Image>)>,
    /// For each test, its inputs with their answers.
    pub(crate) cases: Vec<Vec<Frozen>>,
    /// For each test, whether its answers came with the spec.
    pub(crate) frozen: Vec<bool>,
}

impl Grader {
    /// `seed` overrides the lab's own.
    pub fn new(lab: Lab, seed: Option<u64>) -> Result<Self, LabError> {
        let mut grader = Self::bind(lab, seed)?;
        grader.take_answers()?;
        Ok(grader)
    }

    /// Checks the spec, and runs nothing.
    pub(crate) fn bind(lab: Lab, seed: Option<u64>) -> Result<Self, LabError> {
        let (bound, seed) = (BoundLab::of(&lab)?, seed.unwrap_or(lab.spec.seed));
        lab.refuse(Validator::lab(&bound, &lab))?;
        let frozen: Vec<_> = lab
            .spec
            .tests
            .iter()
            .map(|test| !test.frozen.is_empty())
            .collect();
        let fixed = lab
            .spec
            .tests
            .iter()
            .find(|test| !test.frozen.is_empty() && test.is_random());
        if let Some(test) = fixed.filter(|_| seed != lab.spec.seed) {
            let message = format!(
                "this copy of the lab has the answers for seed {} only",
                lab.spec.seed
            );
            return Err(lab.error(Mistake::at(&test.name.span, message).help("leave `--seed` out")));
        }
        Ok(Self {
            lab,
            seed,
            bound,
            solution: None,
            cases: Vec::new(),
            frozen,
        })
    }

    /// Draws every input, and runs the solution on those that need it.
    pub(crate) fn take_answers(&mut self) -> Result<(), LabError> {
        let needs = self
            .lab
            .spec
            .tests
            .iter()
            .find(|test| test.needs_solution());
        if let Some(test) = needs {
            self.solution = Some(self.assemble_solution(test)?);
        }
        self.bound.lender = self.lender()?.map(Arc::new);
        self.draw_cases()
    }

    fn lender(&self) -> Result<Option<Lender>, LabError> {
        let lends = self
            .lab
            .spec
            .tests
            .iter()
            .any(|test| !test.from_solution.is_empty());
        let Some((_, solution)) = self.solution.as_ref().filter(|_| lends) else {
            return Ok(None);
        };
        let starter = self
            .bound
            .assemble_with(&Submission::of_lab(&self.lab.starters), true)
            .1;
        let lender = Lender::new(
            &self.lab,
            &self.lab.solution()?,
            solution,
            starter.as_ref().ok(),
        );
        lender.map(Some).map_err(|mistake| self.lab.error(mistake))
    }

    /// Draws the inputs alone, so that a solution that gives no answers can be graded for why.
    pub(crate) fn draw_without_answers(&mut self) -> Result<(), LabError> {
        (self.solution, self.bound.lender) = (None, None);
        self.lab
            .spec
            .tests
            .iter_mut()
            .for_each(|test| test.budget = Default::default());
        self.draw_cases()
    }

    fn draw_cases(&mut self) -> Result<(), LabError> {
        let mut solution = self.solution();
        let (secret, mut kept) = (OnceCell::new(), 0);
        for index in self.cases.len()..self.lab.spec.tests.len() {
            let mut cases: Vec<_> = std::mem::take(&mut self.lab.spec.tests[index].frozen)
                .into_iter()
                .map(|frozen| frozen.item)
                .collect();
            let test = &self.lab.spec.tests[index];
            let generator = Generator::of(test);
            let repeats = if generator.is_random() {
                test.repeats()
            } else {
                1
            };
            for repeat in 0..if cases.is_empty() { repeats } else { 0 } {
                let draws = if test.hidden && generator.is_random() {
                    let secret = secret.get_or_init(|| Secret::of(&self.lab));
                    secret.draw(&generator, self.seed, test, repeat)
                } else {
                    generator.draw(self.seed, &test.name, repeat)
                };
                let answer = self.answer(test, draws, solution.as_mut());
                let answer = answer.map_err(|finding| self.solution_fails(test, &finding))?;
                kept += weight(&answer);
                if kept > MOST_KEPT {
                    let message = format!(
                        "the solution's answers take more than {} MiB",
                        MOST_KEPT >> 20
                    );
                    return Err(self
                        .lab
                        .error(Mistake::at(&test.name.span, message).help("lower `repeat`")));
                }
                cases.push(answer);
            }
            self.cases.push(cases);
        }
        Ok(())
    }

    fn assemble_solution(&self, needing: &Test) -> Result<(Sources, Arc<Image>), LabError> {
        let files = self.lab.solution()?;
        if files.is_empty() {
            let missing = Mistake::at(
                &needing.name.span,
                "this test compares with the solution, but there is none",
            );
            let help = format!(
                "put it in solutions/{}.s; students get a copy from `grade package --for students`",
                self.lab.name
            );
            return Err(self.lab.error(missing.help(help)));
        }
        match self.bound.assemble(&Submission::of_lab(&files)) {
            (sources, Ok(image)) => Ok((sources, image.into())),
            (sources, Err(errors)) => {
                // The error's words could quote the solution to a student.
                let at = errors.first().map(|error| {
                    format!(
                        " at {}:{}",
                        sources.file(error.loc.file).name,
                        error.loc.line
                    )
                });
                let broken = Mistake::new(format!(
                    "the solution does not assemble{}",
                    at.unwrap_or_default()
                ));
                Err(self.lab.error(broken.help("`grade check` tells more")))
            }
        }
    }

    /// A machine of the caller's own with the solution on it, if any test needs that.
    pub(crate) fn solution(&self) -> Option<Program> {
        let (sources, image) = self.solution.clone()?;
        Some(Program {
            process: self.bound.load_for_tests(&sources, image),
            sources,
        })
    }

    pub(crate) fn answer(
        &self,
        test: &Test,
        draws: Draws,
        solution: Option<&mut Program>,
    ) -> Result<Frozen, Box<Finding>> {
        let Some(solution) = solution.filter(|_| test.needs_solution()) else {
            return Ok(Frozen {
                draws,
                expect: Vec::new(),
                budget: budget::resolve(&test.budget, &Cost::default()),
            });
        };
        let mut filled = test.clone();
        filled.fill(&draws);
        let lent = std::mem::take(&mut filled.from_solution);
        let mut answer = answers::answer(&self.lab, solution, &filled, draws)?;
        if !lent.is_empty() {
            let run = try_loan(solution, test, filled, &answer)?;
            answer.budget = budget::resolve(&test.budget, &run.cost);
        }
        Ok(answer)
    }

    pub(crate) fn solution_fails(&self, test: &Test, finding: &Finding) -> LabError {
        let why = if test.hidden && ![NO_ROOM, ENTANGLED].contains(&finding.message.as_str()) {
            finding.kind.meaning()
        } else {
            &finding.message
        };
        let fails = Mistake::at(
            &test.name.span,
            format!(
                "the solution gives no answer to this test ({}): {why}",
                finding.kind
            ),
        );
        self.lab.error(fails.help("`grade check` tells more"))
    }

    pub fn isa(&self) -> &'static dyn Isa {
        self.bound.isa
    }

    /// Assembles a submission with the lab's support code.
    pub fn assemble(&self, submission: &Submission) -> (Sources, Assembled) {
        self.bound.assemble(submission)
    }
}

/// About how many bytes an answer takes.
fn weight(answer: &Frozen) -> usize {
    let pictures = answer
        .expect
        .iter()
        .filter_map(|it| it.display.as_ref()?.picture());
    let mut bytes = pictures.map(|it| size_of_val(it.pixels())).sum();
    for value in answer.expect.iter().flat_map(Expect::values) {
        value.walk(&mut |value| {
            bytes += size_of_val(value)
                + match &value.form {
                    Form::Text(text) => text.len(),
                    Form::Bytes(run) => run.len(),
                    _ => 0,
                };
        });
    }
    bytes
}
