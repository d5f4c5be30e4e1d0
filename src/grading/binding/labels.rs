//! The labels that a test needs of a submission, and the room that it needs at them.

use super::lines::student_line;
use crate::asm::{Image, LineKind, Role, SegmentKind, Sources, Symbol, SymbolKind};
use crate::diagnose::{Finding, Kind};
use crate::grading::values::layout::parse_address;
use crate::grading::values::probe::Probe;
use crate::isa::Process;
use crate::lab::{Expect, Form, Test, Value};
use crate::text::nearest;

/// All that must hold before anything is given. It gives notes on what only just does.
pub(crate) fn check_before_run(
    process: &Process,
    sources: &Sources,
    test: &Test,
) -> Result<Vec<Finding>, Box<Finding>> {
    let probe = Probe::of(process);
    if !test.calls() && would_start_in_support(probe.image) {
        return Err(Finding::new(
            Kind::Assembly,
            "this test runs your program, which has no instructions yet",
        )
        .into());
    }
    if let (false, Some(label)) = (test.calls(), &probe.image.entry) {
        require(probe, sources, label, "starts at")?;
    }
    let calls = test.steps.iter().filter_map(|step| step.call.as_ref());
    for label in calls {
        require(probe, sources, label, "calls")?;
    }
    if let Some(label) = &test.stop_at {
        require(probe, sources, label, "stops at")?;
    }
    require_within(probe, sources, test.inputs())?;
    let mut notes = Vec::new();
    for (key, value) in test.given.ram.iter() {
        require(probe, sources, key, "puts its input at")?;
        let size = probe.layout.size(value);
        match lack_of_room(probe, sources, key, size) {
            Some(lack)
                if process.isa.lets_input_overrun() && overruns_nothing(probe, key, size) =>
            {
                notes.push(lack)
            }
            Some(lack) => return Err(lack.into()),
            None => {}
        }
    }
    Ok(notes)
}

/// Whether there is only the lab's own code to run, and it was not written to be started.
fn would_start_in_support(image: &Image) -> bool {
    let mut code = image
        .lines()
        .iter()
        .filter(|line| line.kind == LineKind::Instruction)
        .peekable();
    let has_entry = || {
        let mut usual = ["_start", "__start", "main"].into_iter();
        image.entry.is_some() || usual.any(|name| image.symbol(name).is_some())
    };
    code.peek().is_some() && code.all(|line| line.role == Role::Support) && !has_entry()
}

/// Whether `size` bytes at a label are there to be used, and hold no other label or instruction.
fn overruns_nothing(probe: Probe<'_>, label: &str, size: u64) -> bool {
    let start = probe.address_of(label).unwrap_or(0);
    let is_inside = |address| start < address && address < start.saturating_add(size);
    probe
        .state
        .memory()
        .first_refused(start, size, true)
        .is_none()
        && !probe
            .image
            .labels()
            .iter()
            .any(|other| is_inside(other.address))
}

/// The labels that only `expect` names.
pub(crate) fn check_after_run(
    probe: Probe<'_>,
    sources: &Sources,
    expect: &Expect,
) -> Result<(), Box<Finding>> {
    for (key, _) in expect.ram.iter() {
        require(probe, sources, key, "looks for a result at")?;
    }
    require_within(probe, sources, expect.values())
}

fn require_within<'v>(
    probe: Probe<'_>,
    sources: &Sources,
    values: impl Iterator<Item = &'v Value>,
) -> Result<(), Box<Finding>> {
    let mut names = Vec::new();
    for value in values {
        value.walk(&mut |value| {
            if let Form::Label(name) = &value.form {
                names.push(name);
            }
        });
    }
    names
        .into_iter()
        .try_for_each(|name| require(probe, sources, name, "needs the address of"))
}

pub(super) fn require(
    probe: Probe<'_>,
    sources: &Sources,
    label: &str,
    purpose: &str,
) -> Result<(), Box<Finding>> {
    if probe.address_of(label).is_some() {
        return Ok(());
    }
    let message = format!("this test {purpose} `{label}`, but there is no such label");
    Err(missing(
        Finding::new(Kind::Assembly, message),
        probe.image,
        sources,
        label,
    )
    .into())
}

/// Points at the student's label that was probably meant to be `label`.
pub(crate) fn missing(finding: Finding, image: &Image, sources: &Sources, label: &str) -> Finding {
    let own = image
        .labels()
        .iter()
        .filter(|symbol| symbol.role == Role::Submission);
    let near = nearest(label, own.map(|symbol| symbol.name.as_str()));
    match near.and_then(|name| image.symbol_in(Role::Submission, name)) {
        Some(near) => finding
            .at(student_line(sources, near.loc))
            .label(format!("this is `{}`", near.name))
            .help(format!(
                "rename `{}` to `{label}`; capitals matter",
                near.name
            )),
        None => finding.help(format!(
            "your code must have the name `{label}`, spelt exactly so"
        )),
    }
}

/// The bytes that belong to a label, less the padding after them.
pub(crate) fn reserved(image: &Image, symbol: &Symbol) -> u64 {
    let together = image
        .labels()
        .iter()
        .filter(|label| label.address == symbol.address && label.unit == symbol.unit);
    let size = together.map(|label| label.reserved).max().unwrap_or(0);
    match image.line_at((symbol.address + size).saturating_sub(1)) {
        Some(last) if last.kind == LineKind::Padding && last.address > symbol.address => {
            last.address - symbol.address
        }
        _ => size,
    }
}

/// Why `size` bytes cannot be put at a key of `given.ram`.
pub(crate) fn lack_of_room(
    probe: Probe<'_>,
    sources: &Sources,
    key: &str,
    size: u64,
) -> Option<Finding> {
    let Probe { image, layout, .. } = probe;
    let address = probe.address_of(key).unwrap_or(0);
    let symbol = image
        .symbol(key)
        .filter(|symbol| symbol.kind == SymbolKind::Label && parse_address(key).is_none());
    let code = image
        .segments
        .iter()
        .filter(|segment| segment.kind == SegmentKind::Code);
    let overlaps = |start: u64, end: u64| start < address.saturating_add(size) && address < end;
    let in_code = code
        .into_iter()
        .any(|segment| overlaps(segment.base, segment.end()));
    let addressing = layout.addressing;
    let unit = format!("{}s", addressing.noun());
    let (needed, has) = (
        addressing.units(size),
        symbol.map(|symbol| addressing.units(reserved(image, symbol))),
    );
    let finding = match has {
        _ if in_code => {
            let message =
                format!("this test puts its input at `{key}`, which lies in the program's code");
            Finding::new(Kind::Assembly, message)
                .help("keep data in the data section, apart from the instructions")
        }
        Some(has) if has < needed => {
            let message = format!(
                "this test puts {needed} {unit} at `{key}`, but there is room for only {has}"
            );
            Finding::new(Kind::Assembly, message)
                .help(format!("reserve {needed} {unit} at `{key}`"))
        }
        None if parse_address(key).is_none() && !probe.is_readable(address, size) => {
            let message =
                format!("this test puts its input at `{key}`, which is a constant, not a label");
            Finding::new(Kind::Assembly, message)
                .help(format!("reserve {needed} {unit} at a label `{key}`"))
        }
        _ => return None,
    };
    let loc = symbol
        .map(|symbol| symbol.loc)
        .or(image.line_at(address).map(|line| line.loc));
    Some(finding.at(loc.and_then(|loc| student_line(sources, loc))))
}
