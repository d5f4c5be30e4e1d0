//! Binds a lab to its ISA and machine.

use std::sync::Arc;

use super::lender::Lender;
use crate::asm::{self, Image, Role, Sources};
use crate::isa::{self, Fittings, Isa, Process};
use crate::lab::{Hardware, Lab, LabError, Mistake, Spanned};
use crate::machine::{Hierarchy, Limits};

/// The machine that a lab runs on, with the lab's own code.
#[derive(Clone)]
pub(crate) struct BoundLab {
    pub isa: &'static dyn Isa,
    pub hierarchy: Hierarchy,
    pub limits: Limits,
    pub fittings: Fittings,
    pub support: Vec<asm::SourceFile>,
    /// The files that a student hands in, when there are several.
    pub submit: Vec<String>,
    pub entry: Option<String>,
    /// The functions that some test takes from the solution, and what supplies them.
    pub lent: Vec<String>,
    pub lender: Option<Arc<Lender>>,
}

impl BoundLab {
    pub(crate) fn of(lab: &Lab) -> Result<Self, LabError> {
        let spec = &lab.spec;
        let isa = isa::named(&spec.isa).ok_or_else(|| {
            let unknown = Mistake::at(
                &spec.isa.span,
                format!("there is no ISA named `{}`", spec.isa),
            );
            lab.error(unknown.suggest(&spec.isa, isa::ALL.iter().map(|isa| isa.name())))
        })?;
        let isa = match &spec.dialect {
            None => isa,
            Some(name) => isa.in_dialect(name).ok_or_else(|| {
                let message = format!("`{}` has no dialect `{name}`", isa.name());
                lab.error(Mistake::at(&name.span, message).suggest(name, isa.dialect_names()))
            })?,
        };
        let isa = match &spec.arguments {
            None => isa,
            Some(name) => with_arguments(isa, name).map_err(|mistake| lab.error(mistake))?,
        };
        let isa = on_machine(isa, &spec.machine).map_err(|mistake| lab.error(mistake))?;
        let support = |file: &crate::lab::SourceFile| {
            asm::SourceFile::new(&file.name, Role::Support, &file.bytes)
        };
        let lent = spec
            .tests
            .iter()
            .flat_map(|test| test.from_solution.iter().chain(&test.not_at_home));
        Ok(Self {
            lent: lent.map(|name| name.item.clone()).collect(),
            lender: None,
            fittings: super::devices::fittings(isa, &spec.machine).map_err(|it| lab.error(it))?,
            isa,
            hierarchy: spec.machine.hierarchy(),
            limits: Limits {
                instructions: *spec.limits.instructions,
                stack: spec.limits.stack.0,
                memory: spec.limits.memory.0,
                output: spec.limits.output.0,
            },
            support: lab.support.iter().map(support).collect(),
            entry: spec.entry.clone(),
            submit: spec.submit.iter().map(|name| name.item.clone()).collect(),
        })
    }

    /// As [`Self::load`], ready for the tests that take functions from the solution too.
    pub(crate) fn load_for_tests(&self, sources: &Sources, image: Arc<Image>) -> Process {
        let mut process = self.load(image);
        if let Some(lender) = &self.lender {
            lender.lend(sources, &mut process);
        }
        process
    }

    pub(crate) fn load(&self, image: Arc<Image>) -> Process {
        let mut process = Process::new(self.isa, image, self.hierarchy, self.limits);
        process.fittings.clone_from(&self.fittings);
        process
    }
}

/// The ISA with delay slots, if the machine asks for them.
pub(crate) fn on_machine(
    isa: &'static dyn Isa,
    machine: &Hardware,
) -> Result<&'static dyn Isa, Mistake> {
    let Some(asked) = machine.delay_slots.as_ref().filter(|asked| asked.item) else {
        return Ok(isa);
    };
    isa.with_delay_slots().ok_or_else(|| {
        let message = format!("`{}` has no delay slots: only `mips` does", isa.name());
        Mistake::at(&asked.span, message)
    })
}

fn with_arguments(
    isa: &'static dyn Isa,
    name: &Spanned<String>,
) -> Result<&'static dyn Isa, Mistake> {
    let styles = isa.argument_styles();
    let found = styles
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|&(_, isa)| isa).ok_or_else(|| {
        let message = match styles.is_empty() {
            true => format!("`{}` has only one way to pass arguments", isa.name()),
            false => format!("`{name}` is not a way to pass arguments"),
        };
        Mistake::at(&name.span, message).suggest(name, styles.iter().map(|(name, _)| name))
    })
}
