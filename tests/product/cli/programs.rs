//! `run` and `asm`.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

use insta::assert_snapshot;

use crate::common::{Folder, GRADE, Ran};

const EXITS_WITH_INPUT: &str = "\
        .data
ask:    .asciiz \"Number? \"
room:   .space 100
        .text
main:   la   $a0, ask
        li   $v0, 4
        syscall
        li   $v0, 5
        syscall
        move $a0, $v0
        li   $v0, 17
        syscall
";
const PRINTS_FOR_EVER: &str = "again: addi $a0, $a0, 1\n li $v0, 1\n syscall\n j again\n";
const SUM: &str = "\
sum:    li   $v0, 0
next:   lw   $t0, ($a0)
        add  $v0, $v0, $t0
        addi $a0, $a0, 4
        addi $a1, $a1, -1
        bnez $a1, next
        jr   $ra
";

fn with(command: &str, source: &str, args: &[&str]) -> Ran {
    let folder = Folder::new();
    folder.write("a.s", source);
    folder.grade(&[&[command, "a.s", "--isa", "mips"], args].concat())
}

fn start(folder: &Folder, command: &str, source: &str, stdout: Stdio) -> Child {
    folder.write("a.s", source);
    let mut grade = Command::new(GRADE);
    grade
        .args([command, "a.s", "--isa", "mips"])
        .current_dir(folder.path());
    grade
        .stdin(Stdio::piped())
        .stdout(stdout)
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

#[test]
fn a_prompt_is_seen_before_its_answer_is_read() {
    let folder = Folder::new();
    let mut child = start(&folder, "run", EXITS_WITH_INPUT, Stdio::piped());
    let mut prompt = [0; 8];
    child
        .stdout
        .as_mut()
        .unwrap()
        .read_exact(&mut prompt)
        .unwrap();
    assert_eq!(&prompt, b"Number? ");
    child.stdin.as_mut().unwrap().write_all(b"42\n").unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(42));
}

#[test]
fn everything_of_ours_goes_to_standard_error() {
    let ran = with(
        "run",
        SUM,
        &["--call", "sum", "--args", "[[1, 2, 3], 3]", "--profile"],
    );
    assert_eq!((ran.status, &*ran.stdout), (0, ""));
    assert_snapshot!(ran.stderr);
}

#[test]
fn a_fault_or_a_limit_exits_with_one() {
    let fault = with("run", "li $t0, 8\nlw $t1, ($t0)\n", &[]);
    assert!(
        fault.status == 1 && fault.stderr.contains("a.s:2"),
        "{fault:?}"
    );
    let limit = with("run", PRINTS_FOR_EVER, &["--limit", "12"]);
    assert_eq!((limit.status, &*limit.stdout), (1, "123"));
    assert_eq!(with("run", "oops", &[]).status, 1);
    assert_eq!(with("run", "nop", &["--dialect", "venus"]).status, 2);
}

#[test]
fn a_closed_pipe_ends_a_run_quietly() {
    let folder = Folder::new();
    for (command, source) in [
        ("run", PRINTS_FOR_EVER.to_owned()),
        ("asm", "nop\n".repeat(5000)),
    ] {
        let mut child = start(&folder, command, &source, Stdio::piped());
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    let folder = Folder::new();
    for command in ["run", "asm"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = start(&folder, command, PRINTS_FOR_EVER, full.into())
            .wait_with_output()
            .unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(
            String::from_utf8_lossy(&output.stderr).contains("cannot write to standard output")
        );
    }
}

#[test]
fn a_listing_shows_every_word_of_every_line() {
    assert_eq!(with("asm", "jal elsewhere", &[]).status, 0);
    let ran = with("asm", EXITS_WITH_INPUT, &[]);
    assert_snapshot!(ran.stdout);
}

#[test]
fn a_tiny_program_shows_what_it_left() {
    let folder = Folder::new();
    folder.write(
        "a.s",
        "SUBd 0 3 A\nADDd 0 0 B\nADDd 0 9 0x60\nADDd 0 4 r2\nPUSH A\nPUSHi 7\n",
    );
    let ran = folder.grade(&["run", "a.s", "--isa", "tiny"]);
    let words: Vec<_> = ran.stderr.split_whitespace().collect();
    assert_eq!(
        words.join(" "),
        "A -3 B 0 0x60 9 0x82 1282 r2 4 stack [-3, 7]"
    );
}
