//! What a test wants of the state after a run.

use super::spanned::schema_like;
use super::{Drawing, Named, Shape, Spanned, Value, Width};
use schemars::JsonSchema;
use serde::Deserialize;
use std::fmt;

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
    /// The output. Line-end style and trailing white space do not matter. With `numbers`,
    /// `contains` or `pattern`, the wording is free.
    pub stdout: Option<Value>,
    /// What files hold, by name.
    pub files: Named<Value>,
    /// The picture on `machine.display`.
    pub display: Option<Spanned<Drawing>>,
    /// The exit status.
    pub exit: Option<Spanned<i64>>,
    /// A kind of fault that must happen.
    pub fault: Option<Spanned<String>>,
}

/// A part of the state, as `same_as_solution` names it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "String")]
pub enum Part {
    Result(Option<Width>),
    /// The text that the result points to.
    ResultText,
    /// The list or tree that the result points to.
    ResultLinked(Shape),
    Args,
    Stdout,
    /// The numbers in the output.
    Numbers,
    Stack,
    Exit,
    Files,
    Display,
    Ram(String),
    Register(String),
    /// Refused when the lab is validated, with the nearest valid name.
    Unknown(String),
}

schema_like!(for Part: String);

impl Part {
    const PLAIN: [(&str, Part); 11] = [
        ("return", Self::Result(None)),
        ("return.text", Self::ResultText),
        ("return.list", Self::ResultLinked(Shape::List)),
        ("return.tree", Self::ResultLinked(Shape::Tree)),
        ("args", Self::Args),
        ("stdout", Self::Stdout),
        ("stdout.numbers", Self::Numbers),
        ("stack", Self::Stack),
        ("exit", Self::Exit),
        ("files", Self::Files),
        ("display", Self::Display),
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
        let plain = Self::PLAIN
            .into_iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(&text));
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
        self.display = self.display.take().or(other.display);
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
        !ends && self.display.is_none() && self.values().all(Value::checks_nothing)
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
            ("display", self.display.as_ref().map(Spanned::to_string)),
            ("exit", self.exit.as_ref().map(Spanned::to_string)),
            ("fault", self.fault.as_ref().map(|kind| quoted(kind))),
        ];
        let written = keys
            .into_iter()
            .filter_map(|(key, value)| Some(format!("{key} = {}", value?)));
        write!(out, "{{ {} }}", written.collect::<Vec<_>>().join(", "))
    }
}
