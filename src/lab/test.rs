//! One `[[test]]` of a spec.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

use super::spanned::schema_like;
use super::{Budget, Draws, Named, Rules, Spanned, Value, Width};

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
    /// `args`, `stdout`, `stack`, `exit`, `files`, `ram.LABEL` or `registers.NAME`.
    pub(super) same_as_solution: Vec<Spanned<Part>>,
    /// How far a float may be from the solution's.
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
}

/// The state after a run.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table such as { return = 1 }"
)]
pub struct Expect {
    /// Values by label or address.
    pub ram: Named<Value>,
    /// Values by register.
    pub registers: Named<Value>,
    /// The whole stack, oldest first. A bare name is a label.
    pub stack: Option<Spanned<Vec<Value>>>,
    /// The call's result. A list or text is what the result points to.
    #[serde(rename = "return")]
    pub result: Option<Value>,
    /// What the arguments that were passed by address now hold; `"?"` for the others.
    pub args: Vec<Value>,
    /// The output. Line-end style and trailing white space do not matter.
    pub stdout: Option<Value>,
    /// What files hold, by name.
    pub files: Named<Value>,
    /// The exit status.
    pub exit: Option<Spanned<i64>>,
    /// A kind of fault that must happen.
    pub fault: Option<Spanned<String>>,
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

/// A part of the state, as `same_as_solution` names it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "String")]
pub enum Part {
    Result(Option<Width>),
    /// The text that the result points to.
    ResultText,
    Args,
    Stdout,
    Stack,
    Exit,
    Files,
    Ram(String),
    Register(String),
    /// Refused when the lab is validated, with the nearest valid name.
    Unknown(String),
}

schema_like!(for Part: String);

impl Part {
    const PLAIN: [(&str, Part); 7] = [
        ("return", Self::Result(None)),
        ("return.text", Self::ResultText),
        ("args", Self::Args),
        ("stdout", Self::Stdout),
        ("stack", Self::Stack),
        ("exit", Self::Exit),
        ("files", Self::Files),
    ];

    pub(super) fn names() -> Vec<String> {
        let plain = Self::PLAIN.map(|(name, _)| name).into_iter();
        let widths = Width::ALL.map(|width| format!("return.{width}"));
        let named = plain
            .chain(["ram.LABEL", "registers.NAME"])
            .map(String::from);
        named.chain(widths).collect()
    }
}

impl From<String> for Part {
    fn from(text: String) -> Self {
        let plain = Self::PLAIN.into_iter().find(|(name, _)| *name == text);
        let compound = || match text.split_once('.')? {
            (_, "") => None,
            ("return", width) => Width::named(width).map(|width| Self::Result(Some(width))),
            ("ram", label) => Some(Self::Ram(label.to_owned())),
            ("registers", name) => Some(Self::Register(name.to_owned())),
            _ => None,
        };
        plain
            .map(|(_, part)| part)
            .or_else(compound)
            .unwrap_or(Self::Unknown(text))
    }
}

impl Test {
    /// A test that makes one call, or runs the whole program, and expects nothing.
    pub fn of_one_step(name: &str, call: Option<&str>, args: Vec<Value>) -> Self {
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

    /// Whether it takes answers or figures from the solution.
    pub fn needs_solution(&self) -> bool {
        self.budget.is_relative()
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
        } = &self.given;
        let args = self.steps.iter().flat_map(|step| &step.args);
        let state = ram.values().chain(registers.values()).chain(stack);
        args.chain(state)
            .chain(stdin)
            .chain(argv)
            .chain(files.values())
    }

    /// As [`Test::inputs`].
    pub fn inputs_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let Given {
            ram,
            registers,
            stack,
            stdin,
            argv,
            files,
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

impl Expect {
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        let stack = self.stack.iter().flat_map(|stack| stack.iter());
        let state = self
            .ram
            .values()
            .chain(self.registers.values())
            .chain(stack);
        state
            .chain(&self.result)
            .chain(&self.args)
            .chain(&self.stdout)
            .chain(self.files.values())
    }

    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let stack = self.stack.iter_mut().flat_map(|stack| stack.iter_mut());
        let state = self
            .ram
            .values_mut()
            .chain(self.registers.values_mut())
            .chain(stack);
        let calls = state.chain(&mut self.result).chain(&mut self.args);
        calls.chain(&mut self.stdout).chain(self.files.values_mut())
    }

    /// Adds what `other` expects. Where only one value can stand, this one's stays.
    pub fn merge(&mut self, other: Self) {
        self.ram.0.extend(other.ram.0);
        self.registers.0.extend(other.registers.0);
        self.files.0.extend(other.files.0);
        self.stack = self.stack.take().or(other.stack);
        self.result = self.result.take().or(other.result);
        self.stdout = self.stdout.take().or(other.stdout);
        self.exit = self.exit.take().or(other.exit);
        self.fault = self.fault.take().or(other.fault);
        for (index, value) in other.args.into_iter().enumerate() {
            match self.args.get_mut(index) {
                Some(own) if own.checks_nothing() => *own = value,
                Some(_) => {}
                None => self.args.push(value),
            }
        }
    }

    pub(super) fn checks_nothing(&self) -> bool {
        let ends = self.stack.is_some() || self.exit.is_some() || self.fault.is_some();
        !ends && self.values().all(Value::checks_nothing)
    }
}

/// Writes an inline TOML table that reads back as the same expectation.
impl fmt::Display for Expect {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use super::value::{quoted, write_list};
        let table = |named: &Named<Value>| {
            let entries = named
                .iter()
                .map(|(key, value)| format!("{} = {value}", quoted(key)));
            let entries: Vec<_> = entries.collect();
            (!named.is_empty()).then(|| format!("{{ {} }}", entries.join(", ")))
        };
        let list = |values: &[Value]| fmt::from_fn(|out| write_list(values, out)).to_string();
        let keys = [
            ("ram", table(&self.ram)),
            ("registers", table(&self.registers)),
            ("stack", self.stack.as_ref().map(|stack| list(stack))),
            ("return", self.result.as_ref().map(Value::to_string)),
            ("args", (!self.args.is_empty()).then(|| list(&self.args))),
            ("stdout", self.stdout.as_ref().map(Value::to_string)),
            ("files", table(&self.files)),
            ("exit", self.exit.as_ref().map(Spanned::to_string)),
            ("fault", self.fault.as_ref().map(|kind| quoted(kind))),
        ];
        let written = keys
            .into_iter()
            .filter_map(|(key, value)| Some(format!("{key} = {}", value?)));
        write!(out, "{{ {} }}", written.collect::<Vec<_>>().join(", "))
    }
}
