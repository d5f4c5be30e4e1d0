//! What compilers write is right by construction, so it must pass as `call` tests with no notes.

use super::{Bits, native_output, output_of};
use crate::common::Folder;

const SOURCE: &str = include_str!("c/functions.c");
const ARGUMENTS: [(i32, i32); 3] = [(5, 3), (-77, 1000), (123, -9)];

fn calls() -> impl Iterator<Item = (&'static str, i32, i32)> {
    let names = SOURCE
        .lines()
        .filter_map(|line| line.strip_prefix("int ")?.split_once('('));
    names.flat_map(|(name, _)| ARGUMENTS.map(|(a, b)| (name, a, b)))
}

/// A lab that expects what the functions give on the real processor.
fn lab(folder: &Folder, bits: Bits) -> String {
    let prints: String = calls()
        .map(|(name, a, b)| {
            format!("memset(composite, 0, 200); printf(\"%d\\n\", {name}({a}, {b}));\n")
        })
        .collect();
    folder.write(
        "main.c",
        format!("#include <stdio.h>\n{SOURCE}\nint main(void) {{\n{prints}}}\n"),
    );
    output_of(
        folder,
        "gcc",
        &[bits.compiler_flag(), "-fwrapv", "main.c", "-o", "native"],
        "",
    );
    let results = native_output(folder, "");
    let tests = calls().zip(results.lines()).map(|((name, a, b), result)| {
        format!("[[test]]\nname = '{name} {a} {b}'\ncall = '{name}'\nargs = [{a}, {b}]\nexpect.return = {result}\n")
    });
    let allowed = "['memset', 'memcpy', 'strcpy', 'strlen', 'strcmp']";
    format!(
        "title = 'C'\nisa = '{}'\nrules.allow = {allowed}\n{}",
        bits.isa(),
        tests.collect::<String>()
    )
}

fn check(bits: Bits, compiler: &str, variants: &[&[&str]]) {
    let folder = Folder::new();
    folder.write("lab.toml", lab(&folder, bits));
    folder.write("functions.c", SOURCE);
    let mut complaints = Vec::new();
    for options in variants {
        let common = [bits.compiler_flag(), "-fwrapv", "-S", "functions.c"];
        output_of(&folder, compiler, &[&common, *options].concat(), "");
        let result = folder
            .grade(&["lab.toml", "functions.s", "--format", "json"])
            .json();
        let (tests, source) = (
            result["tests"].as_array().unwrap(),
            folder.read("functions.s"),
        );
        assert_eq!(tests.len(), calls().count());
        for test in tests {
            for finding in ["problems", "notes"]
                .iter()
                .flat_map(|list| test[list].as_array().unwrap())
            {
                let line = finding["line"]
                    .as_u64()
                    .and_then(|line| source.lines().nth(line as usize - 1));
                complaints.push(format!(
                    "{options:?} {}: {} at {line:?}",
                    test["name"], finding["message"]
                ));
            }
        }
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

/// Left to itself, gcc keeps values in caller-saved registers that it has seen a callee spare.
const GCC: &[&[&str]] = &[
    &["-O0"],
    &["-O1", "-fno-pie", "-masm=intel"],
    &["-O2", "-fno-ipa-ra"],
    &[
        "-O3",
        "-fno-ipa-ra",
        "-fno-pie",
        "-fstack-protector-strong",
        "-fcf-protection",
    ],
];
const CLANG: &[&[&str]] = &[&["-O0"], &["-O1", "-fno-pie"], &["-O2"]];

#[test]
fn gcc_32() {
    check(Bits::B32, "gcc", GCC);
}

#[test]
fn gcc_64() {
    check(Bits::B64, "gcc", GCC);
}

#[test]
fn clang_32() {
    check(Bits::B32, "clang", CLANG);
}

#[test]
fn clang_64() {
    check(Bits::B64, "clang", CLANG);
}
