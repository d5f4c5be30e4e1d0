//! A lab's display, and the pictures that its tests expect.

use super::graded;
use crate::common::{Folder, GRADE, assert_found, grade_source};

const LAB: &str =
    "machine.display = { base = 0x10008000, width = 4, height = 2, colours.o = '#ff8800' }
[[test]]
expect.display = '''
    R o ? .
    . . . B
'''";
const RIGHT: &str = "li $t0, 0xff0000; sw $t0, 0($gp)
li $t0, 0x7fff8800; sw $t0, 4($gp)
li $t0, 0xff; sw $t0, 8($gp)
sw $t0, 28($gp)";

fn report(rest: &str, source: &str, args: &[&str]) -> crate::common::Ran {
    grade_source(&format!("title = 't'\nisa = 'mips'\n{rest}"), source, args)
}

#[test]
fn a_picture_passes_whatever_an_open_pixel_or_the_top_byte_holds() {
    assert_eq!(graded("mips", LAB, RIGHT)["passed"], true);
}

#[test]
fn the_line_that_drew_the_first_wrong_pixel_is_named() {
    let result = graded("mips", LAB, &RIGHT.replace("0x7fff8800", "0xff00"));
    let words = [
        "x = 1, y = 0 is green (0x00ff00), but 0xff8800",
        "0x10008004",
    ];
    assert_found(&result["problems"], "wrong-picture", 2, &words);
    let pictures = &result["differences"][0];
    assert_eq!(pictures["expected"][0], "ff0000 ff8800 ? 000000");
    assert_eq!(pictures["actual"][1], "000000*3 0000ff");
}

#[test]
fn a_pixel_that_nothing_drew_is_said_to_be_so() {
    let missing = graded("mips", LAB, &RIGHT.replace("sw $t0, 28($gp)", ""));
    let problem = &missing["problems"][0];
    assert!(problem["line"].is_null() && problem.to_string().contains("no instruction drew"));
    let misplaced = graded("mips", LAB, &RIGHT.replace("0($gp)", "16($gp)"));
    let words = ["no instruction drew", "where it does not belong"];
    assert_found(&misplaced["problems"], "wrong-picture", 1, &words);
}

#[test]
fn the_call_that_led_to_a_wrong_pixel_is_shown() {
    let source = "main: li $a0, 0xff0000; move $a1, $gp; jal plot\naddi $a1, $a1, 4; jal plot
        li $v0, 10; syscall\nplot: sw $a0, ($a1)\njr $ra";
    let problems = graded("mips", LAB, source)["problems"].take();
    assert_found(&problems, "wrong-picture", 4, &["called from here"]);
    assert_eq!(problems[0]["related"][0]["line"], 2);
}

#[test]
fn a_run_with_no_lab_prints_its_last_picture() {
    let folder = Folder::new();
    folder.write("dot.s", RIGHT);
    let display = "display = { base = 0x10008000, width = 4, height = 2 }";
    let ran = folder.grade(&["run", "dot.s", "--isa", "mips", "--machine", display]);
    assert!(ran.stderr.contains("  RaB.\n  ...B\n"), "{ran:?}");
}

#[test]
fn a_picture_that_is_only_out_of_place_is_said_to_be_so() {
    let lab = "machine.display = { base = 0x10008000, width = 3, height = 3 }
        [[test]]\nexpect.display = \"\"\".RR\n...\n...\"\"\"";
    for (offsets, words) in [
        ([12, 24], "x and y swapped"),
        ([12, 16], "moved 1 left and 1 down"),
    ] {
        let source = format!(
            "li $t0, 0xff0000; sw $t0, {}($gp); sw $t0, {}($gp)",
            offsets[0], offsets[1]
        );
        assert_found(
            &graded("mips", lab, &source)["problems"],
            "wrong-picture",
            1,
            &[words],
        );
    }
}

#[test]
fn every_isa_can_draw_at_a_label_or_an_address() {
    let cases = [
        (
            "riscv",
            "'screen'",
            ".data; screen: .space 8; .text; main: li t0, 0xff0000; sw t0, screen+4, t1",
        ),
        (
            "x86",
            "0xa0000",
            ".text; main: movl $0xff0000, 0xa0004; xorl %eax, %eax; ret",
        ),
        (
            "arm",
            "0xc8000000",
            "main: ldr r0, =0xc8000000\nmov r1, #0xff0000\nstr r1, [r0, #4]\nbx lr",
        ),
        (
            "lc3",
            "0xC000",
            ".ORIG x3000\nLD R0, RED\nSTI R0, AT\nHALT\nRED .FILL x7C00\nAT .FILL xC001\n.END",
        ),
    ];
    for (isa, base, source) in cases {
        let passes = |picture: &str| {
            let display = format!("machine.display = {{ base = {base}, width = 2, height = 1 }}");
            let result = graded(
                isa,
                &format!("{display}\n[[test]]\nexpect.display = '{picture}'"),
                source,
            );
            result["problems"][0]["kind"].as_str().map(String::from)
        };
        assert_eq!(passes(".R"), None, "{isa}");
        assert_eq!(passes(".G").as_deref(), Some("wrong-picture"), "{isa}");
    }
}

