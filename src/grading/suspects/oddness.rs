//! How much of a program nobody would write on purpose. Of two mends, the one that leaves less is
//! the likelier to be a tutor's. The weights were fitted to `tests/mistakes/tuning`, and rounded.

use super::seen::Seen;
use super::version::Version;
use crate::grading::edits::{Row, RowKind};

const UNUSED_NAME: f32 = 0.4;
/// A list of which only one end is ever reached.
const HALF_USED_DATA: f32 = 0.75;
/// The first row of some that never run, and each further one.
const UNRUN_BLOCK: f32 = 1.0;
const UNRUN_ROW: f32 = 0.2;
/// A row whose work is never used, and one whose work is nearly never.
const USELESS: f32 = 1.1;
const WASTEFUL: f32 = 0.6;
const READS_UNSET: f32 = 0.9;
/// A branch that always goes the same way.
const ONE_SIDED: f32 = 0.8;
const STRAYS: f32 = 0.8;
/// For each row, up to three, between a row and the nearest that it shares a value with.
const APART: f32 = 0.07;
/// Rows with the same mnemonic tend to stand together.
const IN_COMPANY: f32 = -0.3;

impl Version {
    pub(crate) fn oddness(&self) -> f32 {
        let rows = &self.listing.rows;
        let (mut oddness, mut was_run) = (0.0, true);
        for (at, (row, seen)) in rows.iter().zip(&self.seen).enumerate() {
            if row.kind == RowKind::Data {
                let is_half_used = seen.ends[0] != seen.ends[1] && row.operands.len() > 2;
                oddness += HALF_USED_DATA * f32::from(is_half_used);
            } else if row.kind == RowKind::Instruction && at < self.listing.code {
                let has_company = at > 0 && rows[at - 1].mnemonic() == row.mnemonic();
                oddness += IN_COMPANY * f32::from(has_company);
                oddness += match std::mem::replace(&mut was_run, seen.ran()) {
                    _ if seen.ran() => of_running(row, seen),
                    true => UNRUN_BLOCK,
                    false => UNRUN_ROW,
                };
            }
        }
        oddness + UNUSED_NAME * self.listing.unused_names().len() as f32
    }
}

fn of_running(row: &Row, seen: &Seen) -> f32 {
    let waste = match seen.matters() {
        true => WASTEFUL * (1.0 - seen.uses as f32 / seen.runs as f32),
        false => USELESS,
    };
    let is_bare_jump = seen.neighbours == 0 && (row.acts.target.is_some() || row.acts.leaves);
    let apart = u32::from(!is_bare_jump) * seen.neighbours.trailing_zeros().min(3);
    waste
        + READS_UNSET * f32::from(seen.unset != 0)
        + ONE_SIDED * f32::from(seen.jumps != seen.falls)
        + STRAYS * f32::from(seen.strays)
        + APART * apart as f32
}
