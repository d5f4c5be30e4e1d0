//! A folder of results. Files are made aside and moved in only when all are whole, and a file is
//! replaced only if it is still, byte for byte, what an earlier run wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use flate2::CrcWriter;
use rayon::prelude::*;

use super::lock::lock;
use super::quoting::listing;
use crate::report::file::write_atomic;

/// Holds the list of what was written, the lock, and the files in the making.
const STATE: &str = ".grade-output";

/// Stands in the folder from the first move to the last, and so stays if the process is killed.
const UNFINISHED: &str = "GRADE-UNFINISHED.txt";
const UNFINISHED_TEXT: &str = "grade was stopped while it moved its files into this folder, so \
    some are missing or old.\nUse none of them. Run the same command again.\n";

/// Held while files are moved in, so that Ctrl-C waits for the last of them.
static MOVING: Mutex<()> = Mutex::new(());

/// Where files are being made, for Ctrl-C to remove.
static ASIDES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A file's length and checksum.
type Stamp = (u32, u32);

pub struct Output {
    folder: PathBuf,
    /// What each file may hold if it is ours. An interrupted run leaves two stamps.
    ours: BTreeMap<String, Vec<Stamp>>,
    made: Mutex<BTreeMap<String, (PathBuf, Stamp)>>,
    _lock: File,
}

impl Output {
    /// Whether `grade` has written results into `folder`.
    pub(crate) fn lies_at(folder: &Path) -> bool {
        folder.join(STATE).is_dir()
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let open = || -> Result<Self> {
            let state = folder.join(STATE);
            fs::create_dir_all(&state)?;
            let held = File::create(state.join("lock"))?;
            // Some network disks have no locks, which is no reason to stop.
            let busy = matches!(held.try_lock(), Err(fs::TryLockError::WouldBlock));
            ensure!(!busy, "another run of grade is writing there");
            let list = fs::read(state.join("written.json")).unwrap_or_default();
            let mut ours: BTreeMap<String, _> = serde_json::from_slice(&list).unwrap_or_default();
            ours.retain(|name, _| is_within(name));
            let output = Self {
                folder: folder.to_owned(),
                ours,
                made: Mutex::default(),
                _lock: held,
            };
            fs::remove_dir_all(output.aside()).ok();
            fs::create_dir(output.aside())?;
            Ok(output)
        };
        open().with_context(|| format!("cannot write to {}", folder.display()))
    }

    /// Where files are made: on the same disk, and removed however the run ends.
    pub(crate) fn aside(&self) -> PathBuf {
        self.folder.join(STATE).join("partial")
    }

    /// Where the last whole run's files from the top of the folder wait until all is moved in.
    fn retired(&self) -> PathBuf {
        self.folder.join(STATE).join("retired")
    }

    /// Makes Ctrl-C end the process with the folder wholly as it was, or wholly new.
    pub(crate) fn guard_against_interrupts(&self) {
        const INTERRUPTED: i32 = 130;
        lock(&ASIDES).push(self.aside());
        let handler = || {
            let _moving = lock(&MOVING);
            for aside in lock(&ASIDES).iter() {
                // Renamed first, since other threads are still adding to it.
                let abandoned = aside.with_extension("abandoned");
                fs::rename(aside, &abandoned).ok();
                fs::remove_dir_all(&abandoned).ok();
            }
            std::process::exit(INTERRUPTED);
        };
        // Without the handler no file is damaged either: the next run only has more to tidy.
        ctrlc::set_handler(handler).ok();
    }

    /// Fails if writing these files would lose anybody's work. Otherwise gives their stamps.
    pub fn check<'a>(
        &self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<Option<Stamp>>> {
        let (mut stamps, mut foreign) = (Vec::new(), Vec::new());
        for name in names {
            ensure!(
                !is_at_top(name) || !is_held_open(&self.folder.join(name)),
                "{} is open in another program; close it, and run this again",
                self.folder.join(name).display()
            );
            match self.present(name) {
                Ok(stamp) => stamps.push(stamp),
                Err(path) => foreign.push(path.display().to_string()),
            }
        }
        if !foreign.is_empty() {
            bail!(
                "{} would be overwritten, and grade did not write what is there; \
                 move it away, or choose another --out",
                listing(&foreign)
            );
        }
        Ok(stamps)
    }

