//! Finds a lab by path, in `./labs`, or among the built-in ones; and finds its solution.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path};

use super::{Lab, LabError, Mistake, Origin, SourceFile};

/// The most that a spec, or a file beside it, may hold.
const MOST_BYTES: u64 = 64 << 20;

/// Each file is named, so that labs which are added to a checkout never enter the binary.
macro_rules! practice_course {
    ($($number:literal)*) => {
        pub(super) const BUILT_IN_LABS: Folder = &[$(practice_course!("labs", $number, ".toml")),*];
        const BUILT_IN_SOLUTIONS: Folder = &[$(practice_course!("solutions", $number, ".s")),*];
    };
    ($folder:literal, $number:literal, $ending:literal) => {(
        concat!("lab", $number, $ending),
        include_bytes!(concat!("../../", $folder, "/lab", $number, $ending)),
    )};
}

practice_course!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32);

/// The name and bytes of each file.
type Folder = &'static [(&'static str, &'static [u8])];

pub(super) fn built_in(folder: Folder, name: &str) -> io::Result<Vec<u8>> {
    let file = folder.iter().find(|(known, _)| *known == name);
    Ok(file.ok_or(io::ErrorKind::NotFound)?.1.to_vec())
}

fn built_in_names(folder: Folder) -> Vec<String> {
    folder.iter().map(|&(name, _)| name.to_owned()).collect()
}

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?
        .take(MOST_BYTES + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(io::Error::other(format!(
            "it is larger than {} MiB",
            MOST_BYTES >> 20
        )));
    }
    Ok(bytes)
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect()
}

/// The name of each lab in `./labs` and of each built-in one, with `lab2` before `lab10`.
pub fn all_labs() -> Vec<String> {
    let built_in = built_in_names(BUILT_IN_LABS);
    let files = names_in(Path::new("labs")).into_iter().chain(built_in);
    let names = files.filter_map(|file| file.strip_suffix(".toml").map(String::from));
    let names: BTreeSet<_> = names
        .filter(|name| !name.starts_with('.') && !name.contains('/'))
        .collect();
    let mut names = Vec::from_iter(names);
    names.sort_by_cached_key(|name| {
        let (word, rest) = name.split_at(
            name.find(|c: char| c.is_ascii_digit())
                .unwrap_or(name.len()),
        );
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next();
        (
            word.to_owned(),
            digits.and_then(|digits| digits.parse::<u64>().ok()),
        )
    });
    names
}

/// A course's own labs, which the built-in ones should not crowd; with none, the built-in ones.
pub fn course_labs() -> Vec<String> {
    let is_own = |name: &String| Path::new(&format!("labs/{name}.toml")).exists();
    let (own, built_in): (Vec<_>, _) = all_labs().into_iter().partition(is_own);
    if own.is_empty() { built_in } else { own }
}

impl Lab {
    /// Loads `wanted`: a path to a `.toml` file, a name in `./labs`, or a built-in lab.
    pub fn find(wanted: &str) -> Result<Self, LabError> {
        let is_path = wanted.to_lowercase().ends_with(".toml");
        let file = if is_path {
            wanted.to_owned()
        } else {
            format!("{wanted}.toml")
        };
        let local = Path::new("labs").join(&file);
        if is_path && Path::new(wanted).exists() {
            Self::open(Path::new(wanted))
        } else if local.is_file() {
            Self::open(&local)
        } else if is_path {
            Self::open(Path::new(wanted))
        } else if let Ok(bytes) = built_in(BUILT_IN_LABS, &file) {
            Self::parse(wanted, Origin::BuiltIn, &bytes)
        } else {
            let unknown = Mistake::new(format!("there is no lab named `{wanted}`"));
            let unknown = unknown
                .help("`grade list` shows the labs")
                .suggest(wanted, all_labs());
            Err(LabError::plain(wanted, unknown))
        }
    }

    /// Loads the spec at `path`.
    pub fn open(path: &Path) -> Result<Self, LabError> {
        let bytes = read(path).map_err(|error| {
            let file = path.display().to_string();
            let mistake = Mistake::new(format!("cannot read {file}: {error}"));
            LabError::plain(file, mistake)
        })?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::parse(&name, Origin::File(path.to_owned()), &bytes)
    }

    pub(super) fn built_in_solution(&self) -> Result<Vec<SourceFile>, LabError> {
        let names = built_in_names(BUILT_IN_SOLUTIONS);
        self.solution_among(Path::new("solutions"), &names, |name| {
            built_in(BUILT_IN_SOLUTIONS, name)
        })
    }

    pub(super) fn solution_near(&self, spec: &Path) -> Result<Vec<SourceFile>, LabError> {
        let labs = spec.parent().unwrap_or(Path::new(""));
        let above = match labs.components().next_back() {
            Some(Component::Normal(_)) => labs.with_file_name("solutions"),
            _ => labs.join("../solutions"),
        };
        // A spec that lies in no `labs` folder may have `solutions` beside it.
        for folder in [labs.join("solutions"), above] {
            let inner = names_in(&folder.join(&self.name)).into_iter();
            let mut names = names_in(&folder);
            names.retain(|name| *name != self.name);
            names.extend(inner.map(|name| format!("{}/{name}", self.name)));
            let files = self.solution_among(&folder, &names, |name| read(&folder.join(name)))?;
            if !files.is_empty() {
                return Ok(files);
            }
        }
        Ok(Vec::new())
    }
}
