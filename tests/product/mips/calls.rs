//! Tests that call a function by o32, and the rules of a lab.

use super::{assert_passes, graded, tested};

#[test]
fn the_fifth_argument_lies_above_room_for_four() {
    let source = "f: sw $a0, 0($sp); sw $a3, 12($sp)
        lw $t0, 16($sp); lw $t1, 20($sp); sub $v0, $t0, $t1; add $v0, $v0, $a3; jr $ra";
    assert_passes(
        "call = 'f'\nargs = [1, 2, 3, 4, 50, 6]\nexpect.return = 48",
        source,
    );
}

#[test]
fn leading_floats_go_in_float_registers() {
    let keys =
        "call = 'f'\nargs = [{ f32 = 1.5 }, { f64 = 0.25 }, 3]\nexpect.return = { f64 = 4.75 }";
    let source = "f: cvt.d.s $f0, $f12; add.d $f0, $f0, $f14
        lwc1 $f4, 16($sp); cvt.d.w $f4, $f4; add.d $f0, $f0, $f4; jr $ra";
    assert_passes(keys, source);
}

#[test]
fn a_float_after_an_integer_goes_in_an_integer_register() {
    let keys = "call = 'f'\nargs = [1, { f32 = 2.5 }]\nexpect.return = { f32 = 2.5 }";
    assert_passes(keys, "f: mtc1 $a1, $f0; jr $ra");
}

#[test]
fn sixty_four_bits_take_an_aligned_pair() {
    let keys =
        "call = 'f'\nargs = [1, { i64 = 0x500000007 }]\nexpect.return = { i64 = 0x500000008 }";
    assert_passes(keys, "f: addu $v0, $a2, $a0; move $v1, $a3; jr $ra");
}

#[test]
fn a_saved_float_register_must_be_kept() {
    let result = tested(
        "call = 'f'\nexpect.return = 0",
        "f: mtc1 $0, $f20; li $v0, 0; jr $ra",
    );
    assert_eq!(result["problems"][0]["kind"], "clobbered-register");
}

#[test]
fn an_unaligned_load_touches_only_its_own_bytes_and_sets_its_whole_register() {
    let lab = "[rules]\nconvention = 'strict'\n[[test]]\nname = 'a'\ncall = 'f'
        args = [{ u8 = [9, 1, 0, 0, 0] }]\nexpect.return = 1";
    let result = graded(lab, "f: ulw $v0, 1($a0); jr $ra");
    assert_eq!(result["passed"], true, "{result:#}");
}

#[test]
fn a_rule_covers_a_family_and_what_expands_to_it() {
    let cases = [
        ("mul", "multu $t0, $t1", true),
        ("mul", "madd $t0, $t1", true),
        ("div", "rem $t0, $t1, 3", true),
        ("sqrt", "sqrt.d $f0, $f0", true),
        ("slt", "blt $t0, $t1, f", true),
        ("mult", ".word 0x01090018", true),
        ("sll", "nop", false),
        ("add", "addu $t0, $t0, $t0", false),
        ("mul", "mflo $t0", false),
    ];
    for (rule, statement, broken) in cases {
        let lab = format!(
            "[rules]\nforbid = ['{rule}']\n[[test]]\nname = 'a'\ncall = 'f'\nexpect.return = 0"
        );
        let result = graded(&lab, &format!("f: {statement}\nmove $v0, $0; jr $ra"));
        assert_eq!(
            result["problems"][0]["kind"] == "rule",
            broken,
            "{rule}: {statement}"
        );
    }
}

#[test]
fn a_mipsy_frame_keeps_the_convention() {
    let lab = "[rules]\nconvention = 'strict'\n[[test]]\nname = 'a'\ncall = 'f'\nexpect.return = 3";
    let source = "f: begin; push $ra; push $s0; li $s0, 2; jal g; add $v0, $v0, $s0
        pop $s0; pop $ra; end; jr $ra
        g: begin; li $v0, 1; end; jr $ra";
    let result = graded(lab, source);
    assert_eq!(result["passed"], true, "{result:#}");
}
