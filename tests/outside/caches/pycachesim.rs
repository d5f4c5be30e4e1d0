//! Random loads and stores under each replacement and write policy, here and in pycachesim.

use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use super::cost;
use crate::common::Folder;

const BASE: u32 = 0x1001_0000;
const CASES: u64 = 36;

struct Case {
    machine: String,
    source: String,
    theirs: Value,
    is_back: bool,
}

/// In pycachesim a store that hits never makes its line newer. So under LRU each store follows a
/// load of its address, and an L2 that takes stores is FIFO.
fn case(number: u64) -> Case {
    let mut random = Pcg32::seed_from_u64(number);
    let mut below = |bound: u32| random.next_u32() % bound;
    let (is_back, is_lru, levels) = (number & 1 == 0, number & 2 == 0, 1 + number / 4 % 2);
    let (mut machine, mut caches) = ("l3 = false\n".to_owned(), Vec::new());
    for level in 1..=levels as u32 {
        let (sets, ways, line) = (level + below(8 * level), 1 + below(4), 8 << level);
        let replacement = if is_lru && level == 1 { "LRU" } else { "FIFO" };
        let write = if is_back { "back" } else { "through" };
        machine += &format!(
            "l{level} = {{ size = {}, ways = {ways}, line = {line}, replacement = '{replacement}', \
             write = '{write}', write_allocate = {is_back} }}\n",
            sets * ways * line
        );
        caches.push(json!({
            "sets": sets, "ways": ways, "cl_size": line, "replacement_policy": replacement,
            "write_back": is_back, "write_allocate": is_back,
        }));
    }
    if levels == 1 {
        machine += "l2 = false";
    }
    let (mut source, mut trace) = (
        format!(".data\n.space 2048\n.text\nli $t0, {BASE}\n"),
        Vec::new(),
    );
    for _ in 0..600 {
        let span = 32 << below(5);
        let (offset, is_store) = (4 * below(span), below(3) == 0);
        if is_lru || !is_store {
            source += &format!("lw $t1, {offset}($t0)\n");
            trace.push((BASE + offset, false));
        }
        if is_store {
            source += &format!("sw $t0, {offset}($t0)\n");
            trace.push((BASE + offset, true));
        }
    }
    Case {
        machine,
        source: source + "li $v0, 10\nsyscall\n",
        theirs: json!({ "caches": caches, "trace": trace }),
        is_back,
    }
}

fn simulate(cases: &[Case]) -> Value {
    let root = env!("CARGO_MANIFEST_DIR");
    let input: Value = cases.iter().map(|case| case.theirs.clone()).collect();
    let script = format!("{root}/tests/outside/caches/simulate.py");
    let tool = format!("{root}/.ci/tool");
    let ran = Folder::new().run(&tool, &["pycachesim", &script], &input.to_string());
    assert_eq!(ran.status, 0, "{ran:?}");
    ran.json()
}

#[test]
fn misses_and_writes_are_pycachesims() {
    let cases: Vec<_> = (0..CASES).map(case).collect();
    let answers = simulate(&cases);
    for (case, stats) in cases.iter().zip(answers.as_array().unwrap()) {
        let (ours, machine) = (cost("mips", &case.machine, &case.source), &case.machine);
        let theirs = |level: usize, key: &str| stats[level][format!("{key}_count")].as_u64();
        let writes = match theirs(1, "EVICT") {
            Some(_) => [Some(ours("l2_writes")), Some(ours("ram_writes"))],
            None => [Some(ours("ram_writes")), None],
        };
        let misses = ours("l2") + ours("ram");
        if case.is_back {
            assert_eq!(Some(misses), theirs(0, "MISS"), "{machine}");
            assert_eq!(writes, [0, 1].map(|it| theirs(it, "EVICT")), "{machine}");
        } else {
            // Its misses are those of loads. Here each store is a miss or a write, and never both.
            let both = theirs(0, "MISS").unwrap() + theirs(0, "STORE").unwrap();
            assert_eq!(misses + writes[0].unwrap(), both, "{machine}");
            let last = stats.as_array().unwrap().len() - 1;
            let to_ram = theirs(last, "MISS").unwrap() + theirs(last, "STORE").unwrap();
            assert_eq!(ours("ram") + ours("ram_writes"), to_ram, "{machine}");
        }
        assert!(misses > 0 && writes[0] > Some(0), "{machine}");
    }
}
