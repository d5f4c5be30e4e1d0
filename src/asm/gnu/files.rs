//! `.include` and `.import`.

use super::driver::{Driver, Leaving};
use super::words::Words;
use crate::asm::{FileId, Parsed, Problem, SourceFile, file_name};

impl Driver<'_> {
    /// Reads another file as if it stood here.
    pub(super) fn include(&mut self, words: Words) -> Parsed<()> {
        let path = self.path(words)?;
        self.include_path(&path)
    }

    pub(super) fn include_path(&mut self, path: &str) -> Parsed<()> {
        let file = self.find(path)?;
        self.read_included(file, path)
    }

    pub(super) fn read_included(&mut self, file: FileId, path: &str) -> Parsed<()> {
        if self.open_files.contains(&file) {
            return Err(Problem::new(format!("`{path}` includes itself")));
        }
        let included = self.sources.file(file);
        let role = included.role;
        if !self.afford(included.line_count() as usize + 1, included.text.len()) {
            return Ok(());
        }
        if self.builder.begin_include(file, role)? {
            self.read_borrowed(file);
        } else {
            self.read_file(file, self.origin.in_macro.and(Some(self.origin.loc)));
        }
        Ok(())
    }

    /// Reads a file of the lab in its own style, for its macros and constants alone.
    fn read_borrowed(&mut self, file: FileId) {
        let style = self.target.begin_unit(self.sources.file(file));
        let style = std::mem::replace(&mut self.style, style);
        let history = std::mem::take(&mut self.history);
        self.read_file(file, None);
        self.builder.end_loan();
        (self.style, self.history) = (style, history);
        (self.leaving, self.list) = (Leaving::No, None);
    }

    /// Adds a file as a unit with labels of its own, as Venus does, unless it is one already.
    pub(super) fn import(&mut self, words: Words) -> Parsed<()> {
        let path = self.path(words)?;
        if self.units_named(&path).next().is_none() {
            let file = self.find(&path)?;
            if !self.units.contains(&file) {
                self.units.push(file);
            }
        }
        Ok(())
    }

    fn path(&mut self, words: Words) -> Parsed<String> {
        let path = self.cursor(words, 1).word("a file's name")?;
        Ok(String::from_utf8_lossy(path).into_owned())
    }

    pub(super) fn find(&mut self, path: &str) -> Parsed<FileId> {
        // Each search may go to the disk, so a file of nothing else must not get far.
        const COST_IN_LINES: usize = 100;
        self.afford(COST_IN_LINES, 0);
        let from = self.origin.in_macro.unwrap_or(self.origin.loc).file;
        self.sources.include(from, path).map_err(Problem::new)
    }

    /// The units with this name, in whatever folder.
    fn units_named(&self, path: &str) -> impl Iterator<Item = &SourceFile> {
        let units = self.sources.units().map(|unit| self.sources.file(unit));
        units.filter(move |unit| file_name(&unit.name).eq_ignore_ascii_case(file_name(path)))
    }
}
