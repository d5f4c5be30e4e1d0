//! The student's source, with each line's cycles.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::asm::{FileId, Loc, Role, Sources};
use crate::diagnose::Profile;
use crate::replay::View;
use crate::report::{clipped, untabbed};

/// Lines kept on each side of one that runs, when the source is too long to show whole.
const CONTEXT: u32 = 2;

pub struct Row {
    pub loc: Loc,
    /// The file's name where another file starts, or an ellipsis after lines left out.
    pub break_before: Option<String>,
    pub text: String,
    pub cycles: u64,
}

pub struct Listing {
    pub rows: Vec<Row>,
    pub costliest: u64,
}

impl Listing {
    /// The whole source if it has at most `most` lines, and otherwise those that `views` show.
    pub fn of(sources: &Sources, views: &[View], profile: &Profile, most: usize) -> Self {
        let files = (0..).map(FileId).zip(sources.files());
        let own = files.filter(|(_, file)| file.role == Role::Submission);
        let all = own
            .flat_map(|(file, text)| (1..=text.line_count()).map(move |line| Loc { file, line }));
        let mut kept: BTreeSet<Loc> = all.take(most + 1).collect();
        if kept.len() > most {
            let around = |loc: Loc| {
                let last = sources.file(loc.file).line_count().min(loc.line + CONTEXT);
                (loc.line.saturating_sub(CONTEXT).max(1)..=last)
                    .map(move |line| Loc { line, ..loc })
            };
            kept = views
                .iter()
                .filter_map(|view| view.line)
                .flat_map(around)
                .collect();
        }
        let costs = profile.lines.iter();
        let costs: FxHashMap<_, _> = costs
            .map(|line| ((&line.at.file, line.at.line), line.cost.cycles))
            .collect();
        let mut previous: Option<Loc> = None;
        let row = |loc: Loc| {
            let name = &sources.file(loc.file).name;
            let break_before = match previous.replace(loc) {
                Some(before) if before.file == loc.file => {
                    (before.line + 1 < loc.line).then(|| "⋮".to_owned())
                }
                _ => Some(name.clone()),
            };
            Row {
                loc,
                break_before,
                text: untabbed(&clipped(&sources.line_text(loc), 3)),
                cycles: costs.get(&(name, loc.line)).copied().unwrap_or(0),
            }
        };
        Self {
            rows: kept.into_iter().map(row).collect(),
            costliest: profile.lines.first().map_or(0, |line| line.cost.cycles),
        }
    }

    pub fn row_of(&self, loc: Loc) -> Option<usize> {
        self.rows.binary_search_by_key(&loc, |row| row.loc).ok()
    }
}
