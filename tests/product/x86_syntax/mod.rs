//! The x86 assembler, through `grade asm` and `grade run`.

mod dialects;
mod limits;
mod linking;
mod mistakes;
mod random;
mod saved;

use crate::common::{Folder, Ran};

fn grade(command: &str, isa: &str, source: impl AsRef<[u8]>, more: &[&str]) -> Ran {
    let folder = Folder::new();
    folder.write("answer.s", source);
    let mut ran = folder.grade(&[&[command, "answer.s", "--isa", isa], more].concat());
    // Messages are wrapped to the terminal's width.
    ran.stderr = ran.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
    ran
}

/// The bytes in a listing, in hexadecimal with spaces between.
fn listed(listing: &Ran) -> String {
    assert_eq!(listing.status, 0, "{}", listing.stderr);
    let rows = listing.stdout.lines().filter(|row| !row.starts_with(' '));
    let bytes = rows.filter_map(|row| row.split("  ").nth(1));
    bytes.collect::<Vec<_>>().join(" ")
}

fn bytes(isa: &str, source: impl AsRef<[u8]>) -> String {
    listed(&grade("asm", isa, source, &[]))
}

/// What is said of a program that is refused.
fn refusal(isa: &str, source: impl AsRef<[u8]>) -> String {
    let ran = grade("run", isa, source, &[]);
    assert_eq!(ran.status, 1, "{ran:?}");
    ran.stderr
}
