//! What a run that is over a budget is told.

use super::{graded, lab};
use crate::common::{Folder, assert_found};

const SUM: &str = "sum: li t0, 0|li t2, 400|a: lw t1, 0(a0)|add t0, t0, t1|addi a0, a0, 4\
                   |addi t2, t2, -1|bnez t2, a|mv a0, t0|ret";

fn problems(pipeline: &str, budget: &str, source: &str) -> serde_json::Value {
    let test = format!("call = 'sum'\nargs = [{{ zeros = 1600 }}]\nbudget.{budget}");
    graded("riscv", pipeline, &test, source)["problems"].take()
}

#[test]
fn the_pair_and_the_branch_are_named() {
    let pair = "line 4 waits for the load on line 3, 400 times";
    let branch = "the branch on line 7 is mispredicted 399 of 400 times (1,197 cycles)";
    let stalled = problems("true", "stalls = 0", SUM);
    assert_found(&stalled, "over-budget", 4, &[pair, "`t1` is set here"]);
    let flushed = problems("true", "flushes = 10", SUM);
    assert_found(
        &flushed,
        "over-budget",
        7,
        &[branch, "line 9 flushes the pipeline, once"],
    );
    let slow = problems("true", "cycles = 10", SUM);
    assert_found(&slow, "over-budget", 3, &[pair, branch]);
}

#[test]
fn with_no_forwarding_any_result_is_waited_for() {
    let found = problems("{ forwarding = false }", "stalls = 0", SUM);
    let counter = "line 7 waits for `t2` from line 6, 400 times (800 cycles)";
    assert_found(&found, "over-budget", 4, &[counter]);
    let found = problems(
        "{ forwarding = false }",
        "stalls = 0",
        "sum: la t0, sum|ret",
    );
    assert_found(&found, "over-budget", 1, &["an earlier part of itself"]);
}

#[test]
fn the_students_copy_keeps_the_pipeline_and_its_budgets() {
    let folder = Folder::new();
    let test = "call = 'sum'\nargs = [{ zeros = 1600 }]\nbudget.flushes = '100%'";
    folder.write("labs/t.toml", lab("riscv", "{ predictor = '1-bit' }", test));
    folder.write("solutions/t.s", SUM.replace('|', "\n"));
    let packed = folder.grade(&["package", "t", "--for", "students", "--out", "out"]);
    assert_eq!(packed.status, 0, "{packed:?}");
    let result = folder.grade(&["out/labs/t.toml", "solutions/t.s", "--format", "json"]);
    let budget = &result.json()["tests"][0]["budgets"][0];
    assert_eq!([&budget["used"], &budget["allowed"]], [9, 9]);
}
