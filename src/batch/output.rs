//! A folder of results. Files are made aside and moved in only when all are whole, and a file is
//! replaced only if it is still, byte for byte, what an earlier run wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use flate2::CrcWriter;

use super::intake::entry::lock;
use super::row::listing;
use crate::report::file::write_atomic;

/// Holds the list of what was written, the lock, and the files in the making.
const STATE: &str = ".grade-output";

/// Held while files are moved in, so that Ctrl-C waits for the last of them.
static MOVING: Mutex<()> = Mutex::new(());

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
    pub fn lies_at(folder: &Path) -> bool {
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
    pub fn aside(&self) -> PathBuf {
        self.folder.join(STATE).join("partial")
    }

    /// Makes Ctrl-C end the process with the folder wholly as it was, or wholly new.
    pub fn guard_against_interrupts(&self) {
        const INTERRUPTED: i32 = 130;
        let aside = self.aside();
        let handler = move || {
            let _moving = lock(&MOVING);
            // Renamed first, since other threads are still adding to it.
            let abandoned = aside.with_extension("abandoned");
            fs::rename(&aside, &abandoned).ok();
            fs::remove_dir_all(&abandoned).ok();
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

    /// What the last run wrote under `name`.
    pub fn earlier(&self, name: &str) -> Option<Vec<u8>> {
        self.present(name).ok()??;
        fs::read(self.folder.join(name)).ok()
    }

    pub fn add(&self, name: &str, content: &[u8]) -> Result<()> {
        self.add_with(name, |out| out.write_all(content))
    }

    pub fn add_with(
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
    pub fn commit(self, is_stale: impl Fn(&str) -> bool) -> Result<()> {
        let _moving = lock(&MOVING);
        let made = std::mem::take(&mut *lock(&self.made));
        let present = self.check(made.keys().map(String::as_str))?;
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
            for name in self.ours.keys() {
                if !made.contains_key(name) && is_stale(name) {
                    if let Ok(Some(_)) = self.present(name) {
                        fs::remove_file(self.folder.join(name))?;
                    }
                    ours.remove(name);
                }
            }
            for ((name, (path, stamp)), present) in made.iter().zip(present) {
                // Replacing a file is slow on some disks, and most of a regrade changes nothing.
                if present != Some(*stamp) || !name.contains('/') {
                    fs::rename(path, self.folder.join(name))?;
                }
                ours.insert(name.clone(), vec![*stamp]);
            }
            self.record(&ours)
        };
        commit().with_context(|| format!("cannot write to {}", self.folder.display()))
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

fn is_within(name: &str) -> bool {
    let mut parts = Path::new(name).components();
    parts.all(|part| matches!(part, std::path::Component::Normal(_)))
}

fn stamp(path: &Path) -> io::Result<Stamp> {
    let mut sink = CrcWriter::new(io::sink());
    io::copy(&mut File::open(path)?, &mut sink)?;
    Ok((sink.crc().amount(), sink.crc().sum()))
}
