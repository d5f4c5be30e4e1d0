//! One `[[test]]` of a spec.

use schemars::JsonSchema;
use serde::Deserialize;

use super::failing::Failing;
use super::{Budget, Drawing, Draws, Expect, Form, Named, Part, Rules, Spanned, Value};

/// One way to try a submission.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a [[test]] table")]
pub struct Test {
    /// Its name in reports and for `--test`; `test 1` and so on by default.
    pub name: Spanned<String>,
    /// What it is worth; 1 by default.
    pub points: Option<Spanned<f64>>,
    /// Whether students see only its name, its verdict and the kinds of its problems.
    pub hidden: bool,
    /// The label to call, by the ISA's convention. Without it the whole program runs.
    pub(super) call: Option<Spanned<String>>,
    /// The call's arguments. A list or text is passed by address.
    pub(super) args: Vec<Value>,
    /// Several calls on one machine, in place of `call`.
    // Once a lab is loaded this is never empty: `call`, `args`, `expect` and `same_as_solution`
    // have moved into the last step.
    pub steps: Vec<Spanned<Step>>,
    /// Ends the run just before the instruction at this label.
    pub stop_at: Option<Spanned<String>>,
    /// The state before the run.
    pub given: Given,
    /// The state after the run.
    pub(super) expect: Expect,
    /// Parts of the state that must equal the solution's: `return`, `return.i64`, `return.text`,
    /// `return.list`, `return.tree`, `args`, `stdout`, `stdout.numbers`, `stack`,
    /// `exit`, `files`, `display`, `ram.LABEL` or `registers.NAME`.
    pub(super) same_as_solution: Vec<Spanned<Part>>,
    /// Functions for which the solution's stand in, so that a mistake in them costs nothing here.
    /// The students' copy runs the student's own.
    pub from_solution: Vec<Spanned<String>>,
    /// What `from_solution` named, in a students' copy.
    #[serde(skip)]
    pub not_at_home: Vec<Spanned<String>>,
    /// How far a float, or a printed number, may be from the solution's.
    pub within: Option<Spanned<f64>>,
    /// How many random inputs to try. Each must pass.
    pub repeat: Option<Spanned<u64>>,
    /// The most that the run may cost.
    pub budget: Budget,
    /// Rules for this test alone.
    pub rules: Rules,
    /// The solution's answers for each input. `grade package` writes this.
    pub frozen: Vec<Spanned<Frozen>>,
}

/// One call of several.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table such as { call = \"f\" }"
)]
pub struct Step {
    /// The label to call.
    pub call: Option<Spanned<String>>,
    /// The call's arguments.
    pub args: Vec<Value>,
    /// The state after this call.
    pub expect: Expect,
    /// Parts of the state after this call that must equal the solution's.
    pub same_as_solution: Vec<Spanned<Part>>,
}

/// The state before a run.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table such as { stdin = \"7\" }"
)]
pub struct Given {
    /// Values by label or address.
    pub ram: Named<Value>,
    /// Values by register.
    pub registers: Named<Value>,
    /// Values to push, oldest first. A bare name is a label.
    pub stack: Vec<Value>,
    /// The standard input. Each member of a list is a line.
    pub stdin: Option<Value>,
    /// The program's arguments, after its own name.
    pub argv: Vec<Value>,
    /// Files that the program can open, by name.
    pub files: Named<Value>,
    /// The picture on `machine.display`, which is otherwise black.
    pub display: Option<Spanned<Drawing>>,
    /// Calls for memory and files that fail.
    pub fail: Failing,
}

/// What the solution gave for one input.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Frozen {
    /// The input's random values.
    pub draws: Draws,
    /// What else to expect after each step.
    pub expect: Vec<Expect>,
    /// The test's budget, in numbers.
    pub budget: Budget,
}

impl Step {
    /// The index of each argument that is an earlier step's result, with that step's index.
    pub(crate) fn borrowed(&self) -> impl Iterator<Item = (usize, usize)> {
        self.args
            .iter()
            .enumerate()
            .filter_map(|(index, arg)| match arg.form {
                Form::Returned(step) => Some((index, step.wrapping_sub(1))),
                _ => None,
            })
    }
}

impl Test {
    /// A test that makes one call, or runs the whole program, and expects nothing.
    pub(crate) fn of_one_step(name: &str, call: Option<&str>, args: Vec<Value>) -> Self {
        let call = call.map(|label| Spanned::new(label.to_owned(), 0..0));
        let step = Step {
            call,
            args,
            ..Step::default()
        };
        Self {
            name: Spanned::new(name.to_owned(), 0..0),
            steps: vec![Spanned::new(step, 0..0)],
            ..Self::default()
        }
    }

    pub fn points(&self) -> f64 {
        self.points.as_deref().copied().unwrap_or(1.0)
    }

    pub fn repeats(&self) -> u64 {
        self.repeat.as_deref().copied().unwrap_or(1)
    }

    /// Whether it calls functions rather than running the whole program.
    pub fn calls(&self) -> bool {
        self.steps.iter().any(|step| step.call.is_some())
    }

    pub(crate) fn uses_display(&self) -> bool {
        let mut parts = self.steps.iter().flat_map(|step| &step.same_as_solution);
        let frozen = self.frozen.iter().flat_map(|frozen| &frozen.expect);
        let mut expected = self.steps.iter().map(|step| &step.expect).chain(frozen);
        self.given.display.is_some()
            || parts.any(|part| part.item == Part::Display)
            || expected.any(|expect| expect.display.is_some())
    }

    /// The names in `from_solution`, in order and once each.
    pub(crate) fn lent(&self) -> Vec<String> {
        let mut names: Vec<_> = self
            .from_solution
            .iter()
            .map(|name| name.item.clone())
            .collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Whether it takes answers, figures or functions from the solution.
    pub(crate) fn needs_solution(&self) -> bool {
        self.budget.is_relative()
            || !self.from_solution.is_empty()
            || self
                .steps
                .iter()
                .any(|step| !step.same_as_solution.is_empty())
    }

    /// The values that go in, in the order that their random numbers are drawn.
    pub fn inputs(&self) -> impl Iterator<Item = &Value> {
        let Given {
            ram,
            registers,
            stack,
            stdin,
            argv,
            files,
            ..
        } = &self.given;
        let args = self.steps.iter().flat_map(|step| &step.args);
        let state = ram.values().chain(registers.values()).chain(stack);
        args.chain(state)
            .chain(stdin)
            .chain(argv)
            .chain(files.values())
    }

    /// As [`Test::inputs`].
    pub(crate) fn inputs_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let Given {
            ram,
            registers,
            stack,
            stdin,
            argv,
            files,
            ..
        } = &mut self.given;
        let args = self.steps.iter_mut().flat_map(|step| &mut step.args);
        let state = ram.values_mut().chain(registers.values_mut()).chain(stack);
        args.chain(state)
            .chain(stdin)
            .chain(argv)
            .chain(files.values_mut())
    }

    /// What is expected after each step, and what is frozen.
    pub(super) fn expectations_mut(&mut self) -> impl Iterator<Item = &mut Expect> {
        let frozen = self.frozen.iter_mut().flat_map(|frozen| &mut frozen.expect);
        self.steps
            .iter_mut()
            .map(|step| &mut step.expect)
            .chain(frozen)
    }

    /// Visits every outermost value, given or expected.
    pub(super) fn for_each_value(&mut self, mut visit: impl FnMut(&mut Value)) {
        self.inputs_mut().for_each(&mut visit);
        self.expectations_mut()
            .flat_map(Expect::values_mut)
            .for_each(visit);
    }
}
