//! C kernels from `gcc -O1 -S`, graded as `call` tests, against Cachegrind on the same C.
//! Cachegrind's start-up is taken off its times, and nothing off ours.

use crate::common::{Folder, GRADE};
use crate::measure::{seconds, succeed, table_head, timed};

macro_rules! kernels {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("kernels/", $name, ".c")))),*] };
}
const ON_INTEGERS: &[(&str, &str)] = kernels!(
    "recursion" "sorting" "matrices" "sieve" "long-sieve" "arithmetic" "searching" "stride" "random"
    "checksum" "divisors" "subsequence" "queens"
);
const ON_FLOATS: &[(&str, &str)] = kernels!("float-matrices" "mandelbrot" "stencil");
/// An ISA, its gcc and that one's options.
type Compiler = (&'static str, &'static str, &'static [&'static str]);
const COMPILERS: [Compiler; 7] = [
    (
        "mips",
        "mipsel-linux-gnu-gcc",
        &[
            "-march=mips32r2",
            "-mfp32",
            "-fno-pic",
            "-mno-abicalls",
            "-fno-delayed-branch",
            "-G0",
        ],
    ),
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
    (
        "x86",
        "gcc",
        &["-m32", "-fno-pic", "-msse2", "-mfpmath=sse"],
    ),
    ("x86-64", "gcc", &[]),
];
const X87: Compiler = ("x86", "gcc", &["-m32", "-fno-pic"]);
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
const EMPTY: &str = "int kernel(void) { return 0; }\n";
const RUNS: usize = 3;

pub fn measure() {
    let folder = Folder::new();
    folder.write("driver.c", DRIVER);
    let (start_up, _) = cachegrind(&folder, EMPTY, &[]);
    let mut columns = vec![
        "Times as fast on".to_owned(),
        format!("Cachegrind, less {}", seconds(start_up)),
    ];
    columns.extend(COMPILERS.map(|(isa, ..)| format!("`{isa}`")));
    table_head(&columns);
    let mut products = [1.0; COMPILERS.len()];
    let (kernels, mut host_times) = ([ON_INTEGERS, ON_FLOATS].concat(), Vec::new());
    for &(name, source) in &kernels {
        let (whole, answer) = cachegrind(&folder, source, &[]);
        let theirs = whole - start_up;
        host_times.push(theirs);
        print!("| {name} | {} |", seconds(theirs));
        for (compiler, product) in COMPILERS.into_iter().zip(&mut products) {
            let ratio = theirs / graded(&folder, compiler, &answer);
            *product *= ratio;
            print!(" {ratio:.2} |");
        }
        println!();
    }
    let means =
        products.map(|product| format!("**{:.2}**", product.powf(1.0 / kernels.len() as f64)));
    println!("| **Geometric mean** | | {} |", means.join(" | "));
    on_x87(&folder, &host_times[ON_INTEGERS.len()..]);
}

/// The x87 needs more instructions than SSE does, so Cachegrind is given the same code too.
fn on_x87(folder: &Folder, host_times: &[f64]) {
    table_head(&[
        "Times as fast on x87 code",
        "As Cachegrind on that code",
        "As Cachegrind on the host's SSE",
    ]);
    let (start_up, _) = cachegrind(folder, EMPTY, &["-m32"]);
    for ((name, source), on_host) in ON_FLOATS.iter().zip(host_times) {
        let (whole, answer) = cachegrind(folder, source, &["-m32"]);
        let ours = graded(folder, X87, &answer);
        println!(
            "| {name} | {:.2} | {:.2} |",
            (whole - start_up) / ours,
            on_host / ours
        );
    }
}

/// Its time and the kernel's answer. The kernel is left in `kernel.c`.
fn cachegrind(folder: &Folder, source: &str, options: &[&str]) -> (f64, String) {
    folder.write("kernel.c", source);
    succeed(
        folder,
        "gcc",
        &[options, &["-O1", "kernel.c", "driver.c", "-o", "native"]].concat(),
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
