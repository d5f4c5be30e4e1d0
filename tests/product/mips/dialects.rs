//! Where MARS and SPIM differ.

use super::{assert_passes, graded, output_in, run_in};

#[track_caller]
fn assert_outputs(source: &str, stdin: &str, mars: &str, spim: &str) {
    assert_eq!(output_in("mars", source, stdin), mars);
    assert_eq!(output_in("spim", source, stdin), spim);
}

#[test]
fn floats_print_differently() {
    assert_outputs(
        "li.s $f12, 2.7; li $v0, 2; syscall",
        "",
        "2.7",
        "2.70000005",
    );
    assert_outputs("li.d $f12, -40; li $v0, 3; syscall", "", "-40.0", "-40");
}

#[test]
fn halves_round_differently() {
    assert_outputs(
        "li.s $f0, 4.5; round.w.s $f0, $f0; mfc1 $t0, $f0; show $t0",
        "",
        "4",
        "5",
    );
}

#[test]
fn a_leading_zero_is_octal_only_in_mars() {
    assert_outputs("show 017", "", "15", "17");
}

#[test]
fn the_start_differs() {
    let source = "move $s0, $a0; li $a0, 4; li $v0, 9; syscall; move $a0, $v0; li $v0, 34; syscall
        move $a0, $sp; syscall; move $a0, $gp; syscall; show $s0";
    assert_outputs(
        source,
        "",
        "0x100400000x7fffeffc0x100080000",
        "0x100200000x7fffffa40x100080001",
    );
}

#[test]
fn the_rest_of_a_long_line_is_dropped_only_in_mars() {
    let source = ".data; line: .space 3; .text; la $a0, line; li $a1, 3
        li $v0, 8; syscall; li $v0, 8; syscall; li $v0, 4; syscall";
    assert_outputs(source, "abcd\nef\n", "ef", "cd");
}

#[test]
fn bad_input_is_a_fault_only_in_mars() {
    let source = "li $v0, 5; syscall; show $v0";
    for (stdin, spim, said) in [("34km\n", "34", "34km"), ("", "0", "run out")] {
        assert_eq!(output_in("spim", source, stdin), spim);
        let ran = run_in("mars", source, stdin);
        assert!(ran.status == 1 && ran.stderr.contains(said), "{ran:?}");
    }
}

#[test]
fn spim_minds_an_undefined_label_only_on_getting_there() {
    let source =
        "main: show 1\nli $v0, 5; syscall; beqz $v0, done\nbnez $v0, nowhere\ndone: jr $ra";
    assert_eq!(output_in("spim", source, "0\n"), "1");
    let reached = run_in("spim", source, "1\n");
    assert!(
        reached.status == 1 && reached.stderr.contains("`nowhere`"),
        "{reached:?}"
    );
    assert_eq!(run_in("mars", source, "0\n").stdout, "");
}

#[test]
fn a_double_needs_eight_byte_alignment_only_in_mars() {
    let source = "li.d $f0, 1.5; s.d $f0, -8($sp); l.d $f12, -8($sp); li $v0, 3; syscall";
    assert_eq!(output_in("spim", source, ""), "1.5");
    assert!(run_in("mars", source, "").stderr.contains("misaligned"));
}

#[test]
fn only_spim_counts_the_program_among_its_arguments() {
    let source =
        "move $s0, $a0; sll $t0, $a0, 2; add $t0, $t0, $a1; lw $a0, -4($t0); li $v0, 4; syscall";
    let keys = "given.argv = ['one', 'two']\nexpect.stdout = 'two'";
    assert_passes(&format!("{keys}\nexpect.registers = {{ s0 = 2 }}"), source);
    let lab =
        format!("dialect = 'spim'\n[[test]]\nname = 'a'\n{keys}\nexpect.registers = {{ s0 = 3 }}");
    assert_eq!(graded(&lab, source)["passed"], true);
}
