//! Simulated time, which moves only when the program sleeps or looks at it.

use super::Call;
use crate::machine::Stop;

/// Every run starts at midnight on 1 January 2020, UTC.
const START_MILLISECONDS: u64 = 1_577_836_800_000;
const NANOSECONDS_PER_MILLISECOND: u64 = 1_000_000;

fn advance(call: &mut Call, milliseconds: u64) {
    let now = &mut call.guest.world().nanoseconds;
    *now = now.saturating_add(milliseconds * NANOSECONDS_PER_MILLISECOND);
}

/// Each look takes a millisecond, so that a loop which waits for the clock comes to an end.
pub(super) fn tell_time(call: &mut Call) -> Result<(), Stop> {
    let now = START_MILLISECONDS + call.guest.world().nanoseconds / NANOSECONDS_PER_MILLISECOND;
    advance(call, 1);
    call.give_in(0, now as u32)?;
    call.give_in(1, (now >> 32) as u32)
}

/// Lets as many milliseconds pass as the argument at `index` says.
pub(super) fn wait(call: &mut Call, index: usize) -> Result<(), Stop> {
    let milliseconds = call.signed(index).try_into().unwrap_or(0);
    advance(call, milliseconds);
    Ok(())
}
