//! The steps that a page can show, packed as JSON for its script.

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::source::Listing;
use crate::grading::Staged;
use crate::replay::{Direction, Room, Stride};
use crate::report::picture::shrunk;
use crate::report::step::{Answer, Command, Notice, Overview, Panel, Row, Session};
use crate::report::{Escape, clipped, grouped};

const ROOM: Room = Room {
    stack_rows: 24,
    list_rows: 12,
    output_bytes: 300,
};
/// A replay shows a display no larger than this a side, and looks at no more pixels than this in all.
const PICTURE_SIDE: u32 = 128;
const MOST_PIXELS: u64 = 16 << 20;

/// One test, ready to be filmed.
pub(crate) struct Subject {
    session: Session,
    overview: Overview,
    /// The steps of the first suspect and of the first problem.
    leads: [Option<u64>; 2],
    passed: bool,
    is_reseeded: bool,
    pub shots: Vec<Answer>,
    /// The shots after which steps are left out.
    gaps: Vec<usize>,
}

impl Subject {
    pub(crate) fn new(staged: Staged) -> Self {
        let (passed, is_reseeded) = (staged.result.passed, staged.is_reseeded);
        let mut session = Session::new(staged.result.name.clone(), staged, ROOM);
        Self {
            overview: session.overview(),
            leads: session.leads(),
            session,
            passed,
            is_reseeded,
            shots: Vec::new(),
            gaps: Vec::new(),
        }
    }

    pub(crate) fn session(&self) -> &Session {
        &self.session
    }

    fn take(&mut self, command: Command) -> Answer {
        let mut shot = self.session.obey(command);
        for picture in shot.panels.iter_mut().filter_map(|it| it.picture.as_mut()) {
            *picture = shrunk(picture, PICTURE_SIDE, PICTURE_SIDE);
        }
        shot
    }

    /// About `steps` shots: the start of the run, its suspect, the approach to its problem, and its end.
    pub(crate) fn shoot(&mut self, steps: u64) {
        const ON: Command = Command::Go {
            stride: Stride::Into,
            direction: Direction::Forwards,
        };
        let display = self.session.replay().state().world.devices.display;
        let steps = display.map_or(steps, |it| {
            steps.min(MOST_PIXELS / u64::from(it.width * it.height))
        });
        let last = self.overview.last_step;
        let (suspect, problem) = (self.leads[0].unwrap_or(0), self.leads[1].unwrap_or(last));
        let mut parts = [
            (0, if last <= steps { last } else { steps / 4 }),
            (suspect.saturating_sub(steps / 32), suspect + steps / 16),
            (problem.saturating_sub(steps / 2), problem + steps / 32),
            (last.saturating_sub(steps / 4), last),
        ];
        parts.sort_unstable();
        (self.shots, self.gaps) = (vec![self.take(Command::Seek { step: 0 })], Vec::new());
        for (start, end) in parts {
            while self.session.replay().step() < last.min(end) {
                let mut shot = self.take(ON);
                if shot.step < start {
                    let later = self.take(Command::Seek { step: start });
                    if later.step > shot.step {
                        self.gaps.push(self.shots.len() - 1);
                        shot = later;
                    }
                }
                self.shots.push(shot);
            }
        }
        for &gap in &self.gaps {
            let [before, after] = [gap, gap + 1].map(|shot| grouped(self.shots[shot].step));
            let text = format!("The page leaves out the steps between {before} and {after}.");
            for shot in &mut self.shots[gap..=gap + 1] {
                shot.notices.push(Notice::info(&text));
            }
        }
    }
}

pub(crate) struct Film {
    pub reels: Vec<Reel>,
    /// Safe inside a `script` element.
    pub json: String,
}

/// What the page itself says of one replay.
pub(crate) struct Reel {
    pub test: String,
    pub passed: bool,
    pub total: String,
    pub is_cut: bool,
    pub is_reseeded: bool,
}

/// Rows and whole panes recur from step to step, so each is written once and named by its number.
#[derive(Default)]
struct Pool {
    json: Vec<String>,
    numbers: FxHashMap<String, usize>,
}

impl Pool {
    fn add(&mut self, value: impl Serialize) -> usize {
        let json = serde_json::to_string(&value).expect("a pool holds no map");
        *self.numbers.entry(json).or_insert_with_key(|json| {
            self.json.push(json.clone());
            self.json.len() - 1
        })
    }

    fn pane(&mut self, rows: &[Row]) -> usize {
        let row = |row: &Row| {
            let [name, value, note] =
                [&row.name, &row.value, &row.note].map(|text| clipped(text, 1));
            self.add((name, value, note, row.mark, row.is_heading))
        };
        let rows: Vec<_> = rows.iter().map(row).collect();
        self.add(rows)
    }

    fn panels(&mut self, panels: &[Panel]) -> usize {
        let panel = |panel: &Panel| {
            let rows: Vec<_> = panel.rows.iter().map(|row| self.add(row)).collect();
            let mut packed = json!(panel);
            packed["rows"] = json!(self.add(rows));
            if let Some(picture) = &panel.picture {
                let rows: Vec<_> = picture.rows().iter().map(|row| self.add(row)).collect();
                packed["picture"] = json!(self.add(rows));
            }
            packed
        };
        let panels: Vec<_> = panels.iter().map(panel).collect();
        self.add(panels)
    }

    fn shot(&mut self, shot: &Answer, listing: &Listing) -> Value {
        let brief = |notice: &Notice| Notice {
            text: clipped(&notice.text, 6),
            ..notice.clone()
        };
        json!([
            shot.step,
            format!("{} · {}", shot.position, shot.cost.total),
            shot.line.as_ref().and_then(|line| listing.row_of(line)),
            self.pane(&shot.registers),
            self.pane(&shot.stack),
            self.pane(&shot.memory),
            self.add(&shot.output),
            self.add(clipped(&shot.status, 4)),
            self.add(shot.notices.iter().map(brief).collect::<Vec<_>>()),
            self.panels(&shot.panels),
        ])
    }

    fn reel(&mut self, subject: &Subject, listing: &Listing) -> Value {
        let Subject {
            shots, overview, ..
        } = subject;
        let shot_at = |step| {
            shots
                .partition_point(|shot| shot.step <= step)
                .saturating_sub(1)
        };
        let lines = overview.lines.iter();
        let heat =
            lines.filter_map(|line| Some((listing.row_of(&line.at)?, &line.cycles, line.heat)));
        let [suspect, problem] = subject.leads.map(|lead| lead.map(shot_at));
        json!({
            "steps": shots.iter().map(|shot| self.shot(shot, listing)).collect::<Vec<_>>(),
            "gaps": subject.gaps,
            "leads": [suspect.filter(|_| suspect != problem), problem],
            "heat": heat.collect::<Vec<_>>(),
            "cost": overview.cost,
        })
    }
}

impl Film {
    pub(crate) fn of(subjects: &[Subject], listing: &Listing) -> Self {
        let mut pool = Pool::default();
        let packed: Value = subjects
            .iter()
            .map(|subject| pool.reel(subject, listing))
            .collect();
        let json = format!(r#"{{"pool":[{}],"reels":{packed}}}"#, pool.json.join(","));
        let reel = |subject: &Subject| Reel {
            test: subject.overview.title.clone(),
            passed: subject.passed,
            total: subject.overview.cost.total.clone(),
            is_cut: !subject.gaps.is_empty(),
            is_reseeded: subject.is_reseeded,
        };
        Self {
            reels: subjects.iter().map(reel).collect(),
            json: Escape::Json.commands_in(json.replace('<', "\\u003c")),
        }
    }
}
