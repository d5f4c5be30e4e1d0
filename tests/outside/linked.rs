//! What gcc writes for whole programs prints the same here as under QEMU with glibc.

use crate::common::{Folder, GRADE};

const INPUT: &str = " 12\n-3\nword and a long line\nlast";

/// Each ISA, which is also QEMU's name for it, and its compiler.
const COMPILERS: [(&str, &str); 3] = [
    ("arm", "arm-linux-gnueabihf-gcc -marm"),
    ("aarch64", "aarch64-linux-gnu-gcc"),
    ("riscv64", "riscv64-linux-gnu-gcc"),
];

fn compare(source: &str, options: &[&str]) {
    let folder = Folder::new();
    folder.write("test.c", source);
    for (isa, compiler) in COMPILERS {
        let compile = |arguments: &str| {
            let words: Vec<&str> = compiler.split(' ').chain(arguments.split(' ')).collect();
            let ran = folder.run(words[0], &words[1..], "");
            assert_eq!(ran.status, 0, "{compiler}: {}", ran.stderr);
        };
        for options in options {
            compile(&format!("-w -S test.c {options}"));
            compile("-static test.s -lm -o theirs");
            let theirs = folder.run(&format!("qemu-{isa}"), &["theirs"], INPUT);
            let ours = folder.run(GRADE, &["run", "test.s", "--isa", isa], INPUT);
            let pairs = ours.stdout.lines().zip(theirs.stdout.lines());
            let differing: Vec<_> = pairs.filter(|(a, b)| a != b).take(20).collect();
            assert!(!theirs.stdout.is_empty());
            assert!(
                (&ours.stdout, ours.status) == (&theirs.stdout, theirs.status),
                "{isa} {options}: {}, ours and glibc's: {differing:#?}",
                ours.stderr
            );
        }
    }
}

#[test]
fn formats() {
    compare(include_str!("x86_exec/c/printing.c"), &["-O2"]);
    compare(include_str!("x86_exec/c/scanning.c"), &["-O0"]);
}

#[test]
fn other_functions() {
    let options = ["-O0 -fno-builtin", "-O2 -fPIC -fstack-protector-all"];
    compare(include_str!("x86_exec/c/library.c"), &options);
}

#[test]
fn constructors_jumps_and_wide_arguments() {
    let options = ["-O0 -fno-builtin -fno-pic", "-O2 -DEXIT"];
    compare(include_str!("x86_exec/c/control.c"), &options);
}

#[test]
fn jump_tables_and_variable_arguments() {
    let options = ["-O0", "-O2", "-O0 -fPIC", "-O2 -fPIC", "-O2 -fno-pic"];
    compare(include_str!("linked.c"), &options);
}
