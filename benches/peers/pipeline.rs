//! What the pipeline and the caches' options add to a run: the same programs with each and without.

use crate::common::{Folder, GRADE};
use crate::measure::{row, seconds, succeed, timed};
use crate::spim::PROGRAMS;

const SETTINGS: [(&str, &str); 4] = [
    ("the usual pipeline", "pipeline = true"),
    (
        "no forwarding and a 2-bit predictor",
        "pipeline = { forwarding = false, predictor = '2-bit' }",
    ),
    (
        "a FIFO write-back L1",
        "l1 = { replacement = 'fifo', write = 'back' }",
    ),
    ("an instruction cache", "icache = true"),
];

pub fn measure() {
    let folder = Folder::new();
    let tight = ("loop", include_str!("programs/loop.mips"), "100000000\n");
    for (name, source, stdin) in PROGRAMS.into_iter().chain([tight]) {
        folder.write("program.s", source);
        let run = |machine: &str| {
            let args = ["run", "program.s", "--isa", "mips", "--machine", machine];
            timed(5, || succeed(&folder, GRADE, &args, stdin).stdout)
        };
        let (without, wanted) = run("pipeline = false");
        for (setting, machine) in SETTINGS {
            let (with, printed) = run(machine);
            assert_eq!(printed, wanted);
            row(
                &format!("MIPS {name}, with {setting}"),
                &seconds(with.cpu),
                &format!("With none, {}", seconds(without.cpu)),
                &format!("{:.1}× as long", with.cpu / without.cpu),
            );
        }
    }
}
