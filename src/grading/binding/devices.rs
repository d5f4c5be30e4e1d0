//! A lab's devices, checked against its ISA and connected to a program's machine.

use super::labels;
use crate::asm::Sources;
use crate::diagnose::Finding;
use crate::grading::values::layout::{Layout, parse_address};
use crate::grading::values::probe::Probe;
use crate::isa::{Fittings, Isa, Process, Screen};
use crate::lab::{Hardware, Mistake, Test};
use crate::machine::Display;

pub(crate) fn fittings(isa: &dyn Isa, machine: &Hardware) -> Result<Fittings, Mistake> {
    if let Some(keyboard) = machine.keyboard.as_ref().filter(|_| !isa.has_keyboard()) {
        let message = "only MIPS, and RISC-V in the dialect `rars`, have this keyboard";
        return Err(Mistake::at(&keyboard.span, message));
    }
    let screen = machine.display.as_ref().map(|display| {
        let screen = Screen {
            base: display.base.0.clone(),
            width: display.width as u32,
            height: display.height as u32,
        };
        match flaw(Layout::of(isa.abi()), &screen) {
            Some(flaw) => Err(Mistake::at(&display.base.span, flaw)),
            None => Ok(screen),
        }
    });
    Ok(Fittings {
        screen: screen.transpose()?,
        key_interval: machine.keyboard.as_ref().map(|it| it.interval.into()),
    })
}

fn placed(layout: Layout, screen: &Screen, base: u64) -> Display {
    Display {
        base,
        width: screen.width,
        height: screen.height,
        depth: layout.plain,
    }
}

/// Why a machine can have no such display, whatever its program.
pub(crate) fn flaw(layout: Layout, screen: &Screen) -> Option<String> {
    Display::flaw(screen.width.into(), screen.height.into()).or_else(|| {
        let base = parse_address(&screen.base)?.saturating_mul(layout.unit());
        let last = layout.addressing.end_of_flat_memory();
        let last = last.unwrap_or(u64::MAX >> (64 - (8 * layout.word).min(47)));
        if placed(layout, screen, base).range().end - 1 > last {
            Some("a display of this size does not fit in memory at this address".to_owned())
        } else {
            let size = layout.plain;
            (!base.is_multiple_of(size))
                .then(|| format!("this address must be a multiple of {size}"))
        }
    })
}

/// The display's place in this program, unless its label is missing.
pub(crate) fn locate(process: &Process, screen: &Screen) -> Option<Display> {
    let probe = Probe::of(process);
    Some(placed(
        probe.layout,
        screen,
        probe.address_of(&screen.base)?,
    ))
}

/// Only a test that has to do with the display needs its label.
pub(crate) fn connect(
    process: &mut Process,
    sources: &Sources,
    test: &Test,
) -> Result<(), Box<Finding>> {
    if let Some(interval) = process.fittings.key_interval {
        process.state_mut().world.devices.set_key_interval(interval);
    }
    let Some(screen) = &process.fittings.screen else {
        return Ok(());
    };
    if test.uses_display() {
        labels::require(
            Probe::of(process),
            sources,
            &screen.base,
            "has its display at",
        )?;
    }
    if let Some(display) = locate(process, screen) {
        let state = process.state_mut();
        state.connect(display);
        if let Some(picture) = test.given.display.as_ref().and_then(|it| it.picture()) {
            display.paint(state.memory_mut(), picture);
        }
    }
    Ok(())
}
