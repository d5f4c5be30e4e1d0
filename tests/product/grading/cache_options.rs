//! What a lab can choose about its caches. Each count here is worked out from the manual's rules.

use serde_json::{Value, json};

use super::Course;

pub const ONE_LEVEL: &str = "l2 = false\nl3 = false";
const CALL: &str = "call = 'f'\nexpect.return = 0";

pub fn course(isa: &str, machine: &str, test: &str) -> Course {
    let spec = format!("suspects = false\n[machine]\n{machine}\n[[test]]\n{test}");
    Course::new(isa, &spec)
}

/// A function that makes accesses such as `r0 w16`, at offsets from `A`. `B` lies 256 bytes on.
pub fn accessing(trace: &str) -> String {
    let access = |word: &str| match word.split_at(1) {
        ("r", offset) => format!("lw $t1, {offset}($t0)|"),
        (_, offset) => format!("sw $t0, {offset}($t0)|"),
    };
    let accesses: String = trace.split(' ').map(access).collect();
    format!("f: lui $t0, 0x1001|{accesses}li $v0, 0|jr $ra|.data|A: .space 256|B: .space 256")
}

fn cost(machine: &str, trace: &str) -> Value {
    course("mips", machine, CALL).passes(&accessing(trace))["tests"][0]["cost"].take()
}

/// On one set of two lines, with more keys.
fn figures<const N: usize>(keys: &str, trace: &str, wanted: [&str; N]) -> [u64; N] {
    let machine = format!("l1 = {{ size = 32, ways = 2, line = 16, {keys} }}\n{ONE_LEVEL}");
    let cost = cost(&machine, trace);
    wanted.map(|key| cost[key].as_u64().unwrap_or(0))
}

#[test]
fn fifo_evicts_the_oldest_line_however_lately_it_was_used() {
    let trace = "r0 r16 r0 r32 r0";
    assert_eq!(figures("replacement = 'lru'", trace, ["ram"]), [3]);
    assert_eq!(figures("replacement = 'fifo'", trace, ["ram"]), [4]);
}

#[test]
fn random_replacement_draws_the_same_in_every_test_and_at_home() {
    let source = accessing(["r0 r16 r32"; 40].join(" ").as_str());
    let misses = |seed: u64| {
        let l1 = format!(
            "l1 = {{ size = 32, ways = 2, line = 16, replacement = 'random', seed = {seed} }}"
        );
        let tests = format!("{CALL}\nbudget.l1_misses = '100%'\n[[test]]\n{CALL}");
        let course = course("mips", &l1, &tests).solved_by(&source);
        let (result, at_home) = (course.passes(&source), course.at_home().passes(&source));
        let cost = &result["tests"][0]["cost"];
        assert_eq!(*cost, result["tests"][1]["cost"]);
        assert_eq!(result["tests"], at_home["tests"]);
        120 - cost["l1"].as_u64().unwrap()
    };
    // LRU and FIFO would miss all 120. These follow from PCG32, and grades rest on them.
    assert_eq!([misses(0), misses(3)], [78, 80]);
}

#[test]
fn writes_are_paid_for_when_they_reach_the_next_level() {
    let (trace, keys) = ("w0 w4 r16 r32 r48", ["l1", "ram", "ram_writes", "cycles"]);
    let free = 8 + 5 + 4 * 200;
    assert_eq!(figures("cycles = 5", trace, keys), [1, 4, 0, free]);
    assert_eq!(
        figures("write = 'back'", trace, keys),
        [1, 4, 1, free + 200]
    );
    let through = "write = 'through', write_cycles = 30";
    assert_eq!(figures(through, trace, keys), [1, 4, 2, free + 60]);
    let around = "write = 'through', write_allocate = false";
    assert_eq!(figures(around, "w0 w0 r0 w0", keys), [1, 3, 1, 7 + 5 + 800]);
}

#[test]
fn a_write_goes_on_to_the_next_level_that_is_there() {
    let l1 = "l1 = { size = 16, ways = 1, line = 16, write = 'through' }";
    let cost = cost(&format!("{l1}\nl2 = false\nl3.write = 'through'"), "w0 w0");
    let writes = ["l2_writes", "l3_writes", "ram_writes"].map(|key| cost[key].as_u64());
    assert_eq!(writes, [None, Some(2), Some(2)]);
    assert_eq!(cost["cycles"], 5 + 200 + 5 + 2 * 100 + 2 * 200);
}

#[test]
fn a_lab_that_asks_for_nothing_has_none_of_the_new_figures() {
    let result = course("mips", "", CALL).passes(&accessing("w0"));
    let text = result.to_string();
    assert!(
        !["writes", "fetches", "icache"]
            .iter()
            .any(|it| text.contains(it)),
        "{text}"
    );
}

#[test]
fn a_warm_start_holds_the_code_the_data_the_arguments_and_the_stack() {
    let source = "f: lw $t0, 0($a0)|lw $t0, A|sw $t0, -4($sp)|li $v0, 0|jr $ra|.data|A: .word 1";
    let test = format!("{CALL}\nargs = [[1, 2]]");
    let served = |machine: &str| {
        let cost = course("mips", machine, &test).passes(source)["tests"][0]["cost"].take();
        ["l1", "ram", "icache", "ram_fetches"].map(|key| cost[key].as_u64().unwrap_or(0))
    };
    assert_eq!(served("icache = true"), [0, 3, 5, 1]);
    assert_eq!(served("icache = true\nwarm = true"), [3, 0, 6, 0]);
}

