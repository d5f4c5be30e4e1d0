//! Programs in C print the same with our library as with glibc.

use super::{Bits, native_output, output_of};
use crate::common::{Folder, GRADE};

const INPUT: &str = " 12\n-3\nword and a long line\nlast";

fn compare(source: &str, options: &[&str]) {
    for bits in [Bits::B32, Bits::B64] {
        let folder = Folder::new();
        folder.write("test.c", source);
        let compile = [&[bits.compiler_flag(), "-w", "-S", "test.c"], options].concat();
        output_of(&folder, "gcc", &compile, "");
        output_of(
            &folder,
            "gcc",
            &[bits.compiler_flag(), "test.s", "-lm", "-o", "native"],
            "",
        );
        let theirs = native_output(&folder, INPUT);
        let ours = output_of(
            &folder,
            GRADE,
            &["run", "test.s", "--isa", bits.isa()],
            INPUT,
        );
        let differing: Vec<_> = ours
            .lines()
            .zip(theirs.lines())
            .filter(|(a, b)| a != b)
            .take(20)
            .collect();
        assert!(ours == theirs, "{bits:?}, ours and glibc's: {differing:#?}");
    }
}

#[test]
fn printf() {
    compare(include_str!("c/printing.c"), &["-O1"]);
}

#[test]
fn scanf() {
    compare(include_str!("c/scanning.c"), &["-O1"]);
}

#[test]
fn other_functions() {
    compare(include_str!("c/library.c"), &["-O0", "-fno-builtin"]);
}

#[test]
fn hardened_variants() {
    compare(
        include_str!("c/library.c"),
        &["-O2", "-D_FORTIFY_SOURCE=2", "-fstack-protector-all"],
    );
}
