//! A program with no lab: its options, and assembling it.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::files::Files;
use super::{labs, terminal};
use crate::asm::{Diagnostic, Options, Sources};
use crate::diagnose::Finding;
use crate::grading::{Launch, finding_of, on_machine};
use crate::isa::{self, Isa};
use crate::lab::{Hardware, Mistake};
use crate::report::text::{self, Severity};

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// The program's source; several files are linked together
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The machine that it is written for
    #[arg(long, value_parser = isa_parser(), ignore_case = true)]
    pub isa: &'static dyn Isa,
    /// Whose behaviour to follow where the usual tools differ, such as spim or att
    #[arg(long)]
    pub dialect: Option<String>,
}

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct MachineArgs {
    /// Run on a lab's machine, or with keys of a lab's machine such as l1.ways=1; may be repeated
    #[arg(long, value_name = "LAB|KEYS", requires = "isa")]
    machine: Vec<String>,
}

impl MachineArgs {
    /// Puts a program on the machine that was asked for.
    pub(crate) fn fit(&self, launch: Launch) -> Result<Launch> {
        launch.on(&self.hardware()?).map_err(refused)
    }

    /// The same program, to be assembled for that machine.
    pub(crate) fn target(&self, program: &Args) -> Result<Args> {
        let isa = in_dialect(program.isa, program.dialect.as_deref())?;
        Ok(Args {
            files: program.files.clone(),
            isa: on_machine(isa, &self.hardware()?).map_err(refused)?,
            dialect: None,
        })
    }

    fn hardware(&self) -> Result<Hardware> {
        let is_keys = |text: &String| text.contains('=');
        match &self.machine[..] {
            [lab] if !is_keys(lab) => Ok(labs::find(lab)?.spec.machine),
            all if all.iter().all(is_keys) => {
                let lines: Vec<_> = all.iter().map(|keys| with_quotes(keys)).collect();
                Hardware::parse("--machine", &lines.join("\n")).map_err(labs::told)
            }
            _ => bail!("--machine takes either one lab, or keys such as l1.ways=1"),
        }
    }
}

/// A shell takes the quotes out of `l1.write="back"`, so they are put back.
fn with_quotes(keys: &str) -> String {
    let is_word = |value: &str| {
        let is_plain = |it: char| it.is_ascii_alphanumeric() || " -".contains(it);
        value.chars().all(is_plain) && value.parse::<toml::Value>().is_err()
    };
    match keys.split_once('=').map(|(key, value)| (key, value.trim())) {
        Some((key, value)) if is_word(value) => format!("{key}=\"{value}\""),
        _ => keys.to_owned(),
    }
}

fn refused(mistake: Mistake) -> anyhow::Error {
    anyhow!("--machine: {}", mistake.message)
}

pub(crate) fn isa_parser() -> impl TypedValueParser<Value = &'static dyn Isa> {
    let value = |isa: &&dyn Isa| PossibleValue::new(isa.name());
    PossibleValuesParser::new(isa::ALL.iter().map(value))
        .try_map(|name| isa::named(&name).ok_or("there is no such machine"))
}

impl Args {
    /// Tells errors and warnings on standard error, and gives nothing if there were errors.
    pub(crate) fn assemble(&self, options: Options) -> Result<Option<Launch>> {
        let assembled = self.assemble_files(&Files::named(&self.files)?, options)?;
        let told = assembled.inspect(tell_warnings);
        Ok(told
            .inspect_err(|errors| tell(Severity::Problem, errors))
            .ok())
    }

    pub(crate) fn assemble_files(
        &self,
        files: &Files,
        options: Options,
    ) -> Result<Result<Launch, Vec<Finding>>> {
        let isa = in_dialect(self.isa, self.dialect.as_deref())?;
        let mut sources = files.sources()?;
        Ok(match isa.assemble(&mut sources, options).into_result() {
            Ok(image) => Ok(Launch::new(isa, sources, image.into())),
            Err(errors) => Err(findings(&sources, &errors)),
        })
    }
}

/// The ISA in the dialect of `--dialect`.
pub(crate) fn in_dialect(isa: &'static dyn Isa, wanted: Option<&str>) -> Result<&'static dyn Isa> {
    let Some(wanted) = wanted else {
        return Ok(isa);
    };
    isa.in_dialect(wanted).ok_or_else(|| {
        let name = isa.name();
        match isa.dialect_names().join(", ").as_str() {
            "" => anyhow!("{name} has no dialects"),
            known => anyhow!("{name} has no dialect `{wanted}`; it has {known}"),
        }
    })
}

fn findings(sources: &Sources, diagnostics: &[Diagnostic]) -> Vec<Finding> {
    diagnostics
        .iter()
        .map(|one| finding_of(sources, one))
        .collect()
}

pub(crate) fn tell_warnings(program: &Launch) {
    tell(
        Severity::Note,
        &findings(&program.sources, &program.image.warnings),
    );
}

pub(crate) fn tell(severity: Severity, found: &[Finding]) {
    let mut page = terminal::error_page();
    text::findings(&mut page, severity, found);
    terminal::eprint(&page.finish());
}