    /// What the last whole run wrote under `name`.
    pub fn earlier(&self, name: &str) -> Option<Vec<u8>> {
        if let Ok(retired) = fs::read(self.retired().join(name)) {
            return Some(retired);
        }
        self.present(name).ok()??;
        fs::read(self.folder.join(name)).ok()
    }

    /// Whether all that the last run wrote is still there, and it finished.
    pub(crate) fn is_intact(&self) -> bool {
        let is_there = |(name, stamps): (&String, &Vec<Stamp>)| match is_at_top(name) {
            true => matches!(self.present(name), Ok(Some(_))),
            false => fs::metadata(self.folder.join(name))
                .is_ok_and(|file| stamps.iter().any(|it| it.0 == file.len() as u32)),
        };
        !self.folder.join(UNFINISHED).exists() && self.ours.iter().all(is_there)
    }

    pub fn add(&self, name: &str, content: &[u8]) -> Result<()> {
        self.add_with(name, |out| out.write_all(content))
    }

    pub(crate) fn add_with(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        ensure!(is_within(name), "`{name}` lies outside the output folder");
        let make = || -> io::Result<()> {
            let builder = tempfile::Builder::new();
            let made = builder.make_in(self.aside(), |path| File::create_new(path))?;
            let (file, path) = made.keep()?;
            let mut out = CrcWriter::new(BufWriter::new(file));
            write(&mut out)?;
            out.flush()?;
            let stamp = (out.crc().amount(), out.crc().sum());
            lock(&self.made).insert(name.to_owned(), (path, stamp));
            Ok(())
        };
        make().with_context(|| format!("cannot write {}", self.folder.join(name).display()))
    }

    /// Moves every new file in, and removes those of earlier runs for which `is_stale` holds.
    /// The files at the top sum up the rest, so the old leave first and the new come last.
    pub(crate) fn commit(self, is_stale: impl Fn(&str) -> bool) -> Result<()> {
        let _moving = lock(&MOVING);
        self.move_in(self.checked()?, &is_stale)
    }

    /// Commits `parts`, and then this folder, which sums them up. If one may not be, none is.
    pub(crate) fn commit_after(
        self,
        parts: Vec<Self>,
        is_stale: impl Fn(&str) -> bool + Sync,
    ) -> Result<()> {
        let _moving = lock(&MOVING);
        let own = self.checked()?;
        let checked = parts.par_iter().map(Self::checked);
        let checked = checked.collect::<Result<Vec<_>>>()?;
        write_atomic(&self.folder.join(UNFINISHED), UNFINISHED_TEXT.as_bytes())
            .with_context(|| format!("cannot write to {}", self.folder.display()))?;
        let each = parts.par_iter().zip(checked);
        each.try_for_each(|(part, checked)| part.move_in(checked, &is_stale))?;
        self.move_in(own, &is_stale)
    }

    /// The stamp of what stands in the place of each new file.
    fn checked(&self) -> Result<Vec<Option<Stamp>>> {
        self.check(lock(&self.made).keys().map(String::as_str))
    }

    fn move_in(&self, present: Vec<Option<Stamp>>, is_stale: &dyn Fn(&str) -> bool) -> Result<()> {
        let made = std::mem::take(&mut *lock(&self.made));
        let commit = || -> io::Result<()> {
            let mut ours = self.ours.clone();
            for (name, (_, stamp)) in &made {
                ours.entry(name.clone()).or_default().push(*stamp);
            }
            self.record(&ours)?;
            let folders = made.keys().filter_map(|name| Path::new(name).parent());
            for folder in folders.collect::<BTreeSet<_>>() {
                fs::create_dir_all(self.folder.join(folder))?;
            }
            write_atomic(&self.folder.join(UNFINISHED), UNFINISHED_TEXT.as_bytes())?;
            let is_replaced = |name: &&String| made.contains_key(*name) || is_stale(name);
            let old_tops = self.ours.keys().filter(|name| is_at_top(name));
            for name in old_tops.filter(is_replaced) {
                self.retire(name)?;
            }
            for name in self.ours.keys() {
                if !made.contains_key(name) && is_stale(name) {
                    if let Ok(Some(_)) = self.present(name) {
                        fs::remove_file(self.folder.join(name))?;
                    }
                    ours.remove(name);
                }
            }
            let mut moves: Vec<_> = made.iter().zip(present).collect();
            moves.sort_by_key(|((name, _), _)| is_at_top(name));
            for ((name, (path, stamp)), present) in moves {
                // Replacing a file is slow on some disks, and most of a regrade changes nothing.
                if present != Some(*stamp) || is_at_top(name) {
                    fs::rename(path, self.folder.join(name))?;
                }
                ours.insert(name.clone(), vec![*stamp]);
            }
            self.record(&ours)?;
            fs::remove_dir_all(self.retired()).ok();
            fs::remove_file(self.folder.join(UNFINISHED))
        };
        commit().with_context(|| format!("cannot write to {}", self.folder.display()))
    }

