//! Blackboard: `<title>_<user>_attempt_<time>_<file>`, with a receipt for each attempt.
//!
//! Titles and user names may both hold `_`, so the receipts say where one ends.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;

use super::{Claim, each_part};
use crate::batch::intake::names::last_part;
use crate::batch::intake::sent_file::SentFile;
use crate::text::plain_bytes;

const TIME_LENGTH: usize = "2031-03-04-17-20-09".len();
const MAX_RECEIPT_BYTES: usize = 1 << 20;

/// A name taken apart.
struct Stored<'a> {
    /// The title and the user name.
    owner: &'a str,
    time: DateTime,
    /// Empty for a receipt.
    file: &'a str,
}

/// What the receipts say.
#[derive(Default)]
struct Receipts {
    /// The user name and full name of each owner.
    people: BTreeMap<String, (Option<String>, String)>,
    /// For each stored name, its owner, its time and the name that the student gave it.
    files: BTreeMap<String, (String, DateTime, String)>,
}

pub(crate) fn claims(entries: &[SentFile]) -> Vec<Option<Claim>> {
    let mut receipts = Receipts::default();
    let mut owners = BTreeSet::new();
    for entry in entries {
        if let Some(stored) = entry.path.split('/').find_map(stored) {
            owners.insert(stored.owner);
            if stored.file.is_empty() {
                receipts.read(entry, &stored);
            }
        }
    }
    let title = receipts.title().or_else(|| shared_title(&owners));
    each_part(entries, |part, rest| {
        let listed = receipts.files.get(part);
        let listed = listed.map(|(owner, time, file)| Stored {
            owner,
            time: *time,
            file,
        });
        let Stored { owner, time, file } = listed.or_else(|| stored(part))?;
        let person = receipts.people.get(owner);
        let user = (person.and_then(|(user, _)| user.as_deref()))
            .or_else(|| owner.strip_prefix(title?))
            .or(owner.rsplit('_').next())?;
        let name = person.map_or(user, |(_, name)| name);
        Some(Claim {
            time: Some(time),
            ..Claim::new(user, name, &format!("{file}/{rest}"))
        })
    })
}

fn stored(name: &str) -> Option<Stored<'_>> {
    name.match_indices("_attempt_").find_map(|(at, mark)| {
        let (time, tail) = name[at + mark.len()..].split_at_checked(TIME_LENGTH)?;
        Some(Stored {
            owner: &name[..at],
            time: DateTime::strptime("%Y-%m-%d-%H-%M-%S", time).ok()?,
            file: tail.strip_prefix('_').or((tail == ".txt").then_some(""))?,
        })
    })
}

/// What all owners begin with, up to an underscore.
fn shared_title<'a>(owners: &BTreeSet<&'a str>) -> Option<&'a str> {
    let (first, last) = (owners.first()?, owners.last()?);
    let mut titles = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    titles.find(|title| last.starts_with(title))
}

impl Receipts {
    fn read(&mut self, entry: &SentFile, receipt: &Stored) {
        let saved = entry.read(MAX_RECEIPT_BYTES).unwrap_or_default();
        let text = plain_bytes(&saved);
        let text = String::from_utf8_lossy(&text);
        let first = text
            .trim_start()
            .lines()
            .next()
            .and_then(|line| line.split_once(':'));
        if let Some((_, who)) = first {
            let split = who
                .trim()
                .strip_suffix(')')
                .and_then(|it| it.rsplit_once('('));
            let split = split.filter(|(_, user)| receipt.owner.ends_with(&format!("_{user}")));
            let name = split.map_or(who, |(name, _)| name).trim().to_owned();
            let user = split.map(|(_, user)| user.to_owned());
            self.people.insert(receipt.owner.to_owned(), (user, name));
        }
        // The student's own comments come before the last such heading.
        let listed = text.rsplit_once("\nFiles:").map_or("", |(_, files)| files);
        let mut original = None;
        for line in listed.lines().map(str::trim) {
            if let Some(name) = line.strip_prefix("Original filename:") {
                original = Some(last_part(name.trim()));
            } else if let Some(name) = line.strip_prefix("Filename:").map(str::trim)
                && let Some(original) = original.take()
                && stored(name).is_none_or(|file| file.owner == receipt.owner)
            {
                let file = (receipt.owner.to_owned(), receipt.time, original.to_owned());
                self.files.insert(name.to_owned(), file);
            }
        }
    }

    /// The title with its underscore, from any receipt that names its user.
    fn title(&self) -> Option<&str> {
        let mut people = self.people.iter();
        people.find_map(|(owner, (user, _))| owner.strip_suffix(user.as_deref()?))
    }
}
