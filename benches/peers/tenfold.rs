//! Each interface at a usual size and at ten times that, to show what grows faster than its job.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::common::{Folder, GRADE};
use crate::measure::{seconds, table_head, timed};

const SUM: &str = "sum: li t0, 0\nnext: blez a1, done\nlw t1, 0(a0)\nadd t0, t0, t1\n\
                   addi a0, a0, 4\naddi a1, a1, -1\nj next\ndone: mv a0, t0\nret\n";
const HEAD: &str = "title = 'Sum'\nisa = 'riscv'\nstarter = 'sum: ret'\n";
const KEYS: usize = 20;

/// Fills a folder for a size, and gives the arguments and the standard input.
type Scene = fn(&Folder, usize) -> (&'static str, String);

/// What is timed, its usual size, and the exit status that it must end with.
const ROWS: &[(&str, usize, i32, Scene)] = &[
    ("A right answer of N lines", 200, 0, |it, lines| {
        graded(it, 5, 8, &padded(SUM, lines), "sum")
    }),
    ("A wrong answer of N lines", 200, 1, |it, lines| {
        graded(it, 5, 8, &padded(&wrong(), lines), "sum")
    }),
    ("A wrong answer to N tests", 20, 1, |it, tests| {
        graded(it, tests, 8, &wrong(), "sum")
    }),
    (
        "A wrong answer on N numbers, as a page",
        1000,
        1,
        |it, length| graded(it, 2, length, &wrong(), "sum --format html"),
    ),
    ("A count that never ends, on N tests", 20, 1, |it, tests| {
        graded(it, tests, 8, &counting(), "sum")
    }),
    ("`check --mutate` with N tests", 20, 0, |it, tests| {
        course(it, "sum", tests, 8);
        ("check sum --mutate", String::new())
    }),
    ("A batch of N right answers", 600, 0, |it, students| {
        class(it, students, SUM);
        ("batch sum in --out out", String::new())
    }),
    (
        "A batch of N wrong answers, with pages",
        60,
        0,
        |it, students| {
            class(it, students, &wrong());
            ("batch sum in --out out --feedback html", String::new())
        },
    ),
    (
        "A batch of N counts that never end",
        60,
        0,
        |it, students| {
            class(it, students, &counting());
            ("batch sum in --out out", String::new())
        },
    ),
    ("A term of 10 labs and N students", 60, 0, term),
    (
        "The language server, for 20 keys in N lines",
        200,
        0,
        typing,
    ),
];

pub fn measure() {
    table_head(&["Work", "N", "Time", "At ten times N"]);
    for &(work, usual, status, scene) in ROWS {
        let [small, large] = [usual, 10 * usual].map(|size| {
            let folder = Folder::new();
            let (command, stdin) = scene(&folder, size);
            let words: Vec<_> = command.split(' ').collect();
            // A term that is run again finds nothing to do.
            let runs = if matches!(words[0], "batch" | "term") {
                1
            } else {
                5
            };
            let (time, ran) = timed(runs, || folder.run(GRADE, &words, &stdin));
            assert_eq!(ran.status, status, "{work}: {}", ran.stderr);
            seconds(time.cpu)
        });
        println!("| {work} | {usual} | {small} | {large} |");
    }
}

fn wrong() -> String {
    SUM.replace("add t0", "sub t0")
}

fn counting() -> String {
    SUM.replace("addi a0, a0, 4\naddi a1, a1, -1", "addi a1, a1, 1")
}

/// With further functions, up to about so many lines.
fn padded(source: &str, lines: usize) -> String {
    let function = |n| {
        format!(
            "f{n}: addi t0, a0, {}\nlw t1, 0(sp)\nbeq t0, t1, f{n}\nret\n",
            n % 99
        )
    };
    source.to_owned() + &String::from_iter((0..lines / 4).map(function))
}

fn course(folder: &Folder, name: &str, tests: usize, length: usize) {
    let mut lab = HEAD.to_owned();
    for first in 1..=tests {
        let numbers = Vec::from_iter(first..first + length);
        let sum: usize = numbers.iter().sum();
        writeln!(
            lab,
            "[[test]]\ncall = 'sum'\nargs = [{numbers:?}, {length}]"
        )
        .unwrap();
        writeln!(lab, "expect.return = {sum}").unwrap();
    }
    folder.write(&format!("labs/{name}.toml"), lab);
    folder.write(&format!("solutions/{name}.s"), SUM);
}

fn graded(
    folder: &Folder,
    tests: usize,
    length: usize,
    source: &str,
    command: &'static str,
) -> (&'static str, String) {
    course(folder, "sum", tests, length);
    folder.write("sum.s", source);
    (command, String::new())
}

/// Each student's code differs, and meets 20 tests.
fn class(folder: &Folder, students: usize, source: &str) {
    course(folder, "sum", 20, 8);
    for student in 0..students {
        folder.write(
            &format!("in/{student}/sum.s"),
            format!("{source}own: li t0, {student}\n"),
        );
    }
}

fn term(folder: &Folder, students: usize) -> (&'static str, String) {
    class(folder, students, SUM);
    let ids = (0..students).map(|student| format!("{student}\n"));
    folder.write("roster.csv", format!("id\n{}", String::from_iter(ids)));
    let mut file = String::from("roster = 'roster.csv'\n");
    for lab in (0..10).map(|lab| format!("part{lab}")) {
        course(folder, &lab, 20, 8);
        writeln!(file, "[[lab]]\nname = '{lab}'\ndownloads = 'in'").unwrap();
    }
    folder.write("term.toml", file);
    ("term", String::new())
}

/// After each key, the editor asks for the colours.
fn typing(folder: &Folder, lines: usize) -> (&'static str, String) {
    course(folder, "sum", 5, 8);
    let mut text = padded(SUM, lines) + "#";
    let uri = format!("file://{}", folder.write("sum.s", &text).display());
    let mut script = String::new();
    let mut send = |method: &str, id: Option<usize>, params: Value| {
        let mut message = json!({ "jsonrpc": "2.0", "method": method, "params": params });
        id.inspect(|id| message["id"] = json!(id));
        let body = message.to_string();
        write!(script, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    };
    send("initialize", Some(0), json!({ "capabilities": {} }));
    send("initialized", None, json!({}));
    let opened = json!({ "uri": uri, "languageId": "asm", "version": 0, "text": text });
    send(
        "textDocument/didOpen",
        None,
        json!({ "textDocument": opened }),
    );
    for key in 1..=KEYS {
        text.push('x');
        let document = json!({ "uri": uri, "version": key });
        let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        send("textDocument/didChange", None, change);
        send(
            "textDocument/semanticTokens/full",
            Some(key),
            json!({ "textDocument": document }),
        );
    }
    send("shutdown", Some(KEYS + 1), Value::Null);
    send("exit", None, Value::Null);
    ("lsp", script)
}
