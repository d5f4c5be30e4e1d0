//! Where a version's failure says to look.

use super::trials::Trials;
use super::version::{Focus, Version};
use crate::asm::Loc;
use crate::asm::outline::TokenKind;
use crate::grading::edits::{Leads, RowKind};

impl Version {
    /// Findings name the lines in `named`.
    pub(crate) fn leads(&self, trials: &Trials<'_>, named: &[Loc]) -> Leads {
        let (Some(focus), listing) = (&self.focus, &self.listing) else {
            return Leads::default();
        };
        let is_label = |at: usize| listing.rows[at].kind == RowKind::Label;
        let suspicion = |at: usize| self.suspicion(focus, at, named);
        let mut rows: Vec<f32> = (0..listing.rows.len()).map(suspicion).collect();
        for at in listing.code..rows.len() {
            let row = &listing.rows[at];
            let Some(name) = row.defined().filter(|_| row.acts.addresses.is_empty()) else {
                continue;
            };
            // A constant is as suspect as the rows that use it.
            let users = listing.code().iter().zip(&rows);
            let users = users.filter(|(row, _)| row.words(TokenKind::Name).any(|it| it == name));
            rows[at] = users.fold(rows[at], |most, (_, it)| it.max(most));
        }
        // Beside what did not run, or after the last row, any register may matter.
        let mut live = vec![u128::MAX; listing.code + 1];
        for at in (0..listing.code).rev() {
            let part = focus.trace.parts[at];
            if is_label(at) {
                live[at] = live[at + 1];
                rows[at] = rows[at + 1..listing.code]
                    .first()
                    .map_or(0.0, |it| it.min(1.0));
            } else if part.is_in_time {
                live[at] = part.live_before;
            }
        }
        let gap = |gap: usize| match gap.checked_sub(1) {
            Some(above) if rows[above] == 0.0 && !is_label(above) => 0.0,
            _ => (rows[gap.saturating_sub(1)..listing.code.min(gap + 1)].iter())
                .fold(0.0, |most, it| it.max(most)),
        };
        let code = listing.code().iter().zip(&self.seen);
        let idle = code.filter(|(_, seen)| seen.ran() && !seen.matters());
        let expected = &trials.inputs[focus.input].output;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Leads {
            gaps: (0..=listing.code).map(gap).collect(),
            rows,
            live,
            unset: focus
                .trace
                .rows
                .iter()
                .fold(0, |all, seen| all | seen.unset),
            unread: idle.fold(0, |all, (row, _)| all | row.acts.writes)
                * u128::from(focus.outcome.ended),
            output: (!expected.is_empty() && *expected != focus.printed)
                .then(|| (text(expected), text(&focus.printed))),
        }
    }

    fn suspicion(&self, focus: &Focus, at: usize, named: &[Loc]) -> f32 {
        let (row, part) = (&self.listing.rows[at], focus.trace.parts[at]);
        let usual = match row.kind {
            RowKind::Data => return 0.3 + part.bearing,
            _ if at >= self.listing.code => 0.5,
            _ if !part.is_in_time => 0.2 * f32::from(!focus.trace.is_whole),
            _ if !self.seen[at].matters() && focus.outcome.ended => 1.5,
            _ => 0.3 + 0.7 * part.bearing,
        };
        let here = &focus.trace.rows[at];
        let stands_out = named.contains(&row.span.loc) || here.unset != 0 || here.strays;
        usual
            * if self.in_passing[at] { 0.8 } else { 1.0 }
            * if self.has_alibi[at] { 0.4 } else { 1.0 }
            * if stands_out { 2.5 } else { 1.0 }
    }
}
