//! The program that a file is a part of: its lab or ISA, and its other files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::finding::Found;
use crate::asm::{Includes, Role, SourceFile};
use crate::cli::files::{Files, solution_files};
use crate::editor::{Editor, source_file};
use crate::grading::Submission;
use crate::isa;
use crate::lab::{Lab, Origin};
use crate::report::with_slashes;
use crate::text::plain_text;

pub(crate) struct Project {
    /// `None` if the ISA is unknown.
    pub editor: Option<Editor>,
    pub lab: Option<Arc<Lab>>,
    /// Why there is no lab or no ISA, where the user should know.
    pub notice: Option<String>,
    /// That of the file for which it was found.
    pub name: String,
    /// `None` for a text that is in no file.
    files: Option<(Files, Arc<dyn Includes>)>,
}

/// The texts that the editor holds, by their names in a project.
pub(crate) type Buffers = BTreeMap<String, SourceFile>;

impl Project {
    /// `path` is a bare name if the text is in no file.
    pub(crate) fn new(path: &Path, found: Found) -> Self {
        let broken = |error, isa: Option<_>| {
            let notice = format!("this file's lab cannot be used: {error}");
            (isa.map(Editor::for_isa), None, Some(notice))
        };
        let (editor, lab, notice) = match found {
            Found::Lab(lab) => match Editor::for_lab(&lab) {
                Ok(editor) => (Some(editor), Some(Arc::<Lab>::from(lab)), None),
                Err(error) => broken(error, isa::named(&lab.spec.isa)),
            },
            Found::BrokenLab(error, isa) => broken(error, isa),
            Found::Isa(isa) => (Some(Editor::for_isa(isa)), None, None),
            Found::Nothing => (None, None, Some(how_to_name_an_isa())),
        };
        let files = path.is_absolute().then(|| files_of(path, lab.as_deref()));
        let files = files.flatten().map(|files| {
            let includes = files.own_folder(lab.as_deref());
            (files, includes)
        });
        let mut project = Self {
            editor,
            lab,
            notice,
            name: String::new(),
            files,
        };
        project.name = project.name_of(path).unwrap_or_else(|| with_slashes(path));
        project
    }

    pub(crate) fn name_of(&self, path: &Path) -> Option<String> {
        let (files, _) = self.files.as_ref()?;
        path.strip_prefix(&files.folder).ok().map(with_slashes)
    }

    /// Where a file of the student's lies.
    pub(crate) fn path_of(&self, name: &str) -> Option<PathBuf> {
        Some(self.files.as_ref()?.0.folder.join(name))
    }

    /// Where a file of `support` lies, unless the spec itself holds it.
    pub(crate) fn support_path(&self, name: &str) -> Option<PathBuf> {
        let lab = self
            .lab
            .as_ref()
            .filter(|lab| lab.attachments.contains_key(name))?;
        match &lab.origin {
            Origin::File(spec) => Some(spec.with_file_name(name)),
            _ => None,
        }
    }

    /// Its files as the editor has them, or else as `grade` would read them.
    pub(crate) fn submission(&self, buffers: Buffers) -> Submission {
        let Some((files, on_disk)) = &self.files else {
            return Submission {
                files: buffers.into_values().collect(),
                includes: None,
            };
        };
        let unit = |name: &PathBuf| {
            let alone = Files {
                names: vec![name.clone()],
                ..files.clone()
            };
            let saved = || alone.read(self.lab.as_deref()).ok()?.files.pop();
            buffers.get(&with_slashes(name)).cloned().or_else(saved)
        };
        let files = files.names.iter().filter_map(unit).collect();
        let on_disk = on_disk.clone();
        Submission {
            files,
            includes: Some(Arc::new(Overlay { on_disk, buffers })),
        }
    }
}

/// An open file reads as the editor has it, but only if grading could include it.
struct Overlay {
    on_disk: Arc<dyn Includes>,
    buffers: Buffers,
}

impl Includes for Overlay {
    fn read(&self, path: &str) -> Option<Vec<u8>> {
        let saved = self.on_disk.read(path)?;
        Some(
            self.buffers
                .get(path)
                .map_or(saved, |open| open.text.to_vec()),
        )
    }
}

/// A buffer as a file to grade. Where it is what the disk holds, the saved bytes count, since
/// their encoding settles what a string's bytes are.
pub(crate) fn as_saved(name: &str, text: &str, path: &Path) -> SourceFile {
    match saved_as(path, text) {
        Some(saved) => SourceFile::new(name, Role::Submission, &saved),
        None => source_file(name, text),
    }
}

pub(crate) fn is_saved(path: &Path, text: &str) -> bool {
    saved_as(path, text).is_some()
}

fn saved_as(path: &Path, text: &str) -> Option<Vec<u8>> {
    let saved = (path.is_absolute() && path.is_file()).then(|| std::fs::read(path))?;
    saved
        .ok()
        .filter(|saved| plain_text(saved) == plain_text(text.as_bytes()))
}

fn files_of(path: &Path, lab: Option<&Lab>) -> Option<Files> {
    let solution: Vec<_> = lab.into_iter().flat_map(solution_files).collect();
    let submit: Vec<_> = (lab.iter().flat_map(|lab| &lab.spec.submit))
        .map(|name| PathBuf::from(&name.item))
        .collect();
    let mut files = Files::named(&[path.to_owned()]).ok()?;
    if let Some(own) = submit.iter().find(|name| path.ends_with(name)) {
        files.folder = path.ancestors().nth(own.components().count())?.to_owned();
        files.names = submit;
    } else if solution.iter().any(|file| file == path) {
        files = Files::named(&solution).ok()?;
    }
    Some(files)
}

fn how_to_name_an_isa() -> String {
    let names: Vec<_> = isa::ALL.iter().map(|isa| isa.name()).collect();
    format!(
        "no lab is named like this file, so its ISA is unknown. Start it with a comment that says \
         `grade: LAB`, `grade: ISA` or `grade: ISA DIALECT`; the ISAs are {}",
        names.join(", ")
    )
}
