//! The display at the present step.

use super::Panel;
use crate::replay::Replay;

pub(super) fn panel(replay: &Replay) -> Option<Panel> {
    let display = replay.state().world.devices.display?;
    let base = replay.addressing().show(display.base);
    Some(Panel {
        title: "Display",
        hint: format!("{} by {} at {base}", display.width, display.height),
        picture: replay.state().picture(),
        ..Panel::default()
    })
}
