//! One x86-64 program, here and under Cachegrind: an instruction cache and L1 over a shared L2.

use std::collections::HashMap;

use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::cost;
use crate::common::Folder;

const BLOCKS: u32 = 300;

/// Blocks that run in a shuffled order, three times over. Cachegrind counts an access that spans
/// two lines once, so no instruction or access here does.
fn program(random: &mut Pcg32) -> String {
    let mut order: Vec<_> = (0..BLOCKS).collect();
    order.sort_by_cached_key(|&block| block + random.next_u32() % 60);
    let mut blocks = vec![String::new(); BLOCKS as usize];
    for (index, &block) in order.iter().enumerate() {
        let [read, written] = [0; 2].map(|_| random.next_u32() % (400 << (block % 3)) * 8);
        let next = order.get(index + 1);
        let next = next.map_or("again".to_owned(), |next| format!("b{next}"));
        blocks[block as usize] = format!(
            "align 32\nb{block}: add rax, [rbx+{read}]\nmov [rbx+{written}], rax\njmp near {next}\n"
        );
    }
    format!(
        "section .bss\nalignb 4096\ncells: resb 16384\nsection .text\nglobal _start\nalign 4096\n\
         _start: lea rbx, [rel cells]\nxor eax, eax\nmov ecx, 4\nalign 32\n\
         again: dec ecx\njnz near b{}\nmov eax, 60\nxor edi, edi\nsyscall\n{}",
        order[0],
        blocks.concat()
    )
}

#[test]
fn misses_of_code_and_data_are_cachegrinds() {
    // No way is larger than a page, so the sets do not depend on where the pages lie.
    let machines = [
        [(1024, 1), (2048, 2), (16384, 4)],
        [(4096, 4), (1024, 1), (8192, 8)],
        [(8192, 2), (4096, 8), (32768, 8)],
    ];
    for (seed, caches) in machines.into_iter().enumerate() {
        let (folder, source) = (
            Folder::new(),
            program(&mut Pcg32::seed_from_u64(seed as u64)),
        );
        folder.write("p.s", &source);
        let [i1, d1, ll] = caches.map(|(size, ways)| format!("{size},{ways},64"));
        let script = format!(
            "nasm -f elf64 p.s -o p.o && ld p.o -o p && valgrind --tool=cachegrind --cache-sim=yes \
             --I1={i1} --D1={d1} --LL={ll} --cachegrind-out-file=counts ./p"
        );
        let ran = folder.run("sh", &["-c", &script], "");
        assert_eq!(ran.status, 0, "{ran:?}");
        let counts = folder.read("counts");
        let words = |key| {
            let line = counts.lines().find_map(|line| line.strip_prefix(key));
            line.unwrap().split_whitespace()
        };
        let figures = words("summary:").map(|figure| figure.parse::<u64>().unwrap());
        let theirs: HashMap<_, _> = words("events:").zip(figures).collect();

        let [icache, l1, l2] =
            caches.map(|(size, ways)| format!("{{ size = {size}, ways = {ways} }}"));
        let machine = format!("icache = {icache}\nl1 = {l1}\nl2 = {l2}\nl3 = false");
        let ours = cost("x86-64", &machine, &source);
        let fetches = ours("l2_fetches") + ours("ram_fetches");
        assert_eq!(
            [ours("icache") + fetches, fetches, ours("ram_fetches")],
            [theirs["Ir"], theirs["I1mr"], theirs["ILmr"]],
            "{machine}"
        );
        let misses = ours("l2") + ours("ram");
        assert_eq!(
            [ours("l1") + misses, misses, ours("ram")],
            [["Dr", "Dw"], ["D1mr", "D1mw"], ["DLmr", "DLmw"]]
                .map(|[read, write]| theirs[read] + theirs[write]),
            "{machine}"
        );
        assert!(fetches > 0 && ours("l1") > 0 && ours("l2") > 0, "{machine}");
    }
}
