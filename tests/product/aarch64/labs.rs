//! Calls, rules and diagnoses.

use serde_json::{Value, json};

use crate::common::{assert_found, short_test};

fn graded(head: &str, test: &str, source: &str) -> Value {
    short_test("aarch64", head, test, source)
}

const DOUBLING: &str = "call = 'f'\nargs = [7]\nexpect.return = 14";

#[test]
#[rustfmt::skip]
fn honest_functions_pass_with_no_note() {
    for (test, source) in [
        (DOUBLING, "f: stp x29, x30, [sp, -32]! | mov x29, sp | str x19, [sp, 16] | mov x19, x0 | bl g | add x0, x0, x19 | ldr x19, [sp, 16] | ldp x29, x30, [sp], 32 | ret | g: ret"),
        (DOUBLING, "f: cbz x0, 1f | b g | 1: ret | g: lsl x0, x0, 1 | br x30"),
        ("call = 'f'\nargs = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]\nexpect.return = 27", "f: ldp x0, x1, [sp] | add x0, x0, x1 | add x0, x0, x7 | ret"),
        ("call = 'f'\nargs = [{ f32 = 0.5 }, 3, { f64 = 8.0 }]\nexpect.return = { f64 = 7.0 }", "f: fcvt d0, s0 | scvtf d2, x0 | fmadd d0, d0, d1, d2 | ret"),
        ("call = 'f'\nargs = [-5]\nexpect.return = { i32 = -10 }", "f: add w0, w0, w0 | ret"),
    ] {
        let test = graded("rules.convention = 'strict'", test, source);
        assert_eq!((&test["passed"], &test["notes"]), (&json!(true), &json!([])), "{source}: {test:#}");
    }
}

#[test]
#[rustfmt::skip]
fn slips_against_the_convention_are_blamed_on_their_lines() {
    for (source, kind, line, name) in [
        ("f: bl g | ret | g: mov x0, 14 | ret", "lost-return-address", 1, "`x30`"),
        ("f: mov x9, x0 | mov w19, 7 | add x0, x9, x19 | ret", "clobbered-register", 2, "`x19`"),
        ("f: fmov d8, 1.0 | mov x0, 14 | ret", "clobbered-register", 1, "`d8`"),
        ("f: stp x29, x30, [sp, -16]! | mov x0, 14 | ldp x29, x30, [sp] | ret", "stack-imbalance", 4, "`sp`"),
    ] {
        let test = graded("rules.convention = 'strict'", DOUBLING, source);
        assert_found(&test["problems"], kind, line, &[name]);
    }
}

#[test]
#[rustfmt::skip]
fn a_ban_covers_a_family_but_no_other_alias() {
    for (rule, line, is_banned) in [
        ("mul", "madd x1, x0, x0, x0", true),
        ("mul", "umulh x1, x0, x0", true),
        ("div", "udiv w1, w0, w0", true),
        ("b.eq", "beq f", true),
        ("b.eq", "b.ne f", false),
        ("orr", "mov x1, x0", false),
    ] {
        let source = format!("f: add x0, x0, x0 | ret | {line}");
        let test = graded(&format!("rules.forbid = ['{rule}']"), DOUBLING, &source);
        assert_eq!(test["passed"], !is_banned, "{rule}, {line}: {test:#}");
    }
}
