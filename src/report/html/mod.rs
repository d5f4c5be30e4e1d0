//! One offline page: the report, and replays of its tests.

mod film;
mod findings;
mod picture;
mod source;

use askama::{Result, Template};

pub(crate) use self::findings::explanation;

use self::film::{Film, Reel, Subject};
use self::findings::{Findings, MOST_FINDINGS, Suspects};
use self::source::Listing;
use super::step::{Part, Spent};
use super::{account, clipped, grouped, outline, printable, shell_words, text};
use crate::grading::Staged;
use crate::grading::result::{Cost, Graded, format_points, format_score};

/// The tokens and plain elements that every page is styled with.
pub const THEME: &str = include_str!("theme.css");
const STYLES: [&str; 4] = [
    THEME,
    include_str!("findings.css"),
    include_str!("panes.css"),
    include_str!("style.css"),
];
const MODULES: [&str; 2] = [include_str!("panes.js"), include_str!("player.js")];

/// A page stays below this. What does not fit is halved until it does.
const MOST_BYTES: usize = 1_000_000;
const MOST_STEPS: u64 = 2048;
/// A replay after the first gets this part of the steps.
const FURTHER_SHARE: u64 = 8;

/// Whom a page of feedback is for.
#[derive(Clone, Debug, Default)]
pub struct Addressee {
    pub name: Option<String>,
    /// Lines that stand under the score, such as on lateness.
    pub remarks: Vec<String>,
}

#[derive(Template)]
#[template(path = "report/html/page.html", config = "src/askama.toml")]
struct Page<'a> {
    graded: &'a Graded,
    invocation: &'a [String],
    addressee: &'a Addressee,
    suspects: Suspects<'a>,
    findings: Findings<'a>,
    player: Option<Player>,
}

struct Player {
    listing: Listing,
    film: Film,
}

/// The page that a student gets: it shows nothing of a hidden test. `staged` holds the tests to
/// replay, and `invocation` is what follows `grade` in the commands that it suggests.
pub fn page(
    graded: &Graded,
    staged: Vec<Staged>,
    invocation: &[String],
    addressee: &Addressee,
) -> Result<String> {
    let graded = &graded.clone().for_student();
    let mut subjects: Vec<_> = staged.into_iter().map(Subject::new).collect();
    let mut steps = MOST_STEPS;
    loop {
        let most_findings = MOST_FINDINGS.min(steps as usize / 16).max(1);
        let page = Page {
            graded,
            invocation,
            addressee,
            suspects: Suspects::of(graded),
            findings: Findings::of(graded, Some(invocation), most_findings),
            player: Player::of(&mut subjects, steps),
        };
        // Escaping has made markup harmless; this does the same for whoever prints the file.
        let page = super::Escape::Markup.commands_in(printable(&page.render()?).into_owned());
        if page.len() < MOST_BYTES || steps == 1 {
            return Ok(page);
        }
        steps /= 2;
    }
}

/// The modules as one, so that the page needs no other file.
fn script() -> String {
    let lines = MODULES
        .iter()
        .flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

impl Player {
    fn of(subjects: &mut [Subject], steps: u64) -> Option<Self> {
        for (index, subject) in subjects.iter_mut().enumerate() {
            subject.shoot(if index == 0 {
                steps
            } else {
                steps / FURTHER_SHARE
            });
        }
        let sources = subjects.first()?.session().replay().sources();
        let shots = subjects.iter().flat_map(|subject| &subject.shots);
        let shown = shots.filter_map(|shot| shot.line.as_ref()).collect();
        let listing = Listing::of(sources, shown, steps as usize);
        let film = Film::of(subjects, &listing);
        Some(Self { listing, film })
    }
}

impl Page<'_> {
    /// Each part of a cost, with the price of one.
    fn account(&self, cost: &Cost) -> Vec<(Part, u64)> {
        let prices = &self.graded.levels;
        let each = cost.charges(prices).map(|charge| charge.each);
        Spent::of(cost, prices)
            .parts
            .into_iter()
            .zip(each)
            .collect()
    }

    fn why_this_replay(&self, player: &Player) -> Option<&'static str> {
        let reels = &player.film.reels;
        let mut failed = self
            .graded
            .tests
            .iter()
            .filter(|test| !test.passed)
            .peekable();
        match failed.peek().copied() {
            _ if reels.iter().any(|reel| !reel.passed) => None,
            None => (reels.len() > 1).then_some("The costliest visible test comes first."),
            Some(_) if failed.all(|test| test.hidden) => Some(
                "Only hidden tests fail, and those cannot be shown. What you see here is a test that passes.",
            ),
            Some(_) => Some(
                "The tests that fail could not start. What you see here is a test that passes.",
            ),
        }
    }

    /// The words after `grade` that open the stepper on the very input of a replay.
    fn debug_command(&self, reel: &Reel) -> Option<String> {
        let has_seed = self.invocation.iter().any(|word| word == "--seed");
        let test = ["--test".to_owned(), reel.test.clone()];
        let test = test
            .iter()
            .filter(|_| !outline::is_own_case(self.invocation));
        let words = shell_words(self.invocation.iter().chain(test));
        (has_seed || !reel.is_reseeded).then(|| format!("debug {words}"))
    }
}