    fn retire(&self, name: &str) -> io::Result<()> {
        let (path, retired) = (self.folder.join(name), self.retired().join(name));
        match self.present(name) {
            Ok(Some(_)) if retired.exists() => fs::remove_file(path),
            Ok(Some(_)) => {
                fs::create_dir_all(self.retired()).and_then(|()| fs::rename(path, retired))
            }
            _ => Ok(()),
        }
    }

    /// The stamp of our file at `name`, none if nothing is there, or the path of somebody else's.
    fn present(&self, name: &str) -> Result<Option<Stamp>, PathBuf> {
        let path = self.folder.join(name);
        let stamp = match fs::symlink_metadata(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Ok(found) if found.is_file() => stamp(&path).ok(),
            _ => None,
        };
        let is_ours = |stamp: &Stamp| self.ours.get(name).is_some_and(|it| it.contains(stamp));
        stamp.filter(is_ours).map(Some).ok_or(path)
    }

    fn record(&self, ours: &BTreeMap<String, Vec<Stamp>>) -> io::Result<()> {
        let path = self.folder.join(STATE).join("written.json");
        write_atomic(&path, &serde_json::to_vec(ours)?)
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        let _moving = lock(&MOVING);
        fs::remove_dir_all(self.aside()).ok();
    }
}

fn is_at_top(name: &str) -> bool {
    !name.contains('/')
}

/// Windows cannot replace a sheet that Excel has open, and finding that out halfway is too late.
fn is_held_open(path: &Path) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    let opened = || File::options().append(true).open(path);
    cfg!(windows) && opened().is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
}

fn is_within(name: &str) -> bool {
    let mut parts = Path::new(name).components();
    parts.all(|part| matches!(part, std::path::Component::Normal(_)))
}

fn stamp(path: &Path) -> io::Result<Stamp> {
    let mut sink = CrcWriter::new(io::sink());
    io::copy(&mut File::open(path)?, &mut sink)?;
    Ok((sink.crc().amount(), sink.crc().sum()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 4] = ["class.html", "feedback/a", "feedback/b", "grades.csv"];

    fn made(folder: &Path, content: &str) -> Output {
        let output = Output::open(folder).unwrap();
        for name in NAMES {
            output.add(name, content.as_bytes()).unwrap();
        }
        output
    }

    #[test]
    fn a_move_that_stops_anywhere_shows_and_never_leaves_old_grades() {
        for last in NAMES {
            let scratch = tempfile::tempdir().unwrap();
            let folder = scratch.path();
            let read = |name| fs::read_to_string(folder.join(name)).ok();
            made(folder, "old").commit(|_| false).unwrap();
            for _ in 0..2 {
                let output = made(folder, "new");
                // Feedback that is new already is not moved again, and the grades then stop it.
                for lost in BTreeSet::from([last, "grades.csv"]) {
                    fs::remove_file(&lock(&output.made)[lost].0).unwrap();
                }
                output.commit(|_| false).unwrap_err();
                assert!(read(UNFINISHED).is_some() && read("grades.csv").is_none());
                assert_ne!(read("class.html").as_deref(), Some("old"));
            }
            let output = made(folder, "newer");
            assert_eq!(output.earlier("grades.csv").unwrap(), b"old");
            output.commit(|_| false).unwrap();
            assert_eq!(read(UNFINISHED), None);
            assert!(NAMES.iter().all(|name| read(name).unwrap() == "newer"));
            assert_eq!(made(folder, "").earlier("grades.csv").unwrap(), b"newer");
        }
    }
}
