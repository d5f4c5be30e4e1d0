//! MIPS against GNU as, SPIM and QEMU.

mod devices;
mod encodings;
mod programs;

use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::common::Folder;

struct Dice(Pcg32);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    fn between(&mut self, low: i64, high: i64) -> i64 {
        low + (self.0.next_u64() % (high - low + 1) as u64) as i64
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.between(0, choices.len() as i64 - 1) as usize]
    }
}

/// Runs a tool that must succeed, and gives what it printed.
fn tool(folder: &Folder, command: &str) -> String {
    let words: Vec<&str> = command.split(' ').collect();
    let ran = folder.run(words[0], &words[1..], "");
    assert_eq!(ran.status, 0, "{command}: {ran:?}");
    ran.stdout
}

/// Builds `source` into the file `program`, with its code where `grade` puts it.
fn link(folder: &Folder, source: &str) {
    folder.write("gnu.s", source);
    tool(
        folder,
        "mipsel-linux-gnu-as -mips32r2 -mfp32 -mno-fix-loongson3-llsc -o gnu.o gnu.s",
    );
    tool(
        folder,
        "mipsel-linux-gnu-ld -Ttext=0x400000 -Ttext-segment=0x300000 -e main -o program gnu.o",
    );
}
