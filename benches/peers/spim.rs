//! Whole programs, with the caches simulated, against SPIM.

use crate::common::{Folder, GRADE};
use crate::measure::{compare, succeed, timed};

pub const SORTING: &str = include_str!("programs/sorting.mips");
pub const PROGRAMS: [(&str, &str, &str); 2] = [
    ("recursion", include_str!("programs/recursion.mips"), "31\n"),
    ("sorting", SORTING, "5000\n"),
];
const ROUNDS: u64 = 20_000_000;

/// What the program printed, without SPIM's banner.
pub fn spim(folder: &Folder, file: &str, stdin: &str) -> String {
    let printed = succeed(folder, "spim", &["-file", file], stdin).stdout;
    printed.rsplit('\n').next().unwrap_or_default().to_owned()
}

pub fn measure() {
    let folder = Folder::new();
    let grade = |file, isa, stdin| {
        timed(5, || {
            succeed(&folder, GRADE, &["run", file, "--isa", isa], stdin).stdout
        })
    };
    for (name, source, stdin) in PROGRAMS {
        folder.write("program.s", source);
        let (theirs, wanted) = timed(1, || spim(&folder, "program.s", stdin));
        let (ours, printed) = grade("program.s", "mips", stdin);
        assert_eq!(printed, wanted);
        compare(&format!("MIPS {name}"), ours.cpu, "SPIM", theirs.cpu);
    }
    folder.write("loop.s", include_str!("programs/loop.mips"));
    folder.write(
        "loop.tiny",
        format!("ADDd 0 {ROUNDS} r1\nagain: ADD r2 r1 r2\nSUBi r1 1 r1\nBNEi r1 0 again\n"),
    );
    let (theirs, _) = timed(1, || spim(&folder, "loop.s", &format!("{ROUNDS}\n")));
    compare(
        "A `tiny` loop on registers",
        grade("loop.tiny", "tiny", "").0.cpu,
        "SPIM on a like loop",
        theirs.cpu,
    );
}
