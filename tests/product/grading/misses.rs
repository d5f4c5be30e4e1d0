//! Why a cache missed.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::assert_says;
use super::cache_options::{ONE_LEVEL, accessing, course};
use crate::common::seeded;

const DIRECT: &str = "l1 = { size = 64, ways = 1, line = 16 }";
const NO_MISSES: &str = "call = 'f'\nbudget.l1_misses = 0";

fn problem(machine: &str, test: &str, source: &str) -> Value {
    course("mips", machine, test).fails(source, "over-budget")["problems"][0].take()
}

fn kinds(misses: &Value) -> [u64; 4] {
    ["hits", "cold", "capacity", "conflict"].map(|key| misses[key].as_u64().unwrap())
}

#[test]
fn two_arrays_that_share_a_set_are_named() {
    let found = problem(DIRECT, NO_MISSES, &accessing("r16 r272 r20 r276 r24"));
    let misses = &found["misses"];
    assert_eq!(kinds(misses), [0, 2, 0, 3]);
    assert_eq!(misses["arrays"][0]["name"], "A");
    assert_eq!(kinds(&misses["arrays"][0]), [0, 1, 0, 2]);
    assert_eq!(misses["lines"][0]["line"], 4);
    assert_eq!(kinds(&misses["lines"][0]), [0, 0, 0, 1]);
    let first = json!({ "evicted": "A[4]", "by": "B[4]", "set": 1, "file": "answer.s", "line": 3, "source": "lw $t1, 272($t0)" });
    let conflict = json!({ "evicted": "A", "by": "B", "misses": 2, "first": first });
    assert_eq!(misses["conflicts"][0], conflict);
    assert_says(
        &found,
        "`A[4]` and `B[4]` share set 1: `A` and `B` evict each other",
    );
    assert_says(&found, "addresses 64 bytes apart share a set");
}

#[test]
fn the_line_that_misses_again_is_blamed_unless_the_cold_misses_alone_are_too_many() {
    let source = accessing("r0 r16 r32 r48 r256 r0");
    let found = |most| {
        problem(
            DIRECT,
            &format!("call = 'f'\nbudget.l1_misses = {most}"),
            &source,
        )
    };
    assert_eq!([&found(5)["line"], &found(4)["line"]], [7, 2]);
    assert_says(&found(5), "evicted before they are used again");
    assert_says(&found(4), "touch less memory");
}

#[test]
fn arguments_and_the_stack_have_names() {
    let test =
        format!("{NO_MISSES}\nargs = [{{ zeros = 16, align = 64 }}, {{ zeros = 16, align = 64 }}]");
    let source = "f: lb $t0, 3($a0)|lh $t0, 2($a1)|lb $t0, 0($a0)|sw $t0, -4($sp)|jr $ra";
    let found = problem(DIRECT, &test, source);
    assert_says(
        &found,
        "`arg1[3]` and `arg2[1]` share set 0: `arg2` evicts `arg1`",
    );
    assert_says(&found, "the stack: 1 cold");
}

#[test]
fn the_heap_has_a_name_and_a_flat_machines_data_is_not_the_stack() {
    let source = "f: li $a0, 8|li $v0, 9|syscall|lw $t0, 0($v0)|jr $ra";
    assert_says(&problem(DIRECT, NO_MISSES, source), "the heap: 1 cold");
    let tiny = course("tiny", "count_stack = false", "budget.l1_misses = 0");
    let test = tiny.fails("LOAD 0x1000 r1|LOAD 0x500 r1|HALT", "over-budget");
    assert_says(&test, "memory with no label: 1 cold");
    assert_eq!(test["cost"]["ram"], 1);
}

#[test]
fn a_farther_level_is_explained_for_its_own_budget() {
    let machine =
        "l1 = { size = 16, ways = 1, line = 16 }\nl2 = { size = 64, ways = 1, line = 16 }";
    let test = "call = 'f'\nbudget.l2_misses = 0";
    let found = problem(machine, test, &accessing("r0 r0 r16 r0 r256 r0"));
    assert_eq!(
        found["message"],
        "4 accesses missed L2, but the budget is 0"
    );
    assert_eq!(kinds(&found["misses"]), [1, 3, 0, 1]);
}

#[test]
fn a_line_that_a_warm_start_read_in_is_never_cold() {
    let machine = format!("{DIRECT}\n{ONE_LEVEL}\nwarm = true");
    // Only the last 64 bytes of the data are read in.
    let found = problem(&machine, NO_MISSES, &accessing("r496 r240 r496"));
    assert_eq!(kinds(&found["misses"]), [1, 1, 0, 1]);
}

#[test]
fn a_budget_on_cycles_tells_of_misses_only_where_they_matter() {
    let (test, trace) = ("call = 'f'\nbudget.cycles = 1", ["r0 r256"; 6].join(" "));
    let explains = |ram: u64| {
        let machine = format!("{DIRECT}\n{ONE_LEVEL}\nram.cycles = {ram}");
        problem(&machine, test, &accessing(&trace))["misses"].is_object()
    };
    assert_eq!([explains(0), explains(1)], [false, true]);
}

#[test]
fn a_hidden_test_tells_nothing_of_its_misses() {
    let course = course("mips", DIRECT, &format!("{NO_MISSES}\nhidden = true"));
    for format in ["text", "json", "html"] {
        let told = course
            .run(&accessing("r0 r256 r0"), &["--format", format])
            .stdout;
        assert!(told.contains("over-budget"), "{told}");
        for secret in ["A[0]", "share set", "conflict", "missed"] {
            assert!(!told.contains(secret), "{secret} in {told}");
        }
    }
}

#[test]
fn a_run_that_touches_too_many_lines_is_told_in_part() {
    let machine = "l1 = { size = 64, ways = 1, line = 4 }\nl2 = false\nl3 = false";
    let reads = "lw $t0, 0($a0)|lw $t0, 4($a0)|lw $t0, 8($a0)|lw $t0, 12($a0)";
    let source = format!("f: {reads}|addi $a0, $a0, 16|addi $a1, $a1, -1|bnez $a1, f|jr $ra");
    let test = format!("{NO_MISSES}\nargs = [{{ zeros = 2100000 }}, 131100]");
    let found = problem(machine, &test, &source);
    assert_eq!(found["misses"]["cold"], 1 << 19);
    assert_says(&found, "in its first 524,288");
}

/// By the manual's definitions, for four sets of two lines.
fn naive(lines: &[u64]) -> [u64; 4] {
    let mut counts = [0; 4];
    for (now, line) in lines.iter().enumerate() {
        let since = lines[..now].iter().rposition(|old| old == line);
        let mut between = since.map_or(Vec::new(), |then| lines[then + 1..now].to_vec());
        between.sort_unstable();
        between.dedup();
        let rivals = between
            .iter()
            .filter(|other| *other % 4 == line % 4)
            .count();
        counts[match since {
            None => 1,
            Some(_) if rivals < 2 => 0,
            Some(_) if between.len() >= 8 => 2,
            Some(_) => 3,
        }] += 1;
    }
    counts
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn each_miss_is_of_the_kind_that_the_manual_defines(lines in prop::collection::vec(0..16_u64, 1..200)) {
        let trace: Vec<_> = lines.iter().map(|line| format!("r{}", line * 16)).collect();
        let machine = "l1 = { size = 128, ways = 2, line = 16 }";
        let found = problem(machine, NO_MISSES, &accessing(&trace.join(" ")));
        prop_assert_eq!(kinds(&found["misses"]), naive(&lines));
    }
}
