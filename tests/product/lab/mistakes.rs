//! Each mistake in a spec is refused at its line, with what to write instead.

use crate::common::grade_source;

/// The line that ends in `# <` must be named, and the message must hold `words`.
#[track_caller]
fn refused(lab: &str, words: &[&str]) {
    let ran = grade_source(lab, "", &[]);
    assert_eq!(ran.status, 2, "{ran:?}");
    let line = lab.lines().position(|line| line.ends_with("# <")).unwrap() + 1;
    assert!(
        ran.stderr.contains(&format!("case.toml:{line}")),
        "not line {line}: {}",
        ran.stderr
    );
    let message = ran.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
    for word in words {
        assert!(message.contains(word), "no {word:?} in {}", ran.stderr);
    }
}

fn with_top(isa: &str, top: &str) -> String {
    format!("title = 't'\nisa = '{isa}'\n{top}\n[[test]]\ncall = 'f'\nexpect.return = 1\n")
}

fn with_test(isa: &str, test: &str) -> String {
    format!("title = 't'\nisa = '{isa}'\n[[test]]\n{test}\n")
}

#[test]
fn unknown_names_get_the_nearest_valid_one() {
    for (top, near) in [
        ("hint = ['a'] # <", "`hints`"),
        ("dialect = 'smip' # <", "`spim`"),
        ("[machine]\nl1 = { way = 2 } # <", "`ways`"),
        ("[limits]\ninstrucions = 5 # <", "`instructions`"),
        ("[rules]\nforbid = ['add',\n 'mlut'] # <", "`mult`"),
        ("[rules]\nconvention = 'stirct' # <", "`strict`"),
        ("submit = ['a.s']\nstarter = { 'b.s' = '' } # <", "`a.s`"),
    ] {
        refused(&with_top("mips", top), &[&format!("did you mean {near}")]);
    }
    for (test, near) in [
        ("expects.return = 1 # <", "`expect`"),
        ("expect.retrun = 1 # <", "`return`"),
        ("stdin = '1' # <", "`given.stdin`"),
        ("expect.ram = { a = { lable = 'x' } } # <", "`label`"),
        ("expect.registers = { '$spp' = 1 } # <", "`$sp`"),
        ("expect.fault = 'overflw' # <", "`overflow`"),
        ("budget.cycle = 1 # <", "`cycles`"),
        ("budget.cycles = { ful = 1, zero = 2 } # <", "`full`"),
        ("same_as_solution = ['stdot'] # <", "`stdout`"),
    ] {
        refused(&with_test("mips", test), &[&format!("did you mean {near}")]);
    }
    refused(
        "title = 't'\nisa = 'misp' # <\n[[test]]\nexpect.exit = 0",
        &["did you mean `mips`"],
    );
}

#[test]
fn a_number_must_fit_its_width() {
    for (isa, test, words) in [
        ("mips", "expect.ram = { a = 4294967296 } # <", "32 bits"),
        (
            "mips",
            "expect.ram = { a = [1,\n-2147483649] } # <",
            "32 bits",
        ),
        (
            "mips",
            "expect.ram = { a = { u8 = [256] } } # <",
            "0 to 255",
        ),
        (
            "mips",
            "expect.ram = { a = { i8 = 128 } } # <",
            "-128 to 127",
        ),
        ("mips", "expect.ram = { a = 1.5 } # <", "needs a width"),
        (
            "mips",
            "expect.ram = { a = { f32 = 1e60 } } # <",
            "does not fit",
        ),
        ("mips", "expect.stack = [{ i64 = 1 }] # <", "32 bits"),
        (
            "mips",
            "expect.exit = 0\ngiven.ram.a = { random = [0, 5000000000] } # <",
            "32 bits",
        ),
        ("x86-64", "expect.registers = { al = 256 } # <", "8 bits"),
        (
            "x86-64",
            "call = 'f'\nexpect.return = 5000000000 # <",
            "i64",
        ),
        (
            "x86-64",
            "call = 'f'\nsame_as_solution = ['return'] # <",
            "return.i64",
        ),
        (
            "tiny",
            "expect.ram = { a = { f32 = 1.0 } } # <",
            "whole numbers",
        ),
        (
            "tiny",
            "expect.ram = { '0xFFFF' = [1, 2] } # <",
            "past the end",
        ),
    ] {
        refused(&with_test(isa, test), &[words]);
    }
}

