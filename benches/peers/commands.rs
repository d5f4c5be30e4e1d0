//! Whole processes on the built-in course.

use crate::common::{Folder, GRADE};
use crate::measure::{row, seconds, succeed, timed};

pub fn measure() {
    let folder = Folder::new();
    folder.write("lab3.s", include_str!("../../solutions/lab3.s"));
    for (command, runs) in [
        ("lab3", 51),
        ("list", 11),
        ("check", 5),
        ("check --mutate", 1),
    ] {
        let words: Vec<&str> = command.split(' ').collect();
        let (time, _) = timed(runs, || succeed(&folder, GRADE, &words, ""));
        row(
            &format!("`grade {command}`"),
            &seconds(time.cpu),
            "",
            &format!("{} on the clock", seconds(time.wall)),
        );
    }
}
