//! Times whole processes, and prints the table's rows.

use std::borrow::Borrow;
use std::sync::Once;
use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use crate::common::{Folder, Ran};

/// In seconds.
#[derive(Clone, Copy)]
pub struct Time {
    /// User and system time together.
    pub cpu: f64,
    pub wall: f64,
}

fn children_cpu() -> f64 {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("the system counts CPU time");
    (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
}

/// The time of the processes that `work` starts and waits for: the median of `runs`.
pub fn timed<T>(runs: usize, mut work: impl FnMut() -> T) -> (Time, T) {
    let mut once = || {
        let (cpu, wall) = (children_cpu(), Instant::now());
        let result = work();
        (
            Time {
                cpu: children_cpu() - cpu,
                wall: wall.elapsed().as_secs_f64(),
            },
            result,
        )
    };
    let mut all: Vec<(Time, T)> = (0..runs).map(|_| once()).collect();
    all.sort_by(|a, b| a.0.cpu.total_cmp(&b.0.cpu));
    all.swap_remove(runs / 2)
}

/// Runs a program that must succeed: a failed run would be timed for nothing.
pub fn succeed(folder: &Folder, program: &str, args: &[&str], stdin: &str) -> Ran {
    let ran = folder.run(program, args, stdin);
    assert_eq!(
        ran.status, 0,
        "{program} {args:?}: {}{}",
        ran.stdout, ran.stderr
    );
    ran
}

pub fn seconds(time: f64) -> String {
    if time < 0.1 {
        format!("{:.1} ms", time * 1e3)
    } else {
        format!("{time:.2} s")
    }
}

pub fn table_head(columns: &[impl Borrow<str>]) {
    println!(
        "\n| {} |\n|{}",
        columns.join(" | "),
        " --- |".repeat(columns.len())
    );
}

pub fn row(work: &str, ours: &str, against: &str, result: &str) {
    static HEAD: Once = Once::new();
    HEAD.call_once(|| table_head(&["Work", "`grade`", "Against", "Result"]));
    println!("| {work} | {ours} | {against} | {result} |");
}

/// Prints how many times as fast as a peer `grade` is, and gives that ratio.
pub fn compare(work: &str, ours: f64, peer: &str, theirs: f64) -> f64 {
    let ratio = theirs / ours;
    row(
        work,
        &seconds(ours),
        &format!("{peer}, {}", seconds(theirs)),
        &times(ratio),
    );
    ratio
}

pub fn times(ratio: f64) -> String {
    format!("{ratio:.*}× as fast", if ratio < 10.0 { 2 } else { 0 })
}

/// The most memory that a running process has held, by its number or as `self`.
pub fn peak_megabytes(process: &str) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes: u64 = status
        .split_once("VmHWM:")?
        .1
        .split_whitespace()
        .next()?
        .parse()
        .ok()?;
    Some((kilobytes * 1024).div_ceil(1_000_000))
}