#[test]
fn the_stack_can_stay_out_of_the_count_but_cannot_be_moved_over_the_data() {
    let accesses = |isa: &str, source: &str| {
        let test = "call = 'f'\nbudget.instructions = 99";
        ["true", "false"].map(|counts| {
            let course = course(isa, &format!("count_stack = {counts}"), test);
            let cost = course.passes(source)["tests"][0]["cost"].take();
            cost["l1"].as_u64().unwrap() + cost["ram"].as_u64().unwrap()
        })
    };
    let pushes = "section .text|f: push rbx|mov eax, [rel A]|pop rbx|ret|section .data|A: dd 1";
    assert_eq!(accesses("x86-64", pushes), [4, 1]);
    let moved = "f: move $t1, $sp|la $sp, A|lw $t0, 0($sp)|move $sp, $t1|jr $ra|.data|A: .word 1";
    assert_eq!(accesses("mips", moved), [1, 1]);
    let words = ".ORIG x3000|f ADD R6, R6, #-1|STR R6, R6, #0|LD R0, A|RET|A .FILL 1|.END";
    assert_eq!(accesses("lc3", words), [2, 1]);
}

#[test]
fn fetches_share_l2_and_are_no_misses_of_l1() {
    let machine = "icache = { size = 16, ways = 1, line = 16 }";
    let test = format!("{CALL}\nbudget = {{ l1_misses = 0, icache_misses = 5 }}");
    let source = "f: li $v0, 3|again: addi $v0, $v0, -1|nop|nop|bnez $v0, again|jr $ra";
    let test = course("mips", machine, &test).fails(source, "over-budget");
    let used = json!([{ "measure": "l1_misses", "used": 0, "allowed": 0 }, { "measure": "icache_misses", "used": 6, "allowed": 5 }]);
    assert_eq!(test["budgets"], used);
    assert_eq!(test["cost"]["cycles"], 14 + 200 + 5 * 20);
    let misses = &test["problems"][0]["misses"];
    assert_eq!([&misses["cold"], &misses["capacity"]], [2, 4]);
}

#[test]
fn an_endless_loop_is_still_proven_with_an_instruction_cache() {
    let test = course("mips", "icache = true", CALL).fails("f: nop|b f", "endless-loop");
    assert!(test["cost"]["instructions"].as_u64() < Some(1000), "{test}");
}

#[test]
fn keys_that_cannot_work_are_refused() {
    for (machine, budget, words) in [
        ("l1.replacement = 'randon'", "", "did you mean `random`"),
        (
            "l1.write_back = true",
            "",
            "a cache takes `write = \"back\"`",
        ),
        ("l1.write_cycles = 1", "", "`write_cycles` needs `write"),
        (
            "l1 = { write = 'back', write_cycles = 1000001 }",
            "",
            "at most 1000000 cycles",
        ),
        ("l2.seed = 1", "", "`seed` needs `replacement"),
        ("l1i = true", "", "did you mean `icache`"),
        (
            "icache.write = 'back'",
            "",
            "nothing is stored in an instruction cache",
        ),
        ("icache.line = 3", "", "this cache is impossible"),
        ("warm = 1", "", "expected true or false"),
        ("", "budget.icache_misses = 1", "add `icache = true`"),
        (
            "l2 = false",
            "budget.l2_misses = 1",
            "this machine has no L2 misses",
        ),
        (
            "l1.write = 'back'",
            "budget.ram_writes = 1",
            "this machine has no writes to RAM",
        ),
    ] {
        course("mips", machine, &format!("{CALL}\n{budget}")).is_refused(words);
    }
}

#[test]
fn a_program_with_no_lab_runs_on_a_labs_machine_or_on_its_keys() {
    let keys = "l1 = { size = 64, ways = 1, line = 16, write = 'through' }";
    let folder = course("mips", keys, CALL).0;
    folder.write("p.s", super::lines(&accessing("w0 r256 r0")));
    let run = |machine: &[&str]| {
        let words = ["run", "--isa", "mips", "p.s", "--call", "f", "--profile"];
        folder.grade(&[&words, machine].concat())
    };
    let of_lab = run(&["--machine", "case"]);
    insta::assert_snapshot!(of_lab.stderr);
    assert_eq!(run(&["--machine", keys]).stderr, of_lab.stderr);
    let bare = [
        "l1.size=64 B",
        "l1.ways=1",
        "l1.line=0x10",
        "l1.write=through",
    ];
    let bare = bare.map(|keys| ["--machine", keys]);
    assert_eq!(run(bare.as_flattened()).stderr, of_lab.stderr);
    let refused = run(&["--machine", "l1.ways=3", "--machine", "warm=true"]);
    assert!(
        refused.status == 2 && refused.stderr.contains("impossible"),
        "{refused:?}"
    );
}
