//! Memory that a simulator would let pass, and loops that wait for a device in vain.

use super::{Finding, Kind, Moment, Scene, counted};
use crate::machine::{Beyond, Resource, State, Stop, Stray};

/// A program that ran out of instructions was waiting if it looked in its last part of this share.
const RECENT_SHARE: u64 = 10;

impl Scene<'_> {
    /// The note on the first use of spare memory, if the student's own line made it.
    pub(crate) fn stray(&self, stray: Stray) -> Option<Finding> {
        let Stray {
            pc, step, reach, ..
        } = stray;
        self.loc(pc)?;
        let place = match stray.beyond {
            Some(Beyond::Data) => "past the end of the program's data",
            Some(Beyond::Heap) => "past the end of the heap",
            Some(Beyond::Display) => "past the end of the display",
            None => "which the program has neither declared nor allocated",
        };
        let message = format!(
            "this {} {} at {}, {place}",
            if reach.write { "writes" } else { "reads" },
            self.distance(reach.size),
            self.hex(reach.address)
        );
        let advice = match stray.beyond {
            Some(Beyond::Display) => "Check that x is below the width, and y below the height",
            _ => {
                "Unless a display is meant to lie there, check the address, and reserve the memory \
                 with `.space` or `sbrk`"
            }
        };
        let help = format!(
            "{} lets this pass, so the run goes on. {advice}",
            stray.simulator
        );
        let finding = Finding::new(Kind::BadAddress, message).help(help);
        Some(self.blame(finding, Moment { pc, step }))
    }
}

/// Adds to the finding for a run that did not end what the devices have to do with that.
pub(super) fn add_waiting(
    scene: &Scene<'_>,
    state: &State,
    stop: &Stop,
    finding: Finding,
) -> Finding {
    let (now, devices) = (state.instructions(), &state.world.devices);
    let recent = match *stop {
        Stop::EndlessLoop { period } => period,
        Stop::Limit(Resource::Instructions | Resource::Output) => now / RECENT_SHARE,
        _ => return finding,
    };
    let why = || match state.world.input().len() as u64 {
        0 => "its input is empty".to_owned(),
        keys => format!("it has had all of its input, {}", counted(keys, "key")),
    };
    let starved = state
        .output
        .starved
        .filter(|&(_, step)| now - step <= recent);
    if let Some((pc, step)) = starved {
        let help = "check that the key which should end the program is recognised, and that no key \
                    is read twice or thrown away";
        if finding.kind == Kind::Limit {
            let detail = format!(
                "it was still looking for a key, but none will come: {}",
                why()
            );
            return finding
                .details([detail])
                .related(scene.excerpt(pc), "it looks for a key here")
                .help(help);
        }
        let message = format!("the program waits for a key, but none will come: {}", why());
        let waiting = Finding::new(Kind::EndlessLoop, message).help(help);
        return match scene.loc(pc) {
            Some(_) => scene.blame(waiting.label("it looks for one here"), Moment { pc, step }),
            None => waiting.at(finding.at).label("it waits here"),
        };
    }
    if let Some((source, how)) = state.shut_out() {
        let detail = format!("the {source} is set to interrupt, but the processor does not let it");
        finding.details([detail]).help(how)
    } else if devices.has_unread_key() {
        let detail = "a key is waiting, and no other comes until it is read from 0xffff0004";
        finding.details([detail.to_owned()])
    } else {
        let detail = || format!("no more keys will interrupt it: {}", why());
        finding.details(devices.awaits_key_in_vain().then(detail))
    }
}
