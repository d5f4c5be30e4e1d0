//! Says where an address lies, in terms of the things that a student knows.

use super::Scene;
use crate::asm::SegmentKind;
use crate::isa::junk;
use crate::machine::{Reach, Slot, State};

/// How near a value, in bytes, an address must be to be told by it.
const NEAR: u64 = 4096;
/// Below this, a number is more likely a value than an address.
const SMALL: u64 = 0x1_0000;

/// A phrase for where a refused access lies, and what to try. `null_base` says that its base
/// register holds zero.
pub(crate) fn describe(
    scene: &Scene<'_>,
    state: &State,
    reach: Reach,
    null_base: bool,
) -> (String, &'static str) {
    const BOUNDS: &str =
        "check where the loop starts and stops, and how far each step moves the pointer";
    const NULL: &str = "test the pointer for zero before following it, and check that it was set";
    const VALUE: &str =
        "a value may have been used where its address belongs, or an offset without its base";
    let refused = state
        .memory()
        .first_refused(reach.address, reach.size, reach.write)
        .unwrap_or(reach.address);
    if let Some(segment) = scene.image.segment_at(refused) {
        return match segment.kind {
            SegmentKind::Code => {
                let line = scene
                    .loc(refused)
                    .map_or_else(String::new, |loc| format!(" of line {}", loc.line));
                (
                    format!("in the code{line}, which is read-only"),
                    "keep data apart from code, and check how the address is computed",
                )
            }
            _ => (
                format!("at `{}`, which is read-only", scene.address_name(refused)),
                "move it to the data section to change it",
            ),
        };
    }
    if let Some(phrase) = near_value(scene, reach, refused) {
        return (phrase, BOUNDS);
    }
    if let Some(last) = scene.abi.addressing.end_of_flat_memory() {
        return (
            format!("outside RAM, which ends at {}", scene.hex(last)),
            "check the value of the pointer before this line",
        );
    }
    if (refused as u32).abs_diff(junk(Slot(0)) as u32) < 0x1_0000 {
        return (
            "the junk that an unset register holds".to_owned(),
            "give the register an address before using it as one",
        );
    }
    if refused == scene.abi.return_address {
        return (
            "the function's return address".to_owned(),
            "a return address is a place to go to: jump to it, and do not load from it",
        );
    }
    if let Some(whole) = cut_short(scene, state, refused) {
        return (
            format!("the lower 32 bits of an address in {whole}"),
            "an address has 64 bits here: keep it in a whole register, and in 8 bytes of memory",
        );
    }
    let regions = state.memory().regions();
    let before = regions.iter().rfind(|region| region.range.end <= refused);
    let number = scene.abi.word.signed(refused);
    let side = if number < 0 { "before" } else { "past" };
    match (number.unsigned_abs(), before) {
        (0, _) => ("a null pointer".to_owned(), NULL),
        (distance @ 1..NEAR, _) if null_base => (
            format!("{} {side} a null pointer", scene.distance(distance)),
            NULL,
        ),
        (1..NEAR, _) if number < 0 => (
            format!("which is the number {number}, not an address"),
            VALUE,
        ),
        (1..SMALL, _)
            if number > 0
                && regions
                    .first()
                    .is_none_or(|first| first.range.start >= SMALL) =>
        {
            ("a small number, not an address".to_owned(), VALUE)
        }
        (_, Some(region)) if refused - region.range.end < NEAR => {
            let last = region.range.end - 1;
            let what = match scene
                .image
                .segment_at(region.range.start)
                .map(|segment| segment.kind)
            {
                _ if (state.world.devices.display).is_some_and(|it| it.range().end == last + 1) => {
                    "the display"
                }
                _ if state.world.has_heap()
                    && region.range.contains(&(state.world.heap_end - 1)) =>
                {
                    "the heap"
                }
                Some(SegmentKind::Code) if scene.image.segment_at(last).is_some() => "the code",
                _ => "the program's data",
            };
            (format!("past the end of {what}"), BOUNDS)
        }
        _ => (
            "where the program has no memory".to_owned(),
            "check how the address is computed",
        ),
    }
}

/// What an address lies in once it has its upper half again.
fn cut_short(scene: &Scene<'_>, state: &State, refused: u64) -> Option<String> {
    let is_part = |whole: u64| whole >> 32 != 0 && refused >> 32 == 0;
    let restored = |like: u64| like & !u64::from(u32::MAX) | refused;
    let mut values = scene.values.iter();
    let value =
        values.find(|it| is_part(it.range.start) && it.range.contains(&restored(it.range.start)));
    let top = state.stack_pointer();
    let on_stack = is_part(top) && restored(top).abs_diff(top) < NEAR;
    value
        .map(|it| it.name.to_string())
        .or(on_stack.then(|| "the stack".to_owned()))
}

fn near_value(scene: &Scene<'_>, reach: Reach, refused: u64) -> Option<String> {
    let gap = |range: &std::ops::Range<u64>| {
        range
            .start
            .saturating_sub(refused)
            .max(refused.saturating_sub(range.end))
    };
    let value = scene
        .values
        .iter()
        .min_by_key(|value| gap(&value.range))
        .filter(|value| gap(&value.range) < NEAR)?;
    let (name, size) = (
        &value.name,
        scene.distance(value.range.end - value.range.start),
    );
    Some(if refused < value.range.start {
        format!(
            "{} before the start of {name}",
            scene.distance(value.range.start - refused)
        )
    } else if reach.address < value.range.end {
        format!("and runs over the end of {name}, which has {size}")
    } else if refused == value.range.end {
        format!("just past the end of {name}, which has {size}")
    } else {
        format!(
            "{} past the end of {name}, which has {size}",
            scene.distance(refused - value.range.end)
        )
    })
}
