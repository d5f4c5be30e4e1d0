//! Which rows of a long list a pane shows.

use std::ops::Range;

/// The rows to show out of `length`, with `centre` as near the middle as can be.
pub(super) fn around(length: usize, room: usize, centre: usize) -> Range<usize> {
    let start = centre
        .saturating_sub(room / 2)
        .min(length.saturating_sub(room));
    start..length.min(start + room)
}
