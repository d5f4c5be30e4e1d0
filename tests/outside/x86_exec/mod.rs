//! x86 execution against the real processor, glibc and compilers. These need an x86-64 Linux host.

mod compiled;
mod glibc;
mod random;

use crate::common::Folder;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Bits {
    B32 = 32,
    B64 = 64,
}

impl Bits {
    fn isa(self) -> &'static str {
        self.choose("x86", "x86-64")
    }

    fn compiler_flag(self) -> &'static str {
        self.choose("-m32", "-m64")
    }

    fn choose<T>(self, narrow: T, wide: T) -> T {
        if self == Self::B32 { narrow } else { wide }
    }
}

/// Runs a program that must succeed, and gives its output.
fn output_of(folder: &Folder, program: &str, args: &[&str], stdin: &str) -> String {
    let ran = folder.run(program, args, stdin);
    assert_eq!(ran.status, 0, "{program} {args:?}: {}", ran.stderr);
    ran.stdout
}

/// Runs the executable `native`, which the test has built in the folder.
fn native_output(folder: &Folder, stdin: &str) -> String {
    output_of(
        folder,
        folder.path().join("native").to_str().unwrap(),
        &[],
        stdin,
    )
}
