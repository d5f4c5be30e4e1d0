//! Feeds libFuzzer's inputs to one parser, and to all that lies behind it. `./run` starts it.

#![no_main]

use std::sync::LazyLock;

use asmgrade::asm::{Role, SourceFile};
use asmgrade::batch::{self, Feedback, Gradebook, Job, Roster};
use asmgrade::grading::{Grader, Submission};
use asmgrade::lab::{Lab, Origin, Spanned};
use asmgrade::report;

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("TARGET").expect("TARGET names what to fuzz"));

/// One lab for each dialect or width of the target.
static GRADERS: LazyLock<Vec<Grader>> = LazyLock::new(|| {
    let kinds: &[(&str, &str)] = match TARGET.as_str() {
        "mips" => &[("mips", "mars"), ("mips", "spim")],
        "riscv" => &[("riscv", "rars"), ("riscv", "venus"), ("riscv", "qtrvsim")],
        "nasm" => &[("x86", "nasm"), ("x86-64", "nasm")],
        "gas" => &[
            ("x86", "att"),
            ("x86-64", "att"),
            ("x86", "intel"),
            ("x86-64", "intel"),
        ],
        _ => &[("tiny", "")],
    };
    kinds
        .iter()
        .map(|&(isa, dialect)| grader(isa, dialect))
        .collect()
});

fn grader(isa: &str, dialect: &str) -> Grader {
    let (dialect, input) = match dialect {
        "" => (String::new(), ""),
        _ => (
            format!("dialect = '{dialect}'"),
            "given.stdin = \"5\\n-1 x\\n2.5\\n\"\ngiven.files = { 'a' = 'text' }",
        ),
    };
    let spec = format!(
        "title = 'f'\nisa = '{isa}'\n{dialect}\n\
         limits = {{ instructions = 2000, stack = 8192, memory = '1 MiB', output = 4096 }}\n\
         [[test]]\n{input}\nexpect.stack = [1]\nbudget.cycles = 100\n\
         [[test]]\ncall = 'f'\nargs = [[1, 2], 3]\nexpect.return = 4\n"
    );
    let lab = Lab::parse("f", Origin::BuiltIn, spec.as_bytes()).expect("the spec is right");
    Grader::new(lab, None).expect("the spec is right")
}

fn grade(grader: &Grader, source: &[u8]) {
    let files = vec![SourceFile::new("f.s", Role::Submission, source)];
    let graded = grader.grade(&Submission {
        files,
        includes: None,
    });
    let shown = report::text::plain(&graded) + &report::json(&graded);
    assert!(!shown.contains('\x1b'), "an escape reached the terminal");
}

fn spec(data: &[u8]) {
    // A built-in lab's name gives the spec a solution.
    let Ok(mut lab) = Lab::parse("lab4", Origin::BuiltIn, data) else {
        return;
    };
    // A spec may rightly ask for a long run.
    lab.spec.limits.instructions = Spanned::new(500, 0..0);
    if lab.spec.tests.iter().all(|test| test.repeats() <= 8)
        && let Ok(grader) = Grader::new(lab, None)
    {
        grade(&grader, b"f:\n");
        grader.freeze().ok();
    }
}

/// The input is a sheet and then files, set apart by byte 2. Byte 1 ends a file's name.
fn download(data: &[u8]) {
    let folder = tempfile::tempdir().expect("there is a scratch folder");
    let [sheet, download, out] =
        ["sheet.csv", "in.tar", "out"].map(|name| folder.path().join(name));
    let mut parts = data.split(|&byte| byte == 2);
    std::fs::write(&sheet, parts.next().unwrap_or_default()).expect("there is room");
    let mut archive = tar::Builder::new(Vec::new());
    for part in parts {
        let (name, content) = part.split_at(
            part.iter()
                .position(|&byte| byte == 1)
                .unwrap_or(part.len()),
        );
        let content = content.get(1..).unwrap_or_default();
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        archive
            .append_data(&mut header, &*String::from_utf8_lossy(name), content)
            .ok();
    }
    std::fs::write(&download, archive.into_inner().expect("it is in memory"))
        .expect("there is room");
    let job = Job {
        grader: &GRADERS[0],
        download: &download,
        own_files: Vec::new(),
        layout: None,
        roster: Roster::read(&sheet).ok(),
        gradebook: Gradebook::read(&sheet, None, None, ["f", "f"]).ok(),
        feedback: Feedback::Text,
        out: &out,
    };
    batch::run(&job, &indicatif::ProgressBar::hidden()).ok();
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| match TARGET.as_str() {
    "spec" => spec(data),
    "download" => download(data),
    _ => grade(&GRADERS[data.len() % GRADERS.len()], data),
});
