//! What a page holds of a course.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::grading::Grader;
use crate::isa;
use crate::lab::{Lab, LabError, Origin, Shelf, SourceFile, Step};
use crate::text::plain_text;

#[derive(Serialize)]
pub struct Course {
    /// It heads the page, and a browser keeps each course's work under its name.
    name: String,
    labs: Vec<Listed>,
    machines: Vec<Machine>,
}

/// An ISA that the playground offers.
#[derive(Serialize)]
struct Machine {
    isa: &'static str,
    dialects: Vec<&'static str>,
}

/// A lab, with what the page shows of it before the engine has started. It all comes from `copy`.
#[derive(Serialize)]
struct Listed {
    name: String,
    title: String,
    isa: String,
    task: String,
    hints: Vec<String>,
    starters: Vec<Text>,
    support: Vec<Text>,
    tests: Vec<String>,
    /// Whether a test runs the whole program on input or to draw, as the student may then want to.
    reads_input: bool,
    /// One for each function that a test calls, as a pattern for the student's own.
    calls: Vec<Call>,
    copy: StudentsCopy,
}

/// A source file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Text {
    pub name: String,
    pub text: String,
}

/// As `--call` and `--args` take them.
#[derive(Serialize, Deserialize)]
pub(super) struct Call {
    pub call: String,
    pub args: String,
}

/// The files of [`Grader::freeze`].
#[derive(Serialize, Deserialize)]
pub(super) struct StudentsCopy {
    name: String,
    files: BTreeMap<String, Content>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Bytes(Vec<u8>),
}

impl Course {
    pub fn of(name: &str, graders: &[Grader]) -> Result<Self, LabError> {
        let machines = isa::ALL.iter().map(|isa| Machine {
            isa: isa.name(),
            dialects: isa.dialect_names(),
        });
        Ok(Self {
            name: name.to_owned(),
            labs: graders.iter().map(Listed::of).collect::<Result<_, _>>()?,
            machines: machines.collect(),
        })
    }
}

impl Listed {
    fn of(grader: &Grader) -> Result<Self, LabError> {
        let copy = StudentsCopy::of(grader)?;
        let lab = copy.open()?;
        let text = |file: &SourceFile| Text {
            name: file.name.clone(),
            text: plain_text(&file.bytes),
        };
        let tests = || lab.spec.tests.iter();
        Ok(Self {
            starters: lab.starters.iter().map(text).collect(),
            support: lab.support.iter().map(text).collect(),
            tests: tests().map(|test| test.name.item.clone()).collect(),
            reads_input: tests()
                .any(|test| !test.calls() && (test.given.stdin.is_some() || test.uses_display())),
            calls: calls(&lab),
            name: lab.name,
            title: lab.spec.title,
            isa: lab.spec.isa.item,
            task: lab.spec.task,
            hints: lab.spec.hints,
            copy,
        })
    }
}

fn calls(lab: &Lab) -> Vec<Call> {
    let as_written = |step: &Step| {
        let args = step.args.iter().map(|arg| &lab.text[arg.span.clone()]);
        Some(Call {
            call: step.call.as_ref()?.item.clone(),
            args: args.collect::<Vec<_>>().join(", "),
        })
    };
    let mut calls: Vec<Call> = Vec::new();
    let steps = lab.spec.tests.iter().flat_map(|test| &test.steps);
    for new in steps.filter_map(|step| as_written(step)) {
        if calls.iter().all(|known| known.call != new.call) {
            calls.push(new);
        }
    }
    calls
}

impl StudentsCopy {
    fn of(grader: &Grader) -> Result<Self, LabError> {
        let content = |bytes| match String::from_utf8(bytes) {
            Ok(text) => Content::Text(text),
            Err(error) => Content::Bytes(error.into_bytes()),
        };
        let files = grader.freeze()?.into_iter();
        Ok(Self {
            name: grader.lab.name.clone(),
            files: files
                .map(|(name, bytes)| (Shelf::key(&name), content(bytes)))
                .collect(),
        })
    }

    pub(crate) fn open(&self) -> Result<Lab, LabError> {
        let file = |(name, content): (&String, &Content)| match content {
            Content::Text(text) => (name.clone(), text.as_bytes().to_vec()),
            Content::Bytes(bytes) => (name.clone(), bytes.clone()),
        };
        let mut attachments: BTreeMap<_, _> = self.files.iter().map(file).collect();
        let spec = attachments.remove(&format!("{}.toml", self.name));
        let shelf = Shelf {
            attachments,
            ..Shelf::default()
        };
        let origin = Origin::Memory(Arc::new(shelf));
        Lab::parse(&self.name, origin, &spec.unwrap_or_default())
    }
}
