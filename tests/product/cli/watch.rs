//! `--watch`, driven through its pipes.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::{LAB, SOLUTION, course};
use crate::common::{Folder, GRADE};

struct Watch {
    child: Child,
    lines: Receiver<String>,
}

impl Watch {
    fn start(folder: &Folder) -> Self {
        let mut command = Command::new(GRADE);
        command
            .args(["twice", "--watch"])
            .current_dir(folder.path())
            .env("NO_COLOR", "1");
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (sender, lines)) = (
            BufReader::new(child.stdout.take().unwrap()),
            mpsc::channel(),
        );
        std::thread::spawn(move || {
            output
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    /// Reads on to a line that holds `words`. The limit only keeps a broken test from hanging.
    fn expect(&self, words: &str) {
        let next = || self.lines.recv_timeout(Duration::from_secs(60)).ok();
        assert!(
            std::iter::from_fn(next).any(|line| line.contains(words)),
            "never saw {words}"
        );
    }

    fn enter(&mut self, key: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{key}").unwrap();
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

#[test]
fn every_way_of_saving_is_graded() {
    let folder = course();
    let path = folder.path().join("twice.s");
    let returning = |value: u32| format!("twice: li $v0, {value}\n jr $ra\n");
    let watch = Watch::start(&folder);
    watch.expect("Watching");

    folder.write("twice.s", returning(101));
    watch.expect("returned 101");
    fs::rename(folder.write("twice.tmp", returning(102)), &path).unwrap();
    watch.expect("returned 102");
    fs::rename(&path, folder.path().join("twice.s~")).unwrap();
    watch.expect("cannot read twice.s");
    folder.write("twice.s", returning(103));
    watch.expect("returned 103");

    folder.write("twice.s", ".include \"parts/body.s\"");
    watch.expect("does not assemble");
    folder.write("parts/body.s", returning(104));
    watch.expect("returned 104");
    folder.write("parts/body.s", returning(105));
    watch.expect("returned 105");
}

#[test]
fn the_hint_and_then_the_next_lab_are_offered() {
    let folder = course();
    folder.write("labs/twice2.toml", LAB.replace("Double", "Again, double"));
    let mut watch = Watch::start(&folder);
    watch.expect("h for a hint");
    watch.enter("h");
    watch.expect("Hint 1 of 2");
    folder.write("twice.s", SOLUTION);
    watch.expect("n for the next lab (twice2)");
    watch.enter("n");
    watch.expect("Again, double");
    watch.enter("q");
    assert_eq!(watch.child.wait().unwrap().code(), Some(1));
    assert_eq!(folder.read("twice2.s"), "twice: jr $ra\n");
}
