//! What an include or a link may reach on the disk: the submission's own files, and nothing else.

use std::path::{Component, Path, PathBuf, Prefix};

use super::reads::Reads;
use crate::asm::Includes;
use crate::lab::{Lab, Origin};
use crate::text::plain_bytes;

/// Where a course keeps what students must not see.
const COURSE_FOLDERS: [&str; 2] = ["labs", "solutions"];
const ENTRY_LABELS: [&str; 3] = ["main", "_start", "__start"];

pub(crate) struct OwnFolder {
    folder: PathBuf,
    reads: Reads,
    /// The lab's spec, the files that it names, and its solution.
    lab_files: Vec<PathBuf>,
    /// Labels that mark a file as someone's answer. Empty if the folder is surely one student's.
    answer_labels: Vec<String>,
}

impl OwnFolder {
    /// The folder in which the submission's files are `names`.
    pub(crate) fn new(folder: &Path, names: &[PathBuf], reads: &Reads, lab: Option<&Lab>) -> Self {
        let shared = lab.filter(|lab| may_hold_classmates(folder, names, lab));
        Self {
            folder: folder.join("."),
            reads: reads.clone(),
            lab_files: lab.map(lab_files).unwrap_or_default(),
            answer_labels: shared.map(answer_labels).unwrap_or_default(),
        }
    }

    fn is_an_answer(&self, saved: &[u8]) -> bool {
        let defines = |line: &[u8]| {
            let label = line
                .split(|&byte| byte == b':')
                .next()
                .filter(|label| label.len() < line.len());
            let label = label.unwrap_or_default().trim_ascii();
            self.answer_labels
                .iter()
                .any(|known| known.as_bytes() == label)
        };
        !self.answer_labels.is_empty()
            && plain_bytes(saved).split(|&byte| byte == b'\n').any(defines)
    }
}

impl Includes for OwnFolder {
    fn read(&self, path: &str) -> Option<Vec<u8>> {
        if leaves_the_disks(Path::new(path)) {
            return None;
        }
        // Every check is made on the path that links lead to.
        let folder = self.folder.canonicalize().ok()?;
        let wanted = folder.join(path);
        let file = wanted
            .canonicalize()
            .inspect_err(|_| self.reads.missed(&wanted))
            .ok()?;
        let inside = file.strip_prefix(&folder).ok()?;
        let barred = |part: &std::ffi::OsStr| {
            let part = part.to_string_lossy().to_lowercase();
            part.starts_with('.') || part.ends_with(".toml") || COURSE_FOLDERS.contains(&&*part)
        };
        let of_the_lab = |known: &PathBuf| known.canonicalize().is_ok_and(|known| known == file);
        if inside.iter().any(barred) || self.lab_files.iter().any(of_the_lab) || !file.is_file() {
            return None;
        }
        self.reads
            .read(&file)
            .ok()
            .filter(|saved| !self.is_an_answer(saved))
    }
}

/// On Windows, merely looking up `\\host\share` logs in to that host.
fn leaves_the_disks(path: &Path) -> bool {
    let first = path.components().next();
    matches!(first, Some(Component::Prefix(start)) if !matches!(start.kind(), Prefix::Disk(_)))
}

/// `class/s01.s` may lie among other students' files. `s01/lab3.s` and `./mine.s` do not.
fn may_hold_classmates(folder: &Path, names: &[PathBuf], lab: &Lab) -> bool {
    let stem = |name: &Path| name.file_stem().map(|stem| stem.to_ascii_lowercase());
    let expected = |name: &PathBuf| {
        let mut starters = lab.starters.iter();
        starters.any(|starter| stem(Path::new(&starter.name)) == stem(name))
    };
    let here = folder.join(".").canonicalize().ok() == Path::new(".").canonicalize().ok();
    !here && !names.iter().any(expected)
}

fn answer_labels(lab: &Lab) -> Vec<String> {
    let steps = lab.spec.tests.iter().flat_map(|test| &test.steps);
    let called = steps.filter_map(|step| step.call.as_ref().map(|label| label.item.clone()));
    called.chain(ENTRY_LABELS.map(String::from)).collect()
}

pub(crate) fn lab_files(lab: &Lab) -> Vec<PathBuf> {
    let Origin::File(spec) = &lab.origin else {
        return Vec::new();
    };
    let named = lab.attachments.keys().map(|name| spec.with_file_name(name));
    named
        .chain(solution_files(lab))
        .chain([spec.clone()])
        .collect()
}

pub(crate) fn solution_files(lab: &Lab) -> impl Iterator<Item = PathBuf> {
    let solution = lab.solution().into_iter().flatten();
    solution.map(|file| PathBuf::from(file.name))
}
