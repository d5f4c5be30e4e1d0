//! The lab that the README and the reference open with must be fair to copy.

use crate::common::Folder;

const LEAN: &str =
    "fact: li $v0, 1; blez $a0, done; addi $sp, $sp, -8; sw $ra, 4($sp); sw $a0, ($sp)
    addi $a0, $a0, -1; jal fact; lw $a0, ($sp); lw $ra, 4($sp); addi $sp, $sp, 8
    mul $v0, $v0, $a0; done: jr $ra";

/// It opens a roomy frame before it looks for the base case.
const ROOMY: &str = "fact: addi $sp, $sp, -32; sw $ra, 28($sp); sw $fp, 24($sp); sw $s0, 20($sp)
    move $fp, $sp; move $s0, $a0; slti $t0, $a0, 1; beqz $t0, deeper; li $v0, 1; j done
    deeper: addi $a0, $a0, -1; jal fact; mult $v0, $s0; mflo $v0
    done: lw $s0, 20($sp); lw $fp, 24($sp); lw $ra, 28($sp); addi $sp, $sp, 32; jr $ra";

#[test]
fn the_factorial_lab_passes_a_roomier_answer_than_its_solution() {
    for page in [
        include_str!("../../../README.md"),
        include_str!("../../../docs/authors/labs.md"),
    ] {
        let (_, rest) = page.split_once("```toml\n").unwrap();
        let folder = Folder::new();
        folder.write("labs/fact.toml", rest.split_once("```").unwrap().0);
        folder.write("solutions/fact.s", LEAN.replace(';', "\n"));
        folder.write("fact.s", ROOMY.replace(';', "\n"));
        for command in ["fact", "check"] {
            let ran = folder.grade(&[command]);
            assert_eq!(ran.status, 0, "{}", ran.stdout);
            assert!(!ran.stdout.contains("slack"), "{}", ran.stdout);
        }
    }
}

#[test]
fn the_readme_shows_what_its_program_is_told() {
    let block = |language: &str| {
        let page = include_str!("../../../README.md");
        let (_, rest) = page.split_once(&format!("```{language}\n")).unwrap();
        rest.split_once("```").unwrap().0
    };
    let folder = Folder::new();
    folder.write("labs/fact.toml", block("toml"));
    folder.write("solutions/fact.s", LEAN.replace(';', "\n"));
    folder.write("fact.s", block("asm"));
    let shown = block("text").strip_prefix("$ grade fact\n").unwrap();
    let told = folder.grade(&["fact"]).stdout;
    assert!(told.contains(shown), "{told}");
}