#[test]
fn a_report_draws_all_three_within_a_terminal() {
    let wrong = RIGHT.replace("28($gp)", "24($gp)");
    let text = report(LAB, &wrong, &[]).stdout;
    assert!(
        text.contains("  Ra?.      RaB.      ....\n  ...B      ..B.      ..*x\n"),
        "{text}"
    );

    let large =
        "suspects = false\nmachine.display = { base = 0x10010000, width = 512, height = 256 }
        [[test]]\nexpect.display = '..'";
    let dot = "li $t0, 0xff; sw $t0, 0x10010000 + 4 * (512 * 200 + 500)";
    let text = report(large, dot, &[]).stdout;
    assert!(text.contains("x = 488–511, y = 196–207"), "{text}");
    assert!(
        text.lines().all(|line| line.chars().count() <= 80),
        "{text}"
    );
    let graded = serde_json::from_value(report(large, dot, &["--format", "json"]).json());
    let coloured = asmgrade::report::text::render(&graded.unwrap(), &[], true);
    assert_eq!(
        coloured.lines().filter(|line| line.contains('▀')).count(),
        12
    );
}

#[test]
fn the_page_draws_them_and_replays_the_display() {
    let page = report(
        LAB,
        &RIGHT.replace("28($gp)", "24($gp)"),
        &["--format", "html"],
    )
    .stdout;
    assert!(
        page.contains(r##"<path fill="#0000ff" d="M3 1h1v1H3"/>"##),
        "{page}"
    );
    assert!(page.contains("ff0000 000000*3") && page.contains("ff0000 ff8800 000000*2"));
}

#[test]
fn a_hidden_picture_is_in_no_report_and_not_in_the_students_copy() {
    let folder = Folder::new();
    let test = |name, colour| {
        format!("[[test]]\n{name}\ncall = 'f'\nargs = [{colour}]\nsame_as_solution = ['display']\n")
    };
    let spec = format!(
        "title = 't'\nisa = 'mips'\nmachine.display = {{ base = 'screen', width = 2, height = 1 }}\n{}{}",
        test("name = 'open'", "0x123456"),
        test("hidden = true", "0xabcdef")
    );
    let solution = ".data; screen: .space 8; .text; f: sw $a0, screen; jr $ra";
    folder.write("labs/case.toml", spec);
    folder.write("solutions/case.s", solution);
    folder.write("answer.s", solution.replace("$a0, screen", "$a0, screen+4"));
    for format in ["text", "json", "html"] {
        let ran = folder.grade(&["case", "answer.s", "--format", format]);
        assert!(
            ran.stdout.contains("123456") && !ran.stdout.contains("abcdef"),
            "{format}"
        );
    }
    assert_eq!(
        folder
            .grade(&["package", "--for", "students", "--out", "out"])
            .status,
        0
    );
    let (home, copy) = (Folder::new(), folder.read("out/labs/case.toml"));
    assert!(!copy.contains("abcdef"), "{copy}");
    home.write("labs/case.toml", copy);
    for (source, status) in [(solution.to_owned(), 0), (folder.read("answer.s"), 1)] {
        home.write("answer.s", source);
        assert_eq!(home.run(GRADE, &["case", "answer.s"], "").status, status);
    }
}

#[test]
fn a_suspect_is_found_from_the_picture() {
    let result = report(
        LAB,
        &RIGHT.replace("28($gp)", "24($gp)"),
        &["--format", "json"],
    )
    .json();
    assert_eq!(result["suspects"][0]["line"], 4, "{result:#}");
}

#[test]
fn mistakes_in_a_spec_are_named() {
    let display = |keys| format!("machine.display = {{ {keys} }}");
    let usual = display("base = 0x10008000, width = 2, height = 2");
    let cases = [
        (String::new(), "expect.display = 'R'", "has no display"),
        (
            String::new(),
            "same_as_solution = ['display']",
            "has no display",
        ),
        (
            display("base = 0, width = 1024, height = 1024"),
            "expect.exit = 0",
            "524288",
        ),
        (
            display("base = 0, width = 0, height = 4"),
            "expect.exit = 0",
            "from 1 to 1024",
        ),
        (
            display("base = 0x10008002, width = 2, height = 2"),
            "expect.exit = 0",
            "multiple of 4",
        ),
        (
            display("base = 0xfffffffc, width = 2, height = 2"),
            "expect.exit = 0",
            "does not fit",
        ),
        (usual.clone(), "expect.display = 'RGB'", "is 3 by 1"),
        (usual.clone(), "expect.display = \"RG\\nB\"", "row 2 has 1"),
        (
            usual.clone(),
            "expect.display = 'q'",
            "stands for no colour",
        ),
        (
            usual.clone(),
            "expect.display = ['ff0000*4000000000']",
            "from 1 to 1024",
        ),
        (usual.clone(), "expect.display = ['red']", "holds `red`"),
        (usual, "given.display = '?'\nexpect.exit = 0", "not given"),
    ];
    for (machine, test, words) in cases {
        let ran = report(&format!("{machine}\n[[test]]\n{test}"), "nop", &[]);
        let said = ran.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(ran.status == 2 && said.contains(words), "{words}: {ran:?}");
    }
}
