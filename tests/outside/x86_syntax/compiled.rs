//! What C compilers write.

use super::{Pair, Tool, succeed};
use crate::common::Folder;

fn compare(compiler: &str, own_flags: &[&str], bits: u32) {
    let folder = Folder::new();
    folder.write("varied.c", include_str!("programs/varied.c"));
    let width = format!("-m{bits}");
    let hardened = ["-fpie", "-g", "-fstack-protector-all", "-fcf-protection"];
    for level in ["-O0", "-O1", "-O2"] {
        for syntax in ["-masm=att", "-masm=intel"] {
            for setting in [&["-fno-pie"][..], &hardened] {
                let flags = ["-w", "-S", "-o-", "varied.c", &width, level, syntax];
                let source = succeed(&folder, compiler, &[&flags, own_flags, setting].concat());
                println!("{level} {syntax} {setting:?}");
                Pair::new(Tool::Gnu, bits, &source).assert_code();
            }
        }
    }
}

/// GNU as does not know clang's address-significance tables.
const FOR_GNU_AS: [&str; 1] = ["-fno-addrsig"];

#[test]
fn gcc_32() {
    compare("gcc", &[], 32);
}

#[test]
fn gcc_64() {
    compare("gcc", &[], 64);
}

#[test]
fn clang_32() {
    compare("clang", &FOR_GNU_AS, 32);
}

#[test]
fn clang_64() {
    compare("clang", &FOR_GNU_AS, 64);
}
