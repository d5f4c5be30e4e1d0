//! `grade batch`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use jiff::tz::TimeZone;

use super::jobs::Jobs;
use crate::batch::time::{self, Written};
use crate::batch::{
    self, Adjustments, Amount, Deadline, Enrolment, Feedback, Gradebook, Job, Layout, Policy,
    Roster, Rules, Worksheet, summary,
};
use crate::cli::files::{lab_files, links};
use crate::cli::{labs, platform, terminal};
use crate::grading::Grader;
use crate::lab::{Lab, Origin};
use crate::report::platform::Platform;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A path to a .toml file, a name in ./labs, or a built-in lab
    lab: String,
    /// Folders, zips or tars: a platform's download, or one file or subfolder for each student.
    /// Of several, each student's latest attempt counts
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The folder for grades.csv, results.json, class.html and the feedback
    #[arg(long, value_name = "DIR", required_unless_present = "single")]
    out: Option<PathBuf>,
    /// A table of the class, to add those who sent nothing
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// A sheet from Canvas, Moodle, Blackboard or Brightspace, of which a filled copy is written
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column for this lab [default: found by the lab's name or title]
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
    /// What a full score is worth in the gradebook [default: the column's maximum]
    #[arg(long, value_name = "N", requires = "gradebook")]
    points: Option<f64>,
    /// Your sheet of changes to marks, by `id`: add, score, due, submitted, file and comment
    #[arg(long, value_name = "FILE")]
    adjust: Option<PathBuf>,
    /// Give 0 to those who sent nothing
    #[arg(long)]
    zero_missing: bool,
    /// The form of each student's feedback
    #[arg(long, value_name = "FORM", default_value = "text")]
    feedback: Feedback,
    /// Where the submissions come from [default: found by their names]
    #[arg(long)]
    layout: Option<Layout>,
    /// Choose other random inputs than the lab's own seed does
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Name no line at fault, which is much quicker. No mark changes
    #[arg(long)]
    no_suspects: bool,
    #[command(flatten)]
    jobs: Jobs,
    /// Take PATH as one student's upload, and print its result for a platform
    #[arg(long, value_name = "PLATFORM", conflicts_with_all = ["out", "roster", "gradebook", "layout", "feedback", "adjust", "zero_missing", "due"])]
    single: Option<Platform>,
    #[command(flatten)]
    late: Late,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Late work")]
struct Late {
    /// The last minute that is on time, as in "2031-03-04 23:59"
    #[arg(long, value_name = "TIME")]
    due: Option<Written>,
    /// The course's time zone, as in America/New_York
    #[arg(long, requires = "due", value_parser = time::zone)]
    zone: Option<TimeZone>,
    /// The zone of the download's times, where it names none [default: the course's]
    #[arg(long, value_name = "ZONE", requires = "due", value_parser = time::zone)]
    download_zone: Option<TimeZone>,
    /// What each day begun costs: points, "10%" of the score, or "10% of max"
    #[arg(long, value_name = "AMOUNT", requires = "due")]
    late_per_day: Option<Amount>,
    /// What any lateness costs, once
    #[arg(long, value_name = "AMOUNT", requires = "due")]
    late_flat: Option<Amount>,
    /// Minutes past the due time, or past the end of a day, that do not count
    #[arg(long, value_name = "MINUTES", requires = "due")]
    late_slack: Option<u16>,
    /// Work that is more days late than this earns nothing
    #[arg(long, value_name = "DAYS", requires = "due")]
    late_cutoff: Option<u32>,
}

impl Late {
    fn deadline(&self) -> Result<Option<Deadline>> {
        let policy = Policy {
            per_day: self.late_per_day,
            flat: self.late_flat,
            slack_minutes: self.late_slack.unwrap_or(0),
            cutoff_days: self.late_cutoff,
            ..Policy::default()
        };
        let (zone, download_zone) = (self.zone.as_ref(), self.download_zone.as_ref());
        let deadline = self
            .due
            .as_ref()
            .map(|due| Deadline::new(due, zone, download_zone, policy));
        let complain = |why: String| {
            anyhow!(
                "cannot use --due: {}",
                why.replace("the course's", "--zone")
            )
        };
        deadline.transpose().map_err(complain)
    }
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let mut grader = labs::grader(&args.lab, args.seed)?;
    grader.lab.spec.suspects &= !args.no_suspects;
    labs::warn_if_built_in(&grader);
    match (args.single, &args.out) {
        (Some(platform), _) => {
            ensure!(args.paths.len() == 1, "--single takes one PATH");
            single(&grader, &args.paths[0], platform)
        }
        (None, out) => class(&grader, args, out.as_deref().expect("clap requires it")),
    }
}

fn single(grader: &Grader, path: &Path, platform: Platform) -> Result<ExitCode> {
    let folder = if path.is_dir() {
        Some(path)
    } else {
        path.parent()
    };
    let folder = folder.unwrap_or(Path::new(""));
    links::check_upload(folder, &grader.lab)?;
    let (mut graded, refusal) =
        batch::grade_upload(grader, path, &course_within(path, &grader.lab))?;
    if platform.is_ci() {
        let here = std::env::current_dir().unwrap_or_default();
        graded = graded.seen_from(folder.strip_prefix(here).unwrap_or(folder));
    }
    platform::deliver(platform, &graded, refusal.as_deref())
}

/// The course's own files, where a recipe has unpacked them into the student's folder.
fn course_within(upload: &Path, lab: &Lab) -> Vec<PathBuf> {
    let (Origin::File(spec), Ok(upload)) = (&lab.origin, upload.canonicalize()) else {
        return Vec::new();
    };
    if !spec
        .canonicalize()
        .is_ok_and(|spec| spec.starts_with(&upload))
    {
        return Vec::new();
    }
    let solutions = ["solutions", "../solutions"].map(|name| spec.with_file_name(name));
    let files = lab_files(lab).into_iter().chain(solutions);
    files.filter_map(|file| file.canonicalize().ok()).collect()
}

fn class(grader: &Grader, args: &Args, out: &Path) -> Result<ExitCode> {
    let names = [grader.lab.name.as_str(), &grader.lab.spec.title];
    let deadline = args.late.deadline()?;
    let roster = args.roster.as_deref().map(Roster::read).transpose()?;
    let gradebook = args.gradebook.as_deref().map(Gradebook::read).transpose()?;
    let column = |book: &Gradebook| book.column(args.column.as_deref(), args.points, names, true);
    let column = gradebook.as_ref().map(column).transpose()?;
    let exports = || args.gradebook.iter().chain(&args.roster);
    let worksheet = exports()
        .find_map(|path| Worksheet::read(path).transpose())
        .transpose()?;
    let sheet = args.adjust.as_deref().map(Adjustments::read).transpose()?;
    let (rows, remarks) = sheet
        .as_ref()
        .map(|it| it.for_lab(names))
        .unwrap_or_default();
    let job = Job {
        grader,
        enrolment: Enrolment {
            downloads: &args.paths,
            own_files: exports()
                .chain(&args.adjust)
                .chain(&args.out)
                .cloned()
                .collect(),
            layout: args.layout,
            roster: roster.as_ref(),
            worksheet: worksheet.as_ref(),
        },
        rules: Rules {
            sheet: sheet.as_ref(),
            rows,
            deadline,
            zero_missing: args.zero_missing,
        },
        gradebook: gradebook.as_ref().zip(column),
        feedback: args.feedback,
        remarks,
        out,
    };
    let outcome = args.jobs.run(|progress| batch::run(&job, progress))?;
    let mut page = terminal::page();
    summary::write(&mut page, &outcome, out);
    terminal::print(&page.finish())?;
    Ok(ExitCode::SUCCESS)
}
