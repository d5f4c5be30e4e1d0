//! Opens a session on the student's files, at the start and again at each save.

use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::Args;
use crate::asm::Options;
use crate::cli::files::Files;
use crate::cli::{labs, program, terminal};
use crate::diagnose::Finding;
use crate::grading::result::Graded;
use crate::grading::{Choice, Grader, Launch, PlainError};
use crate::report::step::Session;
use crate::report::text::{self, Severity};

/// The most that is read of piped input.
const MOST_INPUT: u64 = 16 << 20;

pub(crate) struct Opener<'a> {
    args: &'a Args,
    files: Files,
    subject: Subject,
}

enum Subject {
    Lab(Box<Grader>),
    Program(program::Args),
}

/// Why nothing can run.
pub(crate) enum Refusal {
    Result(Box<Graded>),
    Errors(Vec<Finding>),
}

impl<'a> Opener<'a> {
    pub(crate) fn new(args: &'a Args) -> Result<Self> {
        let (files, subject) = match args.isa {
            Some(isa) => {
                let files = [&[PathBuf::from(&args.lab)], &args.files[..]].concat();
                let dialect = args.dialect.clone();
                (
                    Files::named(&files)?,
                    Subject::Program(args.machine.target(&program::Args {
                        files,
                        isa,
                        dialect,
                    })?),
                )
            }
            None => {
                let grader = labs::grader(&args.lab, args.choice.seed)?;
                let files = match args.files.as_slice() {
                    [] => Files::for_lab(&grader.lab, &[".".into()])?,
                    paths => Files::for_lab(&grader.lab, paths)?,
                };
                (files, Subject::Lab(grader.into()))
            }
        };
        Ok(Self {
            args,
            files,
            subject,
        })
    }

    pub(crate) fn has_changed(&self) -> bool {
        self.files.reads.any_changed()
    }

    /// A program with no lab is given the input that it had `before`.
    pub(crate) fn open(&self, before: Option<&Session>) -> Result<Result<Session, Refusal>> {
        self.files.reads.forget();
        match &self.subject {
            Subject::Lab(grader) => {
                let submission = self.files.read(Some(&grader.lab))?;
                let opened = Session::of_test(grader, &submission, &self.args.choice.choice());
                Ok(opened.map_err(labs::told)?.map_err(Refusal::Result))
            }
            Subject::Program(program) => {
                match program.assemble_files(&self.files, Options::default())? {
                    Ok(launch) => self
                        .launch(launch, before.and_then(Session::launch))
                        .map(Ok),
                    Err(errors) => Ok(Err(Refusal::Errors(errors))),
                }
            }
        }
    }

    fn launch(&self, assembled: Launch, before: Option<&Launch>) -> Result<Session> {
        let (input, input_ended) = match before {
            Some(before) => (before.input.clone(), before.input_ended),
            None => {
                program::tell_warnings(&assembled);
                (piped_input()?, false)
            }
        };
        let call = match self.args.choice.choice() {
            Choice::Own { call, args } => Some((call, args)),
            _ => None,
        };
        let (limit, argv) = (self.args.limit, self.args.argv.clone());
        match Session::of_program(Launch {
            limit,
            call,
            argv,
            input,
            input_ended,
            ..self.args.machine.fit(assembled)?
        }) {
            Ok(session) => Ok(session),
            Err(PlainError::Args(error)) => Err(labs::told(error)),
            Err(PlainError::Label(missing)) => bail!("{}", missing.message),
        }
    }
}

/// The keys come from the terminal itself, so standard input is free to be the program's.
fn piped_input() -> Result<Vec<u8>> {
    let mut input = Vec::new();
    if !io::stdin().is_terminal() {
        let read = io::stdin().take(MOST_INPUT).read_to_end(&mut input);
        read.context("cannot read standard input")?;
    }
    Ok(input)
}

impl Refusal {
    pub(crate) fn tell(&self) -> Result<()> {
        match self {
            Self::Result(graded) => {
                terminal::print(&text::render(graded, &[], terminal::has_colour()))
            }
            Self::Errors(errors) => {
                program::tell(Severity::Problem, errors);
                Ok(())
            }
        }
    }

    /// The first reason, in a line.
    pub(crate) fn brief(&self) -> String {
        let first = match self {
            Self::Result(graded) => graded.tests.iter().flat_map(|test| &test.problems).next(),
            Self::Errors(errors) => errors.first(),
        };
        first.map_or_else(String::new, |found| match &found.at {
            Some(at) => format!("{}:{}: {}", at.file, at.line, found.message),
            None => found.message.clone(),
        })
    }
}
