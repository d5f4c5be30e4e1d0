//! Feeds libFuzzer's inputs to one parser, and to all that lies behind it. `./run` starts it.

#![no_main]

mod editor;

use std::sync::LazyLock;

use asmgrade::asm::{Role, SourceFile};
use asmgrade::batch::term::{self, Term};
use asmgrade::batch::{
    self, Deadline, Enrolment, Feedback, Gradebook, Job, Policy, Roster, Rules, Worksheet,
};
use asmgrade::grading::{Grader, Submission};
use asmgrade::lab::{Lab, Origin, Spanned};
use asmgrade::report;

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("TARGET").expect("TARGET names what to fuzz"));

/// A machine with all that a lab can add to any ISA.
const FITTED: &str = "machine = { pipeline = { predictor = '2-bit' }, icache = true, warm = true, \
    l1 = { size = 256, ways = 2, line = 16, write = 'back' }, \
    display = { base = 0x4000, width = 4, height = 4 }";

/// Two labs for each dialect or width of the target: on the default machine, and on a fitted one.
static GRADERS: LazyLock<Vec<Grader>> = LazyLock::new(|| {
    let kinds: &[(&str, &str)] = match TARGET.as_str() {
        "mips" => &[("mips", "mars"), ("mips", "spim")],
        "riscv" => &[("riscv", "rars"), ("riscv", "venus"), ("riscv", "qtrvsim")],
        "riscv64" => &[("riscv64", "linux"), ("riscv64", "rars")],
        "arm" => &[("arm", "auto"), ("arm", "armsim")],
        "aarch64" => &[("aarch64", "")],
        "lc3" => &[("lc3", "3rd"), ("lc3", "2nd")],
        "nasm" => &[("x86", "nasm"), ("x86-64", "nasm")],
        "gas" => &[
            ("x86", "att"),
            ("x86-64", "att"),
            ("x86", "intel"),
            ("x86-64", "intel"),
        ],
        _ => &[("tiny", "")],
    };
    let fitted = format!("{FITTED}, delay_slots = {} }}", *TARGET == "mips");
    let on = |machine| (kinds.iter()).map(move |&(isa, dialect)| grader(isa, dialect, machine));
    on("").chain(on(&fitted)).collect()
});

fn grader(isa: &str, dialect: &str, machine: &str) -> Grader {
    let (dialect, input) = match dialect {
        "" => (String::new(), ""),
        _ => (
            format!("dialect = '{dialect}'"),
            "given.stdin = \"5\\n-1 x\\n2.5\\n\"\ngiven.files = { 'a' = 'text' }",
        ),
    };
    let spec = format!(
        "title = 'f'\nisa = '{isa}'\n{dialect}\n{machine}\n\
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
    let (roster, gradebook) = (Roster::read(&sheet).ok(), Gradebook::read(&sheet).ok());
    let column = (gradebook.as_ref()).and_then(|it| it.column(None, None, ["f", "f"], true).ok());
    let worksheet = Worksheet::read(&sheet).ok().flatten();
    let due = "2031-03-04 17:00 America/New_York".parse();
    let due = due.and_then(|due| Deadline::new(&due, None, None, Policy::default()));
    let job = Job {
        grader: &GRADERS[0],
        enrolment: Enrolment {
            downloads: &[download.clone(), download],
            own_files: Vec::new(),
            layout: None,
            roster: roster.as_ref(),
            worksheet: worksheet.as_ref(),
        },
        rules: Rules {
            deadline: Some(due.expect("the time is right")),
            ..Rules::default()
        },
        gradebook: gradebook.as_ref().zip(column),
        feedback: Feedback::Text,
        remarks: Vec::new(),
        out: &out,
    };
    batch::run(&job, &indicatif::ProgressBar::hidden()).ok();
}

const TERM: &str = "roster = 'roster.csv'\nadjust = 'adjust.csv'\nzone = 'Europe/Berlin'\n\
    late = { per_day = '10%', grace_days = 1 }\n\
    [[lab]]\nname = 'f'\ndownloads = 'in'\ndue = 2031-03-04\n";

/// Grades a term of one lab and two students, with this file and these adjustments.
fn term(file: &[u8], adjustments: &[u8]) {
    let folder = tempfile::tempdir().expect("there is a scratch folder");
    let files: [(&str, &[u8]); 5] = [
        ("term.toml", file),
        ("adjust.csv", adjustments),
        ("roster.csv", b"id\ns1\ns2\n"),
        (
            "labs/f.toml",
            b"title = 'f'\nisa = 'tiny'\n[[test]]\nexpect.stack = []\n",
        ),
        ("in/f_s1_attempt_2031-03-06-17-20-09_f.s", b"HALT\n"),
    ];
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().expect("it is in a folder")).expect("there is room");
        std::fs::write(path, content).expect("there is room");
    }
    let Ok(mut term) = Term::read(&folder.path().join("term.toml")) else {
        return;
    };
    // A term's file may rightly name any folder of the machine, to read or to write.
    term.out = folder.path().join("marks");
    for lab in &mut term.labs {
        lab.downloads.fill(folder.path().join("in"));
    }
    let sheets = [&term.adjust, &term.gradebook].into_iter().flatten();
    let worksheets = term.labs.iter().flat_map(|lab| &lab.worksheet);
    let mut sheets = sheets.chain(worksheets).chain([&term.roster]);
    if sheets.all(|path| path.parent() == Some(folder.path())) {
        term::run(&term, &indicatif::ProgressBar::hidden()).ok();
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| match TARGET.as_str() {
    "spec" => spec(data),
    "editor" => editor::ask(data),
    "download" => download(data),
    "adjustments" => term(TERM.as_bytes(), data),
    "term" => term(data, b"id,lab,add,due\ns1,f,-1,1 day\n"),
    _ => grade(&GRADERS[data.len() % GRADERS.len()], data),
});
