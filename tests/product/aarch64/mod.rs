//! AArch64, through the real binary.

mod labs;
mod preprocessors;
mod programs;

use crate::common::{Folder, GRADE, Ran, lines};

/// Runs the first of these files as a whole program.
fn run_files(files: &[(&str, &str)], stdin: &str) -> Ran {
    let folder = Folder::new();
    for (name, source) in files {
        folder.write(name, lines(source));
    }
    folder.run(GRADE, &["run", files[0].0, "--isa", "aarch64"], stdin)
}

fn run(source: &str) -> Ran {
    run_files(&[("program.s", source)], "")
}
