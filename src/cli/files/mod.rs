//! Finds and reads the files of one submission.

pub(crate) mod links;
mod own_folder;
mod reads;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use self::links::ENDINGS;
use self::own_folder::OwnFolder;
pub(crate) use self::own_folder::{lab_files, solution_files};
use self::reads::Reads;
use crate::asm::{Includes, Role, SourceFile, Sources, file_name};
use crate::grading::Submission;
use crate::lab::{self, Lab};
use crate::report::with_slashes;

/// What Notepad makes of the usual endings.
const TEXT_ENDINGS: [&str; 3] = ["s.txt", "asm.txt", "txt"];

/// A submission's folder, and its files by their paths from there.
#[derive(Clone)]
pub(crate) struct Files {
    pub folder: PathBuf,
    pub names: Vec<PathBuf>,
    pub reads: Reads,
}

impl Files {
    /// Exactly these files. The submission's folder is that of the first.
    pub(crate) fn named(paths: &[PathBuf]) -> Result<Self> {
        let folder = paths.first().and_then(|first| first.parent());
        let folder = folder.unwrap_or(Path::new("")).to_owned();
        let name = |path: &PathBuf| match path.strip_prefix(&folder) {
            Ok(inside) => Ok(inside.to_owned()),
            Err(_) => std::path::absolute(path),
        };
        let names = paths.iter().map(name).collect::<io::Result<_>>()?;
        Ok(Self {
            folder,
            names,
            reads: Reads::default(),
        })
    }

    /// What the user means by `paths`, which may be a folder, or some of the lab's several files.
    pub(crate) fn for_lab(lab: &Lab, paths: &[PathBuf]) -> Result<Self> {
        if let [folder] = paths
            && folder.is_dir()
        {
            let found = Self::in_folder(lab, folder)?;
            if found.names.is_empty() {
                bail!(
                    "there is no {} in {}",
                    lab.starters[0].name,
                    folder.display()
                );
            }
            return Ok(found);
        }
        // The lab's own copy of a handout is the one that is used.
        let is_own = |path: &&PathBuf| !is_handout(lab, &path.to_string_lossy());
        let own: Vec<_> = paths.iter().filter(is_own).cloned().collect();
        let mut files = Self::named(if own.is_empty() { paths } else { &own })?;
        let wanted = || {
            lab.starters
                .iter()
                .map(|starter| PathBuf::from(&starter.name))
        };
        if files
            .names
            .iter()
            .all(|name| wanted().any(|known| known == *name))
        {
            let present =
                |name: &PathBuf| files.names.contains(name) || files.folder.join(name).is_file();
            files.names = wanted().filter(present).collect();
        }
        Ok(files)
    }

    /// Those of the lab's files that lie in `folder`, which may be none.
    pub(crate) fn in_folder(lab: &Lab, folder: &Path) -> Result<Self> {
        let names = if lab.spec.submit.is_empty() {
            named_after(lab, folder)?.into_iter().collect()
        } else {
            let wanted = lab
                .starters
                .iter()
                .map(|starter| PathBuf::from(&starter.name));
            wanted.filter(|name| folder.join(name).exists()).collect()
        };
        let folder = folder.to_owned();
        Ok(Self {
            folder,
            names,
            reads: Reads::default(),
        })
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.names.iter().map(|name| self.folder.join(name))
    }

    /// Reads the files. Their includes will reach nothing of `lab`.
    pub(crate) fn read(&self, lab: Option<&Lab>) -> Result<Submission> {
        Ok(Submission {
            files: self.units(lab)?,
            includes: Some(self.own_folder(lab)),
        })
    }

    /// Reads the files of a program that has no lab.
    pub(crate) fn sources(&self) -> Result<Sources> {
        Ok(Sources::new(self.units(None)?).with_includes(self.own_folder(None)))
    }

    /// What their includes may reach.
    pub(crate) fn own_folder(&self, lab: Option<&Lab>) -> Arc<dyn Includes> {
        Arc::new(OwnFolder::new(&self.folder, &self.names, &self.reads, lab))
    }

    fn units(&self, lab: Option<&Lab>) -> Result<Vec<SourceFile>> {
        let unit = |name: &PathBuf| {
            let path = self.folder.join(name);
            links::check_file(&self.folder, name, &self.reads, lab)
                .inspect_err(|_| self.reads.refused(&path))?;
            let saved = self
                .reads
                .read(&path)
                .with_context(|| format!("cannot read {}", path.display()))?;
            Ok(SourceFile::new(
                with_slashes(name),
                Role::Submission,
                &saved,
            ))
        };
        self.names.iter().map(unit).collect()
    }
}

/// Whether a file of this name, in whatever folder, is a student's copy of one in `support`.
fn is_handout(lab: &Lab, path: &str) -> bool {
    let is_among = |files: &[lab::SourceFile]| {
        let mut names = files.iter().map(|file| file_name(&file.name));
        names.any(|name| name.eq_ignore_ascii_case(file_name(path)))
    };
    is_among(&lab.support) && !is_among(&lab.starters)
}

/// The one file in `folder` that bears the lab's name, in any letter case.
fn named_after(lab: &Lab, folder: &Path) -> Result<Option<PathBuf>> {
    let entries = fs::read_dir(folder.join("."))
        .into_iter()
        .flatten()
        .flatten();
    let names: Vec<_> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| !is_handout(lab, name))
        .collect();
    let lab = &lab.name;
    let ending_in = |endings: &[&str]| {
        let wanted: Vec<_> = endings
            .iter()
            .map(|ending| format!("{lab}.{ending}"))
            .collect();
        let fits = |name: &&String| {
            wanted
                .iter()
                .any(|wanted| wanted.eq_ignore_ascii_case(name))
        };
        names
            .iter()
            .filter(fits)
            .map(String::as_str)
            .collect::<Vec<_>>()
    };
    let mut found = ending_in(&ENDINGS);
    if found.is_empty() {
        // An empty one is where a shell is about to put this very report.
        let filled = |name: &&str| fs::metadata(folder.join(name)).is_ok_and(|file| file.len() > 0);
        found = ending_in(&TEXT_ENDINGS)
            .into_iter()
            .filter(filled)
            .collect();
    }
    found.sort_unstable();
    match found.as_slice() {
        [] => Ok(None),
        [only] => Ok(Some(PathBuf::from(only))),
        [first, ..] => bail!(
            "{} could each be your answer; name one, as in `grade {lab} {first}`",
            found.join(" and ")
        ),
    }
}
