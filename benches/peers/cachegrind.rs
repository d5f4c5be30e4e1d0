//! C kernels from `gcc -O1 -S`, graded as `call` tests, against Cachegrind on the same C.
//! Cachegrind's start-up is taken off its times, and nothing off ours.

use crate::common::{Folder, GRADE};
use crate::measure::{seconds, succeed, table_head, timed};

const KERNELS: [(&str, &str); 8] = [
    ("recursion", include_str!("kernels/recursion.c")),
    ("sorting", include_str!("kernels/sorting.c")),
    ("matrices", include_str!("kernels/matrices.c")),
    ("sieve", include_str!("kernels/sieve.c")),
    ("arithmetic", include_str!("kernels/arithmetic.c")),
    ("searching", include_str!("kernels/searching.c")),
    ("stride", include_str!("kernels/stride.c")),
    ("random", include_str!("kernels/random.c")),
];
/// An ISA, its gcc and that one's options.
type Compiler = (&'static str, &'static str, &'static [&'static str]);
const COMPILERS: [Compiler; 6] = [
    (
        "riscv",
        "riscv64-linux-gnu-gcc",
        &["-march=rv32imfd", "-mabi=ilp32d", "-fno-pic"],
    ),
    ("riscv64", "riscv64-linux-gnu-gcc", &["-fno-pic"]),
    (
        "arm",
        "arm-linux-gnueabihf-gcc",
        &["-marm", "-march=armv7ve+fp", "-fno-pic"],
    ),
    ("aarch64", "aarch64-linux-gnu-gcc", &["-fno-pic"]),
    ("x86", "gcc", &["-m32", "-fno-pic"]),
    ("x86-64", "gcc", &[]),
];
const DRIVER: &str =
    "#include <stdio.h>\nint kernel(void);\nint main(void) { printf(\"%d\", kernel()); }\n";
/// The default `[machine]`, as far as Cachegrind's two levels go.
const CACHEGRIND: [&str; 6] = [
    "--tool=cachegrind",
    "--cache-sim=yes",
    "--D1=32768,8,64",
    "--LL=8388608,16,64",
    "--cachegrind-out-file=counts",
    "./native",
];
const RUNS: usize = 3;

pub fn measure() {
    let folder = Folder::new();
    folder.write("driver.c", DRIVER);
    let (start_up, _) = cachegrind(&folder, "int kernel(void) { return 0; }\n");
    let mut columns = vec![
        "Times as fast on".to_owned(),
        format!("Cachegrind, less {}", seconds(start_up)),
    ];
    columns.extend(COMPILERS.map(|(isa, ..)| format!("`{isa}`")));
    table_head(&columns);
    let mut products = [1.0; COMPILERS.len()];
    for (name, source) in KERNELS {
        let (whole, answer) = cachegrind(&folder, source);
        let theirs = whole - start_up;
        print!("| {name} | {} |", seconds(theirs));
        for (compiler, product) in COMPILERS.into_iter().zip(&mut products) {
            let ratio = theirs / graded(&folder, compiler, &answer);
            *product *= ratio;
            print!(" {ratio:.2} |");
        }
        println!();
    }
    let means =
        products.map(|product| format!("**{:.2}**", product.powf(1.0 / KERNELS.len() as f64)));
    println!("| **Geometric mean** | | {} |", means.join(" | "));
}

/// Its time and the kernel's answer. The kernel is left in `kernel.c`.
fn cachegrind(folder: &Folder, source: &str) -> (f64, String) {
    folder.write("kernel.c", source);
    succeed(
        folder,
        "gcc",
        &["-O1", "kernel.c", "driver.c", "-o", "native"],
        "",
    );
    let (time, ran) = timed(RUNS, || succeed(folder, "valgrind", &CACHEGRIND, ""));
    (time.cpu, ran.stdout)
}

fn graded(folder: &Folder, (isa, compiler, options): Compiler, answer: &str) -> f64 {
    succeed(
        folder,
        compiler,
        &[options, &["-O1", "-S", "kernel.c"]].concat(),
        "",
    );
    folder.write("lab.toml", lab(isa, answer));
    let (time, _) = timed(RUNS, || {
        succeed(folder, GRADE, &["lab.toml", "kernel.s"], "")
    });
    time.cpu
}

fn lab(isa: &str, answer: &str) -> String {
    format!(
        "title = 'Kernel'\nisa = '{isa}'\nlimits.instructions = 4_000_000_000\n\
         [[test]]\nname = 'kernel'\ncall = 'kernel'\nexpect.return = {answer}\n"
    )
}
