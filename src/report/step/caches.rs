//! The caches' panels: the sets as they fill, and a map of the run's accesses.

use super::panel::{Panel, PanelRow, Shade};
use crate::diagnose::MissKind;
use crate::machine::CacheId;
use crate::replay::{AccessMap, Band, HeldLine, LastVisit, Replay, SetRow, SetsView};
use crate::report::page::shortened;
use crate::report::{counted, grouped, one_line};

/// With these, a row fits 80 columns.
const NAME_WIDTH: usize = 10;

pub(super) fn panels(replay: &Replay) -> Vec<Panel> {
    let mut panels: Vec<_> = replay.cache_sets().iter().map(sets).collect();
    let now = replay.state().instructions();
    panels.extend(replay.access_map().map(|map| accesses(map, now)));
    panels
}

fn fitted(name: &str) -> String {
    let name = shortened(one_line(name).to_string(), NAME_WIDTH);
    format!("{name:NAME_WIDTH$}")
}

fn shade(miss: Option<MissKind>) -> Shade {
    match miss {
        None => Shade::Good,
        Some(MissKind::Cold) => Shade::Accent,
        Some(MissKind::Capacity) => Shade::Caution,
        Some(MissKind::Conflict) => Shade::Bad,
    }
}

fn sets(view: &SetsView) -> Panel {
    let (shape, last) = (view.shape, view.last.as_ref());
    let cell = |line: &Option<HeldLine>| match line {
        None => (fitted("·") + " ", Shade::Plain),
        Some(line) => (
            fitted(&line.name) + if line.is_dirty { "*" } else { " " },
            match last.filter(|_| line.is_latest) {
                Some(last) => shade(last.miss),
                None => Shade::Plain,
            },
        ),
    };
    let digits = (shape.sets() - 1).to_string().len();
    let row = |rows: &[SetRow]| {
        let is_current = rows.iter().any(|row| row.is_latest);
        let mut cells = Vec::new();
        for row in rows {
            if view.abreast > 1 {
                cells.push((format!("{:>digits$}:", row.set), Shade::Plain));
            }
            cells.extend(row.lines.iter().map(cell));
        }
        PanelRow {
            name: match (view.abreast, rows[0].first_way) {
                (1, 0) => format!("set {:<digits$} ", rows[0].set),
                _ => String::new(),
            },
            cells,
            note: last.filter(|_| is_current).map(verdict).unwrap_or_default(),
            is_current,
        }
    };
    let sets = format!(
        "{} of {} × {} bytes",
        counted(shape.sets(), "set"),
        counted(shape.ways, "line"),
        shape.line
    );
    Panel {
        title: match view.cache {
            CacheId::Icache => "Instruction cache",
            cache => ["L1 cache", "L2 cache", "L3 cache"][cache as usize],
        },
        hint: match last {
            None => sets,
            Some(last) => match &last.evicted {
                Some(evicted) => format!("{sets}; {} evicted {evicted}", last.element),
                None => format!("{sets}; {} was used last", last.element),
            },
        },
        heads: Vec::new(),
        rows: view.rows.chunks(view.abreast as usize).map(row).collect(),
        height: view.height as usize,
        picture: None,
    }
}

fn verdict(last: &LastVisit) -> String {
    match last.miss {
        Some(kind) => format!("{} miss", kind.name()),
        None => "hit".to_owned(),
    }
}

fn accesses(map: &AccessMap, instructions: u64) -> Panel {
    let now = (instructions / map.slice).min(map.columns - 1);
    let row = |band: &Band| {
        let cell = |column| match band.marks.at(column) {
            None => (" ", Shade::Plain),
            Some(None) => ("·", shade(None)),
            Some(Some(kind)) => (["+", "#", "x"][kind as usize], shade(Some(kind))),
        };
        let cells = (0..map.columns).map(cell);
        PanelRow {
            name: fitted(&band.name),
            cells: cells
                .map(|(text, shade)| (text.to_owned(), shade))
                .collect(),
            note: format!("{} missed", grouped(band.marks.misses)),
            is_current: false,
        }
    };
    let head = |column| if column == now { "▼" } else { " " }.to_owned();
    Panel {
        title: match map.is_partial {
            true => "Accesses of the run's start",
            false => "Accesses over time",
        },
        hint: "+ cold, # capacity, x conflict, · hit, ▼ now".to_owned(),
        heads: (0..map.columns).map(head).collect(),
        rows: map.bands.iter().map(row).collect(),
        height: map.bands.len(),
        picture: None,
    }
}