#[test]
fn a_test_must_make_sense() {
    for (test, words) in [
        ("expect.return = 1 # <", "needs a `call`"),
        (
            "call = 'f'\nargs = [1]\nexpect.args = [2] # <",
            "passed by value",
        ),
        ("call = 'f'\nexpect.args = [[2]] # <", "no argument 1"),
        (
            "expect.ram.a = { random = [0, 1] } # <",
            "cannot be expected",
        ),
        (
            "expect.exit = 0\ngiven.ram.a = { random = [9, 1] } # <",
            "lower bound",
        ),
        (
            "expect.exit = 0\ngiven.ram.a = { u8 = 1, random = [0, 1] } # <",
            "nest them",
        ),
        (
            "expect.exit = 0\ngiven.stdin = { file = '../secret' } # <",
            "spec's folder",
        ),
        (
            "expect.exit = 0\ngiven.stdin = { file = 'none.txt' } # <",
            "none.txt",
        ),
        ("expect.exit = 0\nrepeat = 0 # <", "from 1"),
        ("expect.stdout = 2030-01-01 # <", "not a date"),
        (
            "expect.exit = 0\nsteps = [{ call = 'f', args = [{ returned = 1 }] }] # <",
            "earlier step",
        ),
        ("expect.exit = 0\npoints = -1 # <", "from 0"),
        ("budget.cycles = { full = 9, zero = 3 } # <", "more than"),
        ("budget.cycles = 'lots' # <", "120%"),
        (
            "steps = [{ call = 'f' }]\nexpect.exit = 0\ncall = 'f' # <",
            "each step",
        ),
        (
            "name = 'a'\nexpect.exit = 0\n[[test]]\nexpect.exit = 0\nname = 'a' # <",
            "also named",
        ),
        (
            "name = 'a' # <\nsame_as_solution = ['stdout']",
            "solutions/case.s",
        ),
    ] {
        refused(&with_test("mips", test), &[words]);
    }
    for idle in [
        "",
        "expect.ram = {}",
        "call = 'f'\nargs = [[1]]\nexpect.args = ['?']",
    ] {
        refused(
            &format!("title = 't'\nisa = 'mips'\n[[test]] # <\n{idle}"),
            &["checks nothing"],
        );
    }
}

#[test]
fn the_machine_must_be_possible() {
    for (table, words) in [
        ("[machine]\nl1 = { size = 100 } # <", "whole number of sets"),
        ("[machine]\nl2 = { line = 48 } # <", "power of two"),
        ("[machine]\nl3 = { ways = 0 } # <", "one way"),
        ("[machine]\nl1 = { size = '32 apples' } # <", "32 KiB"),
        ("[limits]\nmemory = '9 GiB' # <", "at most"),
        ("format = 2 # <\nnew_key = 1", "format 1"),
    ] {
        refused(&with_top("mips", table), &[words]);
    }
}

#[test]
fn an_error_in_support_names_the_specs_line() {
    let support = "support = \"\"\"\ng: nop\n   lww $t0, 0($sp) # <\n\"\"\"";
    refused(&with_top("mips", support), &["lww"]);
    let small = "title = 't'\nisa = 'mips'\nsupport = \".data\\nv: .word 0\"\n[[test]]\nexpect.exit = 0\ngiven.ram.v = [1, 2] # <";
    refused(small, &["8 bytes"]);
}

#[test]
fn deep_nesting_is_refused_not_a_crash() {
    let deep = format!(
        "expect.ram.a = {}1{} # <",
        "[".repeat(5000),
        "]".repeat(5000)
    );
    refused(&with_test("mips", &deep), &["nested too deeply"]);
}
