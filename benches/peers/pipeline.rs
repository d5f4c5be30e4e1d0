//! What the pipeline adds to a run: the same programs with it and without.

use crate::common::{Folder, GRADE};
use crate::measure::{row, seconds, succeed, timed};
use crate::spim::PROGRAMS;

const SETTINGS: [(&str, &str); 2] = [
    ("the usual pipeline", "true"),
    (
        "no forwarding and a 2-bit predictor",
        "{ forwarding = false, predictor = '2-bit' }",
    ),
];

pub fn measure() {
    let folder = Folder::new();
    let tight = ("loop", include_str!("programs/loop.mips"), "100000000\n");
    for (name, source, stdin) in PROGRAMS.into_iter().chain([tight]) {
        folder.write("program.s", source);
        let run = |pipeline: &str| {
            let machine = format!("pipeline = {pipeline}");
            let args = ["run", "program.s", "--isa", "mips", "--machine", &machine];
            timed(5, || succeed(&folder, GRADE, &args, stdin).stdout)
        };
        let (without, wanted) = run("false");
        for (setting, pipeline) in SETTINGS {
            let (with, printed) = run(pipeline);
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
